#include "replay.h"

#include "measure/race.h"

#include <gst/video/video.h>
#include <string.h>

#define PAGE 4096
#define FNV_PRIME G_GUINT64_CONSTANT (0x100000001b3)

typedef struct {
  GvReplay *result;
  GstElement *pipeline, *filter;
  GstPad *source, *sink;
  GHashTable *surfaces;
  guint frames;
} Player;

static guint64
digest_buffer (GstBuffer *buffer, gsize step)
{
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    return 0;

  guint64 digest = map.size;

  for (gsize at = 0; at < map.size; at += step) {
    guint64 word = 0;

    memcpy (&word, map.data + at, MIN (sizeof word, map.size - at));
    digest = (digest ^ word) * FNV_PRIME;
    digest ^= digest >> 32;
  }
  gst_buffer_unmap (buffer, &map);
  return digest;
}

static GstFlowReturn
receive (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  Player *self = gst_pad_get_element_private (pad);
  GArray *digests = self->result->digests;
  const guint count = digests->len + 1;
  guint64 digest = 0;

  /* A decoder pushes without waiting, but a mapping waits. */
  if (self->filter || count == GV_CLIP_FRAMES || count == self->frames)
    digest =
        digest_buffer (buffer, count > GV_CLIP_FRAMES ? PAGE : sizeof digest);
  g_array_append_val (digests, digest);
  gst_buffer_unref (buffer);
  return GST_FLOW_OK;
}

static GstPadProbeReturn
note_surface (GstPad *pad, GstPadProbeInfo *info, gpointer surfaces)
{
  g_hash_table_add (
      surfaces, gst_buffer_peek_memory (GST_PAD_PROBE_INFO_BUFFER (info), 0));
  return GST_PAD_PROBE_OK;
}

static gboolean
accept_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  gst_event_unref (event);
  return TRUE;
}

static gboolean
answer_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  const Player *self = gst_pad_get_element_private (pad);

  /* Only for a live source does a decoder push a frame as soon as it has begun
   * it. Otherwise a missing wait would not show. */
  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY) {
    gst_query_set_latency (query, TRUE, 0, GST_CLOCK_TIME_NONE);
    return TRUE;
  }
  /* Without the meta a decoder copies its frames. */
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION && !self->filter) {
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
    return TRUE;
  }
  return gst_pad_query_default (pad, parent, query);
}

/* Links a new pad to the end of the row that has a free pad of @direction. */
static GstPad *
attach_pad (Player *self, GstPadDirection direction, const gchar *caps_text)
{
  const gboolean feeds = direction == GST_PAD_SINK;
  g_autoptr (GstPad) end =
      gst_bin_find_unlinked_pad (GST_BIN (self->pipeline), direction);
  g_autoptr (GstCaps) caps = gst_caps_from_string (caps_text);
  g_autoptr (GstPadTemplate) template =
      gst_object_ref_sink (gst_pad_template_new (
          "end", feeds ? GST_PAD_SRC : GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  GstPad *pad =
      gst_object_ref_sink (gst_pad_new_from_template (template, NULL));

  gst_pad_set_element_private (pad, self);
  gst_pad_set_event_function (pad, accept_event);
  gst_pad_set_query_function (pad, answer_query);
  if (!feeds)
    gst_pad_set_chain_function (pad, receive);
  gst_pad_link_full (
      feeds ? pad : end, feeds ? end : pad, GST_PAD_LINK_CHECK_NOTHING);
  gst_pad_set_active (pad, TRUE);
  return pad;
}

static gboolean
start (Player *self, const GvClip *clip)
{
  GstSegment segment;

  self->filter = gst_bin_get_by_name (GST_BIN (self->pipeline), "filter");
  self->source = attach_pad (self, GST_PAD_SINK, "video/x-h264");
  self->sink =
      attach_pad (self, GST_PAD_SRC, self->filter ? "ANY" : "video/x-raw");
  if (self->filter) {
    g_autoptr (GstPad) pad = gst_element_get_static_pad (self->filter, "sink");

    gst_pad_add_probe (
        pad, GST_PAD_PROBE_TYPE_BUFFER, note_surface, self->surfaces, NULL);
  }
  gst_segment_init (&segment, GST_FORMAT_TIME);
  return gst_element_set_state (self->pipeline, GST_STATE_PLAYING) !=
      GST_STATE_CHANGE_FAILURE &&
      gst_pad_push_event (self->source, gst_event_new_stream_start ("clip")) &&
      gst_pad_push_event (self->source, gst_event_new_caps (clip->caps)) &&
      gst_pad_push_event (self->source, gst_event_new_segment (&segment));
}

static GstFlowReturn
push_frames (Player *self, const GvClip *clip, guint first, guint end)
{
  GstFlowReturn flow = GST_FLOW_OK;

  for (guint i = first; i < end && flow == GST_FLOW_OK; i++) {
    GstBuffer *buffer = gst_buffer_copy (clip->frames[i % GV_CLIP_FRAMES]);

    GST_BUFFER_PTS (buffer) = i * GST_SECOND / GV_CLIP_RATE;
    flow = gst_pad_push (self->source, buffer);
  }
  return flow;
}

static GstFlowReturn
play (Player *self, const GvClip *clip, guint timed)
{
  GstFlowReturn flow = push_frames (self, clip, 0, GV_CLIP_FRAMES);
  const gdouble wall = gv_clock_seconds (CLOCK_MONOTONIC);
  const gdouble cpu = gv_clock_seconds (CLOCK_PROCESS_CPUTIME_ID);

  if (flow == GST_FLOW_OK)
    flow = push_frames (self, clip, GV_CLIP_FRAMES, self->frames);
  if (flow == GST_FLOW_OK)
    gst_pad_push_event (self->source, gst_event_new_eos ());
  if (timed > 0) {
    self->result->seconds = (gv_clock_seconds (CLOCK_MONOTONIC) - wall) / timed;
    self->result->cpu_seconds =
        (gv_clock_seconds (CLOCK_PROCESS_CPUTIME_ID) - cpu) / timed;
  }
  return flow;
}

static void
read_message (Player *self, GstMessage *message)
{
  GvReplay *result = self->result;
  const gboolean from_filter =
      GST_MESSAGE_SRC (message) == GST_OBJECT_CAST (self->filter);
  g_autoptr (GError) error = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR && !result->error) {
    gst_message_parse_error (message, &error, NULL);
    result->filter_failed = from_filter;
    result->error = from_filter ? g_strdup (error->message)
                                : g_strconcat (GST_MESSAGE_SRC_NAME (message),
                                      ": ", error->message, NULL);
  } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING && from_filter) {
    gst_message_parse_warning (message, &error, NULL);
    g_string_append_printf (result->warnings, "%s%s",
        result->warnings->len ? "; " : "", error->message);
  }
}

static void
record (Player *self, GstFlowReturn flow)
{
  GvReplay *result = self->result;
  g_autoptr (GstBus) bus = gst_element_get_bus (self->pipeline);
  g_autoptr (GstStructure) stats = NULL;
  GstMessage *message;

  while ((message = gst_bus_pop (bus))) {
    read_message (self, message);
    gst_message_unref (message);
  }
  if (!result->error && result->digests->len != self->frames)
    result->error = g_strdup_printf ("%u of %u frames came out (%s)",
        result->digests->len, self->frames, gst_flow_get_name (flow));
  result->surfaces = g_hash_table_size (self->surfaces);
  if (self->filter) {
    g_object_get (self->filter, "stats", &stats, NULL);
    gst_structure_get_uint64 (stats, "frames-imported", &result->imported);
    gst_structure_get_uint64 (stats, "frames-exported", &result->exported);
  }
}

GvReplay *
gv_replay_new (const GvClip *clip, const gchar *row, guint timed)
{
  GvReplay *result = g_new0 (GvReplay, 1);
  /* The brackets make even one element a pipeline. */
  g_autofree gchar *text = g_strdup_printf ("pipeline. ( %s )", row);
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline =
      gst_parse_launch_full (text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);

  result->digests = g_array_new (FALSE, FALSE, sizeof (guint64));
  result->warnings = g_string_new (NULL);
  if (!pipeline) {
    result->error = g_strdup (error->message);
    return result;
  }

  g_autoptr (GHashTable) surfaces = g_hash_table_new (NULL, NULL);
  Player self = {.result = result,
      .pipeline = gst_object_ref_sink (pipeline),
      .surfaces = surfaces,
      .frames = GV_CLIP_FRAMES + timed};

  record (&self,
      start (&self, clip) ? play (&self, clip, timed)
                          : GST_FLOW_NOT_NEGOTIATED);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_clear_object (&self.filter);
  gst_object_unref (self.source);
  gst_object_unref (self.sink);
  return result;
}

void
gv_replay_free (GvReplay *self)
{
  g_free (self->error);
  g_string_free (self->warnings, TRUE);
  g_array_unref (self->digests);
  g_free (self);
}
