/* The bed hides libocloc, so only the driver itself can compile. */
#include "control.h"
#include "engine/backend.h"

GST_START_TEST (the_driver_compiles_if_it_can)
{
  GstHarness *harness;

  gv_test_use_empty_cache ();
  gv_standin ()->flags |= STANDIN_COMPILES;
  harness = gv_test_harness (NULL, "gpuvecop operand=100");
  gv_assert_increase (harness, 1000, 101);
  fail_unless_equals_int (gv_test_stat (harness->element, "compiles"), 1);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (the_drivers_log_reaches_the_error)
{
  g_autofree gchar *props = g_strdup_printf ("type=i32 op=kernel:@%s:k",
      gv_test_file ("faulty.cl",
          "kernel void k (global const int *in, global int *out) { misspelt; }",
          -1));

  gv_standin ()->flags |= STANDIN_COMPILES;
  gv_assert_refused (props, "undeclared identifier 'misspelt'");
}
GST_END_TEST;

GST_START_TEST (without_a_compiler_the_device_says_so)
{
  g_autoptr (GArray) devices =
      g_array_new (FALSE, FALSE, sizeof (GvDeviceInfo));

  fail_unless (gv_backend_level_zero.enumerate (devices, NULL));
  gv_assert_mentions (
      g_array_index (devices, GvDeviceInfo, 0).problem, "intel-ocloc");
  gv_assert_refused ("", "intel-ocloc");
}
GST_END_TEST;

GST_START_TEST (without_a_compiler_auto_goes_on)
{
  GstElement *pipeline = gv_zeros_pipeline ("backend=auto");
  g_autofree gchar *reason = NULL;

  gv_test_play_to_eos (pipeline);
  reason = gv_test_message (pipeline, GST_MESSAGE_INFO);
  gv_assert_mentions (reason, "intel-ocloc");
  gv_test_stop (pipeline);
}
GST_END_TEST;

static Suite *
fallbacks_suite (void)
{
  Suite *suite = suite_create ("fallbacks");
  TCase *test_case = gv_test_case (suite, "level-zero");

  tcase_add_test (test_case, the_driver_compiles_if_it_can);
  tcase_add_test (test_case, the_drivers_log_reaches_the_error);
  tcase_add_test (test_case, without_a_compiler_the_device_says_so);
  tcase_add_test (test_case, without_a_compiler_auto_goes_on);
  return suite;
}

GV_TEST_MAIN (fallbacks)
