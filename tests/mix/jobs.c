/* What gpuvecmix computes, on every back end. */
#include "rig.h"

#define SINK "appsink name=out sync=false wait-on-eos=false"

static GBytes *
play (GstElement *pipeline)
{
  gv_test_play_to_eos (pipeline);
  return gv_test_appsink_bytes (gv_test_child (pipeline, "out"));
}

GST_START_TEST (files_pair_by_position_whatever_their_blocks)
{
  static const guint blocks[][2] = {{4096, 1000}, {1001, 4096}, {7, 10007}};
  const guint count = gv_test_on_oclgrind () ? 300 : 3001;
  GstElement *pipeline =
      gv_test_parse ("gpuvecmix name=m op=addinc fuse=%d ! queue ! " SINK
                     " filesrc location=%s blocksize=%u ! m.sink_0"
                     " filesrc location=%s blocksize=%u ! m.sink_1",
          __i__ != 0, rig_ramp_file ("a.i32", count, 5, 3), blocks[__i__][0],
          rig_ramp_file ("b.i32", count, -100, 1000), blocks[__i__][1]);

  rig_assert_ramp (play (pipeline), count, -94, 1003);
  fail_if (gv_test_message (pipeline, GST_MESSAGE_WARNING));
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (y_is_a_stream)
{
  g_autofree gchar *props =
      g_strdup_printf ("op=sgemv:@%s:alpha=2:beta=0.5:y=sink_1",
          gv_test_file ("A.csv", "1,2,3\n4,5,6\n", -1));
  GstElement *rig = RIG (props, "", "");

  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gfloat, 1, 10, 100, 0));
  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gfloat, 0, 1));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gfloat, 2));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gfloat, 4, 6, 8));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gfloat, 643, 1310, 9, 16));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (y_is_a_stream_for_a_large_matrix)
{
  enum {
    SIDE = 11,
    VECTORS = 5
  };
  gfloat matrix[SIDE][SIDE] = {{0}}, x[VECTORS][SIDE], expected[VECTORS][SIDE];
  gint16 y[VECTORS][SIDE];

  for (gint i = 0; i < SIDE; i++) {
    matrix[i][SIDE - 1 - i] = 3;
    for (gint v = 0; v < VECTORS; v++) {
      x[v][SIDE - 1 - i] = (gfloat) (v * 100 + i);
      y[v][i] = (gint16) (i - v * 7);
      expected[v][i] = (gfloat) (3 * (v * 100 + i) + y[v][i]);
    }
  }

  g_autofree gchar *props = g_strdup_printf ("length=%d op=sgemv:@%s:y=sink_1",
      SIDE, gv_test_file ("A.f32", matrix, sizeof matrix));
  GstElement *rig = RIG (props, "", "application/x-vectors,type=i16,length=11");
  rig_push (rig, 0, RIG_UNTIMED, x, sizeof x);
  rig_push (rig, 1, RIG_UNTIMED, y, 2 * sizeof y[0]);
  rig_push (rig, 1, RIG_UNTIMED, y[2], 3 * sizeof y[0]);
  gv_assert_bytes (rig_output (rig), expected, sizeof expected);
  gv_test_stop (rig);
}
GST_END_TEST;

static GBytes *
mix_two_tones (const gchar *mixer, const gchar *format)
{
  g_autofree gchar *caps =
      g_strdup_printf ("audio/x-raw,format=%s,rate=44100,channels=2", format);
  GstElement *pipeline = gv_test_parse (
      "%s name=m ! " SINK
      " audiotestsrc num-buffers=6 samplesperbuffer=441 ! %s ! m.sink_0"
      " audiotestsrc num-buffers=9 samplesperbuffer=197 freq=1000"
      "   timestamp-offset=10000000 ! %s ! m.sink_1",
      mixer, caps, caps);
  GBytes *bytes = play (pipeline);

  gv_test_stop (pipeline);
  return bytes;
}

GST_START_TEST (audio_adds_as_audiomixer_does)
{
  const gchar *format = __i__ ? "S16LE" : "F32LE";
  g_autoptr (GBytes) expected = mix_two_tones ("audiomixer", format);

  fail_unless (g_bytes_get_size (expected) > 0);
  gv_assert_bytes (mix_two_tones ("gpuvecmix op=add", format),
      g_bytes_get_data (expected, NULL), g_bytes_get_size (expected));
}
GST_END_TEST;

GST_START_TEST (videos_differ_by_colour_whatever_their_formats)
{
  g_autofree gchar *props = g_strdup_printf ("op=sub,abs fuse=%d", __i__);
  GstElement *rig =
      RIG (props, "video/x-raw,format=ARGB,width=1,height=2,framerate=1/1",
          "video/x-raw,format=BGR,width=1,height=2,framerate=1/1");

  rig_push (rig, 0, 0, GV_VALUES (guint8, 77, 10, 20, 30, 88, 200, 0, 255));
  rig_push (rig, 1, 0, GV_VALUES (guint8, 3, 2, 100, 9, 0, 255, 1, 9));
  gv_assert_bytes (
      rig_output (rig), GV_VALUES (guint8, 77, 90, 18, 27, 88, 199, 255, 255));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_formula_reads_streams_of_other_types)
{
  GstElement *rig =
      RIG ("op=reshape:1:2:2,expr:where(sink_1,x*sink_2[0],i-col),cast:f32",
          "application/x-vectors,type=i16,length=4",
          "other/tensors,format=static,num_tensors=1,framerate=0/1,"
          "types=uint8,dimensions=(string)2:2",
          "other/tensors,format=static,num_tensors=1,framerate=0/1,"
          "types=float32,dimensions=(string)2:2");

  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gint16, 1, 2, 3, 4, 5, 6, 7, 8));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (guint8, 1, 0, 9, 1));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (guint8, 0, 1, 0, 1));
  rig_push (
      rig, 2, RIG_UNTIMED, GV_VALUES (gfloat, 0.5F, 9, 2, 9, -1, 9, 10, 9));
  gv_assert_bytes (
      rig_output (rig), GV_VALUES (gfloat, 0.5F, 1, 6, 8, 0, -6, -1, 80));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_textbook_kernel_adds_two_streams)
{
  g_autofree gchar *props =
      g_strdup_printf ("type=f32 op=kernel:@%s:add:sink_1",
          gv_test_file ("add.cl",
              "kernel void add (global const float *a, global const float *b,\n"
              "    global float *c)\n"
              "{ size_t i = get_global_id (0); c[i] = a[i] + b[i]; }\n",
              -1));
  GstElement *rig = RIG (props, "", "");

  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gfloat, 1, 2, 3, 4, 5));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gfloat, 10, 20));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gfloat, 30, 40, 50));
  if (gv_test_on_cpu ()) {
    g_autofree gchar *error = gv_test_message (rig, GST_MESSAGE_ERROR);

    gv_assert_mentions (error, "kernel");
  } else {
    gv_assert_bytes (rig_output (rig), GV_VALUES (gfloat, 11, 22, 33, 44, 55));
  }
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (three_inputs_come_from_one_tee)
{
  const gchar *link = __i__ ? "queue !" : "";
  GstElement *pipeline =
      gv_test_parse ("gpuvecmix name=m op=mul:5,add:sink_1,add:sink_2 ! " SINK
                     " filesrc location=%s blocksize=402 ! tee name=t"
                     " t. ! %s m.sink_0  t. ! %s m.sink_1  t. ! %s m.sink_2",
          rig_ramp_file ("a.i32", 1000, 1, 1), link, link, link);

  rig_assert_ramp (play (pipeline), 1000, 7, 7);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (inputs_from_gpuvecop_are_not_copied)
{
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK
      " filesrc location=%s blocksize=400 ! gpuvecop name=a op=inc ! m.sink_0"
      " filesrc location=%s blocksize=1004 ! gpuvecop name=b op=inc ! queue"
      "   ! m.sink_1",
      rig_ramp_file ("a.i32", 1000, 0, 1), rig_ramp_file ("b.i32", 1000, 0, 2));

  rig_assert_ramp (play (pipeline), 1000, 2, 3);
  ck_assert_uint_eq (
      gv_test_stat (gv_test_child (pipeline, "m"), "bytes-staged"), 0);
  ck_assert_uint_eq (
      gv_test_stat (gv_test_child (pipeline, "m"), "bytes-uploaded"), 0);
  ck_assert_uint_eq (
      gv_test_stat (gv_test_child (pipeline, "a"), "bytes-downloaded"), 0);
  ck_assert_uint_eq (
      gv_test_stat (gv_test_child (pipeline, "b"), "bytes-downloaded"), 0);
  gv_test_stop (pipeline);
}
GST_END_TEST;

static Suite *
mix_jobs_suite (void)
{
  Suite *suite = suite_create ("mix-jobs");
  TCase *all = gv_test_case (suite, "jobs");

  tcase_add_loop_test (all, files_pair_by_position_whatever_their_blocks, 0, 3);
  tcase_add_test (all, y_is_a_stream);
  tcase_add_test (all, y_is_a_stream_for_a_large_matrix);
  tcase_add_loop_test (all, audio_adds_as_audiomixer_does, 0, 2);
  tcase_add_loop_test (
      all, videos_differ_by_colour_whatever_their_formats, 0, 2);
  tcase_add_test (all, a_formula_reads_streams_of_other_types);
  tcase_add_test (all, a_textbook_kernel_adds_two_streams);
  tcase_add_loop_test (all, three_inputs_come_from_one_tee, 0, 2);
  tcase_add_test (all, inputs_from_gpuvecop_are_not_copied);
  return suite;
}

GV_TEST_MAIN (mix_jobs)
