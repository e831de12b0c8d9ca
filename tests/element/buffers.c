/* What travels with a buffer, and what the element proposes for it. */
#include "support.h"

#include <gst/audio/audio.h>

GST_START_TEST (test_timestamps_and_flags_are_kept)
{
  GstHarness *harness = gv_test_harness (
      AUDIO (S16LE, 2), "gpuvecop op=sgemv,inc matrix=\"<<1,1>>\"");
  g_autoptr (GstBuffer) buffer = buffer_of ("i16 0 0 0 0");

  GST_BUFFER_PTS (buffer) = 3 * GST_SECOND;
  GST_BUFFER_DTS (buffer) = 2 * GST_SECOND;
  GST_BUFFER_DURATION (buffer) = 250 * GST_USECOND;
  GST_BUFFER_OFFSET (buffer) = 24000;
  GST_BUFFER_OFFSET_END (buffer) = 24002;
  GST_BUFFER_FLAG_SET (buffer,
      GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_MARKER | GST_BUFFER_FLAG_GAP);
  buffer = gst_harness_push_and_pull (harness, buffer);

  fail_unless_equals_clocktime (GST_BUFFER_PTS (buffer), 3 * GST_SECOND);
  fail_unless_equals_clocktime (GST_BUFFER_DTS (buffer), 2 * GST_SECOND);
  fail_unless_equals_clocktime (
      GST_BUFFER_DURATION (buffer), 250 * GST_USECOND);
  fail_unless_equals_uint64 (GST_BUFFER_OFFSET (buffer), 24000);
  fail_unless_equals_uint64 (GST_BUFFER_OFFSET_END (buffer), 24002);
  fail_unless (GST_BUFFER_IS_DISCONT (buffer));
  fail_unless (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_MARKER));
  /* Silence plus one is not silence. */
  fail_if (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP));
  fail_if (gst_buffer_memcmp (buffer, 0, GV_VALUES (gint16, 1, 1)));
  gst_harness_teardown (harness);
}
GST_END_TEST

static GstBuffer *
run_frame_with_metas (const gchar *op)
{
  GstHarness *harness =
      gv_test_harness (VIDEO (RGBx, 2, 1), "gpuvecop op=%s", op);
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-ntp");
  GstBuffer *buffer = buffer_of ("u8 1 2 3 4 5 6 7 8");

  gst_buffer_add_reference_timestamp_meta (buffer, clock, 7, 1);
  gst_buffer_add_video_region_of_interest_meta (buffer, "face", 1, 0, 1, 1);
  gst_buffer_add_video_meta (buffer, 0, GST_VIDEO_FORMAT_RGBx, 2, 1);
  buffer = gst_harness_push_and_pull (harness, buffer);
  gst_harness_teardown (harness);
  return buffer;
}

GST_START_TEST (test_true_video_metas_are_kept)
{
  g_autoptr (GstBuffer) frame = run_frame_with_metas ("inc");
  g_autoptr (GstBuffer) tensor = run_frame_with_metas ("flatten");

  fail_unless (gst_buffer_get_reference_timestamp_meta (frame, NULL));
  fail_unless (gst_buffer_get_video_region_of_interest_meta (frame));
  fail_unless (gst_buffer_get_reference_timestamp_meta (tensor, NULL));
  fail_if (gst_buffer_get_video_meta (tensor));
}
GST_END_TEST

GST_START_TEST (test_false_audio_metas_are_dropped)
{
  GstHarness *harness = gv_test_harness (
      AUDIO (S16LE, 2), "gpuvecop op=sgemv matrix=\"<<1,1>>\"");
  g_autoptr (GstBuffer) buffer = buffer_of ("i16 1 2");
  GstAudioMeta *meta;
  GstAudioInfo info;

  gst_audio_info_set_format (&info, GST_AUDIO_FORMAT_S16LE, 8000, 2, NULL);
  gst_buffer_add_audio_meta (buffer, &info, 1, NULL);
  buffer = gst_harness_push_and_pull (harness, buffer);

  meta = gst_buffer_get_audio_meta (buffer);
  fail_if (meta && meta->info.channels != 1);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_empty_buffers_and_gaps)
{
  GstHarness *harness = gv_test_harness (AUDIO (S16LE, 1), "gpuvecop op=inc");
  g_autoptr (GstEvent) gap = NULL;

  push_buffer (harness, gst_buffer_new ());
  fail_unless (gst_harness_push_event (harness, gst_event_new_gap (0, 1000)));
  push (harness, "i16 1");
  expect (harness, "i16 2");
  gap = take_event (harness, GST_EVENT_GAP);
  fail_unless (gap != NULL);
  gst_harness_teardown (harness);
}
GST_END_TEST

static GstPadProbeReturn
start_flush (GstPad *pad, GstPadProbeInfo *info, gpointer upstream)
{
  gst_pad_push_event (upstream, gst_event_new_flush_start ());
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST (test_flush_during_new_caps_is_no_error)
{
  GstHarness *harness = gv_test_harness (AUDIO (S16LE, 1), "gpuvecop op=inc");
  g_autoptr (GstCaps) caps = gst_caps_from_string (AUDIO (S16LE, 2));
  g_autoptr (GstEvent) event = gst_event_new_caps (caps);

  gst_pad_store_sticky_event (harness->srcpad, event);
  gst_pad_add_probe (harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      start_flush, harness->srcpad, NULL);
  fail_unless_equals_int (
      gst_harness_push (harness, buffer_of ("i16 1 2")), GST_FLOW_FLUSHING);
  gst_harness_teardown (harness);
}
GST_END_TEST

static void
expect_buffer_refused (const gchar *caps, GstBuffer *buffer)
{
  GstHarness *harness = gv_test_harness (caps, "gpuvecop op=inc");

  fail_unless_equals_int (gst_harness_push (harness, buffer), GST_FLOW_ERROR);
  expect_message (harness->element, GST_MESSAGE_ERROR, "bytes");
  expect (harness, "u8");
  gst_harness_teardown (harness);
}

GST_START_TEST (test_short_frames_are_errors)
{
  GstBuffer *frame = buffer_of ("u8 1 2 3 4 5 6 7 8");

  gst_buffer_add_video_meta_full (frame, 0, GST_VIDEO_FORMAT_GRAY8, 4, 2, 1,
      (gsize[GST_VIDEO_MAX_PLANES]){0}, (gint[GST_VIDEO_MAX_PLANES]){5});
  expect_buffer_refused (VIDEO (GRAY8, 4, 2), frame);
  expect_buffer_refused (VIDEO (GRAY8, 4, 2), buffer_of ("u8 1 2 3 4 5 6 7"));
}
GST_END_TEST

GST_START_TEST (test_input_is_released_at_once)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop type=u8 length=2");
  g_autoptr (GstBuffer) buffer = buffer_of ("u8 1 2 3");

  push_buffer (harness, gst_buffer_ref (buffer));
  ASSERT_BUFFER_REFCOUNT (buffer, "input", 1);
  fail_unless (gst_buffer_is_all_memory_writable (buffer));
  expect (harness, "u8 2 3");
  gst_harness_teardown (harness);
}
GST_END_TEST

static GstQuery *
ask_for_allocation (const gchar *caps_text, const gchar *properties)
{
  GstHarness *harness = gv_test_harness (caps_text, "gpuvecop %s", properties);
  g_autoptr (GstCaps) caps = gst_caps_from_string (caps_text);
  GstQuery *query = gst_query_new_allocation (caps, TRUE);

  fail_unless (gst_pad_peer_query (harness->srcpad, query));
  gst_harness_teardown (harness);
  return query;
}

GST_START_TEST (test_audio_gets_an_allocator_and_no_pool)
{
  g_autoptr (GstQuery) query = ask_for_allocation (AUDIO (F32LE, 2), "op=inc");
  g_autoptr (GstAllocator) allocator = NULL;
  g_autoptr (GstMemory) memory = NULL;
  GstAllocationParams params;
  GstMapInfo map;

  fail_unless_equals_int (gst_query_get_n_allocation_pools (query), 0);
  gst_query_parse_nth_allocation_param (query, 0, &allocator, &params);
  fail_unless (allocator != NULL);

  params = (GstAllocationParams){GST_MEMORY_FLAG_ZERO_PREFIXED, 63, 64, 8};
  memory = gst_allocator_alloc (allocator, 100, &params);
  fail_unless (gst_memory_map (memory, &map, GST_MAP_READWRITE));
  fail_unless_equals_uint64 (map.size, 100);
  fail_unless (map.maxsize >= 108);
  fail_unless_equals_uint64 ((guintptr) map.data % 64, 0);
  fail_unless_equals_int (map.data[-64], 0);
  gst_memory_unmap (memory, &map);
}
GST_END_TEST

GST_START_TEST (test_video_gets_an_unbounded_pool_and_the_meta)
{
  g_autoptr (GstQuery) query =
      ask_for_allocation (VIDEO (RGB, 3, 2), "op=inc max-in-flight=3");
  guint size, least, most;

  fail_unless (gst_query_get_n_allocation_params (query) > 0);
  fail_unless (
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  gst_query_parse_nth_allocation_pool (query, 0, NULL, &size, &least, &most);
  fail_unless_equals_int (size, 24);
  fail_unless_equals_int (least, gv_test_on_cpu () ? 2 : 5);
  fail_unless_equals_int (most, 0);
}
GST_END_TEST

void
add_buffer_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "buffers");

  tcase_add_test (tests, test_timestamps_and_flags_are_kept);
  tcase_add_test (tests, test_true_video_metas_are_kept);
  tcase_add_test (tests, test_false_audio_metas_are_dropped);
  tcase_add_test (tests, test_empty_buffers_and_gaps);
  tcase_add_test (tests, test_flush_during_new_caps_is_no_error);
  tcase_add_test (tests, test_short_frames_are_errors);
  tcase_add_test (tests, test_input_is_released_at_once);
  tcase_add_test (tests, test_audio_gets_an_allocator_and_no_pool);
  tcase_add_test (tests, test_video_gets_an_unbounded_pool_and_the_meta);
}
