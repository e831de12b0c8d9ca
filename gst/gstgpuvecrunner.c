#include "gstgpuvecrunner.h"

#include <string.h>

#include "engine/traits.h"
#include "gstgpuveccaps.h"
#include "gstgpuveccontext.h"
#include "gstgpuvecdebug.h"
#include "gstgpuvecmatrix.h"

void
gst_gpuvec_runner_init (GstGpuvecRunner *runner, GstElement *element,
    GstPad *srcpad, gboolean mixing)
{
  runner->element = element;
  runner->srcpad = srcpad;
  runner->mixing = mixing;
  runner->author = gst_gpuvec_author_new (element);
  runner->counters = gv_counters_new ();
  gst_gpuvec_settings_init (&runner->settings);
  g_rec_mutex_init (&runner->setup_lock);
}

void
gst_gpuvec_runner_clear (GstGpuvecRunner *runner)
{
  gst_gpuvec_runner_stop (runner);
  gst_gpuvec_settings_clear (&runner->settings);
  gst_gpuvec_author_unref (runner->author);
  gv_counters_unref (runner->counters);
  g_rec_mutex_clear (&runner->setup_lock);
}

GstFlowReturn
gst_gpuvec_runner_fail (GstGpuvecRunner *runner, const GError *error)
{
  if (g_error_matches (error, GV_ERROR, GV_ERROR_INTERRUPTED))
    return GST_FLOW_FLUSHING;
  if (!g_atomic_int_compare_and_exchange (&runner->failed, FALSE, TRUE))
    return GST_FLOW_ERROR;

  GST_OBJECT_LOCK (runner->element);
  g_autoptr (GstGpuvecAllocator) allocator =
      runner->allocator ? gst_object_ref (runner->allocator) : NULL;
  GST_OBJECT_UNLOCK (runner->element);

  if (allocator &&
      !gv_device_check (gst_gpuvec_allocator_device (allocator), NULL))
    gst_gpuvec_allocator_report (allocator, runner->element, error);
  else
    gst_gpuvec_post (runner->element, GST_MESSAGE_ERROR, error);
  return GST_FLOW_ERROR;
}

static guint
copy_settings (GstGpuvecRunner *runner, GstGpuvecSettings *settings)
{
  GST_OBJECT_LOCK (runner->element);
  const guint serial = runner->serial;
  gst_gpuvec_settings_copy (settings, &runner->settings);
  GST_OBJECT_UNLOCK (runner->element);
  return serial;
}

static GvChain *
parse_chain (const GstGpuvecRunner *runner, const GstGpuvecSettings *settings,
    GError **error)
{
  g_autoptr (GvArray) matrix = NULL;

  if (!gst_gpuvec_matrix_from_value (&settings->matrix, &matrix, error))
    return NULL;
  return gv_chain_parse (
      &(GvChainSpec){settings->op, settings->operand, matrix, runner->mixing},
      error);
}

static gboolean
load_chain (const GstGpuvecRunner *runner, GvChain *chain, GError **error)
{
  const guint64 most_floats =
      runner->device_info.limits.max_allocation / sizeof (gfloat);

  return gv_chain_load (chain, MIN (most_floats, G_MAXINT32), error);
}

static void
set_allocator (GstGpuvecRunner *runner, GstGpuvecAllocator *allocator)
{
  g_autoptr (GstGpuvecAllocator) old = runner->allocator;
  GvDevice *device = allocator ? gst_gpuvec_allocator_device (allocator) : NULL;
  const guint64 after =
      old ? gv_device_allocations (gst_gpuvec_allocator_device (old)) : 0;
  const guint64 before = device ? gv_device_allocations (device) : 0;

  GST_OBJECT_LOCK (runner->element);
  if (old)
    runner->allocations += after - runner->allocations_before;
  runner->allocations_before = before;
  runner->allocator = allocator;
  if (device)
    runner->device_info = *gv_device_info (device);
  GST_OBJECT_UNLOCK (runner->element);
}

static gboolean
choose_device (GstGpuvecRunner *runner, const GstGpuvecSettings *settings,
    const GvChain *chain, GError **error)
{
  const GvRequest request = {
      .backend = settings->backend,
      .device = settings->device,
      .memory = settings->memory,
      .submit = settings->submit,
      .needs_fp64 = settings->options.type == GV_TYPE_F64 ||
          gv_chain_names_type (chain, GV_TYPE_F64),
      .needs_kernels = gv_chain_has_step (chain, GV_STEP_KERNEL),
  };

  GST_OBJECT_LOCK (runner->element);
  const gboolean changed = runner->device_changed;
  runner->device_changed = FALSE;
  GST_OBJECT_UNLOCK (runner->element);

  if (runner->allocator && !changed &&
      gv_request_accepts (&request, gst_gpuvec_runner_device (runner)))
    return TRUE;

  GstGpuvecAllocator *allocator =
      gst_gpuvec_context_obtain (runner->element, &request, changed, error);
  if (allocator)
    set_allocator (runner, allocator);
  return allocator != NULL;
}

static void
set_chain (GstGpuvecRunner *runner, GvChain *chain, guint serial)
{
  gv_chain_ref (chain);
  g_clear_pointer (&runner->chain, gv_chain_unref);
  runner->chain = chain;
  runner->chain_serial = serial;
  runner->explained_refusal = FALSE;
}

static guint
current_serial (GstGpuvecRunner *runner)
{
  GST_OBJECT_LOCK (runner->element);
  const guint serial = runner->serial;
  GST_OBJECT_UNLOCK (runner->element);
  return serial;
}

gboolean
gst_gpuvec_runner_prepare (GstGpuvecRunner *runner, GError **error)
{
  if (runner->program ||
      (runner->chain && runner->chain_serial == current_serial (runner)))
    return TRUE;

  g_auto (GstGpuvecSettings) settings;
  const guint serial = copy_settings (runner, &settings);
  g_autoptr (GvChain) chain = parse_chain (runner, &settings, error);

  if (!chain || !choose_device (runner, &settings, chain, error) ||
      !load_chain (runner, chain, error))
    return FALSE;
  runner->options = settings.options;
  runner->seen_serial = serial;
  set_chain (runner, chain, serial);
  return TRUE;
}

gboolean
gst_gpuvec_runner_start (GstGpuvecRunner *runner)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);
  g_autoptr (GvCounters) old_counters = runner->counters;
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (runner->element);
  runner->counters = gv_counters_new ();
  runner->allocations = 0;
  GST_OBJECT_UNLOCK (runner->element);

  runner->jobs = 0;
  runner->read_back = TRUE;
  g_atomic_int_set (&runner->flushing, FALSE);
  g_atomic_int_set (&runner->failed, FALSE);
  if (gst_gpuvec_runner_prepare (runner, &error)) {
    runner->started = TRUE;
    return TRUE;
  }
  gst_gpuvec_runner_fail (runner, error);
  gst_gpuvec_runner_stop (runner);
  return FALSE;
}

static void
set_inputs (GstGpuvecRunner *runner, const GstGpuvecInputCaps *inputs)
{
  runner->inputs.present = inputs->present;
  for (guint i = 0; i < GV_MAX_INPUTS; i++)
    gst_caps_replace (&runner->inputs.caps[i], inputs->caps[i]);
}

static void
set_streaming (GstGpuvecRunner *runner, gboolean streaming)
{
  GST_OBJECT_LOCK (runner->element);
  runner->streaming = streaming;
  GST_OBJECT_UNLOCK (runner->element);
}

void
gst_gpuvec_runner_stop (GstGpuvecRunner *runner)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  runner->started = FALSE;
  runner->untyped = (GvLayout){0};
  g_clear_pointer (&runner->program, gv_program_free);
  g_clear_pointer (&runner->chain, gv_chain_unref);
  gst_clear_caps (&runner->offer);
  set_inputs (runner, &(GstGpuvecInputCaps){0});
  set_streaming (runner, FALSE);
  set_allocator (runner, NULL);
}

static gboolean
check_against_caps (
    const GstGpuvecOptions *options, const GvLayout *layout, GError **error)
{
  if (options->type != GV_TYPE_NONE && options->type != layout->type)
    return gv_fail (error, GV_ERROR_STREAM,
        "the `type` property is %s, but the caps say %s; unset it, and convert "
        "with a cast step",
        gv_types[options->type].name, gv_types[layout->type].name);
  if (options->length && options->length != gv_layout_length (layout))
    return gv_fail (error, GV_ERROR_STREAM,
        "the `length` property is %zu, but the caps say %zu; unset it",
        options->length, gv_layout_length (layout));
  return TRUE;
}

static gboolean
check_audio (const GvChain *chain, const GvLayout *layout, GError **error)
{
  /* f64 is not offered, since a GPU may lack it, but it gives no wrong result.
   */
  if (layout->media != GV_MEDIA_AUDIO || !gv_type_is_integer (layout->type) ||
      gv_chain_suits_audio (chain, layout->type))
    return TRUE;
  return gv_fail (error, GV_ERROR_STREAM,
      "op is written for float audio, but the samples are %s and are never "
      "normalised; put audioconvert before the element, or start op with a "
      "cast "
      "to work on the raw values",
      gv_types[layout->type].name);
}

static gboolean
check_wiring (const GvChain *chain, guint present, GError **error)
{
  const gint missing = g_bit_nth_lsf (chain->inputs & ~present, -1);
  const gint unused = g_bit_nth_lsf (present & ~chain->inputs, -1);

  if (missing >= 0)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "op needs the pad sink_%d, which does not exist; link a stream to it",
        missing);
  if (unused >= 0)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "sink_%d is linked, but op does not use it; name it in a step, as in "
        "add:sink_%d, or release the pad",
        unused, unused);
  return TRUE;
}

static gboolean
describe_inputs (const GstGpuvecRunner *runner, const GvChain *chain,
    const GstGpuvecInputCaps *inputs, GvPlanSpec *spec, GError **error)
{
  const GstGpuvecOptions *options = &runner->options;
  const gint rate = gst_gpuvec_caps_rate (inputs->caps[0]);
  GvLayout *first = &spec->inputs[0];

  for (guint i = 0; i < GV_MAX_INPUTS; i++) {
    const gint other_rate = gst_gpuvec_caps_rate (inputs->caps[i]);

    if (!gst_gpuvec_caps_to_layout (inputs->caps[i], &spec->inputs[i], error))
      return FALSE;
    if (rate && other_rate && other_rate != rate)
      return gv_fail (error, GV_ERROR_STREAM,
          "sink_%u has a rate of %d Hz, and sink_0 of %d Hz; put audioresample "
          "before one of them",
          i, other_rate, rate);
  }

  if (first->rank)
    return check_against_caps (options, first, error) &&
        check_audio (chain, first, error);
  *first = runner->untyped;
  return first->rank ||
      gv_chain_untyped_layout (
          chain, options->type, options->length, first, error);
}

static GstCaps *
make_offer (
    const GvPlan *plan, const GstCaps *input, GstCaps *accepted, GError **error)
{
  g_autoptr (GstCaps) offer = gst_gpuvec_caps_for_output (&plan->output, input);

  return gst_gpuvec_caps_check_output (offer, accepted, error)
      ? g_steal_pointer (&offer)
      : NULL;
}

/* Changes nothing unless it succeeds. */
static gboolean
switch_to (GstGpuvecRunner *runner, GvChain *chain, guint serial,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GError **error)
{
  GvPlanSpec spec = {
      .fuse = runner->options.fuse, .wrap = runner->options.wrap};
  g_autoptr (GvPlan) plan = NULL;
  g_autoptr (GstCaps) offer = NULL;
  GvProgram *program;

  if (!check_wiring (chain, inputs->present, error) ||
      !describe_inputs (runner, chain, inputs, &spec, error) ||
      !(plan = gv_plan_chain (chain, &spec, error)) ||
      !(offer = make_offer (plan, inputs->caps[0], accepted, error)) ||
      !(program = gv_program_new (
            gst_gpuvec_runner_device (runner), plan, runner->counters, error)))
    return FALSE;

  g_autofree gchar *stages = gv_plan_to_string (plan);
  GST_CAT_INFO_OBJECT (gst_gpuvec_debug_plan, runner->element, "\n%s", stages);

  g_clear_pointer (&runner->program, gv_program_free);
  runner->program = program;
  gst_caps_replace (&runner->offer, offer);
  if (!inputs->caps[0] ||
      gst_structure_has_name (
          gst_caps_get_structure (inputs->caps[0], 0), GST_GPUVEC_UNTYPED))
    runner->untyped = plan->inputs[0];
  set_inputs (runner, inputs);
  set_chain (runner, chain, serial);
  set_streaming (runner, TRUE);
  return TRUE;
}

static GvChain *
read_properties (GstGpuvecRunner *runner, guint *serial, GError **error)
{
  g_auto (GstGpuvecSettings) settings;

  *serial = copy_settings (runner, &settings);
  g_autoptr (GvChain) chain = parse_chain (runner, &settings, error);
  return chain && load_chain (runner, chain, error) ? g_steal_pointer (&chain)
                                                    : NULL;
}

GvChain *
gst_gpuvec_runner_pending_chain (GstGpuvecRunner *runner)
{
  guint serial = current_serial (runner);

  return serial == runner->chain_serial
      ? NULL
      : read_properties (runner, &serial, NULL);
}

/* Tries what the properties say now, and warns once if that is invalid. */
static gboolean
switch_to_properties (GstGpuvecRunner *runner, const GstGpuvecInputCaps *inputs,
    GstCaps *accepted)
{
  g_autoptr (GError) error = NULL;
  guint serial;
  g_autoptr (GvChain) chain = read_properties (runner, &serial, &error);
  const gboolean is_news = serial != runner->seen_serial;

  runner->seen_serial = serial;
  if (chain && switch_to (runner, chain, serial, inputs, accepted, &error))
    return TRUE;
  if (is_news) {
    g_prefix_error (&error, "the running chain stays: ");
    gst_gpuvec_post (runner->element, GST_MESSAGE_WARNING, error);
  }
  return FALSE;
}

gboolean
gst_gpuvec_runner_configure (
    GstGpuvecRunner *runner, const GstGpuvecInputCaps *inputs)
{
  g_autoptr (GstCaps) accepted = gst_pad_peer_query_caps (runner->srcpad, NULL);
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);
  g_autoptr (GError) error = NULL;

  if (runner->program && runner->chain_serial != current_serial (runner) &&
      switch_to_properties (runner, inputs, accepted))
    return TRUE;
  if (gst_gpuvec_runner_prepare (runner, &error) &&
      switch_to (runner, runner->chain, runner->chain_serial, inputs, accepted,
          &error))
    return TRUE;
  gst_gpuvec_runner_fail (runner, error);
  return FALSE;
}

gboolean
gst_gpuvec_runner_update (
    GstGpuvecRunner *runner, const GstSegment *segment, GstClockTime pts)
{
  GstObject *object = GST_OBJECT_CAST (runner->element);

  GST_OBJECT_LOCK (object);
  if (object->control_bindings && segment->format == GST_FORMAT_TIME) {
    const GstClockTime time =
        gst_segment_to_stream_time (segment, GST_FORMAT_TIME, pts);

    GST_OBJECT_UNLOCK (object);
    if (GST_CLOCK_TIME_IS_VALID (time))
      gst_object_sync_values (object, time);
    GST_OBJECT_LOCK (object);
  }
  const guint serial = runner->serial;
  memcpy (runner->params, runner->settings.params, sizeof runner->params);
  GST_OBJECT_UNLOCK (object);

  if (G_LIKELY (serial == runner->seen_serial))
    return FALSE;

  g_autoptr (GstCaps) accepted = gst_pad_peer_query_caps (runner->srcpad, NULL);
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);
  g_autoptr (GstCaps) before = gst_caps_ref (runner->offer);

  return switch_to_properties (runner, &runner->inputs, accepted) &&
      !gst_caps_is_strictly_equal (before, runner->offer);
}
