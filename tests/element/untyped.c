/* Streams of plain bytes: their type and length, cuts, ends and positions. */
#include "support.h"

/* Two bytes in, eight out. */
#define WIDEN "gpuvecop type=u8 length=2 op=cast:i32"

GST_START_TEST (test_type_and_length_come_from_the_chain)
{
  static const Example examples[] = {
      {NULL, "op=mul:2,clamp:0:5,neg", "i32 1", "i32 -2", VECTORS (i32, 1)},
      {NULL, "op=sgemv matrix=\"<<1,2>>\"", "f32 1 2", "f32 5"},
      {NULL, "op=inc,add:1:2:3", "i32 0 0 0", "i32 2 3 4", VECTORS (i32, 3)},
      {NULL, "op=add:@two.npy", "i32 0 0", "i32 1 2", VECTORS (i32, 2)},
      {NULL, "op=add operand=1:2", "i32 0 0", "i32 1 2", VECTORS (i32, 2)},
      {NULL, "op=sgemv,add:1:2 matrix=\"<<1>,<2>>\"", "f32 1", "f32 2 4"},
      {NULL, "op=inc length=2", "i32 0 0", "i32 1 1", VECTORS (i32, 2)},
      {VECTORS (u8, 2), "op=inc type=u8 length=2", "u8 0 0", "u8 1 1"},
  };

  write_npy ("two.npy", "i8 1 2", 2, 0);
  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_elements_chain_without_retyping)
{
  GstElement *pipeline;

  gv_test_file ("in.u8", GV_VALUES (guint8, 1, 2, 3, 4));
  pipeline = gv_test_parse (
      "filesrc location=in.u8 blocksize=3 ! " WIDEN " ! "
      "gpuvecop op=sgemv matrix=\"<<1,10>>\" ! gpuvecop op=div:2 ! "
      "appsink name=out wait-on-eos=false");
  gv_test_play_to_eos (pipeline);
  expect_bytes (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), "f32 10.5 21.5");
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_empty_file)
{
  GstElement *pipeline;

  gv_test_file ("empty", "", 0);
  pipeline = gv_test_parse ("filesrc location=empty ! gpuvecop ! fakesink");
  gv_test_play_to_eos (pipeline);
  expect_no_complaint (pipeline);
  gv_test_stop (pipeline);
}
GST_END_TEST

static GstHarness *
end_with_five_bytes_left (const gchar *properties)
{
  GstHarness *harness = gv_test_harness (
      NULL, "gpuvecop type=u16 length=4 op=inc %s", properties);

  push (harness, "u8 1 0 2 0 3 0 4 0 5 0 6 0 7");
  expect (harness, "u16 2 3 4 5");
  end_stream (harness);
  return harness;
}

GST_START_TEST (test_partial_is_an_error)
{
  GstHarness *harness = end_with_five_bytes_left ("");

  expect_message (harness->element, GST_MESSAGE_ERROR, "5 bytes", "partial");
  expect (harness, "u16");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_partial_drop)
{
  GstHarness *harness = end_with_five_bytes_left ("partial=drop");
  g_autoptr (GstEvent) eos = take_event (harness, GST_EVENT_EOS);

  expect_message (harness->element, GST_MESSAGE_WARNING, "5 bytes");
  expect_no_complaint (harness->element);
  expect (harness, "u16");
  fail_unless (eos != NULL);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_partial_pad)
{
  GstHarness *harness = end_with_five_bytes_left ("partial=pad");

  expect_no_complaint (harness->element);
  expect (harness, "u16 6 7 8 1");
  gst_harness_teardown (harness);

  check_example (&(Example){NULL, "length=2 partial=pad", "u8 5", "i32 6 1"});
}
GST_END_TEST

GST_START_TEST (test_flush_drops_the_partial_vector)
{
  GstHarness *harness = gv_test_harness (NULL, WIDEN);

  push (harness, "u8 1 2 3");
  flush (harness, GST_FORMAT_BYTES);
  push (harness, "u8 4 5");
  end_stream (harness);
  expect (harness, "i32 1 2 4 5");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

static gboolean
pull_is_discont (GstHarness *harness)
{
  g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);

  return GST_BUFFER_IS_DISCONT (buffer);
}

/* The base class takes a buffer without output for a lost one. */
GST_START_TEST (test_short_buffers_are_no_discontinuity)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop type=u8 length=3");
  GstBuffer *start = buffer_of ("u8 1");

  GST_BUFFER_FLAG_SET (start, GST_BUFFER_FLAG_DISCONT);
  push_buffer (harness, start);
  for (gint i = 0; i < 5; i++)
    push (harness, "u8 1");
  fail_unless_equals_int (gst_harness_buffers_in_queue (harness), 2);
  fail_unless (pull_is_discont (harness));
  fail_if (pull_is_discont (harness));
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_byte_segments_are_rescaled)
{
  GstHarness *harness = gv_test_harness (NULL, WIDEN);
  g_autoptr (GstEvent) event = NULL;
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_BYTES);
  segment.start = segment.position = segment.time = 10;
  segment.stop = 20;
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  push (harness, "u8 1 2");

  event = take_event (harness, GST_EVENT_SEGMENT);
  gst_event_copy_segment (event, &segment);
  fail_unless_equals_uint64 (segment.start, 40);
  fail_unless_equals_uint64 (segment.stop, 80);
  gst_harness_teardown (harness);
}
GST_END_TEST

static GstElement *
pause_on_ten_bytes (const gchar *sink)
{
  GstElement *pipeline;

  gv_test_file ("ten.u8", GV_VALUES (guint8, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
  pipeline = gv_test_parse (
      "filesrc location=ten.u8 blocksize=3 ! " WIDEN " name=op ! %s", sink);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  fail_unless_equals_int (
      gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE),
      GST_STATE_CHANGE_SUCCESS);
  return pipeline;
}

GST_START_TEST (test_byte_durations_and_seeks_are_rescaled)
{
  GstElement *pipeline =
      pause_on_ten_bytes ("appsink name=out wait-on-eos=false");
  gint64 duration = 0;

  fail_unless (
      gst_element_query_duration (pipeline, GST_FORMAT_BYTES, &duration));
  fail_unless_equals_int64 (duration, 40);

  fail_unless (gst_element_seek (pipeline, 1, GST_FORMAT_BYTES,
      GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, 16, GST_SEEK_TYPE_SET, 32));
  gv_test_play_to_eos (pipeline);
  expect_bytes (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), "i32 4 5 6 7");
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_seek_into_a_vector_keeps_the_framing)
{
  GstElement *pipeline =
      pause_on_ten_bytes ("appsink name=out wait-on-eos=false");

  fail_unless (gst_element_seek_simple (
      pipeline, GST_FORMAT_BYTES, GST_SEEK_FLAG_FLUSH, 29));
  gv_test_play_to_eos (pipeline);
  expect_bytes (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), "i32 6 7 8 9");
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_downstream_cannot_pull)
{
  GstElement *pipeline = pause_on_ten_bytes ("fakesink");
  g_autoptr (GstQuery) query = gst_query_new_scheduling ();
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (gv_test_child (pipeline, "op"), "src");

  fail_unless (gst_pad_query (pad, query));
  fail_unless (gst_query_has_scheduling_mode (query, GST_PAD_MODE_PUSH));
  fail_if (gst_query_has_scheduling_mode (query, GST_PAD_MODE_PULL));
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_parser_downstream)
{
  GstElement *pipeline;

  gv_test_file ("in.i8", GV_VALUES (gint8, 1, 2, 3, 4));
  pipeline = gv_test_parse ("filesrc location=in.i8 ! " AUDIO (
      S8, 2) " ! "
             "gpuvecop op=cast:i32 ! rawaudioparse use-sink-caps=true ! "
             "appsink name=out sync=false wait-on-eos=false");
  gv_test_play_to_eos (pipeline);
  expect_bytes (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), "i32 1 2 3 4");
  gv_test_stop (pipeline);
}
GST_END_TEST

/* The source then ends early, wherever its last buffer did. */
GST_START_TEST (test_downstream_that_has_enough_leaves_no_partial_vector)
{
  GstElement *pipeline = pause_on_ten_bytes ("fakesink num-buffers=1");

  gv_test_play_to_eos (pipeline);
  expect_no_complaint (pipeline);
  gv_test_stop (pipeline);
}
GST_END_TEST

void
add_untyped_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "untyped");

  tcase_add_test (tests, test_type_and_length_come_from_the_chain);
  tcase_add_test (tests, test_elements_chain_without_retyping);
  tcase_add_test (tests, test_empty_file);
  tcase_add_test (tests, test_partial_is_an_error);
  tcase_add_test (tests, test_partial_drop);
  tcase_add_test (tests, test_partial_pad);
  tcase_add_test (tests, test_flush_drops_the_partial_vector);
  tcase_add_test (tests, test_short_buffers_are_no_discontinuity);
  tcase_add_test (tests, test_byte_segments_are_rescaled);
  tcase_add_test (tests, test_byte_durations_and_seeks_are_rescaled);
  tcase_add_test (tests, test_seek_into_a_vector_keeps_the_framing);
  tcase_add_test (tests, test_downstream_cannot_pull);
  tcase_add_test (tests, test_parser_downstream);
  tcase_add_test (
      tests, test_downstream_that_has_enough_leaves_no_partial_vector);
}
