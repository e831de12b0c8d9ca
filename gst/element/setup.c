#include "element/setup-private.h"

#include "caps/caps.h"
#include "caps/tensors.h"
#include "element/inputs.h"
#include "element/messages.h"
#include "engine/plan/print.h"
#include "stream/debug.h"
#include "stream/origin.h"

GstGpuvecSetup *
gst_gpuvec_setup_new (GstElement *element, gboolean mixing,
    GstGpuvecProperties *properties, GstGpuvecStats *stats,
    GstGpuvecReporter *reporter, GstGpuvecRunner *runner)
{
  GstGpuvecSetup *self = g_new (GstGpuvecSetup, 1);

  *self = (GstGpuvecSetup){element, mixing, properties, reporter, runner};
  g_rec_mutex_init (&self->lock);
  self->lanes = gst_gpuvec_lanes_new ();
  self->loader =
      gst_gpuvec_loader_new (element, mixing, properties, stats, reporter);
  return self;
}

void
gst_gpuvec_setup_free (GstGpuvecSetup *self)
{
  gst_gpuvec_loader_free (self->loader);
  gst_gpuvec_lanes_free (self->lanes);
  g_rec_mutex_clear (&self->lock);
  g_free (self);
}

static void
set_chain (GstGpuvecSetup *self, GvChain *chain, guint serial)
{
  gv_chain_ref (chain);
  g_clear_pointer (&self->chain, gv_chain_unref);
  self->chain = chain;
  self->serial = serial;
}

static void
set_inputs (GstGpuvecSetup *self, const GstGpuvecInputCaps *inputs)
{
  g_clear_pointer (&self->recalled, g_array_unref);
  self->inputs.present = inputs->present;
  for (guint i = 0; i < GV_MAX_INPUTS; i++)
    gst_caps_replace (&self->inputs.caps[i], inputs->caps[i]);
}

static const GstGpuvecReading *
read_properties (GstGpuvecSetup *self, GError **error)
{
  return gst_gpuvec_loader_read (self->loader, self->plan != NULL, error);
}

static gboolean
prepare (GstGpuvecSetup *self, GError **error)
{
  if (self->plan)
    return TRUE;

  const GstGpuvecReading *reading = read_properties (self, error);
  if (!reading->chain)
    return FALSE;
  set_chain (self, reading->chain, reading->serial);
  self->options = reading->options;
  g_set_object (&self->allocator, reading->allocator);
  return TRUE;
}

/* The type that an untyped input's file name gives, if `type` leaves it open.
 */
static GvType
type_by_name (const GstGpuvecSetup *self, guint slot)
{
  g_autoptr (GstPad) pad = gst_gpuvec_input_pad (self->element, slot);

  return pad && self->options.type == GV_TYPE_NONE
      ? gst_gpuvec_origin_type (pad)
      : GV_TYPE_NONE;
}

GvType
gst_gpuvec_setup_untyped_type (GstGpuvecSetup *self)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  return self->options.type ? self->options.type : type_by_name (self, 0);
}

static GstGpuvecFitSpec
describe (const GstGpuvecSetup *self, const GstGpuvecInputCaps *inputs)
{
  GstGpuvecFitSpec given = {*inputs, self->options, .untyped = self->untyped};

  for (guint i = 0; i < GV_MAX_INPUTS; i++) {
    if ((inputs->present & (1u << i)) &&
        gst_gpuvec_caps_are_untyped (inputs->caps[i]))
      given.named_types[i] = type_by_name (self, i);
  }
  return given;
}

/* Messages that were asked for too late have had their warning. */
static gboolean
must_suit_messages (const GstGpuvecSetup *self)
{
  GstGpuvecControls controls;

  gst_gpuvec_properties_sample (
      self->properties, NULL, GST_CLOCK_TIME_NONE, &controls);
  return controls.post_messages &&
      (!self->plan || gst_gpuvec_messages_suit (self->plan));
}

GvPlan *
gst_gpuvec_setup_fit (const GstGpuvecSetup *self, const GvChain *chain,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GstCaps **offer,
    GError **error)
{
  const GstGpuvecFitSpec given = describe (self, inputs);
  GvPlan *plan = gst_gpuvec_choice_check (&self->options.apply, 1, error)
      ? gst_gpuvec_fit (chain, &given, accepted, offer, error)
      : NULL;

  if (plan && must_suit_messages (self) &&
      !gst_gpuvec_messages_check (chain, plan, error))
    g_clear_pointer (&plan, gv_plan_unref);
  return plan;
}

gboolean
gst_gpuvec_setup_fits (GstGpuvecSetup *self, const GvChain *chain,
    GstCaps *input, GstCaps *accepted, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  g_autoptr (GstCaps) offer = NULL;
  g_autoptr (GvPlan) plan = gst_gpuvec_setup_fit (
      self, chain, &(GstGpuvecInputCaps){1, {input}}, accepted, &offer, error);

  return plan != NULL;
}

/* An error while the pipeline prerolls can hang gst-launch 1.22, so what is
 * known now fails the state change instead. */
static gboolean
check_plain_file (GstGpuvecSetup *self, GError **error)
{
  g_autoptr (GstPad) pad =
      self->mixing ? NULL : gst_gpuvec_input_pad (self->element, 0);

  return !pad || !gst_gpuvec_origin_is_plain_file (pad) ||
      gst_gpuvec_setup_fits (self, self->chain, NULL, GST_CAPS_ANY, error);
}

gboolean
gst_gpuvec_setup_start (GstGpuvecSetup *self, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  self->started = prepare (self, error) && check_plain_file (self, error);
  return self->started;
}

void
gst_gpuvec_setup_stop (GstGpuvecSetup *self)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  self->started = FALSE;
  self->untyped = (GvLayout){0};
  g_clear_pointer (&self->plan, gv_plan_unref);
  g_clear_pointer (&self->chain, gv_chain_unref);
  gst_clear_caps (&self->offer);
  gst_gpuvec_lanes_clear (self->lanes);
  gst_clear_object (&self->allocator);
  for (gsize i = 0; i < G_N_ELEMENTS (self->routes); i++)
    gst_gpuvec_route_memo_clear (&self->routes[i]);
  set_inputs (self, &(GstGpuvecInputCaps){0});
  gst_gpuvec_properties_set_streaming (self->properties, FALSE);
  gst_gpuvec_loader_reset (self->loader);
}

gboolean
gst_gpuvec_setup_is_ready (GstGpuvecSetup *self)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  return self->started && prepare (self, NULL);
}

GvChain *
gst_gpuvec_setup_chain (GstGpuvecSetup *self)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  return self->chain ? gv_chain_ref (self->chain) : NULL;
}

GstGpuvecOptions
gst_gpuvec_setup_options (GstGpuvecSetup *self)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  return self->options;
}

guint
gst_gpuvec_setup_inputs_needed (GstGpuvecSetup *self, guint present)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  return gst_gpuvec_setup_is_ready (self)
      ? gv_chain_inputs (self->chain, present)
      : 0;
}

GstGpuvecScale
gst_gpuvec_setup_scale (GstGpuvecSetup *self, guint slot)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  const GvPlan *plan = self->plan;

  if (!plan || gst_gpuvec_lanes_count (self->lanes))
    return (GstGpuvecScale){0};
  return (GstGpuvecScale){plan->item_size[slot],
      gv_layout_item_size (&plan->output) +
          (gst_gpuvec_runner_form (self->runner) == GST_GPUVEC_FORM_FLEXIBLE
                  ? GST_GPUVEC_HEADER_SIZE
                  : 0),
      self->options.partial == GST_GPUVEC_PARTIAL_PAD, plan->pace};
}

static gboolean
check_wiring (const GvChain *chain, guint present, GError **error)
{
  const guint needed = gv_chain_inputs (chain, present);
  const gint missing = g_bit_nth_lsf (needed & ~present, -1);
  const gint unused = g_bit_nth_lsf (present & ~needed, -1);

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

gboolean
gst_gpuvec_setup_load (GstGpuvecSetup *self, GvPlan *plan, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  if (!gst_gpuvec_runner_load (self->runner, plan, self->allocator,
          self->options.max_in_flight, self->options.zero_copy, error))
    return FALSE;

  g_autofree gchar *stages = NULL;
  GST_CAT_INFO_OBJECT (gst_gpuvec_debug_plan, self->element, "\n%s",
      stages = gv_plan_to_string (plan));
  return TRUE;
}

static void
lend_lanes (GstGpuvecSetup *self)
{
  gst_gpuvec_runner_borrow (self->runner,
      gst_gpuvec_lanes_largest (self->lanes), self->allocator,
      self->options.max_in_flight, self->options.zero_copy);
}

static GvPlan *
load_lanes (GstGpuvecSetup *self, GvChain *chain,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GstCaps **offer,
    GError **error)
{
  const GstGpuvecFitSpec given = describe (self, inputs);
  const GstGpuvecLaneSpec spec = {self->element, chain, &given, accepted,
      must_suit_messages (self), gst_gpuvec_allocator_device (self->allocator),
      gst_gpuvec_runner_supply (self->runner).counters};
  GvPlan *plan = gst_gpuvec_lanes_load (self->lanes, &spec, offer, error);

  if (plan)
    lend_lanes (self);
  return plan;
}

static GvPlan *
load_one (GstGpuvecSetup *self, GvChain *chain,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GstCaps **offer,
    GError **error)
{
  g_autoptr (GvPlan) plan =
      gst_gpuvec_setup_fit (self, chain, inputs, accepted, offer, error);

  if (!plan || !gst_gpuvec_setup_load (self, plan, error))
    return NULL;
  gst_gpuvec_lanes_clear (self->lanes);
  return g_steal_pointer (&plan);
}

/* Changes nothing unless it succeeds. */
static gboolean
switch_to (GstGpuvecSetup *self, GvChain *chain, guint serial,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GError **error)
{
  g_autoptr (GvPlan) plan = NULL;
  g_autoptr (GstCaps) offer = NULL;

  if (!check_wiring (chain, inputs->present, error) ||
      !(plan = gst_gpuvec_caps_are_bundles (inputs->caps[0]) && !self->mixing
              ? load_lanes (self, chain, inputs, accepted, &offer, error)
              : load_one (self, chain, inputs, accepted, &offer, error)))
    return FALSE;

  g_clear_pointer (&self->plan, gv_plan_unref);
  self->plan = gv_plan_ref (plan);
  gst_caps_replace (&self->offer, offer);
  if (gst_gpuvec_caps_are_untyped (inputs->caps[0]))
    self->untyped = plan->inputs[0];
  set_inputs (self, inputs);
  set_chain (self, chain, serial);
  gst_gpuvec_properties_set_streaming (self->properties, TRUE);
  return TRUE;
}

gboolean
gst_gpuvec_setup_configure (GstGpuvecSetup *self,
    const GstGpuvecInputCaps *inputs, GstCaps *accepted, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  return prepare (self, error) &&
      switch_to (self, self->chain, self->serial, inputs, accepted, error);
}

gboolean
gst_gpuvec_setup_recall (GstGpuvecSetup *self, const GArray *tensors)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  /* A change that is not in force may suit these tensors. */
  if (self->serial != gst_gpuvec_properties_serial (self->properties))
    return FALSE;

  GvPlan *plan = gst_gpuvec_lanes_recall (
      self->lanes, self->chain, &self->options.apply, tensors);
  if (!plan)
    return FALSE;
  lend_lanes (self);
  gv_plan_unref (self->plan);
  self->plan = plan;
  g_clear_pointer (&self->recalled, g_array_unref);
  self->recalled = g_array_copy ((GArray *) tensors);
  return TRUE;
}

static void
list_recalled (GstGpuvecSetup *self)
{
  if (G_LIKELY (!self->recalled))
    return;

  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  g_autoptr (GArray) tensors = g_steal_pointer (&self->recalled);
  GstCaps **input = &self->inputs.caps[0];

  gst_caps_take (input, gst_gpuvec_caps_for_tensors (tensors, *input));
  gst_caps_take (
      &self->offer, gst_gpuvec_lanes_offer (self->lanes, tensors, *input));
}

gboolean
gst_gpuvec_setup_follow (GstGpuvecSetup *self, const GstGpuvecInputCaps *inputs,
    GstCaps *accepted, guint *serial, GvChain **chain, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  const GstGpuvecReading *reading = read_properties (self, error);

  *serial = reading->serial;
  *chain = reading->chain ? gv_chain_ref (reading->chain) : NULL;
  return *chain && switch_to (self, *chain, *serial, inputs, accepted, error);
}

guint
gst_gpuvec_setup_serial (const GstGpuvecSetup *self)
{
  return self->serial;
}

GvPlan *
gst_gpuvec_setup_plan (const GstGpuvecSetup *self)
{
  return self->plan;
}

const GstGpuvecInputCaps *
gst_gpuvec_setup_inputs (GstGpuvecSetup *self)
{
  list_recalled (self);
  return self->plan ? &self->inputs : NULL;
}

GstCaps *
gst_gpuvec_setup_offer (GstGpuvecSetup *self)
{
  list_recalled (self);
  return self->offer;
}

GstGpuvecLanes *
gst_gpuvec_setup_lanes (const GstGpuvecSetup *self)
{
  return self->lanes;
}

GstFlowReturn
gst_gpuvec_setup_configure_framer (const GstGpuvecSetup *self,
    GstGpuvecFramer *framer, guint slot, GstPad *pad)
{
  const GstGpuvecFramerSpec spec = {
      .reporter = self->reporter,
      .supply = gst_gpuvec_runner_supply (self->runner),
      .pad = pad,
      .name = self->mixing ? GST_PAD_NAME (pad) : "the input",
      .partial = self->options.partial,
      .has_given_type = self->options.type != GV_TYPE_NONE,
  };

  if (slot == 0) {
    gst_gpuvec_timeline_set_rate (gst_gpuvec_runner_timeline (self->runner),
        gst_gpuvec_caps_rate (self->inputs.caps[0]));
  }
  return gst_gpuvec_framer_configure (
      framer, &spec, &self->plan->inputs[slot], self->inputs.caps[slot]);
}
