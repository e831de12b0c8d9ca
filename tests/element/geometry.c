/* GstGpuvecGeometryMeta, and the other metas and flags after geometry steps. */
#include "frames.h"

#include <math.h>

#define META "GstGpuvecGeometryMeta"
#define SOURCE VIDEO (GRAY8, 16, 8)
#define OP(chain) " ! gpuvecop op=" chain

/* xx, xy, x0, yx, yy and y0; all zeros if there is to be no meta. */
typedef gdouble Affine[6];

static void
expect_geometry (const gchar *place, GstBuffer *buffer, const Affine affine,
    gint width, gint height)
{
  static const gchar *const names[] = {"xx", "xy", "x0", "yx", "yy", "y0"};
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, META);
  gint source_width = 0, source_height = 0;

  if (affine[0] == 0 && affine[1] == 0) {
    fail_if (meta != NULL, "%s gives a meta", place);
    return;
  }
  fail_unless (meta &&
          gst_buffer_get_n_meta (buffer, ((GstMeta *) meta)->info->api) == 1,
      "%s gives no meta, or two", place);

  const GstStructure *fields = gst_custom_meta_get_structure (meta);
  g_autofree gchar *text = gst_structure_to_string (fields);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    gdouble value = NAN;

    gst_structure_get_double (fields, names[i], &value);
    fail_unless (fabs (value - affine[i]) < 1e-12, "%s gives %s", place, text);
  }
  gst_structure_get_int (fields, "source-width", &source_width);
  gst_structure_get_int (fields, "source-height", &source_height);
  fail_unless (source_width == width && source_height == height, "%s gives %s",
      place, text);
}

static void
check_line (const gchar *line, const Affine affine, gint width, gint height)
{
  GstElement *pipeline =
      gv_test_parse ("videotestsrc num-buffers=1 ! " SOURCE
                     "%s ! appsink name=out wait-on-eos=false",
          line);

  gv_test_play_to_eos (pipeline);

  g_autoptr (GstSample) sample = gst_app_sink_try_pull_sample (
      GST_APP_SINK (gv_test_child (pipeline, "out")), 0);
  g_autoptr (GstBuffer) copy =
      gst_buffer_copy_deep (gst_sample_get_buffer (sample));
  g_clear_pointer (&sample, gst_sample_unref);
  gv_test_stop (pipeline);
  expect_geometry (line, copy, affine, width, height);
}

GST_START_TEST (test_meta_leads_to_the_first_source)
{
  static const struct {
    const gchar *line;
    Affine affine;
  } cases[] = {
      {OP ("resize:4x4"), {4, 0, 0, 0, 2, 0}},
      {OP ("rgb,letterbox:8x8,cast:f16,planar"), {2, 0, 0, 0, 2, -4}},
      {OP ("crop:4x2:3:5"), {1, 0, 3, 0, 1, 5}},
      {OP ("flip:h"), {-1, 0, 16, 0, 1, 0}},
      {OP ("rotate:90"), {0, 1, 0, -1, 0, 8}},
      {OP ("resize:8x4,slice:3::axis=-2"), {2, 0, 6, 0, 2, 0}},
      {OP ("inc")},
      {OP ("blur:3")},
      {OP ("slice:3::axis=-2")},
      {OP ("flip:h,remap:@map.npy")},

      {OP ("flip:h") " ! queue ! tee ! videoconvert ! video/x-raw,format=I420",
          {-1, 0, 16, 0, 1, 0}},
      {OP ("crop:8x4:2:1") OP ("resize:4x4"), {2, 0, 2, 0, 1, 1}},
      {OP ("rotate:90") OP ("rotate:270"), {1, 0, 0, 0, 1, 0}},
      {OP ("resize:4x4") OP ("inc"), {4, 0, 0, 0, 2, 0}},
      {OP ("resize:4x4,tensor") OP ("inc"), {4, 0, 0, 0, 2, 0}},
      {OP ("resize:4x4") OP ("rgb,blur:3,planar") OP ("flatten"),
          {4, 0, 0, 0, 2, 0}},
      {OP ("resize:4x4") OP ("slice:1::axis=-3"), {4, 0, 0, 0, 2, 2}},
      {OP ("resize:4x2") OP ("transpose:1:0:2"), {0, 4, 0, 4, 0, 0}},
      {OP ("resize:4x4") OP ("remap:@map.npy")},
      {OP ("resize:4x4") OP ("flatten,slice:2:")},
      {OP ("rgb,resize:4x2,planar") OP ("slice:2:")},
  };

  write_npy ("map.npy", "f32 0 0 1 1", 1, 2, 2, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    check_line (cases[i].line, cases[i].affine, 16, 8);

  /* The scaler passes on a meta that is not about its frames. */
  check_line (OP ("flip:h") " ! videoscale ! video/x-raw,width=4,height=6" OP (
                  "flip:v"),
      (Affine){1, 0, 0, 0, -1, 6}, 4, 6);
}
GST_END_TEST

GST_START_TEST (test_meta_follows_a_moving_crop)
{
  /* p0 and p1, and the corner that they give. */
  static const gdouble moves[][4] = {
      {0, 0, 0, 0}, {2.5, 0.6, 2, 1}, {99, -3, 3, 0}};
  GstHarness *harness = gv_test_harness (
      VIDEO (GRAY8, 4, 2), "gpuvecop op=crop:1x1:p0:p1,flatten");

  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++) {
    const gdouble x = moves[i][2], y = moves[i][3];
    guint8 pixel;

    g_object_set (harness->element, "p0", moves[i][0], "p1", moves[i][1], NULL);
    push (harness, "u8 0 1 2 3 10 11 12 13");

    g_autoptr (GstBuffer) buffer = gst_harness_pull (harness);
    expect_geometry ("crop", buffer, (Affine){1, 0, x, 0, 1, y}, 4, 2);
    gst_buffer_extract (buffer, 0, &pixel, 1);
    fail_unless_equals_int (pixel, (gint) (x + 10 * y));
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

static void
add_overlay (GstBuffer *frame)
{
  g_autoptr (GstBuffer) pixel = buffer_of ("u8 1 2 3 4");

  gst_buffer_add_video_meta (
      pixel, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 1, 1);

  GstVideoOverlayRectangle *rectangle =
      gst_video_overlay_rectangle_new_raw (pixel, 0, 0, 1, 1, 0);
  GstVideoOverlayComposition *overlay =
      gst_video_overlay_composition_new (rectangle);
  gst_buffer_add_video_overlay_composition_meta (frame, overlay);
  gst_video_overlay_composition_unref (overlay);
  gst_video_overlay_rectangle_unref (rectangle);
}

GST_START_TEST (test_places_and_fields_do_not_outlast_a_move)
{
  static const gchar caps[] = VIDEO (
      NV12, 4, 4) ",interlace-mode=interleaved,field-order=top-field-first";
  const guint fields =
      GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF;
  const gboolean stays = __i__;
  GstHarness *harness =
      gv_test_harness (caps, "gpuvecop op=rgb,%s", stays ? "blur:3" : "flip:v");
  GstBuffer *frame = noise_frame (caps, PLANES_PADDED, NULL);

  GST_BUFFER_PTS (frame) = GST_SECOND;
  GST_BUFFER_FLAG_SET (frame, fields | GST_BUFFER_FLAG_MARKER);
  gst_buffer_add_video_region_of_interest_meta (frame, "face", 0, 0, 1, 1);
  gst_buffer_add_video_caption_meta (
      frame, GST_VIDEO_CAPTION_TYPE_CEA608_RAW, (const guint8 *) "ab", 2);
  add_overlay (frame);
  push_buffer (harness, frame);

  g_autoptr (GstBuffer) result = gst_harness_pull (harness);
  g_autoptr (GstCaps) output = gst_pad_get_current_caps (harness->sinkpad);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (result), GST_SECOND);
  fail_unless (GST_BUFFER_FLAG_IS_SET (result, GST_BUFFER_FLAG_MARKER));
  fail_unless_equals_int (
      GST_BUFFER_FLAGS (result) & fields, stays ? fields : 0);
  fail_unless_equals_int (
      gst_structure_has_field (
          gst_caps_get_structure (output, 0), "field-order"),
      stays);
  fail_unless_equals_int (
      gst_buffer_get_video_region_of_interest_meta (result) != NULL, stays);
  fail_unless_equals_int (
      gst_buffer_get_video_overlay_composition_meta (result) != NULL, stays);
  fail_unless (gst_buffer_get_video_caption_meta (result) != NULL);
  fail_if (gst_buffer_get_video_meta (result) != NULL);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_overlay_does_not_outlast_a_slice)
{
  GstHarness *harness =
      gv_test_harness (VIDEO (GRAY8, 4, 1), "gpuvecop op=slice:1::axis=-2");
  GstBuffer *frame = buffer_of ("u8 1 2 3 4");

  add_overlay (frame);
  push_buffer (harness, frame);

  g_autoptr (GstBuffer) result = gst_harness_pull (harness);
  fail_if (gst_buffer_get_video_overlay_composition_meta (result) != NULL);
  gst_harness_teardown (harness);
}
GST_END_TEST

void
add_geometry_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "geometry");

  tcase_add_test (tests, test_meta_leads_to_the_first_source);
  tcase_add_test (tests, test_meta_follows_a_moving_crop);
  tcase_add_test (tests, test_overlay_does_not_outlast_a_slice);
  tcase_add_loop_test (
      tests, test_places_and_fields_do_not_outlast_a_move, 0, 2);
}
