/* Feeds a harness, and compares what comes out. */
#include "gvtest.h"

GstHarness *
gv_test_harness (const gchar *caps, const gchar *format, ...)
{
  g_autofree gchar *line = NULL;
  g_autoptr (GstElement) element = NULL;
  GstHarness *harness;
  va_list arguments;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  element = gv_test_parse ("%s", line);

  /* The harness would abort without saying why. */
  if (gst_element_set_state (element, GST_STATE_PAUSED) ==
      GST_STATE_CHANGE_FAILURE)
    fail ("%.200s does not start: %.700s", line,
        gv_test_message (element, GST_MESSAGE_ERROR));

  harness = gst_harness_new_with_element (element, "sink", "src");
  if (caps) {
    gst_harness_set_src_caps_str (harness, caps);
  } else {
    GstSegment segment;

    gst_segment_init (&segment, GST_FORMAT_BYTES);
    gst_harness_push_event (harness, gst_event_new_segment (&segment));
  }
  return harness;
}

void
gv_test_push (GstHarness *harness, gconstpointer data, gsize size)
{
  GstFlowReturn flow = gst_harness_push (
      harness, size ? gst_buffer_new_memdup (data, size) : gst_buffer_new ());

  if (flow != GST_FLOW_OK)
    fail ("The push gave %s: %.900s", gst_flow_get_name (flow),
        gv_test_message (harness->element, GST_MESSAGE_ERROR));
}

static void
append_buffer (GByteArray *bytes, GstBuffer *buffer)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
  g_byte_array_append (bytes, map.data, map.size);
  gst_buffer_unmap (buffer, &map);
}

GBytes *
gv_test_pull (GstHarness *harness)
{
  GByteArray *bytes = g_byte_array_new ();
  GstBuffer *buffer;

  while ((buffer = gst_harness_try_pull (harness))) {
    append_buffer (bytes, buffer);
    gst_buffer_unref (buffer);
  }
  return g_byte_array_free_to_bytes (bytes);
}

GBytes *
gv_test_appsink_bytes (GstElement *appsink)
{
  GByteArray *bytes = g_byte_array_new ();
  GstSample *sample;

  while ((sample = gst_app_sink_try_pull_sample (GST_APP_SINK (appsink), 0))) {
    append_buffer (bytes, gst_sample_get_buffer (sample));
    gst_sample_unref (sample);
  }
  return g_byte_array_free_to_bytes (bytes);
}

void
gv_assert_bytes_at (
    const gchar *place, GBytes *bytes, gconstpointer expected, gsize size)
{
  const guint8 *wanted = expected;
  gsize got_size, at = 0;
  const guint8 *got = g_bytes_get_data (bytes, &got_size);

  fail_unless (
      got_size == size, "%s: %zu bytes instead of %zu", place, got_size, size);
  while (at < MIN (size, got_size) && got[at] == wanted[at])
    at++;
  if (at < MIN (size, got_size))
    fail ("%s: byte %zu of %zu is 0x%02x instead of 0x%02x", place, at, size,
        got[at], wanted[at]);
  g_bytes_unref (bytes);
}

void
gv_assert_caps_at (const gchar *place, GstHarness *harness, const gchar *caps)
{
  g_autoptr (GstCaps) wanted = gst_caps_from_string (caps);
  g_autoptr (GstCaps) got = gst_pad_get_current_caps (harness->sinkpad);
  g_autofree gchar *got_text = gst_caps_to_string (got);

  fail_unless (got && gst_caps_is_subset (got, wanted),
      "%s: the caps are %s instead of %s", place, got_text, caps);
}
