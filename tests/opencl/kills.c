/* Work that the kernel driver kills under Intel's OpenCL, at its real times. */
#include "faults.h"
#include "pose.h"

#define REQUEST_LIMIT_MS 20000
#define PREEMPTION_LIMIT_MS 7500

static const GvShimControl *shim;

static void
reset_soon (void)
{
  shim->kill_next_launch (GV_SHIM_RESET, 500);
}

static void
reset_late (void)
{
  shim->kill_next_launch (GV_SHIM_RESET, PREEMPTION_LIMIT_MS);
}

static void
cancel (void)
{
  shim->kill_next_launch (GV_SHIM_CANCEL, REQUEST_LIMIT_MS);
}

GST_START_TEST (a_reset_is_noticed_and_auto_passes_over_the_device)
{
  GstElement *pipeline;
  g_autofree gchar *error = NULL;

  shim = pose_as (__i__ ? "integrated,usm" : "integrated");
  gv_test_kill_second (&(GvKillCase){"", FALSE, 2, "lost"}, reset_soon);
  fail_unless_equals_int (shim->live_objects (), 0);
  gv_assert_auto_runs_on ("cpu");

  pipeline = gv_test_parse ("fakesrc num-buffers=1 ! gpuvecop ! fakesink");
  error = gv_test_play (pipeline);
  gv_assert_mentions (error, "restart the program");
  gv_test_stop (pipeline);
  fail_unless_equals_int (shim->live_objects (), 0);
}
GST_END_TEST;

/* By the time that anyone reads, every event says that all went well. */
GST_START_TEST (work_killed_while_nobody_waits_is_an_error)
{
  shim = pose_as ("integrated,usm,22.43");
  gv_test_kill_second (
      &(GvKillCase){"", TRUE, 3, "killed", PREEMPTION_LIMIT_MS + 1000},
      reset_late);
  gv_assert_auto_runs_on ("opencl");
}
GST_END_TEST;

GST_START_TEST (cancelled_work_is_an_error)
{
  shim = pose_as ("integrated,usm");
  gv_test_kill_second (&(GvKillCase){"", FALSE, 4, "killed"}, cancel);
}
GST_END_TEST;

GST_START_TEST (a_result_that_is_read_late_is_good)
{
  GstHarness *harness;

  pose_as ("integrated,usm,22.43");
  harness = gv_test_harness (NULL, "gpuvecop op=inc");
  gv_test_push (harness, GV_VALUES (gint32, 1));
  g_usleep (PREEMPTION_LIMIT_MS * G_TIME_SPAN_MILLISECOND);
  gv_test_push (harness, GV_VALUES (gint32, 2));
  gv_assert_pull (harness, GV_VALUES (gint32, 2, 3));
  gst_harness_teardown (harness);
}
GST_END_TEST;

static Suite *
kills_suite (void)
{
  Suite *suite = suite_create ("kills");
  TCase *tests = gv_test_case (suite, "intel");

  tcase_add_loop_test (
      tests, a_reset_is_noticed_and_auto_passes_over_the_device, 0, 2);
  tcase_add_test (tests, work_killed_while_nobody_waits_is_an_error);
  tcase_add_test (tests, cancelled_work_is_an_error);
  tcase_add_test (tests, a_result_that_is_read_late_is_good);
  return suite;
}

GV_TEST_MAIN (kills)
