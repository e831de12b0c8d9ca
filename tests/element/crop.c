/* Frames that lie inside a larger picture. */
#include "support.h"

/* A picture of 8 x 4 whose bytes count from 0, with a crop meta. */
static GstBuffer *
cropped (GstVideoFormat format, guint x, guint y, guint width, guint height)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, format, 8, 4);

  guint8 *bytes = g_malloc (info.size);
  GstBuffer *buffer = gst_buffer_new_wrapped (bytes, info.size);

  for (gsize i = 0; i < info.size; i++)
    bytes[i] = (guint8) i;
  gst_buffer_add_video_meta (buffer, 0, format, 8, 4);

  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);
  crop->x = x;
  crop->y = y;
  crop->width = width;
  crop->height = height;
  return buffer;
}

static void
check_window (const gchar *caps, GstBuffer *picture, const gchar *expected)
{
  GstHarness *harness = gv_test_harness (caps, "gpuvecop op=add:0");
  gpointer bytes;
  gsize size;

  push_buffer (harness, picture);

  g_autoptr (GstBuffer) frame = gst_harness_pull (harness);
  fail_if (gst_buffer_get_video_crop_meta (frame) != NULL);
  gst_buffer_extract_dup (frame, 0, gst_buffer_get_size (frame), &bytes, &size);
  expect_bytes (g_bytes_new_take (bytes, size), expected);
  gst_harness_teardown (harness);
}

GST_START_TEST (test_crop_meta_places_the_frame)
{
  check_window (VIDEO (GRAY8, 4, 2),
      cropped (GST_VIDEO_FORMAT_GRAY8, 2, 1, 4, 2),
      "u8 10 11 12 13 18 19 20 21");
  check_window (VIDEO (GRAY16_LE, 2, 1),
      cropped (GST_VIDEO_FORMAT_GRAY16_LE, 6, 3, 2, 1), "u8 60 61 62 63");
  check_window (VIDEO (RGB, 1, 2), cropped (GST_VIDEO_FORMAT_RGB, 1, 1, 1, 2),
      "u8 27 28 29 0 51 52 53 0");
  check_window (VIDEO (BGRA, 1, 1), cropped (GST_VIDEO_FORMAT_BGRA, 3, 2, 1, 1),
      "u8 76 77 78 79");
}
GST_END_TEST

GST_START_TEST (test_crop_inside_the_frame_is_passed_on)
{
  GstHarness *harness =
      gv_test_harness (VIDEO (GRAY8, 8, 4), "gpuvecop op=inc");

  push_buffer (harness, cropped (GST_VIDEO_FORMAT_GRAY8, 2, 1, 4, 2));

  g_autoptr (GstBuffer) frame = gst_harness_pull (harness);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (frame);
  fail_unless (crop && crop->x == 2 && crop->width == 4);
  fail_unless_equals_int (gst_buffer_memcmp (frame, 0, "\1\2\3", 3), 0);
  gst_harness_teardown (harness);
}
GST_END_TEST

static void
check_misfit (const gchar *caps, GstBuffer *picture, const gchar *words)
{
  GstHarness *harness = gv_test_harness (caps, "gpuvecop op=inc");

  fail_unless_equals_int (gst_harness_push (harness, picture), GST_FLOW_ERROR);
  expect_message (harness->element, GST_MESSAGE_ERROR, words);
  gst_harness_teardown (harness);
}

GST_START_TEST (test_metas_that_contradict_the_caps)
{
  check_misfit (VIDEO (GRAY8, 4, 2),
      cropped (GST_VIDEO_FORMAT_GRAY8, 5, 0, 4, 2), "at 5, 0");
  check_misfit (VIDEO (GRAY8, 4, 2),
      cropped (GST_VIDEO_FORMAT_GRAY8, 0, G_MAXUINT, 4, 2), "8 x 4");
  check_misfit (VIDEO (GRAY8, 4, 2),
      cropped (GST_VIDEO_FORMAT_GRAY8, 1, 1, 6, 3), "6 x 3");
}
GST_END_TEST

void
add_crop_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "crop");

  tcase_add_test (tests, test_crop_meta_places_the_frame);
  tcase_add_test (tests, test_crop_inside_the_frame_is_passed_on);
  tcase_add_test (tests, test_metas_that_contradict_the_caps);
}
