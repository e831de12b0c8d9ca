/* Frames in dma-bufs are read where they lie. */
#include "camera.h"

#include <unistd.h>

#define REQUIRE "zero-copy=require"

static void
expect_no_copy (const Camera *camera, guint64 frames)
{
  expect_no_complaint (camera->tested->element);
  ck_assert_uint_eq (camera_stat (camera, "frames-imported"), frames);
  ck_assert_uint_eq (camera_stat (camera, "bytes-staged"), 0);
}

GST_START_TEST (test_planes_lie_anywhere)
{
  static const Planes layouts[] = {
      {0}, {.padding = 32}, {4096}, {3, 5}, {.apart = TRUE}, {100, 6, TRUE}};
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);

  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++) {
    g_autoptr (GstBuffer) frame = camera_frame (&camera, layouts[i]);

    /* The second time, the guard has passed. */
    camera_expect_right (&camera, frame);
    camera_expect_right (&camera, frame);
  }
  expect_no_copy (&camera, 2 * G_N_ELEMENTS (layouts));
  ck_assert_uint_eq (driver_count_imports (), 4 + 2 * 2);
}
GST_END_TEST

GST_START_TEST (test_every_memory_mode_imports)
{
  static const gchar *const modes[] = {
      "shared", "host", "device", "device submit=immediate"};
  g_autofree gchar *properties = g_strdup_printf (REQUIRE " memory=%s",
      __i__ == 3 && !driver_is_standin () ? "buffer" : modes[__i__]);
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, properties);
  g_autoptr (GstBuffer) frame = camera_frame (&camera, (Planes){0});

  for (guint i = 0; i < 3; i++)
    camera_expect_right (&camera, frame);
  expect_no_copy (&camera, 3);
}
GST_END_TEST

/* As libcamera gives them: a memory for each plane of one dma-buf. */
GST_START_TEST (test_planes_share_an_import)
{
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);
  g_autoptr (GstBuffer) whole = camera_frame (&camera, (Planes){0});
  g_autoptr (GstBuffer) frame = gst_buffer_new ();
  GstMemory *memory = gst_buffer_peek_memory (whole, 0);
  const gsize luma = camera.info.offset[1];

  for (guint i = 0; i < 2; i++) {
    GstMemory *plane =
        wrap_file (dup (gst_dmabuf_memory_get_fd (memory)), memory->size);

    gst_memory_resize (plane, (gssize) (i * luma), luma >> i);
    gst_buffer_append_memory (frame, plane);
  }
  camera_expect_right (&camera, frame);
  camera_expect_right (&camera, frame);
  expect_no_copy (&camera, 2);
  ck_assert_uint_eq (driver_count_imports (), 1);
}
GST_END_TEST

GST_START_TEST (test_a_crop_meta_moves_the_frame)
{
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);
  Camera larger = {0};

  gst_video_info_set_format (&larger.info, GST_VIDEO_FORMAT_NV12, 48, 24);

  g_autoptr (GstBuffer) frame = camera_frame (&larger, (Planes){0});
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (frame);
  *crop = (GstVideoCropMeta){crop->meta, 6, 4, 32, 16};
  camera_expect_right (&camera, frame);
  camera_expect_right (&camera, frame);
  expect_no_copy (&camera, 2);
}
GST_END_TEST

GST_START_TEST (test_size_format_and_chain_change)
{
  static const gchar *const streams[] = {SMALL, VIDEO (YUY2, 50, 9), SMALL};
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);

  for (gsize i = 0; i < G_N_ELEMENTS (streams); i++) {
    camera_set_caps (&camera, streams[i]);

    g_autoptr (GstBuffer) frame = camera_frame (&camera, (Planes){0});
    camera_expect_right (&camera, frame);
    camera_expect_right (&camera, frame);
  }

  g_autoptr (GstBuffer) frame = camera_frame (&camera, (Planes){0});
  g_object_set (camera.tested->element, "op", "luma", NULL);
  g_object_set (camera.reference->element, "op", "luma", NULL);
  camera_expect_right (&camera, frame);
  expect_no_copy (&camera, 7);
}
GST_END_TEST

/* The guard takes a launch for each plane, beside the chain's one. */
GST_START_TEST (test_only_a_picture_proves_a_layout)
{
  g_auto (Camera) camera = camera_new (SMALL, TO_RGB, REQUIRE);
  g_autoptr (GstBuffer) frame = camera_frame (&camera, (Planes){0});
  guint64 launches = 0;

  for (guint i = 0; i < 6; i++) {
    if (i < 3 || i == 5)
      gst_buffer_memset (frame, 0, 128, G_MAXSIZE);
    camera_expect_right (&camera, frame);
    launches += i <= 3 ? 3 : 1;
    ck_assert_uint_eq (camera_stat (&camera, "launches"), launches);
  }

  /* Another stride is another layout. */
  g_autoptr (GstBuffer) padded = camera_frame (&camera, (Planes){.padding = 4});
  camera_expect_right (&camera, padded);
  ck_assert_uint_eq (camera_stat (&camera, "launches"), launches + 3);
}
GST_END_TEST

static Suite *
dmabufs_suite (void)
{
  Suite *suite = suite_create ("dmabufs");
  TCase *test_case = gv_test_case (suite, "in place");

  tcase_add_test (test_case, test_planes_lie_anywhere);
  tcase_add_loop_test (test_case, test_every_memory_mode_imports, 0, 4);
  tcase_add_test (test_case, test_planes_share_an_import);
  tcase_add_test (test_case, test_a_crop_meta_moves_the_frame);
  tcase_add_test (test_case, test_size_format_and_chain_change);
  tcase_add_test (test_case, test_only_a_picture_proves_a_layout);
  add_copy_tests (suite);
  add_lifetime_tests (suite);
  return suite;
}

GV_TEST_MAIN (dmabufs)
