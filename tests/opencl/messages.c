/* `post-messages` waits for the device, which may be slow or may fail. */
#include "pose.h"

#define POSTING "gpuvecop op=inc post-messages=true"

static GstFlowReturn
push_number (GstHarness *harness, gint32 number)
{
  return gst_harness_push (
      harness, gst_buffer_new_memdup (&number, sizeof number));
}

/* Empties the bus. Each message must have @value. */
static guint
count_results (GstHarness *harness, gdouble value)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (harness->element);
  GstMessage *message;
  guint count = 0;

  for (; (message = gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT)); count++) {
    const GValue *values =
        gst_structure_get_value (gst_message_get_structure (message), "values");

    fail_unless_equals_float (
        g_value_get_double (gst_value_array_get_value (values, 0)), value);
    gst_message_unref (message);
  }
  return count;
}

/* With a gpuvecop next, the result is fetched only as it is mapped. */
static GstHarness *
start (gboolean stays_on_device)
{
  GstHarness *harness = gv_test_harness (NULL, POSTING);

  fail_unless_equals_int (push_number (harness, 1), GST_FLOW_OK);
  if (stays_on_device) {
    g_autoptr (GstBuffer) result = gst_harness_pull (harness);

    gst_harness_set_propose_allocator (harness,
        gst_object_ref (gst_buffer_peek_memory (result, 0)->allocator), NULL);
    gst_harness_push_upstream_event (harness, gst_event_new_reconfigure ());
  }
  fail_unless_equals_int (push_number (harness, 1), GST_FLOW_OK);
  fail_unless_equals_int (count_results (harness, 2), 2);
  /* The next job reuses their memory, since an allocation would wait too. */
  gst_harness_set_drop_buffers (harness, TRUE);
  while (gst_harness_buffers_in_queue (harness) > 0)
    gst_buffer_unref (gst_harness_pull (harness));
  return harness;
}

GST_START_TEST (no_failed_call_posts_a_wrong_value)
{
  const GvShimControl *shim = pose_as ("discrete");
  guint n_failures = 0;

  for (guint nth = 1;; nth++) {
    GstHarness *harness = start (__i__);

    shim->fail_call (nth);

    const gboolean passed = push_number (harness, 41) == GST_FLOW_OK;
    const gboolean was_reached = shim->failed_call () != NULL;
    shim->fail_call (0);
    fail_unless_equals_int (count_results (harness, 42), passed);
    n_failures += !passed;
    gst_harness_teardown (harness);
    if (!was_reached)
      break;
  }
  fail_unless (n_failures > 2);
}
GST_END_TEST;

static gpointer
push_in_thread (gpointer harness)
{
  return GINT_TO_POINTER (push_number (harness, 41));
}

GST_START_TEST (a_flush_ends_the_wait)
{
  const GvShimControl *shim = pose_as ("discrete");
  GstHarness *harness = start (FALSE);
  const guint64 submitted = gv_test_stat (harness->element, "buffers");
  GstSegment segment;

  shim->hang ();

  GThread *thread = g_thread_new ("push", push_in_thread, harness);
  while (gv_test_stat (harness->element, "buffers") == submitted)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  gst_harness_push_event (harness, gst_event_new_flush_start ());
  fail_unless_equals_int (
      GPOINTER_TO_INT (g_thread_join (thread)), GST_FLOW_FLUSHING);

  shim->fail_call (0);
  gst_segment_init (&segment, GST_FORMAT_BYTES);
  gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  fail_unless_equals_int (push_number (harness, 6), GST_FLOW_OK);
  fail_unless_equals_int (count_results (harness, 7), 1);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (nothing_waits_once_it_is_off)
{
  const GvShimControl *shim = pose_as ("discrete");
  GstHarness *harness = start (FALSE);

  g_object_set (harness->element, "post-messages", FALSE, NULL);
  shim->hang ();
  fail_unless_equals_int (push_number (harness, 41), GST_FLOW_OK);
  shim->fail_call (0);
  fail_unless_equals_int (count_results (harness, 42), 0);
  gst_harness_teardown (harness);
}
GST_END_TEST;

static Suite *
messages_suite (void)
{
  Suite *suite = suite_create ("messages");
  TCase *tests = gv_test_case (suite, "messages");

  tcase_add_loop_test (tests, no_failed_call_posts_a_wrong_value, 0, 2);
  tcase_add_test (tests, a_flush_ends_the_wait);
  tcase_add_test (tests, nothing_waits_once_it_is_off);
  return suite;
}

GV_TEST_MAIN (messages)
