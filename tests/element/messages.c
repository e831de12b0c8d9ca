/* The `post-messages` property. */
#include "support.h"

#include <glib/gstdio.h>

#define POSTING "gpuvecop post-messages=true "
#define NONE GST_CLOCK_TIME_NONE

/* The fields of the oldest message, or NULL. Drops other kinds before it. */
static GstStructure *
take_result (GstElement *element)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (element);
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT);

  if (!message)
    return NULL;
  fail_unless (gst_message_has_name (message, "gpuvec"));
  return gst_structure_copy (gst_message_get_structure (message));
}

static void
assert_values (const GstStructure *fields, const gchar *wanted)
{
  g_autoptr (GString) text = g_string_new (NULL);

  fail_unless (fields != NULL, "no message for %s", wanted);

  const GValue *values = gst_structure_get_value (fields, "values");
  for (guint i = 0; i < gst_value_array_get_size (values); i++) {
    g_string_append_printf (text, "%s%.17g", i ? " " : "",
        g_value_get_double (gst_value_array_get_value (values, i)));
  }
  fail_unless_equals_string (text->str, wanted);
}

static void
expect_result (GstElement *element, const gchar *values)
{
  g_autoptr (GstStructure) fields = take_result (element);

  assert_values (fields, values);
}

static void
assert_time (const GstStructure *fields, const gchar *name, GstClockTime wanted)
{
  guint64 time = 0;

  fail_unless (gst_structure_get_uint64 (fields, name, &time));
  fail_unless_equals_uint64 (time, wanted);
}

/* The caps, op, one buffer, and what is posted for it. */
static const gchar *const results[][4] = {
    {VECTORS (f32, 2), "mul:0.5", "f32 1 2 3 4 5 -inf", "2.5 -inf"},
    {VECTORS (f32, 2), "cast:f16", "f32 0.1 -2", "0.0999755859375 -2"},
    {VECTORS (i64, 1), "inc", "i64 9007199254740990", "9007199254740991"},
    {VECTORS (u32, 1), "inc", "u32 4294967294", "4294967295"},
    {VECTORS (i8, 2), "mul:2.4", "i8 -100 3", "-128 7"},
    {AUDIO (S16LE, 2), "unit,mul:0.5", "i16 1 1 1000 -2000", "500 -1000"},
    {TENSOR (uint8, "2:2"), "transpose", "u8 1 2 3 4", "1 3 2 4"},
    {VIDEO (GRAY8, 3, 2), "inc", "u8 1 2 3 9 4 5 6 9", "2 3 4 5 6 7"},
    {VIDEO (GRAY16_LE, 1, 2), "inc", "u16 1000 9 2000 9", "1001 2001"},
    {VIDEO (BGR, 1, 2), "add:0:0:10", "u8 3 2 1 9 6 5 4 9", "1 2 13 4 5 16"},
    {VIDEO (ABGR, 2, 1), "inc", "u8 9 3 2 1 9 6 5 4", "2 3 4 5 6 7"},
    {VIDEO (RGB, 1, 1), "bgr", "u8 1 2 3 9", "1 2 3"},
    {VIDEO (RGB, 1, 1), "bgr,tensor", "u8 1 2 3 9", "3 2 1"},
};

GST_START_TEST (test_values_are_the_last_item_as_it_leaves)
{
  const gchar *const *line = results[__i__];
  GstHarness *harness = gv_test_harness (line[0], POSTING "op=%s", line[1]);

  for (guint pushed = 1; pushed <= 2; pushed++) {
    push (harness, line[2]);
    fail_unless_equals_int (gst_harness_buffers_received (harness), pushed);
    expect_result (harness->element, line[3]);
    fail_if (take_result (harness->element));
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

/* The segment starts at 1 s, which is 11 s of the stream and 100 s of running
 * time. */
static const struct {
  const gchar *caps;
  GstClockTime pts, duration, last;
} times[] = {
    {VECTORS (i16, 4), 2 * GST_SECOND, GST_SECOND, 2 * GST_SECOND},
    {VECTORS (i16, 1), 2 * GST_SECOND, GST_SECOND, 2750 * GST_MSECOND},
    {VECTORS (i16, 1), 2 * GST_SECOND, NONE, 2 * GST_SECOND},
    {AUDIO (S16LE, 1), 2 * GST_SECOND, NONE, 2000375 * GST_USECOND},
    {VIDEO (GRAY8, 4, 2), 2 * GST_SECOND, GST_SECOND, 2 * GST_SECOND},
    {VECTORS (i16, 1), NONE, GST_SECOND, NONE},
};

GST_START_TEST (test_times_are_the_last_items)
{
  GstHarness *harness = gv_test_harness (times[__i__].caps, POSTING "op=inc");
  const GstClockTime last = times[__i__].last;
  GstBuffer *buffer = buffer_of ("i16 1 2 3 4");
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = GST_SECOND;
  segment.time = 11 * GST_SECOND;
  segment.base = 100 * GST_SECOND;
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  GST_BUFFER_PTS (buffer) = times[__i__].pts;
  GST_BUFFER_DURATION (buffer) = times[__i__].duration;
  push_buffer (harness, buffer);

  g_autoptr (GstStructure) fields = take_result (harness->element);
  assert_time (fields, "timestamp", last);
  assert_time (
      fields, "stream-time", last == NONE ? NONE : last + 10 * GST_SECOND);
  assert_time (
      fields, "running-time", last == NONE ? NONE : last + 99 * GST_SECOND);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_a_file_has_no_times_and_posts_its_padded_end)
{
  GstHarness *harness =
      gv_test_harness (NULL, POSTING "op=inc length=2 partial=pad");

  push (harness, "i32 1 2 3");
  end_stream (harness);
  expect_result (harness->element, "2 3");

  g_autoptr (GstStructure) fields = take_result (harness->element);
  assert_values (fields, "4 1");
  assert_time (fields, "running-time", NONE);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_it_can_be_switched_while_playing)
{
  const gchar *file = gv_test_file ("offset.i32", GV_VALUES (gint32, 10));
  GstHarness *harness =
      gv_test_harness (VECTORS (i32, 1), "gpuvecop op=add:@%s", file);

  push (harness, "i32 1");
  /* The chain is not read again. */
  g_remove (file);
  g_object_set (harness->element, "post-messages", TRUE, NULL);
  push (harness, "i32 2");
  expect_result (harness->element, "12");
  g_object_set (harness->element, "post-messages", FALSE, NULL);
  push (harness, "i32 3");
  fail_if (take_result (harness->element));
  expect (harness, "i32 11 12 13");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_the_next_element_may_keep_it_on_the_device)
{
  GstElement *pipeline = gv_test_parse (
      "filesrc location=%s blocksize=8 ! " POSTING
      "op=inc ! gpuvecop op=inc ! appsink name=out wait-on-eos=false",
      gv_test_file ("x.i32", GV_VALUES (gint32, 1, 2, 3, 4)));

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 2; i++)
    gst_sample_unref (gst_app_sink_pull_sample (
        GST_APP_SINK (gv_test_child (pipeline, "out"))));
  expect_result (pipeline, "3");
  expect_result (pipeline, "5");
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_gpuvecmix_posts_at_sink_0s_times)
{
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=expr:x*0+sink_1+7 post-messages=true ! appsink "
      "name=out sync=false wait-on-eos=false"
      " audiotestsrc num-buffers=1 samplesperbuffer=9 timestamp-offset=5000000"
      " ! %s ! m.sink_0  audiotestsrc num-buffers=1 wave=silence ! %s ! "
      "m.sink_1",
      AUDIO (S16LE, 2), AUDIO (S16LE, 1));

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_sample_unref (gst_app_sink_pull_sample (
      GST_APP_SINK (gv_test_child (pipeline, "out"))));

  g_autoptr (GstStructure) fields = take_result (pipeline);
  assert_values (fields, "7 7");
  assert_time (fields, "timestamp", 6 * GST_MSECOND);
  assert_time (fields, "running-time", 6 * GST_MSECOND);
  gv_test_stop (pipeline);
}
GST_END_TEST

static void
push_zeros (GstHarness *harness, gsize size)
{
  push_buffer (harness, gst_buffer_new_wrapped (g_malloc0 (size), size));
}

GST_START_TEST (test_the_limit_is_4096_values)
{
  GstHarness *harness =
      gv_test_harness (VIDEO (GRAY8, 64, 64), POSTING "op=inc");

  push_zeros (harness, 4096);

  g_autoptr (GstStructure) fields = take_result (harness->element);
  fail_unless_equals_int (
      gst_value_array_get_size (gst_structure_get_value (fields, "values")),
      4096);

  /* The caps alone cause the error. */
  g_autoptr (GstCaps) larger = gst_caps_from_string (VIDEO (GRAY8, 4097, 1));
  gst_harness_push_event (harness, gst_event_new_caps (larger));
  expect_message (harness->element, GST_MESSAGE_ERROR, "`inc`", "4097", "4096");
  gst_harness_teardown (harness);

  check_refusal (&(Refusal){VECTORS (u8, 4097), "post-messages=true op=inc,abs",
      {"step 2 (`abs`", "post-messages", "reduces"}});
}
GST_END_TEST

GST_START_TEST (test_yuv_output_is_refused)
{
  GstElement *pipeline = gv_test_parse ("videotestsrc num-buffers=1 ! " VIDEO (
      NV12, 8, 8) " ! " POSTING "op=rgb ! video/x-raw,format=NV12 ! fakesink");
  g_autofree gchar *error = gv_test_play (pipeline);

  gv_assert_mentions (error, "`rgb`", "post-messages", "YUV", "videoconvert");
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_live_changes_past_the_limit_only_warn)
{
  GstHarness *harness = gv_test_harness (VECTORS (u8, 5000), "gpuvecop op=inc");
  GstElement *element = harness->element;

  push_zeros (harness, 5000);
  g_object_set (element, "post-messages", TRUE, NULL);
  push_zeros (harness, 5000);
  expect_message (element, GST_MESSAGE_WARNING, "no messages", "`inc`", "5000");
  push_zeros (harness, 5000);
  gst_harness_set_src_caps_str (harness, VECTORS (i8, 5000));
  push_zeros (harness, 5000);
  gst_harness_set_src_caps_str (harness, VECTORS (u8, 5000));
  push_zeros (harness, 5000);
  expect_no_complaint (element);

  g_object_set (element, "op", "inc,slice:0:2", NULL);
  push_zeros (harness, 5000);
  expect_result (element, "1 1");

  g_object_set (element, "op", "add:2", NULL);
  push_zeros (harness, 5000);
  expect_message (element, GST_MESSAGE_WARNING, "chain stays", "`add:2`");
  gv_assert_caps (harness, VECTORS (u8, 2));

  g_object_set (element, "post-messages", FALSE, NULL);
  push_zeros (harness, 5000);
  gv_assert_caps (harness, VECTORS (u8, 5000));
  gst_harness_teardown (harness);
}
GST_END_TEST

void
add_message_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "messages");

  tcase_add_loop_test (tests, test_values_are_the_last_item_as_it_leaves, 0,
      G_N_ELEMENTS (results));
  tcase_add_test (tests, test_it_can_be_switched_while_playing);
  tcase_add_test (tests, test_the_next_element_may_keep_it_on_the_device);
  tcase_add_test (tests, test_gpuvecmix_posts_at_sink_0s_times);
  if (!gv_test_on_cpu ())
    return;
  tcase_add_loop_test (
      tests, test_times_are_the_last_items, 0, G_N_ELEMENTS (times));
  tcase_add_test (tests, test_a_file_has_no_times_and_posts_its_padded_end);
  tcase_add_test (tests, test_the_limit_is_4096_values);
  tcase_add_test (tests, test_yuv_output_is_refused);
  tcase_add_test (tests, test_live_changes_past_the_limit_only_warn);
}
