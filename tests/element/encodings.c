/* YUV, planar and Bayer input: its caps, metas and buffers. */
#include "frames.h"

#define BAYER(format, width, height) \
  "video/x-bayer,framerate=25/1,format=" #format ",width=" #width \
  ",height=" #height

static const gchar *const formats[] = {"NV12", "NV21", "I420", "YV12", "Y42B",
    "Y444", "YUY2", "UYVY", "P010_10LE", "I420_10LE", "GBR", "RGBP", "BGRP"};

static gchar *
caps_of (const gchar *format, guint width, guint height, const gchar *rest)
{
  return g_strdup_printf (
      "video/x-raw,framerate=25/1,format=%s,width=%u,height=%u%s", format,
      width, height, rest);
}

/* One element throughout, so each is also a change in mid-stream. */
GST_START_TEST (test_every_format_in_every_layout)
{
  static const guint sizes[][2] = {{1, 1}, {7, 5}, {10, 6}};
  GstHarness *harness =
      gv_test_harness (VIDEO (RGB, 1, 1), "gpuvecop " TO_FLOATS);

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    for (gsize s = 0; s < G_N_ELEMENTS (sizes); s++) {
      g_autofree gchar *caps =
          caps_of (formats[f], sizes[s][0], sizes[s][1], "");
      g_autofree gchar *picture = caps_of (formats[f], 17, 11, "");

      gst_harness_set_src_caps_str (harness, caps);
      for (PlaneLayout layout = 0; layout < N_PLANE_LAYOUTS; layout++) {
        push_buffer (harness, noise_frame (caps, layout, NULL));
        expect_colours (harness, caps, (Meaning){BT601});
      }
      push_buffer (
          harness, noise_window (picture, 6, 2, sizes[s][0], sizes[s][1]));
      expect_colours (harness, caps, (Meaning){BT601, .x = 6, .y = 2});
    }
  }
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Its source writes with other code than the tables that place components. */
GST_START_TEST (test_every_format_keeps_the_colour_of_a_source)
{
  static const guint8 colour[] = {200, 40, 90};

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    g_autofree gchar *caps = caps_of (formats[f], 2, 2, "");
    GstElement *pipeline = gv_test_parse (
        "videotestsrc num-buffers=1 pattern=solid-color "
        "foreground-color=0xffc8285a ! %s ! gpuvecop op=rgb,flatten ! "
        "appsink name=out wait-on-eos=false",
        caps);
    gsize size;

    gv_test_play_to_eos (pipeline);

    g_autofree guint8 *got = g_bytes_unref_to_data (
        gv_test_appsink_bytes (gv_test_child (pipeline, "out")), &size);
    fail_unless_equals_uint64 (size, 12);
    for (gsize i = 0; i < size; i++)
      fail_unless (ABS (got[i] - colour[i % 3]) <= 3, "%s: %u for %u", caps,
          got[i], colour[i % 3]);
    gv_test_stop (pipeline);
  }
}
GST_END_TEST

GST_START_TEST (test_caps_say_what_the_numbers_mean)
{
  static const struct {
    const gchar *caps;
    Meaning meaning;
  } cases[] = {
      {VIDEO (NV12, 4, 8) ",colorimetry=bt709", {BT709}},
      {VIDEO (NV12, 4, 8) ",colorimetry=bt2020", {BT2020}},
      {VIDEO (NV12, 4, 8) ",colorimetry=1:4:0:0", {BT601, TRUE}},
      {VIDEO (NV12, 4, 8) ",colorimetry=1:0:0:0", {BT601, TRUE}},
      {VIDEO (NV12, 4, 8) ",colorimetry=0:3:0:0", {BT709}},
      {VIDEO (NV12, 4, 8) ",colorimetry=smpte240m", {0.212, 0.087}},
      {VIDEO (P010_10LE, 4, 8) ",colorimetry=1:6:0:0", {BT2020, TRUE}},
      {VIDEO (NV12, 2, 720), {BT709}},
      {VIDEO (NV12, 2, 720) ",colorimetry=1:0:0:0", {BT709, TRUE}},
      {VIDEO (NV12, 4, 8) ",interlace-mode=interleaved", {BT601, FALSE, TRUE}},
      {VIDEO (I420, 5, 8) ",interlace-mode=interleaved", {BT601, FALSE, TRUE}},
      {VIDEO (YUY2, 4, 8) ",interlace-mode=interleaved", {BT601}},
      {VIDEO (NV12, 4, 8) ",interlace-mode=progressive", {BT601}},
  };
  GstHarness *harness = gv_test_harness (cases[0].caps, "gpuvecop " TO_FLOATS);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    gst_harness_set_src_caps_str (harness, cases[i].caps);
    push_buffer (harness, noise_frame (cases[i].caps, PLANES_TIGHT, NULL));
    expect_colours (harness, cases[i].caps, cases[i].meaning);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

#define SITED(width, height, site) \
  VIDEO (NV12, width, height) ",colorimetry=1:4:0:0,chroma-site=" #site
/* Y is 0, so blue is 1.772 (U - 128). */
#define BLUE_CHROMA "op=rgb:chroma=linear,slice:2:,div:1.772,flatten"
#define ACROSS "u8 0 0 0 0 0 0 0 0 128 128 168 128"
#define DOWN "u8 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 128 128 0 0 168 128 0 0"

GST_START_TEST (test_linear_chroma_follows_the_site)
{
  static const Example examples[] = {
      {SITED (4, 1, jpeg), BLUE_CHROMA, ACROSS, "u8 0 10 30 40"},
      {SITED (4, 1, mpeg2), BLUE_CHROMA, ACROSS, "u8 0 20 40 40"},
      {SITED (1, 4, mpeg2), BLUE_CHROMA, DOWN, "u8 0 10 30 40"},
      {SITED (1, 4, cosited), BLUE_CHROMA, DOWN, "u8 0 20 40 40"},
  };

  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_raw_file_is_cut_anywhere)
{
  static const gchar caps[] = VIDEO (I420_10LE, 7, 5);
  static const gsize cuts[] = {1, 77, 300, 1000};
  GstHarness *harness = gv_test_harness (caps, "gpuvecop " TO_FLOATS);
  g_autoptr (GstBuffer) file = gst_buffer_new ();

  for (guint frame = 0; frame < 4; frame++)
    file = gst_buffer_append (file, noise_frame (caps, PLANES_TIGHT, NULL));
  flush (harness, GST_FORMAT_BYTES);

  const gsize size = gst_buffer_get_size (file);
  for (gsize i = 0; i < G_N_ELEMENTS (cuts); i++) {
    for (gsize at = 0; at < size; at += cuts[i])
      push_buffer (harness,
          gst_buffer_copy_region (
              file, GST_BUFFER_COPY_MEMORY, at, MIN (cuts[i], size - at)));
    fail_unless_equals_int (gst_harness_buffers_in_queue (harness), 4);
    for (guint frame = 0; frame < 4; frame++)
      expect_colours (harness, caps, (Meaning){BT601});
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

/* A block of 2 x 2 whose mirror images all give red 3, green 2 and blue 1. */
static GstBuffer *
mosaic (const gchar *pattern, guint bits, gboolean is_big_endian, gsize stride)
{
  guint8 *bytes = g_malloc0 (2 * stride);

  for (guint i = 0; i < 4; i++) {
    const guint value = (pattern[i] == 'r'          ? 3U
                                : pattern[i] == 'g' ? 2U
                                                    : 1U)
        << (bits - 2);
    guint8 *at = bytes + i / 2 * stride + (gsize) i % 2 * (bits > 8 ? 2 : 1);

    if (bits == 8)
      *at = value;
    else if (is_big_endian)
      GST_WRITE_UINT16_BE (at, value);
    else
      GST_WRITE_UINT16_LE (at, value);
  }
  return gst_buffer_new_wrapped (bytes, 2 * stride);
}

static void
check_mosaic (GstHarness *harness, const gchar *pattern, guint bits,
    const gchar *byte_order)
{
  g_autofree gchar *depth = g_strdup_printf ("%u%s", bits, byte_order);
  g_autofree gchar *caps =
      g_strdup_printf ("video/x-bayer,width=2,height=2,format=%s%s", pattern,
          bits > 8 ? depth : "");
  const gfloat one = (gfloat) (1 << (bits - 2));
  const gfloat most = (gfloat) ((1 << bits) - 1);
  gfloat pixels[4][3];

  for (guint i = 0; i < 12; i++)
    pixels[i / 3][i % 3] = (gfloat) (3 - i % 3) * one / most;
  gst_harness_set_src_caps_str (harness, caps);
  /* Rows as bayer2rgb has them, and as gray ones would be. */
  for (gsize stride = bits > 8 ? 8 : 4; stride >= 4; stride -= 4) {
    push_buffer (harness, mosaic (pattern, bits, *byte_order == 'b', stride));
    gv_assert_bytes_at (caps, gv_test_pull (harness), pixels, sizeof pixels);
  }
}

GST_START_TEST (test_every_bayer_format)
{
  static const gchar *const patterns[] = {"rggb", "bggr", "grbg", "gbrg"};
  GstHarness *harness =
      gv_test_harness (BAYER (rggb, 2, 2), "gpuvecop op=demosaic,unit,tensor");

  for (gsize p = 0; p < G_N_ELEMENTS (patterns); p++) {
    for (guint bits = 8; bits <= 16; bits += 2) {
      check_mosaic (harness, patterns[p], bits, "le");
      check_mosaic (harness, patterns[p], bits, "be");
    }
  }
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

static GstBuffer *
bayer_window (guint x, guint y)
{
  GstBuffer *buffer = buffer_of ("u8 0 0 0 0 0 0 0 0 9 6 0 0 0 0 6 3 0 0");
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_FORMAT_ENCODED, 4, 2, 1,
      (gsize[GST_VIDEO_MAX_PLANES]){6}, (gint[GST_VIDEO_MAX_PLANES]){6});
  *crop = (GstVideoCropMeta){crop->meta, x, y, 2, 2};
  return buffer;
}

GST_START_TEST (test_bayer_has_metas_too)
{
  GstHarness *harness =
      gv_test_harness (BAYER (rggb, 2, 2), "gpuvecop op=demosaic");

  push_buffer (harness, bayer_window (2, 0));
  gv_assert_caps (harness, VIDEO (RGB, 2, 2));
  expect (harness, "u8 9 6 3 9 6 3 0 0 9 6 3 9 6 3 0 0");
  gst_harness_teardown (harness);
}
GST_END_TEST

static void
check_bad_buffer (const gchar *caps, GstBuffer *buffer, const gchar *words)
{
  GstHarness *harness = gv_test_harness (caps, "gpuvecop op=%s",
      g_str_has_prefix (caps, "video/x-bayer") ? "demosaic" : "rgb");

  fail_unless_equals_int (gst_harness_push (harness, buffer), GST_FLOW_ERROR);
  fail_unless_equals_int (gst_harness_buffers_in_queue (harness), 0);
  expect_message (harness->element, GST_MESSAGE_ERROR, words);
  gst_harness_teardown (harness);
}

static GstBuffer *
shortened (GstBuffer *buffer, gssize bytes)
{
  gst_buffer_set_size (buffer, (gssize) gst_buffer_get_size (buffer) - bytes);
  return buffer;
}

GST_START_TEST (test_buffers_that_cannot_be_read)
{
  static const gchar nv12[] = VIDEO (NV12, 4, 4), large[] = VIDEO (NV12, 8, 8);
  GstBuffer *narrow = noise_frame (nv12, PLANES_PADDED, NULL);
  GstBuffer *before = noise_frame (nv12, PLANES_UPSIDE_DOWN, NULL);

  gst_buffer_get_video_meta (narrow)->stride[1] = 3;
  gst_buffer_get_video_meta (before)->offset[1] = 5;
  check_bad_buffer (nv12, narrow, "stride 3");
  check_bad_buffer (nv12, before, "offset 5");
  check_bad_buffer (
      nv12, shortened (noise_frame (nv12, PLANES_TIGHT, NULL), 1), "23 bytes");
  check_bad_buffer (
      nv12, shortened (noise_frame (nv12, PLANES_APART, NULL), 17), "too few");
  check_bad_buffer (
      nv12, noise_frame (VIDEO (I420, 4, 4), PLANES_PADDED, NULL), "I420");
  check_bad_buffer (nv12, noise_window (large, 1, 0, 4, 4), "2 x 2");
  check_bad_buffer (nv12, noise_window (large, 0, 3, 4, 4), "crop step");
  check_bad_buffer (VIDEO (NV12, 4, 4) ",interlace-mode=interleaved",
      noise_window (large, 0, 2, 4, 4), "2 x 4");
  check_bad_buffer (VIDEO (YUY2, 4, 4),
      noise_window (VIDEO (YUY2, 8, 8), 3, 0, 4, 4), "2 x 1");
  check_bad_buffer (BAYER (rggb, 2, 2), bayer_window (1, 0), "2 x 2");
}
GST_END_TEST

GST_START_TEST (test_odd_corners_that_split_no_chroma)
{
  GstHarness *harness =
      gv_test_harness (VIDEO (YUY2, 3, 3), "gpuvecop " TO_FLOATS);

  push_buffer (harness, noise_window (VIDEO (YUY2, 8, 8), 2, 3, 3, 3));
  expect_colours (
      harness, VIDEO (YUY2, 3, 3), (Meaning){BT601, .x = 2, .y = 3});
  gst_harness_set_src_caps_str (harness, VIDEO (Y444, 3, 3));
  push_buffer (harness, noise_window (VIDEO (Y444, 8, 8), 5, 1, 3, 3));
  expect_colours (
      harness, VIDEO (Y444, 3, 3), (Meaning){BT601, .x = 5, .y = 1});
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_caps_that_cannot_be_converted)
{
  static const Refusal refusals[] = {
      {VIDEO (NV12, 4, 4) ",colorimetry=sRGB", "op=rgb", {"sRGB", "no matrix"}},
      {VIDEO (NV12, 4, 4) ",colorimetry=vivid", "op=rgb", {"vivid", "bt709"}},
      {VIDEO (NV12, 4, 4) ",interlace-mode=fields", "op=rgb",
          {"interlace-mode=fields", "deinterlace"}},
      {VIDEO (YUY2, 4, 4) ",interlace-mode=alternate", "op=luma",
          {"interlace-mode=alternate"}},
      {VIDEO (RGB, 4, 4) ",interlace-mode=fields", "op=flip:v",
          {"interlace-mode=fields"}},
      {VIDEO (NV12, 32770, 2), "op=rgb", {"32768"}},
  };

  check_refusals (refusals);
}
GST_END_TEST

void
add_encoding_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "encodings");

  tcase_add_test (tests, test_every_format_in_every_layout);
  tcase_add_test (tests, test_every_format_keeps_the_colour_of_a_source);
  tcase_add_test (tests, test_caps_say_what_the_numbers_mean);
  tcase_add_test (tests, test_linear_chroma_follows_the_site);
  tcase_add_test (tests, test_raw_file_is_cut_anywhere);
  tcase_add_test (tests, test_every_bayer_format);
  tcase_add_test (tests, test_bayer_has_metas_too);
  tcase_add_test (tests, test_buffers_that_cannot_be_read);
  tcase_add_test (tests, test_odd_corners_that_split_no_chroma);
  tcase_add_test (tests, test_caps_that_cannot_be_converted);
}
