/* Which device is chosen. PoCL is there too, as an OpenCL device. */
#include "control.h"
#include "engine/backend.h"

GST_START_TEST (every_driver_is_walked_for_gpus)
{
  g_autoptr (GArray) devices =
      g_array_new (FALSE, FALSE, sizeof (GvDeviceInfo));
  const GvDeviceInfo *info;

  gv_standin ()->flags |= STANDIN_CROWD;
  fail_unless (gv_backend_level_zero.enumerate (devices, NULL));
  fail_unless_equals_int (devices->len, 2);
  info = (const GvDeviceInfo *) devices->data;
  fail_unless_equals_string (info[0].name, STANDIN_DISCRETE_NAME);
  fail_unless (!info[0].unified && info[0].default_memory == GV_MEMORY_DEVICE);
  fail_unless_equals_string (info[1].name, STANDIN_INTEGRATED_NAME);
  fail_unless (info[1].unified && info[1].default_memory == GV_MEMORY_SHARED);
  fail_unless_equals_int (info[1].limits.compute_units, 24);
}
GST_END_TEST;

GST_START_TEST (auto_takes_the_integrated_gpu)
{
  GstHarness *harness;

  gv_standin ()->flags |= STANDIN_CROWD;
  harness = gv_test_harness (NULL, "gpuvecop backend=auto");
  gv_assert_increase (harness, 10, 1);
  gv_assert_runs_on (harness, "level-zero", STANDIN_INTEGRATED_NAME);
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* A list is a constant, which this GPU has to be sent. */
GST_START_TEST (discrete_gpu_can_be_named)
{
  GstHarness *harness;

  gv_standin ()->flags |= STANDIN_CROWD;
  harness = gv_test_harness (NULL,
      "gpuvecop backend=auto device=discrete op=add:7:7:7 %s",
      __i__ ? "memory=host" : "");
  gv_assert_increase (harness, 30, 7);
  gv_assert_increase (harness, 3000, 7);
  gv_assert_runs_on (harness, "level-zero", STANDIN_DISCRETE_NAME);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (missing_memory_modes_are_refused)
{
  gv_standin ()->flags |= STANDIN_CROWD;
  gv_assert_refused ("memory=buffer", "buffer");
  gv_assert_refused ("device=discrete memory=shared", "shared");
}
GST_END_TEST;

GST_START_TEST (f64_avoids_a_gpu_without_it)
{
  g_autofree gchar *reason = NULL;
  GstHarness *harness;

  gv_standin ()->flags |= STANDIN_NO_FP64;
  harness = gv_test_harness (NULL, "gpuvecop backend=auto type=f64 op=inc");
  gv_test_push (harness, GV_VALUES (gdouble, 16777217));
  gv_assert_pull (harness, GV_VALUES (gdouble, 16777218));
  gv_assert_runs_on (harness, "cpu", "");
  reason = gv_test_message (harness->element, GST_MESSAGE_INFO);
  gv_assert_mentions (reason, "f64");
  gst_harness_teardown (harness);

  gv_assert_refused ("backend=auto device=integrated type=f64 op=inc", "f64");

  harness = gv_test_harness (NULL, "gpuvecop backend=auto type=f32 op=mul:0.5");
  gv_test_push (harness, GV_VALUES (gfloat, 3));
  gv_assert_pull (harness, GV_VALUES (gfloat, 1.5F));
  gv_assert_runs_on (harness, "level-zero", STANDIN_INTEGRATED_NAME);
  gst_harness_teardown (harness);
}
GST_END_TEST;

static Suite *
choice_suite (void)
{
  Suite *suite = suite_create ("choice");
  TCase *test_case = gv_test_case (suite, "level-zero");

  tcase_add_test (test_case, every_driver_is_walked_for_gpus);
  tcase_add_test (test_case, auto_takes_the_integrated_gpu);
  tcase_add_loop_test (test_case, discrete_gpu_can_be_named, 0, 2);
  tcase_add_test (test_case, missing_memory_modes_are_refused);
  tcase_add_test (test_case, f64_avoids_a_gpu_without_it);
  return suite;
}

GV_TEST_MAIN (choice)
