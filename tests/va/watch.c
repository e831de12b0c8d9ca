#include "watch.h"

static gchar *
sum_of_video (GstBuffer *buffer, GstCaps *caps)
{
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_MD5);
  GstVideoFrame frame;
  GstVideoInfo info;

  fail_unless (gst_video_info_from_caps (&info, caps));
  fail_unless (gst_video_frame_map (&frame, &info, buffer, GST_MAP_READ));
  for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES (&frame); plane++) {
    const guint8 *row = frame.data[plane];
    gint parts[GST_VIDEO_MAX_COMPONENTS];

    gst_video_format_info_component (info.finfo, plane, parts);
    for (gint y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (&info, parts[0]); y++) {
      g_checksum_update (sum, row,
          (gssize) GST_VIDEO_INFO_COMP_WIDTH (&info, parts[0]) *
              GST_VIDEO_INFO_COMP_PSTRIDE (&info, parts[0]));
      row += frame.info.stride[plane];
    }
  }
  gst_video_frame_unmap (&frame);
  return g_strdup (g_checksum_get_string (sum));
}

void
append_sum (GString *sums, GstBuffer *buffer, GstCaps *caps)
{
  const GstStructure *type = gst_caps_get_structure (caps, 0);
  g_autofree gchar *sum = NULL;
  GstMapInfo map;

  if (gst_structure_has_name (type, "video/x-raw")) {
    sum = sum_of_video (buffer, caps);
  } else {
    fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
    sum = gst_structure_has_name (type, "video/x-h264")
        ? g_strchomp (g_strndup ((const gchar *) map.data, map.size))
        : g_compute_checksum_for_data (G_CHECKSUM_MD5, map.data, map.size);
    gst_buffer_unmap (buffer, &map);
  }
  g_string_append_printf (sums, "%s\n", sum);
}

/* At once, so that pools get their buffers back as in a real pipeline. */
static GstFlowReturn
take_sample (GstAppSink *sink, gpointer sums)
{
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (sink);

  if (!sample)
    return GST_FLOW_FLUSHING;
  append_sum (
      sums, gst_sample_get_buffer (sample), gst_sample_get_caps (sample));
  return GST_FLOW_OK;
}

static void
free_sums (gpointer sums)
{
  g_string_free (sums, TRUE);
}

GString *
watch_sink (GstElement *pipeline, const gchar *name)
{
  GstElement *sink = gv_test_child (pipeline, name);
  GstAppSinkCallbacks callbacks = {.new_sample = take_sample};
  GString *sums = g_string_new (NULL);

  g_object_set (sink, "sync", FALSE, NULL);
  /* After a seek, the encoder's timestamps take no notice of the segment. */
  gst_base_sink_set_drop_out_of_segment (GST_BASE_SINK (sink), FALSE);
  gst_app_sink_set_callbacks (GST_APP_SINK (sink), &callbacks, sums, free_sums);
  return sums;
}

void
assert_sums_at (const gchar *place, const GString *sums, const gchar *expected)
{
  const gsize line = 2 * g_checksum_type_get_length (G_CHECKSUM_MD5) + 1;
  gsize length = strlen (expected);

  for (gsize i = 0; i < MIN (sums->len, length); i++) {
    if (sums->str[i] != expected[i])
      fail ("%s: frame %zu is wrong", place, i / line);
  }
  fail_unless (sums->len == length, "%s: %zu frames instead of %zu", place,
      sums->len / line, length / line);
}

void
feed (GstElement *pipeline, const gchar *name, GstCaps *caps, GPtrArray *frames)
{
  GstAppSrc *source = GST_APP_SRC (gv_test_child (pipeline, name));

  g_object_set (source, "caps", caps, NULL);
  for (guint i = 0; i < frames->len; i++)
    gst_app_src_push_buffer (source, gst_buffer_ref (frames->pdata[i]));
  gst_app_src_end_of_stream (source);
}

gchar *
sums_of (const gchar *middle, GstCaps *caps, GPtrArray *frames)
{
  GstElement *pipeline = gv_test_parse (
      "appsrc name=in format=time ! %s ! appsink name=out", middle);
  const GString *sums = watch_sink (pipeline, "out");
  gchar *result;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  feed (pipeline, "in", caps, frames);
  gv_test_play_to_eos (pipeline);
  fail_unless (sums->len > 0);
  result = g_strdup (sums->str);
  gv_test_stop (pipeline);
  return result;
}

guint8 *
force_surface (GstMemory *surface)
{
  guint8 *data;

  fail_unless (gst_memory_is_type (surface, "VAMemory"));
  data = surface->allocator->mem_map (surface, surface->maxsize, GST_MAP_WRITE);
  fail_unless (data != NULL);
  return data;
}

void
release_surface (GstMemory *surface)
{
  surface->allocator->mem_unmap (surface);
}

guint64
stat_of (GstElement *pipeline, const gchar *name)
{
  return gv_test_stat (gv_test_child (pipeline, "it"), name);
}

void
assert_no_warning (GstElement *pipeline)
{
  g_autofree gchar *warning = gv_test_message (pipeline, GST_MESSAGE_WARNING);

  fail_if (warning != NULL, "A warning: %.900s", warning);
}
