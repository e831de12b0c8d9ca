#include "faults.h"

#include "gvtest.h"

#define RUN_TIMEOUT (300 * GST_SECOND)
#define TABLE_LENGTH 100

/* In vectors. A driver may treat large and small transfers differently. */
static const gsize buffer_sizes[] = {1400, 1, 1400};

typedef struct {
  const GvFaultyDriver *driver;
  GstElement *pipeline;
  gint right, wrong; /* output buffers; one of zeros is neither */
  guint errors, ends;
  gboolean fault_in_stream; /* and not while it was being stopped */
  gchar *error; /* the last one */
} Run;

static gint32
input_at (gsize index)
{
  return (gint32) (index * 7 % 1000);
}

static gint32
table_at (gsize index)
{
  return (gint32) (index % TABLE_LENGTH + 1);
}

static void
check_output (GstElement *sink, GstBuffer *buffer, GstPad *pad, Run *run)
{
  gboolean right = TRUE, zero = TRUE;
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ)) {
    g_atomic_int_inc (&run->wrong);
    return;
  }
  for (gsize i = 0; i < map.size / sizeof (gint32); i++) {
    gint32 value = ((const gint32 *) map.data)[i];

    right &= value == input_at (i) + table_at (i) + 1;
    zero &= value == 0;
  }
  gst_buffer_unmap (buffer, &map);
  if (right)
    g_atomic_int_inc (&run->right);
  else if (!zero)
    g_atomic_int_inc (&run->wrong);
}

/* A table and two stages, so that constants, scratch and barriers are used. */
static void
make_pipeline (Run *run, const gchar *props)
{
  gint32 table[TABLE_LENGTH];

  for (gsize i = 0; i < TABLE_LENGTH; i++)
    table[i] = table_at (i);
  run->pipeline = gv_test_parse (
      "appsrc name=source ! gpuvecop name=op op=add:@%s,inc fuse=false %s ! "
      "fakesink name=sink signal-handoffs=true sync=false async=false",
      gv_test_file ("table.i32", table, sizeof table), props);
  g_signal_connect (gv_test_child (run->pipeline, "sink"), "handoff",
      G_CALLBACK (check_output), run);
}

static void
feed (Run *run, gsize first, gsize end)
{
  GstAppSrc *source = GST_APP_SRC (gv_test_child (run->pipeline, "source"));

  for (gsize n = first; n < end; n++) {
    gsize count = buffer_sizes[n] * TABLE_LENGTH;
    gint32 *values = g_new (gint32, count);

    for (gsize i = 0; i < count; i++)
      values[i] = input_at (i);
    gst_app_src_push_buffer (
        source, gst_buffer_new_wrapped (values, count * sizeof *values));
  }
  if (end == G_N_ELEMENTS (buffer_sizes))
    gst_app_src_end_of_stream (source);
}

static gboolean
start (Run *run)
{
  g_clear_pointer (&run->error, g_free);
  *run = (Run){run->driver, run->pipeline};
  return gst_element_set_state (run->pipeline, GST_STATE_PLAYING) !=
      GST_STATE_CHANGE_FAILURE;
}

/* The source follows the element's error with one of its own. */
static gboolean
count_message (Run *run, GstClockTime timeout)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (run->pipeline);
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, timeout, GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  g_autoptr (GError) error = NULL;

  if (!message)
    return FALSE;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS) {
    run->ends++;
  } else if (g_str_equal (GST_MESSAGE_SRC_NAME (message), "op")) {
    gst_message_parse_error (message, &error, NULL);
    g_free (run->error);
    run->error = g_strdup (error->message);
    run->errors++;
  }
  return TRUE;
}

static void
finish (Run *run)
{
  fail_unless (count_message (run, RUN_TIMEOUT), "The pipeline hangs after %s",
      run->driver->failed_call ());
  run->fault_in_stream = run->driver->failed_call () != NULL;
  /* Unlike NULL, this leaves later messages on the bus. */
  gst_element_set_state (run->pipeline, GST_STATE_READY);
  while (count_message (run, 0))
    continue;
  fail_unless_equals_int (gst_element_set_state (run->pipeline, GST_STATE_NULL),
      GST_STATE_CHANGE_SUCCESS);
}

static void
play (Run *run)
{
  if (start (run))
    feed (run, 0, G_N_ELEMENTS (buffer_sizes));
  finish (run);
}

static void
assert_success (const Run *run, const gchar *fault)
{
  fail_unless (run->errors == 0 && run->ends == 1 &&
          run->right == G_N_ELEMENTS (buffer_sizes) && run->wrong == 0,
      "After %s: %u EOS, %d right buffers, %d wrong; %.600s", fault, run->ends,
      run->right, run->wrong, run->error ? run->error : "no error");
}

static void
assert_failure (const Run *run, const gchar *fault)
{
  fail_unless (run->errors == 1 && run->ends == 0 && run->wrong == 0,
      "After %s: %u errors, %u EOS, %d wrong buffers", fault, run->errors,
      run->ends, run->wrong);
}

static void
assert_nothing_left (const Run *run, const gchar *fault)
{
  guint live = run->driver->live_objects ();

  fail_unless (live == 0, "After %s: %u driver objects are left", fault, live);
}

static void
assert_restart (Run *run, const gchar *fault)
{
  g_autofree gchar *what = g_strconcat (fault, " and a restart", NULL);

  run->driver->fail_call (0);
  play (run);
  assert_success (run, what);
}

static gboolean
is_harmless (const GvFaultyDriver *driver, const gchar *call)
{
  for (const gchar *const *part = driver->harmless; *part; part++) {
    if (strstr (call, *part))
      return TRUE;
  }
  return FALSE;
}

/* FALSE if a run makes fewer than @nth calls. */
static gboolean
try_fault (Run *run, guint nth)
{
  g_autofree gchar *fault = NULL;
  const gchar *call;

  run->driver->fail_call (nth);
  play (run);
  call = run->driver->failed_call ();
  fault = g_strdup_printf ("call %u (%s)", nth, call ? call : "never made");
  GST_INFO ("%s: %s", fault, run->error ? run->error : "no error");
  assert_nothing_left (run, fault);

  if (!call ||
      (run->errors == 0 &&
          (!run->fault_in_stream || is_harmless (run->driver, call)))) {
    assert_success (run, fault);
  } else {
    assert_failure (run, fault);
    assert_restart (run, fault);
  }
  return call != NULL;
}

void
gv_test_fail_each_call (const GvFaultyDriver *driver, const gchar *props)
{
  Run run = {driver};
  guint nth = 1;

  make_pipeline (&run, props);
  assert_restart (&run, "no fault");
  while (try_fault (&run, nth))
    nth++;
  fail_unless (nth > 20, "Only %u calls reached the test driver", nth - 1);
  driver->fail_call (0);
  gv_test_stop (run.pipeline);
}

void
gv_test_fail_midway (const GvFaultyDriver *driver, const gchar *props,
    void (*start_fault) (void), const gchar *word, gboolean may_leak)
{
  gint64 deadline = g_get_monotonic_time () + RUN_TIMEOUT / GST_USECOND;
  Run run = {driver};

  make_pipeline (&run, props);
  fail_unless (start (&run));
  feed (&run, 0, 1);
  while (g_atomic_int_get (&run.right) == 0) {
    fail_if (count_message (&run, GST_MSECOND), "No result: %.900s", run.error);
    fail_unless (g_get_monotonic_time () < deadline, "No result in time");
  }
  start_fault ();
  feed (&run, 1, G_N_ELEMENTS (buffer_sizes));
  finish (&run);

  assert_failure (&run, "the fault");
  gv_assert_mentions (run.error, word);
  if (!may_leak)
    assert_nothing_left (&run, "the fault");
  assert_restart (&run, "the fault");
  gv_test_stop (run.pipeline);
}

static const gchar *
inc_as_user_kernel (void)
{
  g_autofree gchar *op = g_strdup_printf ("kernel:@%s:k",
      gv_test_file ("inc.cl",
          "kernel void k (global const int *in, global int *out)\n"
          "{ out[get_global_id (0)] = in[get_global_id (0)] + 1; }\n",
          -1));

  return g_intern_string (op);
}

static gboolean
holds (GstBuffer *buffer, gint32 value)
{
  return gst_buffer_memcmp (buffer, 0, &value, sizeof value) == 0;
}

void
gv_test_kill_second (const GvKillCase *test, void (*kill) (void))
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop type=i32 op=%s %s",
      test->user_kernel ? inc_as_user_kernel () : "inc", test->props);
  g_autofree gchar *error = NULL;
  GstBuffer *buffer;
  GstEvent *event;

  for (gint32 n = 0; n < (gint32) test->n_buffers; n++) {
    if (n == 1)
      kill ();
    gst_harness_push (harness, gst_buffer_new_memdup (&n, sizeof n));
  }
  g_usleep (test->unread_ms * G_TIME_SPAN_MILLISECOND);
  for (gint32 n = 0; (buffer = gst_harness_try_pull (harness)); n++) {
    fail_unless (holds (buffer, 0) || (n != 1 && holds (buffer, n + 1)),
        "Result %d is not from the device", n);
    gst_buffer_unref (buffer);
  }

  gst_harness_push_event (harness, gst_event_new_eos ());
  while ((event = gst_harness_try_pull_event (harness))) {
    fail_if (GST_EVENT_TYPE (event) == GST_EVENT_EOS);
    gst_event_unref (event);
  }
  error = gv_test_message (harness->element, GST_MESSAGE_ERROR);
  gv_assert_mentions (error, test->word, "Restart the program");
  fail_if (gv_test_message (harness->element, GST_MESSAGE_ERROR));
  gst_harness_teardown (harness);
}

void
gv_assert_auto_runs_on (const gchar *backend)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop backend=auto op=inc");
  g_autoptr (GstStructure) stats = NULL;

  gv_test_push (harness, GV_VALUES (gint32, 1, 2, 3));
  gv_assert_pull (harness, GV_VALUES (gint32, 2, 3, 4));
  g_object_get (harness->element, "stats", &stats, NULL);
  fail_unless_equals_string (
      gst_structure_get_string (stats, "backend"), backend);
  gst_harness_teardown (harness);
}
