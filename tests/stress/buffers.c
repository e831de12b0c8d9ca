/* Buffers that are scarce, late, empty, or that outlive their pipeline. */
#include "gvtest.h"

#define STEREO \
  "audio/x-raw, format=S32LE, layout=interleaved, rate=8000, channels=2"
#define RESULT_TIMEOUT (300 * GST_SECOND)

GST_START_TEST (a_buffer_outlives_its_pipeline)
{
  GstElement *pipeline = gv_test_parse (
      "fakesrc num-buffers=3 sizetype=fixed sizemax=800000 filltype=zero ! "
      "gpuvecop op=inc ! appsink name=sink sync=false");
  GstAppSink *sink = GST_APP_SINK (gv_test_child (pipeline, "sink"));
  g_autoptr (GstBuffer) tail = NULL;
  g_autoptr (GstBuffer) copy = NULL;
  GstSample *sample;
  GstBuffer *buffer;
  GstMapInfo map;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  sample = gst_app_sink_try_pull_sample (sink, RESULT_TIMEOUT);
  fail_unless (sample != NULL);
  buffer = gst_buffer_ref (gst_sample_get_buffer (sample));
  gst_sample_unref (sample);
  gv_test_stop (pipeline);

  buffer = gst_buffer_make_writable (buffer);
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READWRITE));
  fail_unless_equals_uint64 (map.size, 800000);
  for (gsize i = 0; i < map.size / sizeof (gint32); i++)
    g_assert_cmpint (((gint32 *) map.data)[i]++, ==, 1);
  gst_buffer_unmap (buffer, &map);

  tail = gst_buffer_copy_region (buffer, GST_BUFFER_COPY_MEMORY, 799992, 8);
  gst_buffer_unref (buffer);
  copy = gst_buffer_copy_deep (tail);
  fail_unless (gst_buffer_memcmp (copy, 0, GV_VALUES (gint32, 2, 2)) == 0);
}
GST_END_TEST;

static GstBufferPool *
pool_of_one (GstAllocator *allocator, guint size)
{
  GstBufferPool *pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, NULL, size, 1, 1);
  if (allocator)
    gst_buffer_pool_config_set_allocator (config, allocator, NULL);
  fail_unless (gst_buffer_pool_set_config (pool, config));
  fail_unless (gst_buffer_pool_set_active (pool, TRUE));
  return pool;
}

static GstAllocator *
proposed_allocator (GstHarness *harness)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->srcpad);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);
  GstAllocator *allocator = NULL;

  fail_unless (gst_pad_peer_query (harness->srcpad, query));
  if (gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);
  fail_unless (allocator || gv_test_on_cpu ());
  return allocator;
}

/* The pool's one buffer is written again while the device may still read it. */
GST_START_TEST (a_bounded_pool_never_runs_dry)
{
  static const gsize sizes[] = {12, 10, 600000, 600002};
  const gsize size = sizes[__i__ / 2], total = 12 * size;
  GstHarness *harness = gv_test_harness (
      "application/octet-stream", "gpuvecop type=i32 length=3 op=inc");
  g_autoptr (GstAllocator) allocator =
      __i__ % 2 ? proposed_allocator (harness) : NULL;
  g_autoptr (GstBufferPool) pool = pool_of_one (allocator, size);
  GstBufferPoolAcquireParams at_once = {
      .flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
  g_autofree gint32 *values = g_malloc (total);

  for (gsize i = 0; i < total / sizeof *values; i++)
    values[i] = (gint32) i * 1001;
  for (gsize offset = 0; offset < total; offset += size) {
    GstBuffer *buffer;

    fail_unless_equals_int (
        gst_buffer_pool_acquire_buffer (pool, &buffer, &at_once), GST_FLOW_OK);
    gst_buffer_fill (buffer, 0, (guint8 *) values + offset, size);
    fail_unless_equals_int (gst_harness_push (harness, buffer), GST_FLOW_OK);
  }

  for (gsize i = 0; i < total / sizeof *values; i++)
    values[i]++;
  gv_assert_pull (harness, values, total);
  gst_buffer_pool_set_active (pool, FALSE);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (nothing_is_held_while_a_live_source_is_quiet)
{
  GstElement *pipeline = gv_test_parse (
      "appsrc name=source is-live=true format=time do-timestamp=true "
      "caps=\"" STEREO "\" ! gpuvecop op=inc ! gpuvecop op=inc ! queue ! "
      "appsink name=sink sync=false");
  GstAppSrc *source = GST_APP_SRC (gv_test_child (pipeline, "source"));
  GstAppSink *sink = GST_APP_SINK (gv_test_child (pipeline, "sink"));

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (gint32 i = 0; i < 6; i++) {
    g_autoptr (GstSample) sample = NULL;

    gst_app_src_push_buffer (
        source, gst_buffer_new_memdup (GV_VALUES (gint32, i, -i)));
    sample = gst_app_sink_try_pull_sample (sink, RESULT_TIMEOUT);
    fail_unless (sample != NULL, "Buffer %d is held back", i);
    fail_unless (gst_buffer_memcmp (gst_sample_get_buffer (sample), 0,
                     GV_VALUES (gint32, 2 + i, 2 - i)) == 0);
  }
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (empty_buffers_change_nothing)
{
  GstHarness *harness =
      gv_test_harness (__i__ ? STEREO : NULL, "gpuvecop op=inc");

  gv_test_push (harness, NULL, 0);
  gv_test_push (harness, GV_VALUES (gint32, 1, 2));
  gv_test_push (harness, NULL, 0);
  fail_unless_equals_int (
      gst_harness_push (harness,
          gst_buffer_new_wrapped_full (0, &harness, 1, 0, 0, NULL, NULL)),
      GST_FLOW_OK);
  gv_test_push (harness, GV_VALUES (gint32, 3, 4));
  gv_test_push (harness, NULL, 0);
  fail_unless (gst_harness_push_event (harness, gst_event_new_eos ()));
  gv_assert_pull (harness, GV_VALUES (gint32, 2, 3, 4, 5));
  fail_if (gv_test_message (harness->element,
               GST_MESSAGE_ERROR | GST_MESSAGE_WARNING) != NULL);
  gst_harness_teardown (harness);
}
GST_END_TEST;

static gboolean
has_passed (GstHarness *harness, GstEventType type)
{
  GstEvent *event;
  gboolean found = FALSE;

  while ((event = gst_harness_try_pull_event (harness))) {
    found |= GST_EVENT_TYPE (event) == type;
    gst_event_unref (event);
  }
  return found;
}

GST_START_TEST (a_gap_buffer_is_computed_and_a_gap_event_passes)
{
  GstHarness *harness = gv_test_harness (STEREO, "gpuvecop op=inc");
  GstBuffer *silence = gst_buffer_new_memdup (GV_VALUES (gint32, 0, 0));
  g_autoptr (GstBuffer) result = NULL;

  fail_unless (gst_harness_push_event (harness, gst_event_new_gap (0, 1000)));
  fail_unless (has_passed (harness, GST_EVENT_GAP));
  GST_BUFFER_FLAG_SET (silence, GST_BUFFER_FLAG_GAP);
  result = gst_harness_push_and_pull (harness, silence);
  fail_if (GST_BUFFER_FLAG_IS_SET (result, GST_BUFFER_FLAG_GAP));
  fail_unless (gst_buffer_memcmp (result, 0, GV_VALUES (gint32, 1, 1)) == 0);
  gst_harness_teardown (harness);
}
GST_END_TEST;

static Suite *
buffers_suite (void)
{
  Suite *suite = suite_create ("buffers");
  TCase *tests = gv_test_case (suite, "buffers");

  tcase_add_test (tests, a_buffer_outlives_its_pipeline);
  tcase_add_loop_test (tests, a_bounded_pool_never_runs_dry, 0, 8);
  tcase_add_test (tests, nothing_is_held_while_a_live_source_is_quiet);
  tcase_add_loop_test (tests, empty_buffers_change_nothing, 0, 2);
  tcase_add_test (tests, a_gap_buffer_is_computed_and_a_gap_event_passes);
  return suite;
}

GV_TEST_MAIN (buffers)
