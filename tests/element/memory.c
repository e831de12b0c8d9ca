/* Copies, allocations, launches, and who shares a device. */
#include "support.h"

#define FILE_ELEMENTS 5000

static void
write_counting_file (void)
{
  gint32 values[FILE_ELEMENTS];

  for (gint32 i = 0; i < FILE_ELEMENTS; i++)
    values[i] = i;
  gv_test_file ("count.i32", values, sizeof values);
}

static void
expect_counting_from (GBytes *bytes, gint32 first)
{
  gint32 values[FILE_ELEMENTS];

  for (gint32 i = 0; i < FILE_ELEMENTS; i++)
    values[i] = first + i;
  gv_assert_bytes (bytes, values, sizeof values);
}

static guint64
child_stat (GstElement *pipeline, const gchar *child, const gchar *name)
{
  return gv_test_stat (gv_test_child (pipeline, child), name);
}

/* Without a queue between them, both have submitted before anything waits. */
GST_START_TEST (test_no_copy_from_a_file_or_between_elements)
{
  GstElement *pipeline;
  g_autoptr (GMappedFile) result = NULL;

  write_counting_file ();
  pipeline = gv_test_parse (
      "filesrc location=count.i32 ! gpuvecop name=first op=inc ! %s"
      "gpuvecop name=second op=inc ! queue ! filesink location=result.i32",
      __i__ ? "queue ! " : "");
  gv_test_play_to_eos (pipeline);

  fail_unless_equals_uint64 (child_stat (pipeline, "first", "buffers"), 5);
  fail_unless_equals_uint64 (child_stat (pipeline, "first", "bytes-staged"), 0);
  fail_unless_equals_uint64 (
      child_stat (pipeline, "first", "bytes-downloaded"), 0);
  fail_unless_equals_uint64 (
      child_stat (pipeline, "second", "bytes-staged"), 0);
  fail_unless_equals_uint64 (
      child_stat (pipeline, "second", "bytes-uploaded"), 0);
  gv_test_stop (pipeline);

  result = g_mapped_file_new ("result.i32", FALSE, NULL);
  expect_counting_from (g_mapped_file_get_bytes (result), 2);
}
GST_END_TEST

/* One branch reads on the host what the other reads on the device. */
GST_START_TEST (test_tee_between_elements)
{
  GstElement *pipeline;

  write_counting_file ();
  pipeline = gv_test_parse (
      "filesrc location=count.i32 ! gpuvecop op=inc ! tee name=t "
      "t. ! queue ! gpuvecop op=inc ! appsink name=twice wait-on-eos=false "
      "t. ! queue ! appsink name=once wait-on-eos=false");
  gv_test_play_to_eos (pipeline);
  expect_counting_from (
      gv_test_appsink_bytes (gv_test_child (pipeline, "twice")), 2);
  expect_counting_from (
      gv_test_appsink_bytes (gv_test_child (pipeline, "once")), 1);
  gv_test_stop (pipeline);
}
GST_END_TEST

static void
run_buffers (GstHarness *harness, guint count)
{
  for (guint i = 0; i < count; i++) {
    /* A second reference rules out work in place. */
    g_autoptr (GstBuffer) buffer = buffer_of ("i32 1 2 3");

    push_buffer (harness, gst_buffer_ref (buffer));
    expect (harness, "i32 2 3 4");
  }
}

GST_START_TEST (test_steady_state_allocates_and_compiles_nothing)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop op=inc");
  GstElement *element = harness->element;
  guint64 allocations, compiles;

  run_buffers (harness, 20);
  allocations = gv_test_stat (element, "allocations");
  compiles = gv_test_stat (element, "compiles");
  run_buffers (harness, 80);

  fail_unless (allocations > 0);
  fail_unless_equals_uint64 (
      gv_test_stat (element, "allocations"), allocations);
  fail_unless_equals_uint64 (gv_test_stat (element, "compiles"), compiles);
  fail_unless_equals_uint64 (gv_test_stat (element, "buffers"), 100);
  fail_unless_equals_uint64 (gv_test_stat (element, "launches"), 100);
  /* Foreign memory takes one copy, except on the CPU. */
  fail_unless_equals_uint64 (
      gv_test_stat (element, "bytes-staged"), gv_test_on_cpu () ? 0 : 1200);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_video_jobs_take_one_launch_and_no_copy)
{
  static const gchar *const jobs[][2] = {
      {VIDEO (GRAY16_LE, 3, 2), "sub:@dark.npy,mul:@flat.npy"},
      {VIDEO (BGRx, 3, 2), "sgemv:@ccm.csv"},
      {VIDEO (RGB, 3, 2),
          "cast:f32,mul:1/255,sub:.485:.456:.406,div:.229:.224:.225,planar"},
  };

  write_npy ("dark.npy", "u16 1 2 3 4 5 6", 2, 3, 0);
  write_npy ("flat.npy", "f32 1 1.5 1 0.5 1 1", 2, 3, 0);
  gv_test_file ("ccm.csv", "1.5,-0.25,-0.25\n0,1,0\n0.1,0.1,0.8\n", -1);

  for (gsize i = 0; i < G_N_ELEMENTS (jobs); i++) {
    GstElement *pipeline = gv_test_parse (
        "videotestsrc num-buffers=3 ! %s ! gpuvecop name=job op=%s ! fakesink",
        jobs[i][0], jobs[i][1]);

    gv_test_play_to_eos (pipeline);
    fail_unless_equals_uint64 (child_stat (pipeline, "job", "launches"), 3);
    fail_unless_equals_uint64 (child_stat (pipeline, "job", "barriers"), 0);
    fail_unless_equals_uint64 (child_stat (pipeline, "job", "bytes-staged"), 0);
    gv_test_stop (pipeline);
  }
}
GST_END_TEST

GST_START_TEST (test_buffer_outlives_its_element)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop op=inc");
  GstBuffer *result;

  push (harness, "i32 1 2 3");
  result = gst_harness_pull (harness);
  gst_harness_teardown (harness);

  /* It is foreign to a new element, or else on a device that is still open. */
  harness = gv_test_harness (NULL, "gpuvecop op=inc");
  push_buffer (harness, gst_buffer_ref (result));
  expect (harness, "i32 3 4 5");
  gst_harness_teardown (harness);

  fail_if (gst_buffer_memcmp (result, 0, GV_VALUES (gint32, 2, 3, 4)));
  gst_buffer_unref (result);
}
GST_END_TEST

GST_START_TEST (test_input_that_is_still_mapped)
{
  GstHarness *harness = gv_test_harness (VECTORS (i32, 1), "gpuvecop op=inc");
  g_autoptr (GstBuffer) buffer = gst_harness_create_buffer (harness, 12);
  GstMapInfo map;

  gst_buffer_fill (buffer, 0, GV_VALUES (gint32, 1, 2, 3));
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
  push_buffer (harness, gst_buffer_ref (buffer));
  fail_if (memcmp (map.data, GV_VALUES (gint32, 1, 2, 3)));
  expect (harness, "i32 2 3 4");
  gst_buffer_unmap (buffer, &map);
  gst_harness_teardown (harness);
}
GST_END_TEST

static GstContext *
take_context (GstElement *element)
{
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (
      GST_ELEMENT_BUS (element), GST_MESSAGE_HAVE_CONTEXT);
  GstContext *context = NULL;

  fail_unless (message != NULL, "The element has announced no context");
  gst_message_parse_have_context (message, &context);
  return context;
}

GST_START_TEST (test_context_shares_a_device_between_pipelines)
{
  GstHarness *giver = gv_test_harness (NULL, "gpuvecop op=inc");
  g_autoptr (GstElement) element = gv_test_parse ("gpuvecop op=inc");
  g_autoptr (GstContext) context = take_context (giver->element);
  GstHarness *taker;
  GstBuffer *between, *result;

  gst_element_set_context (element, context);
  taker = gst_harness_new_with_element (element, "sink", "src");
  gst_harness_set_src_caps_str (taker, VECTORS (i32, 1));

  push (giver, "i32 1 2 3");
  between = gst_harness_pull (giver);
  result = gst_harness_push_and_pull (taker, gst_buffer_ref (between));
  fail_if (gst_buffer_memcmp (result, 0, GV_VALUES (gint32, 3, 4, 5)));
  fail_unless_equals_uint64 (gv_test_stat (element, "bytes-staged"), 0);
  fail_unless_equals_uint64 (gv_test_stat (element, "compiles"), 0);

  gst_buffer_unref (between);
  gst_buffer_unref (result);
  gst_harness_teardown (giver);
  gst_harness_teardown (taker);
}
GST_END_TEST

GST_START_TEST (test_context_must_match_the_properties)
{
  g_autoptr (GstStructure) stats = NULL;
  GstElement *pipeline;

  write_counting_file ();
  pipeline = gv_test_parse (
      "filesrc location=count.i32 ! gpuvecop op=inc ! "
      "gpuvecop name=native op=inc backend=cpu memory=auto device=\"\" ! "
      "gpuvecop name=last op=inc ! appsink name=out wait-on-eos=false");
  gv_test_play_to_eos (pipeline);
  expect_counting_from (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), 3);

  g_object_get (gv_test_child (pipeline, "native"), "stats", &stats, NULL);
  fail_unless_equals_string (
      gst_structure_get_string (stats, "backend"), "cpu");
  gv_test_stop (pipeline);
}
GST_END_TEST

static GstBuffer *
new_proposed_buffer (GstHarness *harness, gconstpointer data, gsize size)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->srcpad);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);
  g_autoptr (GstAllocator) allocator = NULL;

  fail_unless (gst_pad_peer_query (harness->srcpad, query));
  gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);

  GstBuffer *buffer = gst_buffer_new_allocate (allocator, size, NULL);
  gst_buffer_fill (buffer, 0, data, size);
  return buffer;
}

GST_START_TEST (test_frames_in_place)
{
  /* Two rows of one pixel, with padding. */
  static const guint8 frame[] = {1, 2, 3, 9, 4, 5, 6, 9};
  static const struct {
    const gchar *op;
    gboolean is_foreign, is_shared, in_place;
    guint8 result[sizeof frame];
  } cases[] = {
      {"add:1:2:3", FALSE, FALSE, TRUE, {2, 4, 6, 0, 5, 7, 9, 0}},
      {"add:1:2:3", TRUE, FALSE, FALSE, {2, 4, 6, 0, 5, 7, 9, 0}},
      {"add:1:2:3", FALSE, TRUE, FALSE, {2, 4, 6, 0, 5, 7, 9, 0}},
      {"tensor,reshape:3:2,transpose,reshape:2:1:3,video", FALSE, FALSE, FALSE,
          {1, 3, 5, 0, 2, 4, 6, 0}},
  };
  GstHarness *harness =
      gv_test_harness ("video/x-raw,format=RGB,width=1,height=2,framerate=1/1",
          "gpuvecop op=%s", cases[__i__].op);
  GstBuffer *input = cases[__i__].is_foreign
      ? gst_buffer_new_memdup (frame, sizeof frame)
      : new_proposed_buffer (harness, frame, sizeof frame);
  g_autoptr (GstBuffer) share =
      cases[__i__].is_shared ? gst_buffer_copy (input) : NULL;
  g_autoptr (GstBuffer) output = NULL;
  const GQuark mark = g_quark_from_static_string ("input");

  gst_mini_object_set_qdata (GST_MINI_OBJECT (input), mark, harness, NULL);
  output = gst_harness_push_and_pull (harness, input);
  gst_check_buffer_data (output, cases[__i__].result, sizeof frame);
  fail_unless_equals_int (
      gst_mini_object_get_qdata (GST_MINI_OBJECT (output), mark) != NULL,
      cases[__i__].in_place && gv_test_on_cpu ());
  if (share)
    gst_check_buffer_data (share, frame, sizeof frame);
  gst_harness_teardown (harness);
}
GST_END_TEST

void
add_memory_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "memory");

  tcase_add_loop_test (
      tests, test_no_copy_from_a_file_or_between_elements, 0, 2);
  tcase_add_test (tests, test_tee_between_elements);
  tcase_add_test (tests, test_steady_state_allocates_and_compiles_nothing);
  tcase_add_test (tests, test_video_jobs_take_one_launch_and_no_copy);
  tcase_add_loop_test (tests, test_frames_in_place, 0, 4);
  tcase_add_test (tests, test_buffer_outlives_its_element);
  tcase_add_test (tests, test_input_that_is_still_mapped);
  tcase_add_test (tests, test_context_shares_a_device_between_pipelines);
  tcase_add_test (tests, test_context_must_match_the_properties);
}
