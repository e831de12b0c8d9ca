#include "element/parts.h"

#include "caps/publish.h"
#include "caps/tensors.h"
#include "element/messages.h"
#include "element/upstream.h"
#include "stream/output.h"

/* Caps reach the pad in several ways, of which only some call the element. It
 * loses them at a stop, in another thread. */
static void
note_output_caps (GstPad *srcpad, GParamSpec *spec, GstGpuvecRunner *runner)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (srcpad);

  if (caps)
    gst_gpuvec_runner_set_form (runner, gst_gpuvec_caps_form (caps));
}

void
gst_gpuvec_parts_init (
    GstGpuvecParts *parts, GstElement *element, GstPad *srcpad, gboolean mixing)
{
  parts->element = element;
  parts->srcpad = srcpad;
  parts->mixing = mixing;
  parts->reporter = gst_gpuvec_reporter_new (element);
  parts->runner = gst_gpuvec_runner_new (element, parts->reporter);
  parts->stats = gst_gpuvec_stats_new (element);
  parts->properties = gst_gpuvec_properties_new (element, parts->stats);
  parts->setup = gst_gpuvec_setup_new (element, mixing, parts->properties,
      parts->stats, parts->reporter, parts->runner);
  parts->follower =
      gst_gpuvec_follower_new (element, parts->setup, parts->runner);
  parts->changes =
      gst_gpuvec_changes_new (element, srcpad, mixing, parts->properties,
          parts->reporter, parts->setup, parts->runner, parts->follower);
  g_signal_connect (
      srcpad, "notify::caps", G_CALLBACK (note_output_caps), parts->runner);
}

void
gst_gpuvec_parts_clear (GstGpuvecParts *parts)
{
  gst_gpuvec_parts_stop (parts);
  gst_gpuvec_changes_free (parts->changes);
  gst_gpuvec_follower_free (parts->follower);
  gst_gpuvec_setup_free (parts->setup);
  gst_gpuvec_properties_free (parts->properties);
  gst_gpuvec_stats_free (parts->stats);
  gst_gpuvec_runner_free (parts->runner);
  gst_gpuvec_reporter_free (parts->reporter);
}

gboolean
gst_gpuvec_parts_start (const GstGpuvecParts *parts)
{
  g_autoptr (GError) error = NULL;

  gst_gpuvec_reporter_restart (parts->reporter);
  gst_gpuvec_upstream_watch_links (parts->element);
  gst_gpuvec_runner_start (
      parts->runner, gst_gpuvec_stats_restart (parts->stats));
  if (gst_gpuvec_setup_start (parts->setup, &error))
    return TRUE;
  gst_gpuvec_reporter_fail (parts->reporter, error);
  gst_gpuvec_parts_stop (parts);
  return FALSE;
}

void
gst_gpuvec_parts_stop (const GstGpuvecParts *parts)
{
  gst_gpuvec_changes_stop_awaiting (parts->changes);
  gst_gpuvec_follower_stop (parts->follower);
  gst_gpuvec_runner_stop (parts->runner);
  gst_gpuvec_setup_stop (parts->setup);
}

GstFlowReturn
gst_gpuvec_parts_make_output (const GstGpuvecParts *parts,
    GstGpuvecFramer *framer, GstGpuvecSlice slices[GV_MAX_INPUTS], gsize items,
    GstBuffer **output)
{
  g_autoptr (GError) error = NULL;

  if (items > 0 &&
      !gst_gpuvec_follower_prepare (parts->follower, items, &error))
    return gst_gpuvec_reporter_fail (parts->reporter, error);
  return gst_gpuvec_output_make (parts->runner, framer, slices, items, output);
}

static GstFlowReturn
add_header (const GstGpuvecParts *parts, GstBuffer *output)
{
  const GstGpuvecTensor tensor =
      gst_gpuvec_tensor_of (&gst_gpuvec_runner_plan (parts->runner)->output);
  g_autoptr (GError) error = NULL;

  return gst_gpuvec_buffer_add_header (output, &tensor, &error)
      ? GST_FLOW_OK
      : gst_gpuvec_reporter_fail (parts->reporter, error);
}

GstFlowReturn
gst_gpuvec_parts_post_result (const GstGpuvecParts *parts,
    const GstSegment *segment, gint rate, GstBuffer **output)
{
  GstFlowReturn flow = GST_FLOW_OK;

  if (!*output)
    return GST_FLOW_OK;
  if (gst_gpuvec_runner_plan (parts->runner)->last_section > 0)
    gst_gpuvec_timeline_fit (
        gst_gpuvec_runner_timeline (parts->runner), segment, *output);

  if (gst_gpuvec_changes_wants_messages (parts->changes))
    flow = gst_gpuvec_messages_post (
        parts->runner, parts->reporter, segment, rate, -1, *output);
  if (flow == GST_FLOW_OK &&
      gst_gpuvec_runner_form (parts->runner) == GST_GPUVEC_FORM_FLEXIBLE)
    flow = add_header (parts, *output);
  if (flow != GST_FLOW_OK)
    gst_clear_buffer (output);
  return flow;
}

gboolean
gst_gpuvec_parts_amend_answer (const GstGpuvecParts *parts, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    GstCaps *answer;

    gst_query_parse_caps_result (query, &answer);
    answer = gst_gpuvec_caps_republish (gst_caps_ref (answer));
    gst_query_set_caps_result (query, answer);
    gst_caps_unref (answer);
  }
  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    gst_gpuvec_timeline_add_latency (
        gst_gpuvec_runner_timeline (parts->runner), query);
  return TRUE;
}
