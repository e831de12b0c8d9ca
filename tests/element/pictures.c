/* The formats that video leaves in after colour and geometry steps, and what
 * its caps say. */
#include "frames.h"

#define RAW(fields) "video/x-raw," fields
/* Red 255, green 51 and blue 0, and the fourth byte 7. */
#define RGBA_PIXEL "u8 255 51 0 7"
#define GRAY_NV12 "u8 126 126 0 0 126 126 0 0 128 128 0 0"

typedef struct {
  const gchar *caps, *op, *downstream, *output_caps;
  const gchar *input, *output; /* NULL for zeros, and for anything */
} Link;

static GstHarness *
harness_between (const gchar *caps, const gchar *op, const gchar *downstream)
{
  g_autoptr (GstElement) element = gv_test_parse ("gpuvecop op=%s", op);
  GstHarness *harness = gst_harness_new_with_element (element, "sink", "src");

  gst_harness_set_sink_caps_str (harness, downstream);
  gst_harness_set_src_caps_str (harness, caps);
  return harness;
}

static GstBuffer *
zeros_for (const gchar *caps)
{
  const gsize size = video_info (caps).size;

  return gst_buffer_new_wrapped (g_malloc0 (size), size);
}

static void
check_links (const Link *links, gsize count)
{
  for (const Link *link = links; link < links + count; link++) {
    GstHarness *harness =
        harness_between (link->caps, link->op, link->downstream);
    g_autofree gchar *place =
        g_strjoin (" ! ", link->caps, link->op, link->downstream, NULL);

    push_buffer (harness,
        link->input ? buffer_of (link->input) : zeros_for (link->caps));
    gv_assert_caps_at (place, harness, link->output_caps);
    if (link->output)
      expect_bytes_at (place, gv_test_pull (harness), link->output);
    expect_no_complaint (harness->element);
    gst_harness_teardown (harness);
  }
}

GST_START_TEST (test_rgb_orders)
{
  static const Link links[] = {
      {VIDEO (RGBA, 1, 1), "bgr", "ANY", RAW ("format=RGBA"), RGBA_PIXEL,
          RGBA_PIXEL},
      {VIDEO (RGBA, 1, 1), "rgb", RAW ("format={I420,BGR,RGBA}"),
          RAW ("format=RGBA"), RGBA_PIXEL, RGBA_PIXEL},
      {VIDEO (RGBA, 1, 1), "rgb", RAW ("format={RGB,xBGR,ABGR}"),
          RAW ("format=ABGR"), RGBA_PIXEL, "u8 7 0 51 255"},
      {VIDEO (RGBx, 1, 1), "rgb", RAW ("format=RGBA"), RAW ("format=RGBA"),
          RGBA_PIXEL, "u8 255 51 0 255"},
      {VIDEO (RGBx, 1, 1), "bgr,mul:0:1:0.2", RAW ("format=BGR"),
          RAW ("format=BGR"), RGBA_PIXEL, "u8 0 51 51 0"},
      {VIDEO (GRAY8, 1, 1), "rgb", RAW ("format=ARGB"), RAW ("format=ARGB"),
          "u8 9 0 0 0", "u8 255 9 9 9"},
      {VIDEO (NV12, 2, 2), "rgb", RAW ("format=NV12;video/x-raw,format=RGB"),
          RAW ("format=RGB")},
      {VIDEO (NV12, 2, 2), "bgr", "ANY", RAW ("format=BGR")},
      {VIDEO (GBR, 2, 2), "rgb", "ANY", RAW ("format=RGB")},
      {VIDEO (NV12, 2, 2), "rgb", RAW ("format={NV12,BGRx}"),
          RAW ("format=BGRx")},
      {VIDEO (NV12, 2, 2), "luma", "ANY", RAW ("format=GRAY8"), GRAY_NV12,
          "u8 128 128 0 0 128 128 0 0"},
  };

  check_links (links, G_N_ELEMENTS (links));
}
GST_END_TEST

#define TO_YUV RAW ("format={I420,NV12}")

GST_START_TEST (test_colorimetry)
{
  static const Link links[] = {
      {VIDEO (NV12, 2, 2) ",colorimetry=bt2020", "rgb", "ANY",
          RAW ("colorimetry=1:1:11:7")},
      {VIDEO (NV12, 2, 2) ",colorimetry=bt709", "rgb", RAW ("colorimetry=sRGB"),
          RAW ("format=RGB,colorimetry=sRGB")},
      {VIDEO (NV12, 2, 2), "rgb", RAW ("colorimetry=bt709"),
          RAW ("format=NV12,colorimetry=bt709")},
      {VIDEO (I420, 2, 2) ",colorimetry=1:4:0:0,chroma-site=mpeg2", "rgb",
          TO_YUV, RAW ("format=I420,colorimetry=1:4:0:0,chroma-site=jpeg")},
      {VIDEO (YUY2, 2, 2) ",colorimetry=bt709", "rgb",
          TO_YUV ",colorimetry={bt601,bt709}", RAW ("colorimetry=bt709")},
      {VIDEO (RGB, 2, 2) ",colorimetry=sRGB", "rgb", TO_YUV,
          RAW ("colorimetry=bt601")},
      {VIDEO (RGB, 2, 2), "rgb,resize:2x720", TO_YUV,
          RAW ("colorimetry=bt709")},
      {VIDEO (RGB, 2, 2) ",colorimetry=1:1:11:7", "rgb", TO_YUV,
          RAW ("colorimetry=2:4:11:7")},
      {VIDEO (NV12, 2, 2), "rgb", RAW ("format=NV12,colorimetry=1:3:5:1"),
          RAW ("colorimetry=1:3:5:1"), GRAY_NV12,
          "u8 128 128 0 0 128 128 0 0 128 128 0 0"},
  };

  check_links (links, G_N_ELEMENTS (links));
}
GST_END_TEST

#define PIXELS(width, height) "pixel-aspect-ratio=" #width "/" #height

GST_START_TEST (test_pixel_aspect_ratio_and_interlace_mode)
{
  static const Link links[] = {
      {VIDEO (RGB, 16, 9), "resize:4x4", "ANY", RAW (PIXELS (16, 9))},
      {VIDEO (RGB, 16, 9), "resize:4x4", RAW (PIXELS (1, 1)),
          RAW (PIXELS (1, 1))},
      {VIDEO (RGB, 16, 9), "resize:4x4", RAW ("pixel-aspect-ratio=[1/9,9/1]"),
          RAW (PIXELS (16, 9))},
      {VIDEO (GRAY8, 1021, 7) "," PIXELS (10, 11), "resize:3x997", "ANY",
          RAW (PIXELS (10179370, 231))},
      {VIDEO (RGB, 16, 9) "," PIXELS (4, 3), "rotate:90", "ANY",
          RAW ("width=9,height=16," PIXELS (3, 4))},
      {VIDEO (RGB, 16, 9) "," PIXELS (4, 3), "resize:8x9,rotate:270,crop:2x2",
          "ANY", RAW (PIXELS (3, 8))},
      {VIDEO (NV12, 16, 9) "," PIXELS (4, 3), "rgb,letterbox:5x5", TO_YUV,
          RAW ("format=NV12," PIXELS (4, 3))},
      {VIDEO (NV12, 4, 8) ",interlace-mode=interleaved", "rgb,blur:3", TO_YUV,
          RAW ("interlace-mode=interleaved")},
      {VIDEO (NV12, 4, 8) ",interlace-mode=interleaved", "rgb,crop:4x6", TO_YUV,
          RAW ("interlace-mode=progressive")},
  };

  check_links (links, G_N_ELEMENTS (links));
}
GST_END_TEST

/* Caps, and their components for red 200, green 40 and blue 90. */
typedef struct {
  const gchar *caps;
  guint8 components[3];
} Wish;

static void
expect_wish (GstHarness *harness, const Wish *wish)
{
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (harness->sinkpad);
  g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);
  GstVideoFrame frame;
  GstVideoInfo info;

  gv_assert_caps (harness, wish->caps);
  fail_unless (gst_video_info_from_caps (&info, current));
  fail_unless_equals_uint64 (gst_buffer_get_size (buffer), info.size);
  fail_unless (gst_video_frame_map (&frame, &info, buffer, GST_MAP_READ));
  for (guint c = 0; c < 3; c++) {
    const guint8 *row = GST_VIDEO_FRAME_COMP_DATA (&frame, c);

    for (gint y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (&info, c); y++) {
      for (gssize x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (&info, c); x++)
        fail_unless_equals_int (row[x * GST_VIDEO_INFO_COMP_PSTRIDE (&info, c)],
            wish->components[c]);
      row += GST_VIDEO_INFO_COMP_STRIDE (&info, c);
    }
  }
  gst_video_frame_unmap (&frame);
}

GST_START_TEST (test_downstream_changes_its_mind)
{
  static const Wish wishes[] = {
      {RAW ("format=RGB"), {200, 40, 90}},
      {RAW ("format=NV12,colorimetry=bt601"), {96, 126, 195}},
      {RAW ("format=NV12,colorimetry=bt709"), {83, 134, 196}},
      {RAW ("format=I420,colorimetry=1:4:0:0"), {94, 126, 204}},
      {RAW ("format=xBGR"), {200, 40, 90}},
      {RAW ("format=RGB"), {200, 40, 90}},
  };
  GstHarness *harness =
      harness_between (VIDEO (RGB, 3, 3), "rgb,add:200:40:90", wishes[0].caps);

  for (gsize i = 0; i < G_N_ELEMENTS (wishes); i++) {
    gst_harness_set_sink_caps_str (harness, wishes[i].caps);
    push_buffer (harness, zeros_for (VIDEO (RGB, 3, 3)));
    expect_wish (harness, &wishes[i]);
  }

  /* A live change keeps to what was negotiated. */
  gst_harness_set_sink_caps_str (harness, wishes[2].caps);
  g_object_set (harness->element, "op", "bgr,add:90:40:200", NULL);
  push_buffer (harness, zeros_for (VIDEO (RGB, 3, 3)));
  expect_wish (harness, &wishes[2]);
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Each field has a colour of its own, which a block of rows 0 and 1 would mix.
 */
GST_START_TEST (test_interlaced_output_follows_the_flag)
{
  GstHarness *harness =
      harness_between (VIDEO (RGB, 1, 4) ",interlace-mode=mixed", "rgb",
          RAW ("format=NV12,colorimetry=1:4:0:0"));

  for (guint has_fields = 0; has_fields <= 1; has_fields++) {
    GstBuffer *frame = buffer_of ("u8 0 0 200 0 0 0 0 0 0 0 200 0 0 0 0 0");
    guint8 chroma[8];

    GST_BUFFER_FLAG_SET (frame, has_fields * GST_VIDEO_BUFFER_FLAG_INTERLACED);
    push_buffer (harness, frame);

    g_autoptr (GstBuffer) result = gst_harness_pull (harness);
    gst_buffer_extract (result, 16, chroma, sizeof chroma);
    fail_unless_equals_int (chroma[0], has_fields ? 228 : 178);
    fail_unless_equals_int (chroma[4], has_fields ? 128 : 178);
    fail_unless_equals_int (
        GST_BUFFER_FLAG_IS_SET (result, GST_VIDEO_BUFFER_FLAG_INTERLACED),
        has_fields);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Upstream chooses before the element has started, and so knows its chain. */
GST_START_TEST (test_running_stream_meets_a_new_element)
{
  g_autoptr (GstCaps) choice = gst_caps_from_string (RAW ("format={I420,RGB}"));
  g_autoptr (GstCaps) yuv = gst_caps_from_string (VIDEO (I420, 2, 2));

  for (guint reads_yuv = 0; reads_yuv <= 1; reads_yuv++) {
    g_autoptr (GstElement) element =
        gv_test_parse ("gpuvecop op=%s", reads_yuv ? "rgb" : "inc");
    g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");
    g_autoptr (GstCaps) for_a_stream = gst_pad_query_caps (pad, choice);
    g_autoptr (GstCaps) for_a_link = gst_pad_query_caps (pad, NULL);

    fail_unless_equals_int (
        gst_caps_can_intersect (for_a_stream, yuv), reads_yuv);
    fail_unless_equals_int (gst_pad_query_accept_caps (pad, yuv), reads_yuv);
    fail_unless (gst_caps_can_intersect (for_a_link, yuv));
  }
}
GST_END_TEST

static GstPadProbeReturn
change_chain (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  g_object_set (element, "op", "mul:2", NULL);
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST (test_converter_takes_over_from_a_colour_step)
{
  GstElement *pipeline = gv_test_parse (
      "videotestsrc num-buffers=5 pattern=solid-color "
      "foreground-color=0xff404040 "
      "! " VIDEO (NV12, 4, 2) " ! videoconvert ! gpuvecop name=op op=rgb ! "
                              "video/x-raw,format=RGB ! appsink name=out "
                              "sync=false wait-on-eos=false");
  GstElement *element = gv_test_child (pipeline, "op");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "src");
  gsize size;

  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, change_chain, element, NULL);
  gv_test_play_to_eos (pipeline);
  expect_no_complaint (pipeline);

  g_autofree guint8 *bytes = g_bytes_unref_to_data (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), &size);
  fail_unless (ABS (bytes[0] - 64) <= 1 && ABS (bytes[size - 1] - 128) <= 6);
  gv_test_stop (pipeline);
}
GST_END_TEST

void
add_picture_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "pictures");

  tcase_add_test (tests, test_rgb_orders);
  tcase_add_test (tests, test_colorimetry);
  tcase_add_test (tests, test_pixel_aspect_ratio_and_interlace_mode);
  tcase_add_test (tests, test_downstream_changes_its_mind);
  tcase_add_test (tests, test_interlaced_output_follows_the_flag);
  tcase_add_test (tests, test_running_stream_meets_a_new_element);
  tcase_add_test (tests, test_converter_takes_over_from_a_colour_step);
}
