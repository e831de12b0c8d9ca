/* Drivers leave the application's signal handlers alone. */
#include "backends/common/signals.h"
#include "gvtest.h"

#include <signal.h>

#define N_SIGNALS 32

static volatile sig_atomic_t caught;

static void
on_signal (int number)
{
  caught = number;
}

static void
install (int number, void (*handler) (int))
{
  struct sigaction action = {.sa_handler = handler};

  fail_unless (sigaction (number, &action, NULL) == 0);
}

static gpointer
handler_of (int number)
{
  struct sigaction action = {0};

  sigaction (number, NULL, &action);
  return action.sa_handler;
}

/* @value is an expression of x. No cache has seen the source. */
static GstHarness *
harness_with_new_kernel (const gchar *value)
{
  g_autofree gchar *text =
      g_strdup_printf ("kernel void k (global const int *in, global int *out)\n"
                       "{ int x = in[get_global_id (0)], unused = %d;\n"
                       "  out[get_global_id (0)] = %s; }\n",
          g_random_int_range (0, G_MAXINT32), value);

  return gv_test_harness (NULL, "gpuvecop type=i32 op=kernel:@%s:k",
      gv_test_file ("k.cl", text, -1));
}

static void
assert_handlers (gpointer const *expected)
{
  for (int number = 1; number < N_SIGNALS; number++)
    fail_unless (handler_of (number) == expected[number],
        "The handler of signal %d has changed", number);
}

GST_START_TEST (handlers_are_as_they_were)
{
  gpointer before[N_SIGNALS];
  GstHarness *harness;

  install (SIGUSR1, on_signal);
  install (SIGFPE, on_signal);
  for (int number = 1; number < N_SIGNALS; number++)
    before[number] = handler_of (number);

  harness = harness_with_new_kernel ("x + 1");
  assert_handlers (before);
  gv_test_push (harness, GV_VALUES (gint32, 1, 2, 3));
  /* Unchecked, since some beds execute nothing. */
  g_bytes_unref (gv_test_pull (harness));
  assert_handlers (before);
  gst_harness_teardown (harness);
  assert_handlers (before);

  fail_unless (raise (SIGUSR1) == 0 && caught == SIGUSR1);
}
GST_END_TEST;

GST_START_TEST (a_kernel_survives_a_division_by_zero)
{
  g_autoptr (GBytes) result = NULL;
  GstHarness *harness;

  install (SIGFPE, SIG_DFL);
  harness = harness_with_new_kernel ("12 / x");
  gv_test_push (harness, GV_VALUES (gint32, 4, 0, 6));
  result = gv_test_pull (harness);
  gv_assert_bytes (
      g_bytes_new_from_bytes (result, 8, 4), GV_VALUES (gint32, 2));
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (overlapping_pairs_restore_the_first_state)
{
  /* A function of some other library stands for a driver's handler. */
  void (*foreign) (int) = (void (*) (int)) (gpointer) gst_debug_set_active;

  install (SIGUSR1, on_signal);
  gv_signals_save ();
  install (SIGUSR1, foreign);
  gv_signals_save ();
  install (SIGUSR2, on_signal);
  gv_signals_restore ();
  install (SIGUSR2, foreign);
  gv_signals_restore ();
  fail_unless (handler_of (SIGUSR1) == on_signal);
  fail_unless (handler_of (SIGUSR2) == on_signal);
}
GST_END_TEST;

static Suite *
signals_suite (void)
{
  Suite *suite = suite_create ("signals");
  TCase *tests = gv_test_case (suite, "signals");

  tcase_add_test (tests, handlers_are_as_they_were);
  tcase_add_test (tests, overlapping_pairs_restore_the_first_state);
  if (g_strcmp0 (g_getenv ("GPUVEC_TEST_DRIVER"), "pocl") == 0)
    tcase_add_test (tests, a_kernel_survives_a_division_by_zero);
  return suite;
}

GV_TEST_MAIN (signals)
