/* Work that the kernel driver kills, under old and new versions of Intel's. */
#include "control.h"
#include "faults.h"

typedef struct {
  StandinFlags version;
  StandinFate fate;
  GvKillCase test;
} Kill;

static const Kill kills[] = {
    /* Later work runs, and only a missing event tells. */
    {0, STANDIN_CANCELLED, {"submit=queue", FALSE, 4, "killed"}},
    {0, STANDIN_CANCELLED, {"submit=queue memory=device", TRUE, 4, "killed"}},
    {0, STANDIN_CANCELLED, {"submit=immediate", TRUE, 2, "killed"}},
    {0, STANDIN_CANCELLED,
        {"submit=immediate memory=device", FALSE, 4, "killed"}},
    {STANDIN_OLD, STANDIN_RESET, {"submit=queue", FALSE, 4, "killed"}},
    /* No work follows, and the device's status is good. */
    {0, STANDIN_CANCELLED, {"submit=queue", FALSE, 2, "killed"}},
    {STANDIN_OLD, STANDIN_CANCELLED, {"submit=queue", FALSE, 2, "killed"}},
    /* Nothing finishes, and no poll says why. */
    {0, STANDIN_RESET, {"submit=queue", FALSE, 4, "lost"}},
    {0, STANDIN_RESET, {"submit=immediate", FALSE, 4, "lost"}},
    {STANDIN_OLD, STANDIN_RESET, {"submit=queue", FALSE, 2, "lost"}},
    {STANDIN_OLD, STANDIN_RESET, {"submit=immediate", FALSE, 2, "lost"}},
};

static const Kill *kill_now;

static void
doom_next_launch (void)
{
  gv_standin ()->next_launch = kill_now->fate;
}

static void
suffer (const Kill *kill)
{
  kill_now = kill;
  gv_standin ()->flags |= kill->version;
  gv_test_kill_second (&kill->test, doom_next_launch);
  fail_unless_equals_int (gv_standin ()->live, 0);
}

GST_START_TEST (killed_work_is_an_error)
{
  suffer (&kills[__i__]);
}
GST_END_TEST;

GST_START_TEST (auto_passes_over_a_banned_device)
{
  suffer (&(Kill){0, STANDIN_RESET, {"", FALSE, 2, "lost"}});
  gv_assert_auto_runs_on ("cpu");
  gv_assert_refused ("", "restart the program");
}
GST_END_TEST;

GST_START_TEST (auto_returns_to_a_device_that_goes_on)
{
  suffer (__i__ ? &(Kill){STANDIN_OLD, STANDIN_RESET, {"", FALSE, 3, "killed"}}
                : &(Kill){0, STANDIN_CANCELLED, {"", FALSE, 3, "killed"}});
  gv_assert_auto_runs_on ("level-zero");
}
GST_END_TEST;

GST_START_TEST (slow_work_is_asked_about_and_finishes)
{
  Standin *standin = gv_standin ();
  GstHarness *harness;
  guint queries;

  standin->flags |= __i__ == 2 ? STANDIN_OLD : 0;
  harness = gv_test_harness (
      NULL, "gpuvecop submit=%s", __i__ == 1 ? "immediate" : "queue");
  gv_assert_increase (harness, 10, 1);
  queries = standin->status_queries;
  standin->busy_ms = 1800;
  gv_assert_increase (harness, 10, 1);
  standin->busy_ms = 0;
  gv_assert_increase (harness, 10, 1);
  fail_unless (standin->status_queries - queries <= 2);
  fail_if (gv_test_message (harness->element, GST_MESSAGE_ERROR));
  gst_harness_teardown (harness);
  fail_unless_equals_int (standin->live, 0);
}
GST_END_TEST;

/* Not even where a neighbour has asked for one. */
GST_START_TEST (auto_never_takes_an_immediate_list)
{
  Standin *standin = gv_standin ();
  GstElement *pipeline;

  standin->flags |= STANDIN_OLD;
  pipeline = gv_zeros_pipeline ("submit=auto");
  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  fail_unless_equals_int (standin->immediate_commands, 0);

  standin->submissions = 0;
  pipeline = gv_zeros_pipeline (
      "submit=immediate ! gpuvecop submit=auto ! gpuvecop submit=immediate");
  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  fail_unless (standin->blocking_waits > 0 && standin->submissions > 0);
}
GST_END_TEST;

static Suite *
kills_suite (void)
{
  Suite *suite = suite_create ("kills");
  TCase *test_case = gv_test_case (suite, "level-zero");

  tcase_add_loop_test (
      test_case, killed_work_is_an_error, 0, G_N_ELEMENTS (kills));
  tcase_add_test (test_case, auto_passes_over_a_banned_device);
  tcase_add_loop_test (test_case, auto_returns_to_a_device_that_goes_on, 0, 2);
  tcase_add_loop_test (test_case, slow_work_is_asked_about_and_finishes, 0, 3);
  tcase_add_test (test_case, auto_never_takes_an_immediate_list);
  return suite;
}

GV_TEST_MAIN (kills)
