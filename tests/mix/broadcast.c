/* Inputs that are smaller than the value, on every back end. */
#include "rig.h"

/* Each item of sink_0 is zeros, and sink_1 counts up. So the sum shows which
 * element each place has met. */
typedef struct {
  const gchar *first, *other;
  gsize first_size, shape[3], other_sides[3];
  gsize other_stride; /* in bytes; 0 if it is tight */
} Meeting;

static const Meeting meetings[] = {
    {RIG_VIDEO (RGB, 37, 5), RIG_VIDEO (GRAY8, 37, 5), 560, {5, 37, 3},
        {5, 37, 1}, 40},
    {RIG_VIDEO (BGRx, 16, 5), RIG_VIDEO (GRAY8, 16, 5), 320, {5, 16, 3},
        {5, 16, 1}},
    {RIG_VIDEO (RGB, 4, 4), RIG_VIDEO (GRAY8, 4, 1), 48, {4, 4, 3}, {1, 4, 1}},
    {RIG_VIDEO (RGB, 4, 4), RIG_VIDEO (RGB, 1, 4), 48, {4, 4, 3}, {4, 1, 3}, 4},
    {RIG_VIDEO (BGR, 37, 5), RIG_TENSOR (uint8, "3:1:1:1"), 560, {5, 37, 3},
        {1, 1, 3}},
    {RIG_VIDEO (RGB, 3, 3), RIG_TENSOR (uint8, "3"), 36, {3, 3, 3}, {1, 1, 3}},
    {RIG_VIDEO (RGB, 37, 5), RIG_TENSOR (uint8, "1"), 560, {5, 37, 3},
        {1, 1, 1}},
    {RIG_VIDEO (RGB, 4, 1), RIG_TENSOR (uint8, "1"), 12, {1, 4, 3}, {1, 1, 1}},
    {RIG_VIDEO (RGB, 37, 5), RIG_VECTORS (u8, 3), 560, {5, 37, 3}, {1, 1, 3}},
    {RIG_VIDEO (RGB, 37, 5), RIG_TENSOR (uint8, "37:5"), 560, {5, 37, 3},
        {5, 37, 1}},
    {RIG_VIDEO (GRAY8, 4, 4), RIG_TENSOR (uint8, "4:4"), 16, {4, 4, 1},
        {4, 4, 1}},
    {RIG_VIDEO (GRAY8, 4, 1), RIG_TENSOR (uint8, "4:1"), 4, {1, 4, 1},
        {1, 4, 1}},
    {RIG_VIDEO (RGB, 4, 5), RIG_TENSOR (uint8, "1:5"), 60, {5, 4, 3},
        {5, 1, 1}},
    {RIG_VIDEO (RGB, 4, 5), RIG_TENSOR (uint8, "3:4"), 60, {5, 4, 3},
        {1, 4, 3}},
    {RIG_VIDEO (RGB, 4, 4), RIG_TENSOR (uint8, "1:1:4"), 48, {4, 4, 3},
        {4, 1, 1}},
    /* The value's own shape, though (H, W) could be read into it. */
    {RIG_VIDEO (RGB, 4, 1), RIG_TENSOR (uint8, "3:4"), 12, {1, 4, 3},
        {1, 4, 3}},
    {RIG_TENSOR (uint8, "8:5:3"), RIG_TENSOR (uint8, "8:5"), 120, {3, 5, 8},
        {1, 5, 8}},
    {RIG_TENSOR (uint8, "8:5:3"), RIG_TENSOR (uint8, "1:1:3"), 120, {3, 5, 8},
        {3, 1, 1}},
    {RIG_TENSOR (uint8, "3:4:5"), RIG_VIDEO (GRAY8, 4, 5), 60, {5, 4, 3},
        {5, 4, 1}},
    {RIG_VECTORS (u8, 19), RIG_VECTORS (u8, 1), 19, {1, 1, 19}, {1, 1, 1}},
};

GST_START_TEST (each_element_meets_the_right_one)
{
  const Meeting *line = &meetings[__i__ / 2];
  const gsize *shape = line->shape, *sides = line->other_sides;
  const gsize stride =
      line->other_stride ? line->other_stride : sides[1] * sides[2];
  g_autofree gchar *props =
      g_strdup_printf ("op=add:sink_1,reshape:-1 fuse=%d", __i__ % 2);
  GstElement *rig = RIG (props, line->first, line->other);
  g_autoptr (GByteArray) expected = g_byte_array_new ();
  g_autofree guint8 *zeros = g_malloc0 (line->first_size);
  g_autofree guint8 *other = g_malloc (sides[0] * stride);

  for (guint item = 0; item < 2; item++) {
    for (gsize i = 0; i < sides[0] * stride; i++)
      other[i] = (guint8) (i + 1 + (gsize) item * 50);
    rig_push (rig, 0, item * GST_SECOND, zeros, line->first_size);
    rig_push (rig, 1, item * GST_SECOND, other, sides[0] * stride);
    for (gsize i = 0; i < shape[0] * shape[1] * shape[2]; i++) {
      const gsize y = i / shape[2] / shape[1] % sides[0];
      const gsize x = i / shape[2] % shape[1] % sides[1];

      g_byte_array_append (expected,
          &other[y * stride + x * sides[2] + i % shape[2] % sides[2]], 1);
    }
  }
  gv_assert_bytes (rig_output (rig), expected->data, expected->len);
  expect_no_complaint (rig);
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_mask_blends_in_a_formula_and_alpha_stays)
{
  GstElement *rig =
      RIG ("op=expr:where(sink_1,sink_2,x)", RIG_VIDEO (BGRA, 2, 1),
          RIG_VIDEO (GRAY8, 2, 1), RIG_TENSOR (float32, "3"));

  rig_push (rig, 0, 0, GV_VALUES (guint8, 1, 2, 3, 4, 5, 6, 7, 8));
  rig_push (rig, 1, 0, GV_VALUES (guint8, 0, 255, 9, 9));
  rig_push (rig, 2, 0, GV_VALUES (gfloat, 10, 20, 30));
  gv_assert_bytes (
      rig_output (rig), GV_VALUES (guint8, 1, 2, 3, 4, 30, 20, 10, 8));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (each_of_several_formulas_reads_the_one_channel)
{
  GstElement *rig = RIG ("op=expr:x[1]*sink_1;x[0]+sink_1[1]",
      RIG_AUDIO (S16LE, 2), RIG_AUDIO (S16LE, 1));

  rig_push (rig, 0, 0, GV_VALUES (gint16, 1, 2, 3, 4));
  rig_push (rig, 1, 0, GV_VALUES (gint16, 10, 100));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint16, 20, 11, 400, 103));
  gv_test_stop (rig);
}
GST_END_TEST;

/* The envelope starts late, comes in other cuts, and ends first. */
GST_START_TEST (a_mono_envelope_shapes_stereo)
{
  enum {
    SAMPLES = 301,
    LATE = 3,
    CUT = 100,
    SHORT = 250
  };
  GstElement *rig = RIG ("op=mul", RIG_AUDIO (F32LE, 2), RIG_AUDIO (F32LE, 1));
  gfloat sound[SAMPLES][2], envelope[SAMPLES], expected[SAMPLES][2];

  for (gint i = 0; i < SAMPLES; i++) {
    envelope[i] = i >= LATE && i < SHORT ? (gfloat) i / 256 : 0;
    for (gint c = 0; c < 2; c++) {
      sound[i][c] = (gfloat) (i + 1000 * c);
      expected[i][c] = sound[i][c] * envelope[i];
    }
  }
  rig_push (rig, 0, 0, sound, sizeof sound);
  rig_push (rig, 1, LATE * GST_MSECOND, envelope + LATE,
      (CUT - LATE) * sizeof (gfloat));
  rig_push (rig, 1, CUT * GST_MSECOND, envelope + CUT,
      (SHORT - CUT) * sizeof (gfloat));
  gv_assert_bytes (rig_output (rig), expected, sizeof expected);
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (y_is_one_number_for_each_vector)
{
  enum {
    MOST = 11,
    VECTORS = 20
  };
  const gsize side = __i__ ? MOST : 3;
  gfloat matrix[MOST * MOST] = {0}, x[VECTORS * MOST], y[VECTORS];
  gfloat expected[VECTORS * MOST];

  for (gsize i = 0; i < VECTORS * side; i++) {
    const gsize vector = i / side;

    matrix[i % side * (side + 1)] = 3;
    x[i] = (gfloat) i;
    y[vector] = (gfloat) (1000 * vector);
    expected[i] = 3 * x[i] + 2 * y[vector];
  }

  g_autofree gchar *props = g_strdup_printf (
      "length=%zu op=sgemv:@%s:beta=2:y=sink_1", side,
      gv_test_file ("A.f32", matrix, (gssize) (side * side * sizeof (gfloat))));
  GstElement *rig = RIG (props, "", RIG_VECTORS (f32, 1));
  rig_push (rig, 0, RIG_UNTIMED, x, VECTORS * side * sizeof (gfloat));
  rig_push (rig, 1, RIG_UNTIMED, y, sizeof y);
  gv_assert_bytes (
      rig_output (rig), expected, VECTORS * side * sizeof (gfloat));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (two_by_two_repeats_over_a_mosaic)
{
  GstElement *rig = RIG ("op=sub:sink_1,demosaic,slice:2:3:axis=-2,"
                         "slice:3:4:axis=-3,flatten",
      "video/x-bayer,format=rggb,width=4,height=4,framerate=1/1",
      RIG_TENSOR (uint8, "2:2"));
  guint8 frame[16];

  memset (frame, 100, sizeof frame);
  rig_push (rig, 0, 0, frame, sizeof frame);
  rig_push (rig, 0, GST_SECOND, frame, sizeof frame);
  rig_push (rig, 1, 0, GV_VALUES (guint8, 1, 2, 3, 4, 10, 20, 30, 40));
  gv_assert_bytes (
      rig_output (rig), GV_VALUES (guint8, 99, 97, 96, 90, 70, 60));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (each_frame_loses_the_mean_from_another_element)
{
  GstElement *rig = gv_test_parse (
      "gpuvecmix name=m op=sub,cast:i8 ! " RIG_SINK
      " appsrc name=in0 format=time caps=%s ! tee name=t  t. ! queue ! m.sink_0"
      " t. ! queue ! gpuvecop op=mean:-3:-2 ! m.sink_1",
      RIG_VIDEO (BGRx, 2, 1));

  gst_element_set_state (rig, GST_STATE_PLAYING);
  rig_push (rig, 0, 0, GV_VALUES (guint8, 10, 20, 30, 0, 16, 24, 32, 0));
  rig_push (rig, 0, GST_SECOND, GV_VALUES (guint8, 9, 9, 90, 0, 9, 7, 50, 0));
  gv_assert_bytes (rig_output (rig),
      GV_VALUES (gint8, -1, -2, -3, 1, 2, 3, 20, 1, 0, -20, -1, 0));
  expect_no_complaint (rig);
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_converter_still_makes_the_values_shape)
{
  static const gchar *const lines[][3] = {
      {"videotestsrc num-buffers=1 ! " RIG_VIDEO (RGB, 8, 4),
          "videotestsrc num-buffers=1 ! " RIG_VIDEO (
              GRAY8, 8, 1) " ! videoconvert ! videoscale",
          "video/x-raw,format=RGB,width=8,height=4"},
      {"audiotestsrc num-buffers=1 ! " RIG_AUDIO (F32LE, 2),
          "audiotestsrc num-buffers=1 ! " RIG_AUDIO (
              F32LE, 1) " ! audioconvert",
          "audio/x-raw,channels=2"},
  };
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=mul ! fakesink %s ! m.sink_0 %s ! m.sink_1",
      lines[__i__][0], lines[__i__][1]);

  gv_test_play_to_eos (pipeline);
  rig_assert_caps (pipeline, "sink_1", lines[__i__][2]);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_mismatch_gives_both_shapes)
{
  static const gchar *const lines[][6] = {
      {"op=add", RIG_VIDEO (GRAY8, 4, 2), RIG_VIDEO (RGB, 4, 2), "(2, 4, 1)",
          "(2, 4, 3)", "same shape"},
      {"op=add", RIG_VIDEO (RGB, 4, 2), RIG_VIDEO (GRAY8, 2, 2), "(2, 4, 3)",
          "(2, 2, 1)", "(H, W)"},
      {"op=add", RIG_AUDIO (S16LE, 1), RIG_AUDIO (S16LE, 2), "audio (1)",
          "audio (2)", "the same or 1"},
      {"op=add", RIG_TENSOR (uint8, "3"), RIG_TENSOR (uint8, "3:2"), "(3)",
          "(2, 3)", "the same or 1"},
      {"op=expr:x[0]+sink_1", RIG_VECTORS (u8, 3), RIG_VECTORS (u8, 3), "(1)",
          "(3)", "the same or 1"},
      /* A value for each row, or for each column? */
      {"op=add", RIG_VIDEO (RGB, 4, 4), RIG_TENSOR (uint8, "4"), "(4, 4, 3)",
          "(4)", "(C)"},
      {"op=add", RIG_VIDEO (RGB, 4, 4), RIG_TENSOR (uint8, "1:4"), "(4, 4, 3)",
          "(4, 1)", "may be"},
      {"op=add", RIG_VIDEO (RGB, 3, 3), RIG_TENSOR (uint8, "3:3"), "(3, 3, 3)",
          "(3, 3)", "may be"},
      {"op=add", RIG_VIDEO (RGB, 4, 2), RIG_AUDIO (S16LE, 1), "(2, 4, 3)",
          "audio (1)", "one sample"},
      {"op=add", RIG_AUDIO (S16LE, 2), RIG_VIDEO (GRAY8, 1, 1), "audio (2)",
          "(1, 1, 1)", "one sample"},
  };
  const gchar *const *line = lines[__i__];
  g_autofree gchar *error = rig_refusal (RIG (line[0], line[1], line[2]));

  gv_assert_mentions (error, "step 1", "sink_1", line[3], line[4], line[5]);
}
GST_END_TEST;

GST_START_TEST (a_kernel_needs_the_whole_shape)
{
  g_autofree gchar *props = g_strdup_printf ("op=kernel:@%s:k:sink_1",
      gv_test_file ("k.cl",
          "kernel void k (global const float *a, global const float *b,\n"
          "    global float *c) {}\n",
          -1));
  g_autofree gchar *error =
      rig_refusal (RIG (props, RIG_VECTORS (f32, 2), RIG_VECTORS (f32, 1)));

  gv_assert_mentions (error, "(1)", "(2)", "same shape");
}
GST_END_TEST;

static Suite *
mix_broadcast_suite (void)
{
  Suite *suite = suite_create ("mix-broadcast");
  TCase *all = gv_test_case (suite, "broadcast");

  tcase_add_loop_test (
      all, each_element_meets_the_right_one, 0, 2 * G_N_ELEMENTS (meetings));
  tcase_add_test (all, a_mask_blends_in_a_formula_and_alpha_stays);
  tcase_add_test (all, each_of_several_formulas_reads_the_one_channel);
  tcase_add_test (all, a_mono_envelope_shapes_stereo);
  tcase_add_loop_test (all, y_is_one_number_for_each_vector, 0, 2);
  tcase_add_test (all, two_by_two_repeats_over_a_mosaic);
  tcase_add_test (all, each_frame_loses_the_mean_from_another_element);
  if (gv_test_on_cpu ()) {
    tcase_add_loop_test (all, a_converter_still_makes_the_values_shape, 0, 2);
    tcase_add_loop_test (all, a_mismatch_gives_both_shapes, 0, 10);
  } else {
    tcase_add_test (all, a_kernel_needs_the_whole_shape);
  }
  return suite;
}

GV_TEST_MAIN (mix_broadcast)
