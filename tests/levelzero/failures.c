/* Failing calls, device loss, a hang and a shortage of memory. */
#include "control.h"
#include "faults.h"

static const gchar *const modes[] = {
    "submit=queue memory=shared",
    "submit=immediate memory=device",
    "submit=queue memory=device",
    "submit=immediate memory=shared",
    "submit=queue memory=host",
    "submit=immediate memory=host",
};

static void
fail_call (guint nth)
{
  Standin *standin = gv_standin ();

  standin->forget_resets ();
  standin->failed_call = NULL;
  standin->fail_at = nth ? standin->calls + nth : 0;
}

static const gchar *
failed_call (void)
{
  return gv_standin ()->failed_call;
}

static guint
live_objects (void)
{
  return gv_standin ()->live;
}

/* A native binary that fails is built again from source, and a pool that is
 * refused memory gives back what it holds and asks again. A status that cannot
 * be had is not bad news, and these jobs import nothing. */
static const gchar *const harmless[] = {"destroy", "mem_free", "log_get_string",
    "native_binary", "module_create", "kernel_create", "kernel_get_properties",
    "alloc_", "get_status", "external_memory", NULL};

static const GvFaultyDriver driver = {
    fail_call, failed_call, live_objects, harmless};

GST_START_TEST (each_call_fails)
{
  gv_standin ()->failure = ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  gv_test_fail_each_call (&driver, modes[__i__]);
}
GST_END_TEST;

GST_START_TEST (device_is_lost_at_each_call)
{
  gv_standin ()->failure = ZE_RESULT_ERROR_DEVICE_LOST;
  gv_test_fail_each_call (&driver, modes[__i__]);
}
GST_END_TEST;

GST_START_TEST (device_is_lost_midway)
{
  gv_test_fail_midway (
      &driver, modes[__i__], gv_standin ()->reset, "lost", FALSE);
}
GST_END_TEST;

GST_START_TEST (memory_runs_out)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop %s", modes[__i__]);
  g_autofree gchar *error = NULL;

  gv_assert_increase (harness, 10, 1);
  gv_standin ()->memory_limit = 1 << 20;
  fail_unless_equals_int (
      gst_harness_push (harness, gst_buffer_new_allocate (NULL, 1 << 24, NULL)),
      GST_FLOW_ERROR);
  error = gv_test_message (harness->element, GST_MESSAGE_ERROR);
  gv_assert_mentions (error, "out of memory");
  fail_if (gv_test_message (harness->element, GST_MESSAGE_ERROR));
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* What a hung device may yet write to is kept, until it is idle. */
GST_START_TEST (device_hangs)
{
  GstHarness *harness;

  g_setenv ("GPUVECOP_TIMEOUT_MS", "300", TRUE);
  gv_test_fail_midway (
      &driver, modes[__i__], gv_standin ()->hang, "finished no work", TRUE);
  fail_unless (live_objects () > 0);

  gv_standin ()->resume ();
  harness = gv_test_harness (NULL, "gpuvecop %s", modes[__i__]);
  gv_assert_increase (harness, 10, 1);
  gst_harness_teardown (harness);
  fail_unless_equals_int (live_objects (), 0);
}
GST_END_TEST;

/* The loss takes the memory away, under a result that has not been computed. */
GST_START_TEST (pushed_buffers_stay_safe_to_map)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop %s", modes[__i__]);
  g_autoptr (GstBuffer) buffer = NULL;
  g_autofree gchar *error = NULL;

  gv_standin ()->flags |= STANDIN_REVOKE;
  gv_test_push (harness, GV_VALUES (gint32, 1, 2, 3));
  buffer = gst_harness_pull (harness);
  gv_standin ()->reset ();
  gst_check_buffer_data (buffer, GV_VALUES (gint32, 0, 0, 0));

  gst_harness_push_event (harness, gst_event_new_eos ());
  error = gv_test_message (harness->element, GST_MESSAGE_ERROR);
  gv_assert_mentions (error, "lost");
  fail_if (gv_test_message (harness->element, GST_MESSAGE_ERROR));
  gst_harness_teardown (harness);
  gst_check_buffer_data (buffer, GV_VALUES (gint32, 0, 0, 0));
}
GST_END_TEST;

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *test_case = gv_test_case (suite, "level-zero");
  /* The first two modes make every kind of call. */
  gint n_modes = gv_test_long () ? G_N_ELEMENTS (modes) : 2;

  tcase_add_loop_test (test_case, each_call_fails, 0, n_modes);
  tcase_add_loop_test (test_case, device_is_lost_at_each_call, 0, n_modes);
  tcase_add_loop_test (test_case, device_is_lost_midway, 0, n_modes);
  tcase_add_loop_test (test_case, memory_runs_out, 0, n_modes);
  tcase_add_loop_test (test_case, device_hangs, 0, n_modes);
  tcase_add_loop_test (test_case, pushed_buffers_stay_safe_to_map, 0, n_modes);
  return suite;
}

GV_TEST_MAIN (faults)
