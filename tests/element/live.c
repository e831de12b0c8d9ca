/* Changes while playing. */
#include "support.h"

#include <gst/controller/controller.h>

static void
set (GstHarness *harness, const gchar *name, const gchar *value)
{
  gst_util_set_object_arg (G_OBJECT (harness->element), name, value);
}

GST_START_TEST (test_changes_are_validated_together)
{
  GstHarness *harness =
      gv_test_harness (VECTORS (f32, 2), "gpuvecop op=add operand=1");

  push (harness, "f32 1 2");
  expect (harness, "f32 2 3");

  /* Alone, each of these is invalid. */
  set (harness, "op", "sgemv");
  g_object_set (harness->element, "operand", NULL, NULL);
  set (harness, "matrix", "<<1,10>>");
  push (harness, "f32 1 2");
  gv_assert_caps (harness, VECTORS (f32, 1));
  expect (harness, "f32 21");

  set (harness, "matrix", "<>");
  set (harness, "op", "cast:u8");
  push (harness, "f32 1 2");
  gv_assert_caps (harness, VECTORS (u8, 2));
  expect (harness, "u8 1 2");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_invalid_changes_leave_the_chain_running)
{
  static const gchar *const changes[][2] = {{"mlu:2", "mlu"},
      {"add:1:2:3", "add"}, {"add:@absent.npy", "absent.npy"},
      {"planar", "planar"}, {"kernel:@k.cl:k", "kernel"}};
  GstHarness *harness = gv_test_harness (AUDIO (S16LE, 2), "gpuvecop op=inc");

  gv_test_file ("k.cl",
      "kernel void k (global const short *in, global short *out) {}\n", -1);
  push (harness, "i16 1 2");
  expect (harness, "i16 2 3");

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++) {
    set (harness, "op", changes[i][0]);
    push (harness, "i16 1 2");
    push (harness, "i16 3 4");
    expect (harness, "i16 2 3 4 5");
    expect_message (harness->element, GST_MESSAGE_WARNING, changes[i][1]);
    expect_no_complaint (harness->element);
  }

  /* The chain that stayed also serves new caps. */
  gst_harness_set_src_caps_str (harness, AUDIO (S8, 1));
  push (harness, "i8 1");
  set (harness, "op", "neg");
  push (harness, "i8 1");
  expect (harness, "i8 2 -1");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_change_that_downstream_refuses)
{
  GstHarness *harness = gv_test_harness (AUDIO (S16LE, 1), "gpuvecop op=inc");

  gst_harness_set_sink_caps_str (harness, AUDIO (S16LE, 1));
  push (harness, "i16 1");
  set (harness, "op", "cast:f32");
  push (harness, "i16 2");
  expect (harness, "i16 2 3");
  expect_message (harness->element, GST_MESSAGE_WARNING, "");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_rejected_change_reads_its_files_once)
{
  GstHarness *harness = gv_test_harness (AUDIO (S8, 2), "gpuvecop op=inc");
  g_autoptr (GstCaps) three = gst_caps_from_string (AUDIO (S8, 3));

  push (harness, "i8 1 2");
  gv_test_file ("three.csv", "1,2,3\n", -1);
  set (harness, "op", "add:@three.csv");
  push (harness, "i8 1 2");
  expect (harness, "i8 2 3 2 3");
  expect_message (harness->element, GST_MESSAGE_WARNING, "three.csv");

  gv_test_file ("three.csv", "7,8,9\n", -1);
  gst_caps_unref (gst_pad_peer_query_caps (harness->srcpad, NULL));
  gst_harness_set_src_caps (harness, g_steal_pointer (&three));
  push (harness, "i8 0 0 0");
  expect (harness, "i8 1 2 3");
  gst_harness_teardown (harness);
}
GST_END_TEST

static GstElement *
start_converted (const gchar *before, const gchar *op)
{
  GstElement *pipeline =
      gv_test_parse ("appsrc name=in format=time caps=\"" AUDIO (
                         S16LE, 1) "\" ! %s ! "
                                   "gpuvecop name=op op=%s ! audioconvert ! "
                                   "audio/x-raw,format=F32LE ! "
                                   "appsink name=out sync=false",
          before, op);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  return pipeline;
}

/* What a quarter of full scale becomes. */
static gfloat
convert_one (GstElement *pipeline)
{
  gfloat result = 0;

  gst_app_src_push_buffer (
      GST_APP_SRC (gv_test_child (pipeline, "in")), buffer_of ("i16 8192"));

  g_autoptr (GstSample) sample =
      gst_app_sink_pull_sample (GST_APP_SINK (gv_test_child (pipeline, "out")));
  fail_unless (sample != NULL);
  gst_buffer_extract (
      gst_sample_get_buffer (sample), 0, &result, sizeof result);
  return result;
}

GST_START_TEST (test_upstream_renegotiates_for_a_change)
{
  static const gchar *const converters[] = {
      "audioconvert", "audioconvert ! audioresample ! queue"};
  GstElement *pipeline = start_converted (converters[__i__], "mul:0.5");

  fail_unless (convert_one (pipeline) == 0.125f);
  g_object_set (gv_test_child (pipeline, "op"), "op", "add:0.5", NULL);
  fail_unless (convert_one (pipeline) == 0.125f);
  fail_unless (convert_one (pipeline) == 0.75f);
  gst_app_src_end_of_stream (GST_APP_SRC (gv_test_child (pipeline, "in")));
  gv_test_play_to_eos (pipeline);
  expect_no_complaint (pipeline);
  gv_test_stop (pipeline);
}
GST_END_TEST

/* In float, the running chain would add 4096 times full scale. */
GST_START_TEST (test_upstream_stays_for_a_change_that_cannot_run)
{
  static const gchar *const cases[][3] = {
      {"audioconvert", "add:0.5,mul:1:2,mul:1:2:3", "running chain stays"},
      {"audioconvert ! audio/x-raw,format=S16LE", "add:0.5", "float audio"},
  };
  GstElement *pipeline = start_converted (cases[__i__][0], "add:4096");

  fail_unless (convert_one (pipeline) == 0.375f);
  g_object_set (gv_test_child (pipeline, "op"), "op", cases[__i__][1], NULL);
  for (gint i = 0; i < 3; i++)
    fail_unless (convert_one (pipeline) == 0.375f);
  expect_message (pipeline, GST_MESSAGE_WARNING, cases[__i__][2]);
  gv_test_stop (pipeline);
}
GST_END_TEST

static GstPadProbeReturn
drop_reconfigure (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  return GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (info)) ==
          GST_EVENT_RECONFIGURE
      ? GST_PAD_PROBE_DROP
      : GST_PAD_PROBE_OK;
}

GST_START_TEST (test_change_that_upstream_ignores_is_reported)
{
  const gboolean ends = __i__;
  GstElement *pipeline = start_converted ("audioconvert", "mul:0.5");
  GstElement *element = gv_test_child (pipeline, "op");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");

  convert_one (pipeline);
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, drop_reconfigure, NULL, NULL);
  g_object_set (element, "op", "add:0.5", NULL);
  for (gint i = 0; i < (ends ? 2 : 300); i++)
    fail_unless (convert_one (pipeline) == 0.125f);
  if (ends) {
    gst_app_src_end_of_stream (GST_APP_SRC (gv_test_child (pipeline, "in")));
    gv_test_play_to_eos (pipeline);
  }
  expect_message (pipeline, GST_MESSAGE_WARNING, "running chain stays");
  expect_no_complaint (pipeline);
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_untyped_input_keeps_its_type_and_its_partial_vector)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop op=add:1:2");

  push (harness, "i32 0 0 5");
  expect (harness, "i32 1 2");
  set (harness, "op", "sgemv");
  set (harness, "matrix", "<<1,10>>");
  push (harness, "i32 6");
  expect (harness, "f32 65");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_fixed_properties_do_not_disturb_the_stream)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop type=u8 op=inc");

  push (harness, "u8 255");
  set (harness, "type", "i16");
  set (harness, "length", "5");
  set (harness, "overflow", "wrap");
  set (harness, "op", "add:2");
  push (harness, "u8 1 255");
  expect (harness, "u8 255 3 255");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_controller_is_sampled_once_per_buffer)
{
  GstHarness *harness =
      gv_test_harness (VECTORS (f32, 1), "gpuvecop op=mul:p3");
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();
  GstTimedValueControlSource *points = GST_TIMED_VALUE_CONTROL_SOURCE (ramp);
  GstObject *element = GST_OBJECT (harness->element);
  GstSegment segment;

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (points, 0, 0);
  gst_timed_value_control_source_set (points, 4 * GST_SECOND, 1);
  fail_unless (gst_object_add_control_binding (
      element, gst_direct_control_binding_new_absolute (element, "p3", ramp)));

  /* Controllers follow stream time. */
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 10 * GST_SECOND;
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  for (gint second = 10; second <= 14; second += 2) {
    GstBuffer *buffer = buffer_of ("f32 8 8");

    GST_BUFFER_PTS (buffer) = second * GST_SECOND;
    push_buffer (harness, buffer);
  }
  expect (harness, "f32 0 0 4 4 8 8");
  gst_harness_teardown (harness);
}
GST_END_TEST

typedef struct {
  GstHarness *harness;
  gint stop;
} Changer;

static gpointer
keep_changing (gpointer data)
{
  Changer *changer = data;

  for (guint i = 0; !g_atomic_int_get (&changer->stop); i++) {
    set (changer->harness, "matrix", i % 2 ? "<<1,1>>" : "<<2,0>,<0,2>>");
    g_object_set (changer->harness->element, "p0", (gdouble) i, NULL);
    gv_test_stat (changer->harness->element, "buffers");
    g_usleep (50);
  }
  return NULL;
}

GST_START_TEST (test_changes_from_another_thread)
{
  GstHarness *harness = gv_test_harness (
      VECTORS (f32, 2), "gpuvecop op=sgemv,add:p0,sub:p0 matrix=\"<<1,1>>\"");
  Changer changer = {harness};
  GThread *thread = g_thread_new ("changer", keep_changing, &changer);
  gboolean was_mono = TRUE;

  for (guint changes = 0; changes < 100;) {
    g_autoptr (GBytes) bytes = NULL;
    gboolean mono;

    push (harness, "f32 1 10");
    bytes = gv_test_pull (harness);
    mono = g_bytes_get_size (bytes) == sizeof (gfloat);
    expect_bytes (g_bytes_ref (bytes), mono ? "f32 11" : "f32 2 20");
    gv_assert_caps (harness, mono ? VECTORS (f32, 1) : VECTORS (f32, 2));
    changes += mono != was_mono;
    was_mono = mono;
    g_usleep (30);
  }
  g_atomic_int_set (&changer.stop, TRUE);
  g_thread_join (thread);
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

void
add_live_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "live");

  tcase_add_test (tests, test_changes_are_validated_together);
  tcase_add_test (tests, test_invalid_changes_leave_the_chain_running);
  tcase_add_test (tests, test_change_that_downstream_refuses);
  tcase_add_test (
      tests, test_untyped_input_keeps_its_type_and_its_partial_vector);
  tcase_add_test (tests, test_rejected_change_reads_its_files_once);
  tcase_add_loop_test (tests, test_upstream_renegotiates_for_a_change, 0, 2);
  tcase_add_loop_test (
      tests, test_upstream_stays_for_a_change_that_cannot_run, 0, 2);
  tcase_add_loop_test (
      tests, test_change_that_upstream_ignores_is_reported, 0, 2);
  tcase_add_test (tests, test_fixed_properties_do_not_disturb_the_stream);
  tcase_add_test (tests, test_controller_is_sampled_once_per_buffer);
  tcase_add_test (tests, test_changes_from_another_thread);
}
