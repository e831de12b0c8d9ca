/* The stream that check and bench give the hardware decoder is what it claims
 * to be, by FFmpeg's decoder. */
#include "import/clip.h"

#include <gst/check/gstharness.h>
#include <gst/video/video.h>
#include <string.h>

#define SEED 7
/* Into a second lap. */
#define FRAMES (GV_CLIP_FRAMES + 3)

typedef struct {
  guint width, height;
} Size;

/* In whole macroblocks. */
typedef struct {
  gsize width, height;
  guint8 *samples;
} Plane;

static void
draw_key_frame (Plane planes[3], GRand *random)
{
  const gsize columns = planes[0].width / GV_MACROBLOCK;

  for (gsize at = 0; at < columns * planes[0].height / GV_MACROBLOCK; at++) {
    for (guint p = 0; p < 3; p++) {
      const gsize side = p == 0 ? GV_MACROBLOCK : GV_MACROBLOCK / 2;
      const gsize left = at % columns * side, top = at / columns * side;

      for (gsize i = 0; i < side * side; i++)
        planes[p]
            .samples[(top + i / side) * planes[p].width + left + i % side] =
            gv_clip_sample (random);
    }
  }
}

/* The last sample of each row is repeated. */
static void
move_left (Plane planes[3])
{
  for (guint p = 0; p < 3; p++) {
    const gsize step = p == 0 ? GV_CLIP_MOTION : GV_CLIP_MOTION / 2;
    const gsize width = planes[p].width;

    for (gsize y = 0; y < planes[p].height; y++) {
      guint8 *row = planes[p].samples + y * width;

      memmove (row, row + step, width - step);
      memset (row + width - step, row[width - 1], step);
    }
  }
}

static void
assert_frame (GstHarness *harness, const Size *size, const Plane planes[3])
{
  g_autoptr (GstBuffer) buffer = gst_harness_try_pull (harness);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->sinkpad);
  GstVideoInfo info;
  GstVideoFrame frame;

  g_assert_nonnull (buffer);
  g_assert_true (gst_video_info_from_caps (&info, caps));
  g_assert_cmpint (GST_VIDEO_INFO_FORMAT (&info), ==, GST_VIDEO_FORMAT_I420);
  g_assert_cmpint (info.width, ==, size->width);
  g_assert_cmpint (info.height, ==, size->height);
  g_assert_true (gst_video_frame_map (&frame, &info, buffer, GST_MAP_READ));
  for (guint p = 0; p < 3; p++) {
    const guint8 *data = GST_VIDEO_FRAME_COMP_DATA (&frame, p);
    const gsize stride = GST_VIDEO_FRAME_COMP_STRIDE (&frame, p);
    const gsize width = GST_VIDEO_FRAME_COMP_WIDTH (&frame, p);

    for (gsize y = 0; y < (gsize) GST_VIDEO_FRAME_COMP_HEIGHT (&frame, p); y++)
      g_assert_cmpmem (data + y * stride, width,
          planes[p].samples + y * planes[p].width, width);
  }
  gst_video_frame_unmap (&frame);
}

static void
test_decodes_to_its_samples (gconstpointer data)
{
  const Size *size = data;
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  g_autoptr (GvClip) clip = gv_clip_new (size->width, size->height, random);
  GstHarness *harness = gst_harness_new ("avdec_h264");
  Plane planes[3];

  for (guint p = 0; p < 3; p++) {
    planes[p].width = GST_ROUND_UP_16 (size->width) >> (p > 0);
    planes[p].height = GST_ROUND_UP_16 (size->height) >> (p > 0);
    planes[p].samples = g_malloc0 (planes[p].width * planes[p].height);
  }
  g_object_set (harness->element, "max-threads", 1, NULL);
  gst_harness_set_src_caps (harness, gst_caps_ref (clip->caps));
  for (guint i = 0; i < FRAMES; i++) {
    GstBuffer *buffer = gst_buffer_copy (clip->frames[i % GV_CLIP_FRAMES]);

    if (i % GV_CLIP_FRAMES == 0)
      g_rand_set_seed (random, SEED);
    if (i % GV_CLIP_KEY_INTERVAL == 0)
      draw_key_frame (planes, random);
    else
      move_left (planes);
    GST_BUFFER_PTS (buffer) = i * GST_SECOND / GV_CLIP_RATE;
    g_assert_cmpint (gst_harness_push (harness, buffer), ==, GST_FLOW_OK);
    assert_frame (harness, size, planes);
  }
  for (guint p = 0; p < 3; p++)
    g_free (planes[p].samples);
  gst_harness_teardown (harness);
}

int
main (int argc, char **argv)
{
  static const Size sizes[] = {
      {202, 74}, {208, 80}, {1920, 1080}, {1920, 1088}};

  gst_init (NULL, NULL);
  g_test_init (&argc, &argv, NULL);
  if (!gst_registry_check_feature_version (
          gst_registry_get (), "avdec_h264", 1, 0, 0)) {
    g_printerr ("avdec_h264 is missing: install gstreamer1.0-libav\n");
    return g_strcmp0 (g_getenv ("CI"), "true") == 0 ? 1 : 77;
  }
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autofree gchar *path =
        g_strdup_printf ("/clip/%ux%u", sizes[i].width, sizes[i].height);

    g_test_add_data_func (path, &sizes[i], test_decodes_to_its_samples);
  }
  return g_test_run ();
}
