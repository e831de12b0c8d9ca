/* `n-threads` and the pool of workers, on jobs of real sizes. */
#include "gvtest.h"

#include <fenv.h>
#include <sched.h>
#include <unistd.h>

#define AUDIO \
  "audio/x-raw, format=F32LE, layout=interleaved, rate=48000, channels=2"
#define NV12 "video/x-raw, format=NV12, width=1366, height=768, framerate=0/1"
#define NV12_BYTES ((gsize) 1368 * 768 * 3 / 2)
/* Milliseconds of work on any processor. */
#define COSTLY "sin,exp,log,tanh"
#define MANY_FLOATS ((gsize) 1 << 19)

static GBytes *
draw_floats (gsize count)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  gfloat *values = g_new (gfloat, count);

  for (gsize i = 0; i < count; i++)
    values[i] = (gfloat) g_rand_double_range (dice, -1, 1);
  return g_bytes_new_take (values, count * sizeof *values);
}

static GBytes *
process (GstHarness *harness, GBytes *input)
{
  gv_test_push (
      harness, g_bytes_get_data (input, NULL), g_bytes_get_size (input));
  return gv_test_pull (harness);
}

static void
expect_result (GstHarness *harness, GBytes *input, GBytes *expected)
{
  gv_assert_bytes (process (harness, input), g_bytes_get_data (expected, NULL),
      g_bytes_get_size (expected));
}

static guint
count_threads (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  guint count = 0;

  while (g_dir_read_name (tasks))
    count++;
  return count;
}

static gpointer
sleep_on (gpointer unused)
{
  pause ();
  return NULL;
}

/* ThreadSanitizer starts a thread of its own along with the first. */
static guint
count_threads_at_rest (void)
{
  g_thread_unref (g_thread_new (NULL, sleep_on, NULL));
  return count_threads ();
}

GST_START_TEST (test_any_count_gives_the_same_bits)
{
  static const gchar *const jobs[][2] = {
      {NV12, "rgb,letterbox:640x640,div:255,planar"},
      {NV12, "rgb,resize:224x224:filter=pil-linear"},
      {NV12, "luma,blur:5,ema:0.1:out=diff"},
      {NV12, "luma,cast:f32,transpose"},
      {NV12, "rgb,cast:f32,mul:p0,sum:all"},
      {NV12, "rgb,mul:p0,pow:0.45"},
      {AUDIO, "mul:p0,frame:1000:hop=500,sum"},
      {AUDIO, "frame:400:hop=160:window=hann,rfft:out=power,softmax"},
      {AUDIO, "ema:0.1,tanh,delay:7"},
      {AUDIO, "frame:100,sub:prev,softmax"},
      {AUDIO, "frame:100,softmax,sub:prev"},
  };
  g_autoptr (GBytes) input = draw_floats (NV12_BYTES / sizeof (gfloat));

  for (guint i = 0; i < G_N_ELEMENTS (jobs); i++) {
    GstHarness *one =
        gv_test_harness (jobs[i][0], "gpuvecop n-threads=1 op=%s", jobs[i][1]);
    GstHarness *many =
        gv_test_harness (jobs[i][0], "gpuvecop op=%s", jobs[i][1]);

    for (guint n_threads = 0; n_threads < 6; n_threads += 2) {
      g_object_set (one->element, "p0", 0.3 + n_threads, NULL);
      g_object_set (
          many->element, "p0", 0.3 + n_threads, "n-threads", n_threads, NULL);

      g_autoptr (GBytes) expected = process (one, input);
      fail_unless (g_bytes_get_size (expected) > 0);
      expect_result (many, input, expected);
    }
    gst_harness_teardown (one);
    gst_harness_teardown (many);
  }
}
GST_END_TEST;

GST_START_TEST (test_threads_start_only_for_large_buffers)
{
  const guint before = count_threads_at_rest ();
  g_autoptr (GBytes) small = draw_floats (2048);
  g_autoptr (GBytes) large = draw_floats (MANY_FLOATS);
  GstHarness *harness =
      gv_test_harness (AUDIO, "gpuvecop n-threads=3 op=" COSTLY);

  for (guint i = 0; i < 10; i++)
    g_bytes_unref (process (harness, small));
  fail_unless_equals_int (count_threads (), before);

  g_object_set (harness->element, "n-threads", 1, NULL);
  g_bytes_unref (process (harness, large));
  fail_unless_equals_int (count_threads (), before);

  g_object_set (harness->element, "n-threads", 3, NULL);
  g_bytes_unref (process (harness, large));
  fail_unless_equals_int (count_threads (), before + 2);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_the_default_heeds_affinity)
{
  const guint before = count_threads_at_rest ();
  g_autoptr (GBytes) large = draw_floats (MANY_FLOATS);
  GstHarness *harness = gv_test_harness (AUDIO, "gpuvecop op=" COSTLY);
  cpu_set_t all, one;

  g_assert_no_errno (sched_getaffinity (0, sizeof all, &all));
  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  g_assert_no_errno (sched_setaffinity (0, sizeof one, &one));
  g_bytes_unref (process (harness, large));
  fail_unless_equals_int (count_threads (), before);

  g_assert_no_errno (sched_setaffinity (0, sizeof all, &all));
  g_bytes_unref (process (harness, large));
  fail_unless ((count_threads () > before) == (CPU_COUNT (&all) > 1));
  fail_unless (count_threads () < before + CPU_COUNT (&all));
  gst_harness_teardown (harness);
}
GST_END_TEST;

static gpointer
process_on_one_core (gpointer harness)
{
  g_autoptr (GBytes) large = draw_floats (MANY_FLOATS);
  cpu_set_t one;

  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  g_assert_no_errno (sched_setaffinity (0, sizeof one, &one));
  g_bytes_unref (process (harness, large));
  return NULL;
}

static gboolean
any_thread_is_pinned (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  cpu_set_t all, own;

  g_assert_no_errno (sched_getaffinity (0, sizeof all, &all));
  for (const gchar *name; (name = g_dir_read_name (tasks));) {
    const pid_t task = (pid_t) g_ascii_strtoll (name, NULL, 10);

    if (sched_getaffinity (task, sizeof own, &own) == 0 &&
        !CPU_EQUAL (&all, &own))
      return TRUE;
  }
  return FALSE;
}

GST_START_TEST (test_a_pinned_caller_pins_no_worker)
{
  GstHarness *harness =
      gv_test_harness (AUDIO, "gpuvecop n-threads=2 op=" COSTLY);

  g_thread_join (g_thread_new (NULL, process_on_one_core, harness));
  /* The worker may not have had its turn yet. */
  for (guint tries = 0; tries < 1000 && any_thread_is_pinned (); tries++)
    g_usleep (10000);
  fail_if (any_thread_is_pinned ());
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* An application may have changed its thread's, as audio hosts do. */
GST_START_TEST (test_workers_round_as_the_caller_does)
{
  g_autoptr (GBytes) input = draw_floats (MANY_FLOATS);
  GstHarness *one = gv_test_harness (AUDIO, "gpuvecop n-threads=1 op=" COSTLY);
  GstHarness *many = gv_test_harness (AUDIO, "gpuvecop n-threads=4 op=" COSTLY);
  g_autoptr (GBytes) nearest = process (one, input);

  expect_result (many, input, nearest);
  fesetround (FE_TOWARDZERO);

  g_autoptr (GBytes) truncated = process (one, input);
  fail_if (g_bytes_equal (nearest, truncated));
  expect_result (many, input, truncated);
  gst_harness_teardown (one);
  gst_harness_teardown (many);
}
GST_END_TEST;

/* Each element has a source, with a thread of its own, and a sink s0, s1 ... */
static GstElement *
play_side_by_side (guint n_elements, guint n_threads)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < n_elements; i++) {
    g_string_append_printf (line,
        "audiotestsrc num-buffers=2 samplesperbuffer=65536 ! " AUDIO
        " ! gpuvecop n-threads=%u op=" COSTLY " ! appsink name=s%u sync=false "
        "wait-on-eos=false ",
        n_threads, i);
  }

  GstElement *pipeline = gv_test_parse ("%s", line->str);
  gv_test_play_to_eos (pipeline);
  return pipeline;
}

GST_START_TEST (test_twenty_elements_share_one_pool)
{
  const guint n_elements = 20, n_threads = 4;
  /* It also starts the threads that GLib and GStreamer have once. */
  GstElement *one = play_side_by_side (1, 1);
  g_autoptr (GBytes) alone = gv_test_appsink_bytes (gv_test_child (one, "s0"));
  const guint before = count_threads ();
  GstElement *many = play_side_by_side (n_elements, n_threads);
  const guint n_workers = count_threads () - before - n_elements;

  fail_unless (n_workers > 0 && n_workers < n_threads, "%u workers", n_workers);
  fail_unless_equals_int (g_bytes_get_size (alone), 2 * 65536 * 8);
  for (guint i = 0; i < n_elements; i++) {
    g_autofree gchar *name = g_strdup_printf ("s%u", i);

    gv_assert_bytes (gv_test_appsink_bytes (gv_test_child (many, name)),
        g_bytes_get_data (alone, NULL), g_bytes_get_size (alone));
  }
  gv_test_stop (many);
  gv_test_stop (one);
}
GST_END_TEST;

static Suite *
threads_suite (void)
{
  Suite *suite = suite_create ("cpu-threads");
  TCase *tests = gv_test_case (suite, "threads");

  tcase_add_test (tests, test_any_count_gives_the_same_bits);
  tcase_add_test (tests, test_threads_start_only_for_large_buffers);
  tcase_add_test (tests, test_the_default_heeds_affinity);
  tcase_add_test (tests, test_a_pinned_caller_pins_no_worker);
  tcase_add_test (tests, test_workers_round_as_the_caller_does);
  tcase_add_test (tests, test_twenty_elements_share_one_pool);
  return suite;
}

GV_TEST_MAIN (threads)
