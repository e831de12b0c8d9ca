/* What cannot be imported is copied, or with zero-copy=require is an error. */
#include "camera.h"
#include "reasons.h"

#include <unistd.h>

static GstBuffer *
plain_frame (const Camera *camera)
{
  return camera_frame (camera, (Planes){0});
}

static GstBuffer *
in_system_memory (const Camera *camera)
{
  g_autoptr (GstBuffer) frame = plain_frame (camera);

  return gst_buffer_copy_deep (frame);
}

static GstBuffer *
upside_down (const Camera *camera)
{
  GstBuffer *frame = plain_frame (camera);
  GstVideoMeta *meta = gst_buffer_get_video_meta (frame);

  meta->offset[0] = (gsize) meta->stride[0] * (meta->height - 1);
  meta->stride[0] *= -1;
  return frame;
}

static GstBuffer *
cut_inside_a_plane (const Camera *camera)
{
  GstBuffer *frame = camera_frame (camera, (Planes){.apart = TRUE});

  gst_buffer_get_video_meta (frame)->offset[0] = 1;
  return frame;
}

static GstBuffer *
at_an_odd_byte (const Camera *camera)
{
  return camera_frame (camera, (Planes){1});
}

/* The CPU can still map what is missing, since that is in the last page. */
static GstBuffer *
shorter_than_it_says (const Camera *camera)
{
  const gsize size = camera->info.size;
  GstBuffer *frame = gst_buffer_new ();

  gst_buffer_append_memory (frame, wrap_file (new_file (size - 1), size));
  return frame;
}

/* The mapping is private, so the device sees none of what is written to it. */
static GstBuffer *
new_frame_unlike_its_mapping (const Camera *camera, gboolean has_noise)
{
  g_autoptr (GstAllocator) allocator = gst_dmabuf_allocator_new ();
  const gsize size = camera->info.size;
  GstBuffer *frame = gst_buffer_new ();

  gst_buffer_append_memory (frame,
      gst_dmabuf_allocator_alloc_with_flags (allocator, new_file (size), size,
          GST_FD_MEMORY_FLAG_MAP_PRIVATE | GST_FD_MEMORY_FLAG_KEEP_MAPPED));
  if (has_noise)
    refill (frame);

  GstMapInfo map;
  fail_unless (gst_buffer_map (frame, &map, GST_MAP_READWRITE));
  map.data[size - 1] ^= 0x80;
  gst_buffer_unmap (frame, &map);
  return frame;
}

static GstBuffer *
unlike_its_mapping (const Camera *camera)
{
  return new_frame_unlike_its_mapping (camera, TRUE);
}

static GstBuffer *
blank_to_the_device (const Camera *camera)
{
  return new_frame_unlike_its_mapping (camera, FALSE);
}

static const struct {
  GstBuffer *(*make) (const Camera *camera);
  const gchar *reason;
  const gchar *caps, *as_standin, *as_shim;
  gboolean warns;
} causes[] = {
    {in_system_memory, "SystemMemory, which is neither"},
    {upside_down, "plane 0 is upside down"},
    {cut_inside_a_plane, "plane 0 is not in one memory"},
    {at_an_odd_byte, "the offset 1 ", VIDEO (GRAY16_LE, 8, 4)},
    {shorter_than_it_says,
        "plane 1 ends at byte 768 of a dma-buf that has 767"},
    {unlike_its_mapping, "different pixels in it, from row 7 of plane 1",
        .warns = TRUE},
    {blank_to_the_device, "different pixels", .warns = TRUE},
    {plain_frame, "takes no dma-bufs", NULL, "no-import", "no-dma-buf"},
    {plain_frame, "import", NULL, "refuses-imports", "refuses-imports"},
};

static Camera
start (guint cause, const gchar *properties)
{
  if (causes[cause].as_standin)
    driver_behave (causes[cause].as_standin, causes[cause].as_shim);
  return camera_new (
      causes[cause].caps ? causes[cause].caps : SMALL, TO_RGB, properties);
}

GST_START_TEST (test_auto_copies_and_logs_why)
{
  g_auto (Camera) camera = start (__i__, "");

  for (guint i = 0; i < 2; i++) {
    g_autoptr (GstBuffer) frame = causes[__i__].make (&camera);

    watch_reasons ();
    camera_expect_right (&camera, frame);
    gv_assert_mentions (reason_for ("input 0"), causes[__i__].reason);

    g_autofree gchar *warning =
        gv_test_message (camera.tested->element, GST_MESSAGE_WARNING);
    fail_unless ((warning != NULL) == (i == 0 && causes[__i__].warns));
  }
  ck_assert_uint_eq (camera_stat (&camera, "frames-imported"), 0);
  ck_assert_uint_ge (
      camera_stat (&camera, "bytes-staged"), 2 * camera.info.size);

  /* Only a failed check and a driver count against later frames. */
  g_autoptr (GstBuffer) sound = plain_frame (&camera);
  camera_expect_right (&camera, sound);
  ck_assert_uint_eq (camera_stat (&camera, "frames-imported"),
      !causes[__i__].warns && !causes[__i__].as_standin);
}
GST_END_TEST

GST_START_TEST (test_require_fails_and_says_why)
{
  g_auto (Camera) camera = start (__i__, "zero-copy=require");
  g_autoptr (GstBuffer) frame = causes[__i__].make (&camera);

  camera_expect_error (&camera, frame, causes[__i__].reason);
}
GST_END_TEST

GST_START_TEST (test_off_imports_nothing)
{
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, "zero-copy=off");
  g_autoptr (GstBuffer) frame = plain_frame (&camera);

  camera_expect_right (&camera, frame);
  ck_assert_uint_eq (driver_count_imports (), 0);
  ck_assert_uint_eq (camera_stat (&camera, "frames-imported"), 0);
  ck_assert_uint_eq (camera_stat (&camera, "bytes-staged"), camera.info.size);
}
GST_END_TEST

GST_START_TEST (test_require_allows_what_needs_no_copy)
{
  GstElement *pipeline = gv_test_parse (
      "videotestsrc num-buffers=3 ! " SMALL " ! gpuvecop " TO_RGB
      " zero-copy=require ! fakesink  audiotestsrc num-buffers=3 ! "
      "identity drop-allocation=true ! gpuvecop op=inc zero-copy=require ! "
      "fakesink");
  g_auto (Camera) on_cpu =
      camera_new (SMALL, TO_RGB, "backend=cpu zero-copy=require");
  g_autoptr (GstBuffer) frame = plain_frame (&on_cpu);

  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  camera_expect_right (&on_cpu, frame);
  ck_assert_uint_eq (camera_stat (&on_cpu, "bytes-staged"), 0);
}
GST_END_TEST

GST_START_TEST (test_a_short_buffer_is_an_error)
{
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, "");
  g_autoptr (GstBuffer) frame = plain_frame (&camera);

  gst_buffer_set_size (frame, (gssize) camera.info.size - 1);
  camera_expect_error (&camera, frame, "too few for a frame");
}
GST_END_TEST

/* The import from before would be too short. */
GST_START_TEST (test_a_file_that_has_grown_is_copied)
{
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, "");
  g_autoptr (GstBuffer) frame = plain_frame (&camera);
  g_autoptr (GstBuffer) later = gst_buffer_new ();
  const gint fd =
      dup (gst_dmabuf_memory_get_fd (gst_buffer_peek_memory (frame, 0)));
  const gsize lead = 1 << 16, size = camera.info.size;

  camera_expect_right (&camera, frame);
  fail_unless (ftruncate (fd, (off_t) (lead + size)) == 0);
  gst_buffer_append_memory (later, wrap_file (fd, lead + size));
  gst_buffer_resize (later, (gssize) lead, (gssize) size);
  refill (later);
  camera_expect_right (&camera, later);
  ck_assert_uint_eq (camera_stat (&camera, "frames-imported"), 1);
}
GST_END_TEST

/* Returns whether a call failed. */
static gboolean
run_with_failure (guint nth, guint *copies)
{
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, "");
  g_autoptr (GstBuffer) frame = plain_frame (&camera);

  gst_harness_push (camera.reference, gst_buffer_ref (frame));
  driver_fail_call (nth);

  const GstFlowReturn flow =
      gst_harness_push (camera.tested, gst_buffer_ref (frame));
  const gboolean has_failed = driver_has_failed_a_call ();
  driver_fail_call (0);

  g_autoptr (GBytes) expected = gv_test_pull (camera.reference);
  g_autoptr (GBytes) result = gv_test_pull (camera.tested);
  g_autofree gchar *error =
      gv_test_message (camera.tested->element, GST_MESSAGE_ERROR);
  fail_unless (flow == GST_FLOW_OK ? !error && g_bytes_equal (result, expected)
                                   : error && g_bytes_get_size (result) == 0,
      "Call %u: %s", nth, error);
  *copies += !error && camera_stat (&camera, "frames-imported") == 0;
  return has_failed;
}

GST_START_TEST (test_each_failed_call_gives_the_result_or_an_error)
{
  guint copies = 0;

  for (guint nth = 1; run_with_failure (nth, &copies); nth++)
    ;
  /* At least the import, and the guard's first step. */
  ck_assert_uint_ge (copies, 2);
}
GST_END_TEST

void
add_copy_tests (Suite *suite)
{
  TCase *test_case = gv_test_case (suite, "copies");

  tcase_add_loop_test (
      test_case, test_auto_copies_and_logs_why, 0, G_N_ELEMENTS (causes));
  tcase_add_loop_test (
      test_case, test_require_fails_and_says_why, 0, G_N_ELEMENTS (causes));
  tcase_add_test (
      test_case, test_each_failed_call_gives_the_result_or_an_error);
  tcase_add_test (test_case, test_off_imports_nothing);
  tcase_add_test (test_case, test_require_allows_what_needs_no_copy);
  tcase_add_test (test_case, test_a_short_buffer_is_an_error);
  tcase_add_test (test_case, test_a_file_that_has_grown_is_copied);
}
