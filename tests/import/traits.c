/* Which pictures have something to show of a layout. */
#include "stream/import/traits.h"
#include "caps/caps.h"
#include "gvtest.h"

#include <gst/video/video.h>

#define WIDTH 256
#define HEIGHT 6

static const gchar *const formats[] = {
    "NV12", "I420", "P010_10LE", "YUY2", "Y444", "BGRx", "xRGB", "GRAY8"};

typedef struct {
  GstVideoInfo info;
  GvLayout layout;
  guint8 bytes[WIDTH * HEIGHT * 4];
} Picture;

static void
start (Picture *picture, const gchar *format)
{
  gst_video_info_set_format (
      &picture->info, gst_video_format_from_string (format), WIDTH, HEIGHT);

  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&picture->info);
  fail_unless (gst_gpuvec_caps_to_layout (caps, &picture->layout, NULL));
  memset (picture->bytes, 128, sizeof picture->bytes);
}

/* Of the last pixel but one. */
static void
set_sample (Picture *picture, guint c, guint8 value)
{
  const GstVideoInfo *info = &picture->info;
  const gsize size = gv_types[picture->layout.type].size;

  /* GStreamer 1.22 has P010's V one byte after its U. */
  memset (picture->bytes +
          GST_ROUND_UP_N (GST_VIDEO_INFO_COMP_OFFSET (info, c), size) +
          (gsize) GST_VIDEO_INFO_COMP_STRIDE (info, c) *
              (GST_VIDEO_INFO_COMP_HEIGHT (info, c) - 1) +
          (gsize) GST_VIDEO_INFO_COMP_PSTRIDE (info, c) *
              (GST_VIDEO_INFO_COMP_WIDTH (info, c) - 2),
      value, size);
}

static GstGpuvecTraits
unshown (const Picture *picture)
{
  const GstGpuvecTraits all = gst_gpuvec_traits_possible (&picture->layout);

  return all & ~gst_gpuvec_traits_find (&picture->layout, picture->bytes, all);
}

GST_START_TEST (test_only_a_picture_with_colours_shows_all)
{
  Picture picture;

  start (&picture, formats[__i__]);

  const guint count = GST_VIDEO_INFO_N_COMPONENTS (&picture.info);
  ck_assert_uint_eq (
      unshown (&picture), gst_gpuvec_traits_possible (&picture.layout));

  /* Detail in each component, but the same in all. */
  for (guint c = 0; c < count; c++)
    set_sample (&picture, c, 7);
  fail_if (unshown (&picture) & GST_GPUVEC_NOT_UNIFORM);
  fail_unless ((unshown (&picture) != 0) == (count == 3));

  for (guint c = 0; c < count; c++)
    set_sample (&picture, c, (guint8) c);
  ck_assert_uint_eq (unshown (&picture), 0);
}
GST_END_TEST

/* Whole tiles of one colour look the same in each tiling. */
GST_START_TEST (test_flat_tiles_show_no_tiling)
{
  Picture picture;

  start (&picture, "GRAY8");
  for (gsize y = 0; y < HEIGHT; y++)
    memset (picture.bytes + y * WIDTH, 0, WIDTH / 2);
  fail_if (unshown (&picture) & GST_GPUVEC_NOT_UNIFORM);
  fail_unless (unshown (&picture) != 0);
}
GST_END_TEST

static Suite *
traits_suite (void)
{
  Suite *suite = suite_create ("traits");
  TCase *test_case = gv_test_case (suite, "traits");

  tcase_add_loop_test (test_case, test_only_a_picture_with_colours_shows_all, 0,
      G_N_ELEMENTS (formats));
  tcase_add_test (test_case, test_flat_tiles_show_no_tiling);
  return suite;
}

GV_TEST_MAIN (traits)
