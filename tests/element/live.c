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
      gv_test_harness (AUDIO (F32LE, 1), "gpuvecop op=mul:p3");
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
  tcase_add_test (tests, test_fixed_properties_do_not_disturb_the_stream);
  tcase_add_test (tests, test_controller_is_sampled_once_per_buffer);
  tcase_add_test (tests, test_changes_from_another_thread);
}
