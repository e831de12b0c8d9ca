/* The part of a runner that follows its properties while a stream runs. */
#include "element/runner.h"

#include <string.h>

#include "caps/caps.h"
#include "element/advice.h"
#include "element/debug.h"
#include "element/fit.h"

/* More than a queue holds by default, between a converter and the element. */
#define MOST_BUFFERS_AWAITED 256

static void
warn_of_rejection (GstGpuvecRunner *runner, const GError *reason)
{
  g_autoptr (GError) error = g_error_copy (reason);

  g_prefix_error (&error, "the running chain stays: ");
  gst_gpuvec_post (runner->element, GST_MESSAGE_WARNING, error);
}

void
gst_gpuvec_runner_give_up_change (GstGpuvecRunner *runner)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  if (runner->awaited.reason)
    warn_of_rejection (runner, runner->awaited.reason);
  gst_gpuvec_runner_stop_awaiting (runner);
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
await_other_input (GstGpuvecRunner *runner, const GvChain *chain,
    GstCaps *accepted, const GError *reason)
{
  GstCaps *current = runner->inputs.caps[0];

  if (runner->mixing || gst_gpuvec_caps_are_untyped (current))
    return FALSE;

  g_autoptr (GstCaps) suitable =
      gst_gpuvec_routes_transform (chain, GST_PAD_SRC, accepted);
  if (gst_caps_can_intersect (suitable, current))
    return FALSE;

  g_autoptr (GstPad) sinkpad = gst_gpuvec_runner_input_pad (runner, 0);
  g_autoptr (GstCaps) offered = gst_pad_peer_query_caps (sinkpad, NULL);
  g_autoptr (GstCaps) useful = gst_caps_intersect (offered, suitable);
  /* A source that claims anything converts nothing. */
  if (gst_caps_is_any (offered) || gst_caps_is_empty (useful))
    return FALSE;

  g_autoptr (GstCaps) likely = nearest_caps (useful, current);
  g_rec_mutex_lock (&runner->setup_lock);
  const gboolean fits = gst_gpuvec_fits (runner, chain, likely, accepted, NULL);
  if (fits) {
    runner->awaited.caps = gst_caps_ref (suitable);
    runner->awaited.reason = g_error_copy (reason);
    runner->awaited.buffers = 0;
  }
  g_rec_mutex_unlock (&runner->setup_lock);

  if (fits)
    gst_pad_push_event (sinkpad, gst_event_new_reconfigure ());
  return fits;
}

/* TRUE if the output's caps change. */
static gboolean
apply_change (GstGpuvecRunner *runner)
{
  g_autoptr (GstCaps) accepted = gst_pad_peer_query_caps (runner->srcpad, NULL);
  g_autoptr (GstCaps) before = gst_caps_ref (runner->offer);
  g_autoptr (GvChain) chain = NULL;
  g_autoptr (GError) error = NULL;

  g_rec_mutex_lock (&runner->setup_lock);
  gst_gpuvec_runner_stop_awaiting (runner);
  const gboolean followed =
      gst_gpuvec_runner_follow (runner, &runner->inputs, accepted, &error);
  runner->seen_serial = runner->reading.serial;
  if (runner->reading.chain)
    chain = gv_chain_ref (runner->reading.chain);
  g_rec_mutex_unlock (&runner->setup_lock);

  if (followed)
    gst_gpuvec_advise (runner);
  else if (!chain || !await_other_input (runner, chain, accepted, error))
    warn_of_rejection (runner, error);
  return !gst_caps_is_strictly_equal (before, runner->offer);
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

  if (G_UNLIKELY (serial != runner->seen_serial))
    return apply_change (runner);
  if (G_UNLIKELY (runner->awaited.caps) &&
      ++runner->awaited.buffers > MOST_BUFFERS_AWAITED)
    gst_gpuvec_runner_give_up_change (runner);
  return FALSE;
}
