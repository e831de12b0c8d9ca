#include "element/loader.h"

#include "element/context.h"
#include "element/inputs.h"
#include "element/matrix.h"
#include "engine/language/parser.h"
#include "stream/origin.h"

struct GstGpuvecLoader {
  GstElement *element;
  gboolean mixing;
  GstGpuvecProperties *properties;
  GstGpuvecStats *stats;
  GstGpuvecReporter *reporter;

  GstGpuvecReading reading;
  GError *error; /* why it has no chain */
};

GstGpuvecLoader *
gst_gpuvec_loader_new (GstElement *element, gboolean mixing,
    GstGpuvecProperties *properties, GstGpuvecStats *stats,
    GstGpuvecReporter *reporter)
{
  GstGpuvecLoader *self = g_new (GstGpuvecLoader, 1);

  *self = (GstGpuvecLoader){element, mixing, properties, stats, reporter};
  return self;
}

void
gst_gpuvec_loader_free (GstGpuvecLoader *self)
{
  gst_gpuvec_loader_reset (self);
  g_free (self);
}

static GvDevice *
device_of (const GstGpuvecLoader *self)
{
  return gst_gpuvec_allocator_device (self->reading.allocator);
}

static GvChain *
parse_chain (const GstGpuvecLoader *self, const GstGpuvecSettings *settings,
    GError **error)
{
  g_autoptr (GvArray) matrix = NULL;

  if (!gst_gpuvec_matrix_from_value (&settings->matrix, &matrix, error))
    return NULL;
  return gv_chain_parse (
      &(GvChainSpec){settings->op, settings->operand, matrix, self->mixing},
      error);
}

static gboolean
load_chain (const GstGpuvecLoader *self, const GstGpuvecSettings *settings,
    GvChain *chain, GError **error)
{
  const guint64 most_floats =
      gv_device_info (device_of (self))->limits.max_allocation /
      sizeof (gfloat);

  return gv_chain_load_with (
      chain, settings->arrays, MIN (most_floats, G_MAXINT32), error);
}

/* Takes @allocator, which may be NULL. */
static void
set_allocator (GstGpuvecLoader *self, GstGpuvecAllocator *allocator)
{
  gst_gpuvec_stats_set_device (self->stats, allocator);
  gst_gpuvec_reporter_set_device (self->reporter, allocator);
  gst_clear_object (&self->reading.allocator);
  self->reading.allocator = allocator;
}

static gboolean
reads_f64_file (GstGpuvecLoader *self)
{
  for (guint slot = 0; slot < (self->mixing ? GV_MAX_INPUTS : 1); slot++) {
    g_autoptr (GstPad) pad = gst_gpuvec_input_pad (self->element, slot);

    if (pad && gst_gpuvec_origin_is_plain_file (pad) &&
        gst_gpuvec_origin_type (pad) == GV_TYPE_F64)
      return TRUE;
  }
  return FALSE;
}

static gboolean
choose_device (GstGpuvecLoader *self, const GstGpuvecSettings *settings,
    const GvChain *chain, GError **error)
{
  const GvRequest request = {
      .backend = settings->backend,
      .device = settings->device,
      .memory = settings->memory,
      .submit = settings->submit,
      .needs_fp64 = settings->options.type == GV_TYPE_F64 ||
          (!settings->options.type && reads_f64_file (self)) ||
          gv_chain_names_type (chain, GV_TYPE_F64),
      .needs_kernels = gv_chain_has (chain, 0, GV_STEP_NEEDS_KERNELS),
      .chain = chain,
  };

  const gboolean changed =
      gst_gpuvec_properties_take_device_change (self->properties);

  if (self->reading.allocator && !changed &&
      gv_request_accepts (&request, device_of (self)))
    return TRUE;

  GstGpuvecAllocator *allocator =
      gst_gpuvec_context_obtain (self->element, &request, changed, error);
  if (allocator)
    set_allocator (self, allocator);
  return allocator != NULL;
}

static void
forget_reading (GstGpuvecLoader *self)
{
  g_clear_pointer (&self->reading.chain, gv_chain_unref);
  g_clear_error (&self->error);
}

static void
read_properties (GstGpuvecLoader *self, gboolean chain_only)
{
  g_auto (GstGpuvecSettings) settings;
  GError **error = &self->error;

  forget_reading (self);
  self->reading.serial =
      gst_gpuvec_properties_copy (self->properties, &settings);

  g_autoptr (GvChain) chain = parse_chain (self, &settings, error);
  if (!chain || !gv_chain_load_kernels (chain, error) ||
      (!chain_only &&
          !(gst_gpuvec_choice_parse (
                settings.apply, &settings.options.apply, error) &&
              choose_device (self, &settings, chain, error))) ||
      !load_chain (self, &settings, chain, error))
    return;
  if (!chain_only)
    self->reading.options = settings.options;
  self->reading.chain = g_steal_pointer (&chain);
}

const GstGpuvecReading *
gst_gpuvec_loader_read (
    GstGpuvecLoader *self, gboolean chain_only, GError **error)
{
  if (self->reading.serial != gst_gpuvec_properties_serial (self->properties) ||
      !(self->reading.chain || self->error))
    read_properties (self, chain_only);
  if (self->error)
    g_propagate_error (error, g_error_copy (self->error));
  return &self->reading;
}

GvChain *
gst_gpuvec_loader_peek (GstGpuvecLoader *self)
{
  g_auto (GstGpuvecSettings) settings;

  gst_gpuvec_properties_copy (self->properties, &settings);
  return parse_chain (self, &settings, NULL);
}

void
gst_gpuvec_loader_reset (GstGpuvecLoader *self)
{
  forget_reading (self);
  set_allocator (self, NULL);
}
