/* npyparse and npyenc while they play: seeks, queries, restarts and failures.
 * What NumPy makes of their files is in the Python tests beside this. */
#include "../element/support.h"

#include <gst/video/video.h>

#define ITEMS "i16 0 1 10 11 20 21 30 31 40 41"
#define APPSINK " ! appsink name=out sync=false wait-on-eos=false"
#define FILESINK " ! npyenc ! filesink location=out.npy"
#define SET GST_SEEK_TYPE_SET

/* In pull mode, and in push mode with pieces that end anywhere. */
static const gchar *const sources[] = {
    "filesrc location=in.npy ! npyparse",
    "filesrc location=in.npy blocksize=3 ! queue ! npyparse",
    "filesrc location=in.npy ! decodebin",
};

static void
preroll (GstElement *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  fail_unless_equals_int (
      gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE),
      GST_STATE_CHANGE_SUCCESS);
}

static GstElement *
open_items (guint source, const gchar *rest)
{
  write_npy ("in.npy", ITEMS, 5, 2, 0);

  GstElement *pipeline = gv_test_parse ("%s%s", sources[source], rest);
  preroll (pipeline);
  return pipeline;
}

static void
expect_to_play (GstElement *pipeline, const gchar *values)
{
  gv_test_play_to_eos (pipeline);
  expect_bytes (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), values);
}

static void
expect_file (const gchar *values)
{
  GstElement *pipeline =
      gv_test_parse ("filesrc location=out.npy ! npyparse" APPSINK);

  expect_to_play (pipeline, values);
  gv_test_stop (pipeline);
}

GST_START_TEST (test_seeks)
{
  static const struct {
    GstFormat format;
    GstSeekType start_type;
    gint64 start, stop;
    const gchar *values;
  } seeks[] = {
      {GST_FORMAT_DEFAULT, SET, 3, -1, "i16 30 31 40 41"},
      {GST_FORMAT_DEFAULT, SET, 1, 3, "i16 10 11 20 21"},
      {GST_FORMAT_BYTES, SET, 5, 9, "i16 10 11 20 21"},
      {GST_FORMAT_DEFAULT, GST_SEEK_TYPE_END, -1, -1, "i16 40 41"},
      {GST_FORMAT_DEFAULT, SET, G_MAXINT64, -1, "i16"},
      {GST_FORMAT_BYTES, SET, 0, 1000, ITEMS},
  };
  GstElement *pipeline = open_items (__i__, APPSINK);

  for (gsize i = 0; i < G_N_ELEMENTS (seeks); i++) {
    fail_unless (
        gst_element_seek (pipeline, 1, seeks[i].format, GST_SEEK_FLAG_FLUSH,
            seeks[i].start_type, seeks[i].start, SET, seeks[i].stop));
    expect_to_play (pipeline, seeks[i].values);
    preroll (pipeline);
  }
  fail_if (gst_element_seek_simple (
      pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  fail_if (gst_element_seek (
      pipeline, -1, GST_FORMAT_DEFAULT, GST_SEEK_FLAG_FLUSH, SET, 0, SET, 5));
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_queries_and_seeks_through_a_chain)
{
  GstElement *pipeline = open_items (__i__, " ! gpuvecop op=sum" APPSINK);
  g_autoptr (GstQuery) query = gst_query_new_seeking (GST_FORMAT_DEFAULT);
  gboolean seekable;
  gint64 value;

  fail_unless (gst_element_query (pipeline, query));
  gst_query_parse_seeking (query, NULL, &seekable, NULL, &value);
  fail_unless (seekable && value == 5);
  fail_unless (gst_element_query_duration (pipeline, GST_FORMAT_BYTES, &value));
  fail_unless_equals_int (value, 5 * sizeof (gint64));
  fail_unless (gst_element_query_convert (
      pipeline, GST_FORMAT_DEFAULT, 3, GST_FORMAT_BYTES, &value));
  fail_unless_equals_int (value, 3 * sizeof (gint64));
  fail_if (gst_element_query_duration (pipeline, GST_FORMAT_TIME, &value));

  fail_unless (gst_element_seek_simple (
      pipeline, GST_FORMAT_BYTES, GST_SEEK_FLAG_FLUSH, 3 * sizeof (gint64)));
  expect_to_play (pipeline, "i64 61 81");
  fail_unless (
      gst_element_query_position (pipeline, GST_FORMAT_DEFAULT, &value));
  fail_unless_equals_int (value, 5);
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_segments_join_in_one_file)
{
  GstElement *pipeline = open_items (__i__, FILESINK);
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  fail_unless (gst_element_seek (pipeline, 1, GST_FORMAT_DEFAULT,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_SEGMENT, SET, 3, SET, 4));
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_message_unref (gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_SEGMENT_DONE));
  fail_unless (gst_element_seek (
      pipeline, 1, GST_FORMAT_DEFAULT, GST_SEEK_FLAG_NONE, SET, 0, SET, 2));
  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  expect_file ("i16 30 31 0 1 10 11");
}
GST_END_TEST

GST_START_TEST (test_a_restart_reads_and_writes_anew)
{
  GstElement *pipeline = open_items (__i__, FILESINK);

  gv_test_play_to_eos (pipeline);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  expect_file (ITEMS);

  write_npy ("in.npy", "f32 1 2 3 4", 1, 2, 2, 0);
  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  expect_file ("f32 1 2 3 4");
}
GST_END_TEST

GST_START_TEST (test_frames_lie_where_their_meta_says)
{
  GstElement *pipeline = gv_test_parse (
      "appsrc name=in format=time caps=" VIDEO (BGR, 1, 2) FILESINK);
  GstAppSrc *source = GST_APP_SRC (gv_test_child (pipeline, "in"));

  for (gint stride = -5; stride <= 5; stride += 10) {
    GstBuffer *frame = buffer_of ("u8 9 3 2 1 9 9 6 5 4");

    gst_buffer_add_video_meta_full (frame, 0, GST_VIDEO_FORMAT_BGR, 1, 2, 1,
        (gsize[4]){stride < 0 ? 6 : 1}, (gint[4]){stride});
    gst_app_src_push_buffer (source, frame);
  }
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_app_src_end_of_stream (source);
  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  expect_file ("u8 4 5 6 1 2 3 1 2 3 4 5 6");
}
GST_END_TEST

GST_START_TEST (test_failures)
{
  static const gchar *const lines[][2] = {
      {"filesrc location=short.npy ! npyparse ! fakesink", "truncated"},
      {"filesrc location=in.npy blocksize=131 num-buffers=1 ! queue ! "
       "npyparse" FILESINK,
          "truncated"},
      {"filesrc location=in.npy ! npyparse ! npyenc ! fakesink", "cannot seek"},
      {"filesrc location=in.rgb ! " VIDEO (RGB, 5, 5) FILESINK, "whole frames"},
      {"filesrc location=in.npy ! npyparse ! gpuvecop op=add:1:2:3 ! fakesink",
          "3 numbers"},
  };

  write_npy ("in.npy", ITEMS, 5, 2, 0);
  gv_test_file ("short.npy", "\x93NUMPY", -1);
  gv_test_file ("in.rgb", "less than a frame", -1);
  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    GstElement *pipeline = gv_test_parse ("%s", lines[i][0]);
    g_autofree gchar *error = gv_test_play (pipeline);

    gv_assert_mentions (error, lines[i][1]);
    gv_test_stop (pipeline);
  }
}
GST_END_TEST

/* An error after it can hang gst-launch 1.22. */
GST_START_TEST (test_what_is_known_fails_the_state_change)
{
  GstElement *pipeline =
      gv_test_parse ("filesrc location=in.npy ! npyparse" FILESINK);

  gv_test_file ("in.npy", "\x93NUMPY", -1);
  fail_unless_equals_int (gst_element_set_state (pipeline, GST_STATE_PAUSED),
      GST_STATE_CHANGE_FAILURE);
  expect_message (pipeline, GST_MESSAGE_ERROR, "truncated");
  expect_no_complaint (pipeline);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  write_npy ("in.npy", ITEMS, 5, 2, 0);
  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);

  pipeline = gv_test_parse ("audiotestsrc ! npyenc ! queue ! fakesink");
  fail_unless_equals_int (gst_element_set_state (pipeline, GST_STATE_PAUSED),
      GST_STATE_CHANGE_FAILURE);
  expect_message (pipeline, GST_MESSAGE_ERROR, "cannot seek");
  gv_test_stop (pipeline);
}
GST_END_TEST

static Suite *
npy_suite (void)
{
  Suite *suite = suite_create ("npy");
  TCase *tests = add_case (suite, "streams");
  const gint n_sources = G_N_ELEMENTS (sources);

  tcase_add_loop_test (tests, test_seeks, 0, n_sources);
  tcase_add_loop_test (
      tests, test_queries_and_seeks_through_a_chain, 0, n_sources);
  tcase_add_loop_test (tests, test_segments_join_in_one_file, 0, n_sources);
  /* gst_parse_launch () links decodebin only once. */
  tcase_add_loop_test (
      tests, test_a_restart_reads_and_writes_anew, 0, n_sources - 1);
  tcase_add_test (tests, test_frames_lie_where_their_meta_says);
  tcase_add_test (tests, test_failures);
  tcase_add_test (tests, test_what_is_known_fails_the_state_change);
  return suite;
}

GV_TEST_MAIN (npy)
