/* What a running element asks of the driver, by count. */
#include "control.h"

#define N_BUFFERS 40

static const gchar *const submit_modes[] = {"queue", "immediate", "auto"};

GST_START_TEST (steady_state_creates_nothing)
{
  Standin *standin = gv_standin ();
  GstHarness *harness = gv_test_harness (
      NULL, "gpuvecop operand=100 fuse=false submit=%s", submit_modes[__i__]);
  gboolean immediate = g_str_equal (submit_modes[__i__], "immediate");
  guint created, submissions;

  for (guint i = 0; i < N_BUFFERS; i++)
    gv_assert_increase (harness, 1000, 101);
  created = standin->created;
  submissions = standin->submissions;
  for (guint i = 0; i < N_BUFFERS; i++)
    gv_assert_increase (harness, 1000, 101);

  fail_unless_equals_int (standin->created, created);
  fail_unless_equals_int (
      standin->submissions - submissions, immediate ? 0 : N_BUFFERS);
  fail_unless_equals_int (standin->immediate_commands > 0, immediate);
  gst_harness_teardown (harness);
}
GST_END_TEST;

static guint64
bytes_copied (GstElement *pipeline, const gchar *name)
{
  GstElement *element = gv_test_child (pipeline, name);

  return gv_test_stat (element, "bytes-staged") +
      gv_test_stat (element, "bytes-uploaded") +
      gv_test_stat (element, "bytes-downloaded");
}

/* The second element's launch reads what the first one's has yet to write. */
GST_START_TEST (only_device_memory_copies)
{
  static const gchar *const memories[] = {"auto", "shared", "host", "device"};
  const gchar *memory = memories[__i__ / 2], *submit = submit_modes[__i__ % 2];
  gboolean copies = g_str_equal (memory, "device");
  gint32 values[4096];
  GstElement *pipeline;

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = (gint32) i;
  pipeline = gv_test_parse (
      "filesrc location=%s ! gpuvecop name=a memory=%s submit=%s operand=1 ! "
      "gpuvecop name=b memory=%s submit=%s operand=2 ! appsink name=sink",
      gv_test_file ("in.i32", values, sizeof values), memory, submit, memory,
      submit);
  g_object_set (gv_test_child (pipeline, "sink"), "wait-on-eos", FALSE, NULL);
  gv_test_play_to_eos (pipeline);
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] += 5;
  gv_assert_bytes (gv_test_appsink_bytes (gv_test_child (pipeline, "sink")),
      values, sizeof values);

  fail_unless_equals_uint64 (
      bytes_copied (pipeline, "a"), copies ? sizeof values : 0);
  fail_unless_equals_uint64 (
      bytes_copied (pipeline, "b"), copies ? sizeof values : 0);
  fail_unless_equals_int (gv_standin ()->copies > 0, copies);
  gv_test_stop (pipeline);
}
GST_END_TEST;

/* A loop that spins would poll some hundred thousand times. A slow machine only
 * lowers the count. */
GST_START_TEST (waits_sleep)
{
  Standin *standin = gv_standin ();
  GstHarness *harness =
      gv_test_harness (NULL, "gpuvecop submit=%s", submit_modes[__i__]);

  standin->busy_ms = 300;
  gv_assert_increase (harness, 10, 1);
  fail_unless (
      standin->polls >= 2 && standin->polls < 2000, "%u polls", standin->polls);
  gst_harness_teardown (harness);
}
GST_END_TEST;

static Suite *
running_suite (void)
{
  Suite *suite = suite_create ("running");
  TCase *test_case = gv_test_case (suite, "level-zero");

  tcase_add_loop_test (test_case, steady_state_creates_nothing, 0, 3);
  tcase_add_loop_test (test_case, only_device_memory_copies, 0, 8);
  tcase_add_loop_test (test_case, waits_sleep, 0, 2);
  return suite;
}

GV_TEST_MAIN (running)
