/* How long imports, descriptors and upstream's buffers are held. */
#include "camera.h"
#include "stream/import/cache.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#define REQUIRE "zero-copy=require"
#define POOL 4
#define LONG_RUN 100000
/* Two bytes for each frame. */
#define HEAP_SLACK ((gsize) 2 * LONG_RUN)

/* A driver may close its descriptor a moment after the release. */
static void
expect_open_files (guint count)
{
  for (guint tries = 0;
       gv_test_count_fds (FRAME_FILE) != count && tries < 10000; tries++)
    g_usleep (1000);
  ck_assert_uint_eq (gv_test_count_fds (FRAME_FILE), count);
}

static const struct {
  const gchar *as_standin, *as_shim;
} drivers[] = {
    {"", "usm"},
    {"keeps-fds", "usm,22.43"},
    {"uncounted-imports", "stub-acquire"},
    {"closes-fds-at-free", ""},
};

/* Each new frame has the descriptor's number of the one before. */
GST_START_TEST (test_an_import_goes_with_its_memory)
{
  driver_behave (drivers[__i__].as_standin, drivers[__i__].as_shim);

  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);
  gint number = -1;

  for (guint i = 0; i < 5; i++) {
    GstBuffer *frame = camera_frame (&camera, (Planes){0});
    const gint fd =
        gst_dmabuf_memory_get_fd (gst_buffer_peek_memory (frame, 0));

    fail_unless (i < 2 || fd == number);
    number = fd;
    camera_expect_right (&camera, frame);
    camera_expect_right (&camera, frame);
    ck_assert_uint_eq (driver_count_imports (), i + 1);
    gst_buffer_unref (frame);
    expect_open_files (0);
  }
}
GST_END_TEST

GST_START_TEST (test_a_memory_that_names_another_file_is_imported_again)
{
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);
  g_autoptr (GstBuffer) frame = camera_frame (&camera, (Planes){0});
  const gint fd = gst_dmabuf_memory_get_fd (gst_buffer_peek_memory (frame, 0));
  const gint other = new_file (camera.info.size);

  camera_expect_right (&camera, frame);
  fail_unless (dup2 (other, fd) == fd && close (other) == 0);
  refill (frame);
  camera_expect_right (&camera, frame);
  ck_assert_uint_eq (driver_count_imports (), 2);
}
GST_END_TEST

GST_START_TEST (test_imports_are_limited_and_end_with_the_element)
{
  driver_behave ("keeps-fds", "usm");

  const guint count = GST_GPUVEC_IMPORTS_KEPT + 10;
  g_autoptr (GstBufferList) frames = gst_buffer_list_new ();
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);

  for (guint i = 0; i < count; i++) {
    gst_buffer_list_add (frames, camera_frame (&camera, (Planes){0}));
    camera_expect_right (&camera, gst_buffer_list_get (frames, i));
    camera_expect_right (&camera, gst_buffer_list_get (frames, 0));
  }
  ck_assert_uint_eq (driver_count_imports (), count);
  expect_open_files (count + GST_GPUVEC_IMPORTS_KEPT);
  camera_clear (&camera);
  expect_open_files (count);
}
GST_END_TEST

GST_START_TEST (test_imports_leave_most_descriptors_to_others)
{
  driver_behave ("keeps-fds", "usm");

  const guint limit = 160, count = 50;
  g_autoptr (GstBufferList) frames = gst_buffer_list_new ();
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);

  fail_unless (setrlimit (RLIMIT_NOFILE, &(struct rlimit){limit, limit}) == 0);
  for (guint i = 0; i < count; i++)
    gst_buffer_list_add (frames, camera_frame (&camera, (Planes){0}));
  for (guint i = 0; i < 2 * count; i++)
    camera_expect_right (&camera, gst_buffer_list_get (frames, i % count));
  ck_assert_uint_eq (driver_count_imports (), 2 * count - limit / 4);
  expect_open_files (count + limit / 4);
}
GST_END_TEST

/* The old driver would break the second import when the first is freed. */
GST_START_TEST (test_elements_share_an_import)
{
  driver_behave ("uncounted-imports", "usm");

  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, "backend=cpu");
  g_autoptr (GstBuffer) frame = camera_frame (&camera, (Planes){0});
  GstElement *pipeline = gv_test_parse (
      "appsrc name=in caps=" SMALL " ! tee name=t ! queue ! m.sink_0  "
      "t. ! queue ! m.sink_1  gpuvecmix name=m op=rgb,max:sink_1 " REQUIRE
      " ! appsink name=mixed wait-on-eos=false  t. ! queue ! gpuvecop " TO_RGB
      " " REQUIRE " ! appsink name=plain wait-on-eos=false");
  GstAppSrc *source = GST_APP_SRC (gv_test_child (pipeline, "in"));

  gst_harness_push (camera.reference, gst_buffer_ref (frame));
  for (guint i = 0; i < 2; i++)
    gst_app_src_push_buffer (source, gst_buffer_ref (frame));
  gst_harness_push (camera.reference, gst_buffer_ref (frame));
  gst_app_src_end_of_stream (source);
  gv_test_play_to_eos (pipeline);

  g_autoptr (GBytes) expected = gv_test_pull (camera.reference);
  for (guint i = 0; i < 2; i++) {
    gv_assert_bytes (
        gv_test_appsink_bytes (gv_test_child (pipeline, i ? "mixed" : "plain")),
        g_bytes_get_data (expected, NULL), g_bytes_get_size (expected));
  }
  ck_assert_uint_eq (
      gv_test_stat (gv_test_child (pipeline, "m"), "frames-imported"), 4);
  ck_assert_uint_eq (driver_count_imports (), 1);
  gv_test_stop (pipeline);
}
GST_END_TEST

typedef struct {
  GstHarness *harness;
  GstBuffer *frame;
} Push;

static gpointer
push_frame (gpointer data)
{
  const Push *push = data;

  return GINT_TO_POINTER (gst_harness_push (push->harness, push->frame));
}

static void
end_flush (GstHarness *harness)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
}

/* The first frame waits in the guard, and a later one for its job. */
GST_START_TEST (test_a_flush_ends_the_wait_for_the_device)
{
  driver_behave ("keeps-fds", "usm");

  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);
  g_autoptr (GstBuffer) frame = camera_frame (&camera, (Planes){0});
  GstBuffer *doomed =
      camera_frame (&camera, (Planes){.padding = __i__ ? 0 : 8});

  camera_expect_right (&camera, frame);

  const guint64 launches = camera_stat (&camera, "launches");
  Push push = {camera.tested, doomed};
  driver_hang ();
  GThread *thread = g_thread_new ("push", push_frame, &push);
  while (camera_stat (&camera, "launches") == launches)
    g_usleep (1000);
  gst_harness_push_event (camera.tested, gst_event_new_flush_start ());
  ck_assert_int_eq (
      GPOINTER_TO_INT (g_thread_join (thread)), GST_FLOW_FLUSHING);

  /* Its memory is gone, and the device has yet to read it. */
  driver_resume ();
  end_flush (camera.tested);
  camera_expect_right (&camera, frame);
  ck_assert_uint_eq (camera_stat (&camera, "frames-imported"), 2);
  g_clear_pointer (&frame, gst_buffer_unref);
  expect_open_files (0);
}
GST_END_TEST

static GstPadProbeReturn
flush_in_first_query (GstPad *pad, GstPadProbeInfo *info, gpointer queries)
{
  g_autoptr (GstElement) element = gst_pad_get_parent_element (pad);

  if (GST_QUERY_TYPE (GST_PAD_PROBE_INFO_QUERY (info)) !=
          GST_QUERY_ALLOCATION ||
      (*(guint *) queries)++ > 0)
    return GST_PAD_PROBE_OK;
  gst_pad_send_event (element->sinkpads->data, gst_event_new_flush_start ());
  return GST_PAD_PROBE_DROP;
}

/* Else an encoder's pool would go unused from then on. */
GST_START_TEST (test_a_query_that_a_flush_cut_short_is_repeated)
{
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);
  g_autoptr (GstBuffer) frame = camera_frame (&camera, (Planes){0});
  GstPad *pad = camera.tested->element->srcpads->data;
  guint queries = 0;

  camera_expect_right (&camera, frame);
  gst_pad_add_probe (pad,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH,
      flush_in_first_query, &queries, NULL);
  gst_pad_mark_reconfigure (pad);
  ck_assert_int_eq (gst_harness_push (camera.tested, gst_buffer_ref (frame)),
      GST_FLOW_FLUSHING);
  end_flush (camera.tested);
  camera_expect_right (&camera, frame);
  ck_assert_uint_eq (queries, 2);
}
GST_END_TEST

static gsize
heap_in_use (void)
{
  const struct mallinfo2 heap = mallinfo2 ();

  return heap.uordblks + heap.hblkhd;
}

/* A pool's frames, and among them one in ten that comes only once. */
static void
play_frames (const Camera *camera, GstBuffer **pool, guint count)
{
  for (guint i = 0; i < count; i++) {
    g_autoptr (GstBuffer) frame = i % 10 ? gst_buffer_ref (pool[i % POOL])
                                         : camera_frame (camera, (Planes){0});

    if (gst_harness_push (camera->tested, g_steal_pointer (&frame)) !=
        GST_FLOW_OK)
      ck_abort_msg ("frame %u is refused", i);
    gst_buffer_unref (gst_harness_pull (camera->tested));
  }
}

GST_START_TEST (test_nothing_grows)
{
  driver_behave ("keeps-fds", "usm");

  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);
  const guint frames = gv_test_setting ("GPUVEC_TEST_FRAMES", LONG_RUN);
  GstBuffer *pool[POOL];

  for (guint i = 0; i < POOL; i++)
    pool[i] = camera_frame (&camera, (Planes){0});
  play_frames (&camera, pool, 1000);

  const gsize heap = heap_in_use ();
  const guint64 allocations = camera_stat (&camera, "allocations");
  play_frames (&camera, pool, frames);
  ck_assert_uint_le (heap_in_use (), heap + HEAP_SLACK);
  ck_assert_uint_eq (camera_stat (&camera, "allocations"), allocations);
  ck_assert_uint_eq (camera_stat (&camera, "frames-imported"), 1000 + frames);
  expect_open_files (2 * POOL);
  for (guint i = 0; i < POOL; i++) {
    camera_expect_right (&camera, pool[i]);
    gst_buffer_unref (pool[i]);
  }
}
GST_END_TEST

void
add_lifetime_tests (Suite *suite)
{
  TCase *test_case = gv_test_case (suite, "lifetimes");

  tcase_add_loop_test (test_case, test_an_import_goes_with_its_memory, 0,
      G_N_ELEMENTS (drivers));
  tcase_add_test (
      test_case, test_a_memory_that_names_another_file_is_imported_again);
  tcase_add_test (test_case, test_imports_are_limited_and_end_with_the_element);
  tcase_add_test (test_case, test_imports_leave_most_descriptors_to_others);
  tcase_add_test (test_case, test_elements_share_an_import);
  tcase_add_loop_test (
      test_case, test_a_flush_ends_the_wait_for_the_device, 0, 2);
  tcase_add_test (test_case, test_a_query_that_a_flush_cut_short_is_repeated);
  tcase_add_test (test_case, test_nothing_grows);
}
