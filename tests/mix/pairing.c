/* Which items of gpuvecmix's inputs meet, and what happens at their ends. */
#include "rig.h"

#define MS GST_MSECOND
#define SINK "appsink name=out sync=false wait-on-eos=false"

static GstElement *
parse_two_files (const gchar *props, guint first_count, guint second_count)
{
  return gv_test_parse ("gpuvecmix name=m %s ! " SINK
                        " filesrc location=%s blocksize=400 ! m.sink_0"
                        " filesrc location=%s blocksize=52 ! m.sink_1",
      props, rig_ramp_file ("a.i32", first_count, 0, 1),
      rig_ramp_file ("b.i32", second_count, 0, 10));
}

static GBytes *
output_of (GstElement *pipeline)
{
  return gv_test_appsink_bytes (gv_test_child (pipeline, "out"));
}

GST_START_TEST (a_shorter_operand_is_an_error_with_both_lengths)
{
  const guint count = __i__ ? 777 : 0;
  GstElement *pipeline = parse_two_files ("op=add", 1234, count);
  g_autofree gchar *error = gv_test_play (pipeline);

  gv_assert_mentions (error, "sink_1", count ? "after 777" : "after 0", "1234");
  fail_if (
      gst_app_sink_is_eos (GST_APP_SINK (gv_test_child (pipeline, "out"))));
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_longer_operand_is_a_warning_with_both_lengths)
{
  GstElement *pipeline = parse_two_files ("op=add", 260, 5000);

  gv_test_play_to_eos (pipeline);
  rig_assert_ramp (output_of (pipeline), 260, 0, 11);

  g_autofree gchar *warning = gv_test_message (pipeline, GST_MESSAGE_WARNING);
  gv_assert_mentions (warning, "sink_1", "260", "5000");
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (partial_holds_for_every_input)
{
  GstElement *rig =
      RIG (__i__ ? "op=add length=2 partial=pad" : "op=add length=2", "", "");

  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gint32, 1, 2, 3));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gint32, 10, 20, 30));
  if (__i__) {
    gv_assert_bytes (rig_output (rig), GV_VALUES (gint32, 11, 22, 33, 0));
  } else {
    g_autofree gchar *error = rig_error (rig);

    gv_assert_mentions (error, "inside a vector", "4 bytes");
  }
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_seek_in_bytes_moves_each_input_by_its_own_size)
{
  gfloat x[300][3], y[300], expected[200];

  for (gint i = 0; i < 300; i++) {
    x[i][0] = x[i][1] = x[i][2] = (gfloat) i;
    y[i] = (gfloat) (1000 * i);
  }
  for (gint i = 0; i < 200; i++)
    expected[i] = (gfloat) (1003 * (i + 100));

  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=sgemv:y=sink_1 matrix=<<1,1,1>> ! " SINK
      " filesrc location=%s blocksize=100 ! m.sink_0"
      " filesrc location=%s blocksize=70 ! m.sink_1",
      gv_test_file ("x.f32", x, sizeof x), gv_test_file ("y.f32", y, sizeof y));
  gint64 duration;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, 60 * GST_SECOND);
  fail_unless (
      gst_element_query_duration (pipeline, GST_FORMAT_BYTES, &duration));
  ck_assert_int_eq (duration, sizeof y);
  for (gint64 to = 1000; to >= 400; to -= 20)
    fail_unless (gst_element_seek_simple (
        pipeline, GST_FORMAT_BYTES, GST_SEEK_FLAG_FLUSH, to));
  gv_test_play_to_eos (pipeline);
  gv_assert_bytes (output_of (pipeline), expected, sizeof expected);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_seek_reaches_both_branches_of_a_tee)
{
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK " filesrc location=%s blocksize=50"
      " ! tee name=t  t. ! queue ! m.sink_0  t. ! queue ! m.sink_1",
      rig_ramp_file ("a.i32", 1000, 0, 1));

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, 60 * GST_SECOND);
  fail_unless (gst_element_seek_simple (
      pipeline, GST_FORMAT_BYTES, GST_SEEK_FLAG_FLUSH, 400));
  gv_test_play_to_eos (pipeline);
  rig_assert_ramp (output_of (pipeline), 900, 200, 2);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_seek_in_time_keeps_audio_aligned)
{
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=sub ! " SINK
      " audiotestsrc wave=saw freq=7 samplesperbuffer=100 ! " RIG_MONO
      " ! m.sink_0"
      " audiotestsrc wave=silence samplesperbuffer=37 ! m.sink_1");

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, 60 * GST_SECOND);
  fail_unless (
      gst_element_seek (pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
          GST_SEEK_TYPE_SET, 2 * GST_SECOND, GST_SEEK_TYPE_SET, 2500 * MS));
  gv_test_play_to_eos (pipeline);

  g_autoptr (GstSample) first =
      gst_app_sink_pull_sample (GST_APP_SINK (gv_test_child (pipeline, "out")));
  g_autoptr (GBytes) rest = output_of (pipeline);
  ck_assert_uint_eq (
      GST_BUFFER_PTS (gst_sample_get_buffer (first)), 2 * GST_SECOND);
  ck_assert_uint_eq (gst_sample_get_segment (first)->start, 2 * GST_SECOND);
  ck_assert_uint_eq (gst_buffer_get_size (gst_sample_get_buffer (first)) +
          g_bytes_get_size (rest),
      500 * sizeof (gint16));
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_seek_that_an_input_cannot_follow_is_refused)
{
  GstElement *rig = RIG ("op=add", "", "");

  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gint32, 1, 2));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gint32, 10));
  gv_assert_bytes (rig_pull (rig), GV_VALUES (gint32, 11));
  fail_if (
      gst_element_seek_simple (rig, GST_FORMAT_BYTES, GST_SEEK_FLAG_FLUSH, 0));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gint32, 20));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint32, 22));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (flushing_one_input_is_an_error_and_no_shift)
{
  GstElement *rig = RIG ("op=add", "", "");
  GstElement *second = gv_test_child (rig, "in1");

  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gint32, 1, 2));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gint32, 10));
  gv_assert_bytes (rig_pull (rig), GV_VALUES (gint32, 11));
  gst_element_send_event (second, gst_event_new_flush_start ());
  gst_element_send_event (second, gst_event_new_flush_stop (FALSE));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gint32, 10));

  g_autofree gchar *error = rig_error (rig);
  gv_assert_mentions (error, "sink_1", "flushed");
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (audio_is_aligned_to_the_nearest_sample)
{
  GstElement *rig =
      RIG ("op=add:sink_1,add:sink_2", RIG_MONO, RIG_MONO, RIG_MONO);

  rig_push (rig, 0, 10 * MS, GV_VALUES (gint16, 1, 2, 3, 4, 5, 6));
  rig_push (rig, 1, 11600 * GST_USECOND, GV_VALUES (gint16, 10, 20));
  rig_push (rig, 2, 7400 * GST_USECOND, GV_VALUES (gint16, 100, 200));
  rig_push (rig, 2, 9 * MS, GV_VALUES (gint16, 300, 400));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint16, 401, 2, 13, 24, 5, 6));
  gv_test_stop (rig);
}
GST_END_TEST;

static GstBuffer *
new_samples (
    GstClockTime pts, GstBufferFlags flags, gconstpointer data, gsize size)
{
  GstBuffer *buffer =
      size ? gst_buffer_new_memdup (data, size) : gst_buffer_new ();

  GST_BUFFER_PTS (buffer) = pts;
  GST_BUFFER_FLAG_SET (buffer, flags);
  return buffer;
}

GST_START_TEST (audio_realigns_at_a_discontinuity_but_not_at_jitter)
{
  GstElement *rig = RIG ("op=add", RIG_MONO, RIG_MONO);

  rig_push (rig, 0, 0, GV_VALUES (gint16, 1, 2, 3, 4, 5, 6, 7));
  rig_push (rig, 1, 0, GV_VALUES (gint16, 10));
  rig_push (rig, 1, 3 * MS, GV_VALUES (gint16, 20));
  rig_push_buffer (rig, 1,
      new_samples (5 * MS, GST_BUFFER_FLAG_DISCONT, GV_VALUES (gint16, 30)));
  gv_assert_bytes (
      rig_output (rig), GV_VALUES (gint16, 11, 22, 3, 4, 5, 36, 7));
  gv_test_stop (rig);
}
GST_END_TEST;

static GstPadProbeReturn
turn_into_gap_event (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  if (gst_buffer_get_size (info->data) > 0)
    return GST_PAD_PROBE_OK;
  gst_pad_push_event (
      pad, gst_event_new_gap (GST_BUFFER_PTS (info->data), 2 * MS));
  return GST_PAD_PROBE_DROP;
}

static void
push_gap (GstElement *rig, guint input, GstClockTime pts)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (
      gv_test_child (rig, input ? "in1" : "in0"), "src");

  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, turn_into_gap_event, NULL, NULL);
  rig_push_buffer (rig, input, new_samples (pts, 0, NULL, 0));
}

GST_START_TEST (a_gap_in_either_audio_input_is_zeros)
{
  const guint gappy = __i__;
  GstElement *rig = RIG ("op=addinc", RIG_MONO, RIG_MONO);

  rig_push (rig, !gappy, 0, GV_VALUES (gint16, 1, 2, 3, 4));
  rig_push (rig, gappy, 0, GV_VALUES (gint16, 10));
  push_gap (rig, gappy, 1 * MS);
  rig_push (rig, gappy, 3 * MS, GV_VALUES (gint16, 20));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint16, 12, 3, 4, 25));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_gap_in_video_makes_no_frame)
{
  GstElement *rig = RIG ("op=add", RIG_GRAY, RIG_GRAY);

  push_gap (rig, 0, 0);
  rig_push_frame (rig, 0, 2 * MS, 1);
  rig_push_frame (rig, 0, 4 * MS, 2);
  rig_push_frame (rig, 1, 0, 10);
  push_gap (rig, 1, 3 * MS);
  gv_assert_bytes (
      rig_first_pixels (rig_output (rig)), GV_VALUES (guint8, 11, 12));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (the_output_ends_although_another_input_is_quiet)
{
  GstElement *rig = RIG ("op=add", RIG_MONO, RIG_MONO);

  rig_push (rig, 0, 0, GV_VALUES (gint16, 1, 2));
  rig_push (rig, 1, 0, GV_VALUES (gint16, 10, 20));
  rig_end (rig, 0);
  gv_test_play_to_eos (rig);
  gv_assert_bytes (output_of (rig), GV_VALUES (gint16, 11, 22));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (an_empty_audio_input_is_zeros)
{
  GstElement *rig = RIG ("op=add", RIG_MONO, RIG_MONO);

  rig_push (rig, 0, 0, GV_VALUES (gint16, 1, 2));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint16, 1, 2));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (frames_pair_by_time_or_position)
{
  static const guint8 expected[][6] = {
      {11, 12, 13, 44, 55, 56}, {11, 22, 33, 44, 55, 56}};
  static const guint other_times[] = {15, 21, 25, 30, 31};
  GstElement *rig =
      RIG (__i__ ? "op=add pairing=position" : "op=add", RIG_GRAY, RIG_GRAY);

  for (guint i = 0; i < 6; i++)
    rig_push_frame (rig, 0, 10 * MS * i, i + 1);
  for (guint i = 0; i < 5; i++)
    rig_push_frame (rig, 1, other_times[i] * MS, 10 * (i + 1));
  gv_assert_bytes (rig_first_pixels (rig_output (rig)), expected[__i__], 6);
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (video_without_a_frame_is_an_error)
{
  GstElement *rig = RIG ("op=add", RIG_GRAY, RIG_GRAY);

  rig_push_frame (rig, 0, 0, 1);

  g_autofree gchar *error = rig_error (rig);
  gv_assert_mentions (error, "sink_1");
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (live_video_goes_on_when_the_other_camera_stalls)
{
  GstElement *rig = gv_test_parse (
      "gpuvecmix name=m op=sub,abs ! " SINK
      " videotestsrc is-live=true num-buffers=5 pattern=white"
      "   ! video/x-raw,format=RGB,width=1,height=1,framerate=50/1 ! m.sink_0"
      " appsrc name=in1 is-live=true format=time min-latency=0 "
      "caps=\"video/x-raw,"
      "format=RGB,width=1,height=1,framerate=0/1\" ! m.sink_1");

  gst_element_set_state (rig, GST_STATE_PLAYING);
  rig_push_frame (rig, 1, 0, 55);
  gv_test_play_to_eos (rig);
  gv_assert_bytes (rig_first_pixels (output_of (rig)),
      GV_VALUES (guint8, 200, 200, 200, 200, 200));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (an_input_that_runs_ahead_is_held_back)
{
  enum {
    BUFFERS = 100
  };
  GstElement *rig = RIG ("op=add", "", "");
  GstAppSrc *ahead = GST_APP_SRC (gv_test_child (rig, "in1"));

  for (gint32 i = 0; i < BUFFERS; i++)
    rig_push (rig, 1, RIG_UNTIMED, &i, sizeof i);
  for (gint32 i = 0; i < BUFFERS; i++) {
    const gint32 sum = 2 * i;

    rig_push (rig, 0, RIG_UNTIMED, &i, sizeof i);
    gv_assert_bytes (rig_pull (rig), &sum, sizeof sum);
    /* One is used, one queued, and one on its way. */
    ck_assert_int_ge (
        gst_app_src_get_current_level_buffers (ahead), BUFFERS - i - 3);
  }
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_live_matrix_change_cuts_y_anew)
{
  GstElement *rig = RIG ("op=sgemv:y=sink_1 matrix=<<1>>", "", "");

  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gfloat, 10, 20, 30));
  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gfloat, 1));
  gv_assert_bytes (rig_pull (rig), GV_VALUES (gfloat, 11));
  gst_util_set_object_arg (
      G_OBJECT (gv_test_child (rig, "m")), "matrix", "<<1>,<2>>");
  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gfloat, 2));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gfloat, 22, 34));
  gv_test_stop (rig);
}
GST_END_TEST;

static Suite *
mix_pairing_suite (void)
{
  Suite *suite = suite_create ("mix-pairing");
  TCase *all = gv_test_case (suite, "pairing");

  tcase_add_loop_test (
      all, a_shorter_operand_is_an_error_with_both_lengths, 0, 2);
  tcase_add_test (all, a_longer_operand_is_a_warning_with_both_lengths);
  tcase_add_loop_test (all, partial_holds_for_every_input, 0, 2);
  tcase_add_test (all, a_seek_in_bytes_moves_each_input_by_its_own_size);
  tcase_add_test (all, a_seek_reaches_both_branches_of_a_tee);
  tcase_add_test (all, a_seek_in_time_keeps_audio_aligned);
  tcase_add_test (all, a_seek_that_an_input_cannot_follow_is_refused);
  tcase_add_test (all, flushing_one_input_is_an_error_and_no_shift);
  tcase_add_test (all, audio_is_aligned_to_the_nearest_sample);
  tcase_add_test (all, audio_realigns_at_a_discontinuity_but_not_at_jitter);
  tcase_add_loop_test (all, a_gap_in_either_audio_input_is_zeros, 0, 2);
  tcase_add_test (all, a_gap_in_video_makes_no_frame);
  tcase_add_test (all, the_output_ends_although_another_input_is_quiet);
  tcase_add_test (all, an_empty_audio_input_is_zeros);
  tcase_add_loop_test (all, frames_pair_by_time_or_position, 0, 2);
  tcase_add_test (all, video_without_a_frame_is_an_error);
  tcase_add_test (all, live_video_goes_on_when_the_other_camera_stalls);
  tcase_add_test (all, an_input_that_runs_ahead_is_held_back);
  tcase_add_test (all, a_live_matrix_change_cuts_y_anew);
  return suite;
}

GV_TEST_MAIN (mix_pairing)
