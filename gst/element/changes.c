#include "element/changes.h"

#include "caps/caps.h"
#include "caps/publish.h"
#include "caps/routes.h"
#include "element/advice.h"
#include "element/inputs.h"
#include "element/messages.h"
#include "stream/debug.h"

/* More than a queue holds by default, between a converter and the element. */
#define MOST_BUFFERS_AWAITED 256

struct GstGpuvecChanges {
  GstElement *element;
  GstPad *srcpad;
  gboolean mixing;
  GstGpuvecProperties *properties;
  GstGpuvecReporter *reporter;
  GstGpuvecSetup *setup;
  GstGpuvecRunner *runner;
  GstGpuvecFollower *follower;

  guint seen_serial; /* of the properties that were last tried */
  gboolean post_messages; /* as it was for the latest buffer */
  gboolean refuses_messages; /* since the property was set too late to fail */

  /* A change that waits for upstream to send other caps. */
  struct {
    GstCaps *caps; /* that would do, or NULL; written under the object lock */
    GError *reason; /* why the present ones do not */
    guint buffers;
  } awaited;
};

GstGpuvecChanges *
gst_gpuvec_changes_new (GstElement *element, GstPad *srcpad, gboolean mixing,
    GstGpuvecProperties *properties, GstGpuvecReporter *reporter,
    GstGpuvecSetup *setup, GstGpuvecRunner *runner, GstGpuvecFollower *follower)
{
  GstGpuvecChanges *self = g_new (GstGpuvecChanges, 1);

  *self = (GstGpuvecChanges){
      element, srcpad, mixing, properties, reporter, setup, runner, follower};
  return self;
}

void
gst_gpuvec_changes_free (GstGpuvecChanges *self)
{
  gst_gpuvec_changes_stop_awaiting (self);
  g_free (self);
}

static void
set_awaited_caps (GstGpuvecChanges *self, GstCaps *caps)
{
  GST_OBJECT_LOCK (self->element);
  gst_caps_replace (&self->awaited.caps, caps);
  GST_OBJECT_UNLOCK (self->element);
}

GstCaps *
gst_gpuvec_changes_awaited_caps (GstGpuvecChanges *self)
{
  GST_OBJECT_LOCK (self->element);
  GstCaps *caps = self->awaited.caps ? gst_caps_ref (self->awaited.caps) : NULL;
  GST_OBJECT_UNLOCK (self->element);
  return caps;
}

void
gst_gpuvec_changes_stop_awaiting (GstGpuvecChanges *self)
{
  set_awaited_caps (self, NULL);
  g_clear_error (&self->awaited.reason);
}

static void
warn_of_rejection (GstGpuvecChanges *self, const GError *reason)
{
  g_autoptr (GError) error = g_error_copy (reason);

  g_prefix_error (&error, "the running chain stays: ");
  gst_gpuvec_post (self->element, GST_MESSAGE_WARNING, error);
}

void
gst_gpuvec_changes_give_up (GstGpuvecChanges *self)
{
  g_autoptr (GError) reason = g_steal_pointer (&self->awaited.reason);

  set_awaited_caps (self, NULL);
  if (reason)
    warn_of_rejection (self, reason);
}

/* Of @offered, what a converter would choose: the most like @current. */
static GstCaps *
nearest_caps (GstCaps *offered, const GstCaps *current)
{
  const GstStructure *now = gst_caps_get_structure (current, 0);
  g_autoptr (GstCaps) nearest = gst_caps_ref (offered);

  for (gint i = 0; i < gst_structure_n_fields (now); i++) {
    const gchar *field = gst_structure_nth_field_name (now, i);
    g_autoptr (GstCaps) kept =
        gst_caps_new_empty_simple (gst_structure_get_name (now));

    gst_caps_set_value (kept, field, gst_structure_get_value (now, field));
    if (gst_caps_can_intersect (nearest, kept))
      gst_caps_take (&nearest, gst_caps_intersect (nearest, kept));
  }
  return gst_caps_fixate (g_steal_pointer (&nearest));
}

/* Asks upstream for other caps, if it has some with which @chain would run. The
 * inputs of gpuvecmix could not all change at one sample. */
static gboolean
await_other_input (GstGpuvecChanges *self, const GvChain *chain,
    GstCaps *accepted, const GError *reason)
{
  GstCaps *current = gst_gpuvec_setup_inputs (self->setup)->caps[0];

  if (self->mixing || gst_gpuvec_caps_are_untyped (current))
    return FALSE;

  g_autoptr (GstCaps) suitable =
      gst_gpuvec_routes_transform (chain, GST_PAD_SRC, accepted);
  if (gst_caps_can_intersect (suitable, current))
    return FALSE;

  g_autoptr (GstPad) sinkpad = gst_gpuvec_input_pad (self->element, 0);
  g_autoptr (GstCaps) offered = gst_pad_peer_query_caps (sinkpad, NULL);
  g_autoptr (GstCaps) useful = gst_caps_intersect (offered, suitable);
  /* A source that claims anything converts nothing. */
  if (gst_caps_is_any (offered) || gst_caps_is_empty (useful))
    return FALSE;

  g_autoptr (GstCaps) likely = nearest_caps (useful, current);
  if (!gst_gpuvec_setup_fits (self->setup, chain, likely, accepted, NULL))
    return FALSE;

  set_awaited_caps (self, suitable);
  self->awaited.reason = g_error_copy (reason);
  self->awaited.buffers = 0;
  gst_pad_push_event (sinkpad, gst_event_new_reconfigure ());
  return TRUE;
}

static void
advise (GstGpuvecChanges *self)
{
  g_autoptr (GstPad) sinkpad = gst_gpuvec_input_pad (self->element, 0);
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (self->setup);
  GstGpuvecControls controls;

  gst_gpuvec_properties_sample (
      self->properties, NULL, GST_CLOCK_TIME_NONE, &controls);
  gst_gpuvec_advise (self->reporter, sinkpad, chain,
      gst_gpuvec_runner_plan (self->runner), controls.params);

  const GstGpuvecLanes *lanes = gst_gpuvec_setup_lanes (self->setup);
  for (guint i = 0; i < gst_gpuvec_lanes_count (lanes); i++) {
    const GvProgram *program = gst_gpuvec_lanes_program (lanes, i);

    if (program &&
        gv_program_plan (program) != gst_gpuvec_runner_plan (self->runner))
      gst_gpuvec_advise (self->reporter, sinkpad, chain,
          gv_program_plan (program), controls.params);
  }
}

/* A live change that fails here gets its warning with the next buffer. */
static gboolean
follow_with_new_caps (
    GstGpuvecChanges *self, const GstGpuvecInputCaps *inputs, GstCaps *accepted)
{
  g_autoptr (GvChain) chain = NULL;
  guint serial;

  if (gst_gpuvec_setup_serial (self->setup) ==
          gst_gpuvec_properties_serial (self->properties) ||
      !gst_gpuvec_setup_follow (
          self->setup, inputs, accepted, &serial, &chain, NULL))
    return FALSE;
  self->seen_serial = serial;
  gst_gpuvec_changes_stop_awaiting (self);
  return TRUE;
}

gboolean
gst_gpuvec_changes_configure (
    GstGpuvecChanges *self, const GstGpuvecInputCaps *inputs)
{
  g_autoptr (GstCaps) accepted = gst_pad_peer_query_caps (self->srcpad, NULL);
  g_autoptr (GError) error = NULL;
  const gboolean is_first = !gst_gpuvec_runner_plan (self->runner);

  if ((is_first || !follow_with_new_caps (self, inputs, accepted)) &&
      !gst_gpuvec_setup_configure (self->setup, inputs, accepted, &error)) {
    gst_gpuvec_reporter_fail (self->reporter, error);
    return FALSE;
  }
  if (is_first)
    self->seen_serial = gst_gpuvec_setup_serial (self->setup);
  advise (self);
  return TRUE;
}

GstCaps *
gst_gpuvec_changes_choose_output (GstGpuvecChanges *self, GError **error)
{
  const GvPlan *plan = gst_gpuvec_runner_plan (self->runner);
  GstCaps *offer = gst_gpuvec_setup_offer (self->setup);
  g_autoptr (GstCaps) published = gst_gpuvec_caps_publish (offer);
  g_autoptr (GstCaps) wanted =
      gst_pad_peer_query_caps (self->srcpad, published);

  /* Whether another form will do depends on all that it takes. */
  if (gst_caps_is_empty (wanted))
    gst_caps_take (&wanted, gst_pad_peer_query_caps (self->srcpad, NULL));

  g_autoptr (GstCaps) caps =
      gst_gpuvec_caps_fixate_output (offer, wanted, error);
  GvLayout layout;

  if (caps && plan->may_convert &&
      !(gst_gpuvec_caps_to_layout (caps, &layout, NULL) &&
          gst_gpuvec_fit_gives (plan, &layout)) &&
      !gst_gpuvec_setup_configure (
          self->setup, gst_gpuvec_setup_inputs (self->setup), caps, error))
    return NULL;
  return g_steal_pointer (&caps);
}

static GstGpuvecChanged
apply_change (GstGpuvecChanges *self)
{
  GstGpuvecSetup *setup = self->setup;
  g_autoptr (GstCaps) accepted = gst_pad_peer_query_caps (self->srcpad, NULL);
  g_autoptr (GstCaps) before = gst_caps_ref (gst_gpuvec_setup_offer (setup));
  const GvLayout output = gst_gpuvec_runner_plan (self->runner)->output;
  g_autoptr (GvChain) chain = NULL;
  g_autoptr (GError) error = NULL;

  gst_gpuvec_changes_stop_awaiting (self);
  if (!gst_gpuvec_setup_follow (setup, gst_gpuvec_setup_inputs (setup),
          accepted, &self->seen_serial, &chain, &error)) {
    if (!chain || !await_other_input (self, chain, accepted, error))
      warn_of_rejection (self, error);
    return GST_GPUVEC_CHANGED_NOTHING;
  }
  advise (self);
  return gst_caps_is_strictly_equal (before, gst_gpuvec_setup_offer (setup)) &&
          gst_gpuvec_fit_gives (gst_gpuvec_runner_plan (self->runner), &output)
      ? GST_GPUVEC_CHANGED_PLAN
      : GST_GPUVEC_CHANGED_OUTPUT;
}

/* Like other live changes that cannot be followed, it only gets a warning. */
static void
check_messages (GstGpuvecChanges *self)
{
  const GvPlan *plan = gst_gpuvec_runner_plan (self->runner);
  const gboolean has_warned = self->refuses_messages;

  self->refuses_messages =
      self->post_messages && !gst_gpuvec_messages_suit (plan);
  if (!self->refuses_messages || has_warned)
    return;

  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (self->setup);
  g_autoptr (GError) error = NULL;
  gst_gpuvec_messages_check (chain, plan, &error);
  g_prefix_error (&error, "no messages are posted: ");
  gst_gpuvec_post (self->element, GST_MESSAGE_WARNING, error);
}

GstGpuvecChanged
gst_gpuvec_changes_update (
    GstGpuvecChanges *self, const GstSegment *segment, GstClockTime pts)
{
  if (G_LIKELY (!self->post_messages && !self->awaited.caps &&
          gst_gpuvec_properties_are_at_rest (self->properties) &&
          gst_gpuvec_follower_is_at_rest (self->follower)))
    return GST_GPUVEC_CHANGED_NOTHING;

  GstGpuvecChanged changed = GST_GPUVEC_CHANGED_NOTHING;
  GstGpuvecControls controls;
  const guint serial =
      gst_gpuvec_properties_sample (self->properties, segment, pts, &controls);

  gst_gpuvec_runner_set_params (self->runner, controls.params);
  gst_gpuvec_runner_set_n_threads (self->runner, controls.n_threads);
  /* A chain whose result was too large to post gets another try. */
  if (G_UNLIKELY (self->post_messages && !controls.post_messages))
    self->seen_serial = gst_gpuvec_setup_serial (self->setup);
  self->post_messages = controls.post_messages;

  if (G_UNLIKELY (serial != self->seen_serial))
    changed = apply_change (self);
  else if (G_UNLIKELY (self->awaited.caps) &&
      ++self->awaited.buffers > MOST_BUFFERS_AWAITED)
    gst_gpuvec_changes_give_up (self);
  check_messages (self);
  gst_gpuvec_follower_update (self->follower, segment, pts, &controls);
  return changed;
}

gboolean
gst_gpuvec_changes_wants_messages (const GstGpuvecChanges *self)
{
  return self->post_messages &&
      gst_gpuvec_messages_suit (gst_gpuvec_runner_plan (self->runner));
}
