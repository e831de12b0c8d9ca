/* `stack`, on every back end. */
#include "rig.h"

#define BATCH(type, dimensions) \
  "other/tensors,types=" #type ",dimensions=(string)" dimensions

GST_START_TEST (two_to_eight_inputs_are_one_launch)
{
  enum {
    ITEMS = 2,
    MOST = 3 * 5 * 8
  };
  const guint count = (guint) __i__;
  const gsize width = count % 2 ? 7 : 8, length = width * 5 * 3;
  g_autofree gchar *item =
      g_strdup_printf (RIG_TENSOR (float32, "%zu:5:3:1"), width);
  g_autofree gchar *batch =
      g_strdup_printf (BATCH (float32, "%zu:5:3:%u"), width, count);
  const gchar *caps[9] = {NULL};
  gfloat values[ITEMS * 8 * MOST];

  for (guint input = 0; input < count; input++)
    caps[input] = item;
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = (gfloat) i / 4;

  GstElement *rig = rig_new ("op=stack", caps);
  for (guint i = 0; i < ITEMS * count; i++) {
    rig_push (rig, i % count, i / count * GST_SECOND, values + i * length,
        length * sizeof *values);
  }
  gv_assert_bytes (
      rig_output (rig), values, length * count * ITEMS * sizeof *values);
  rig_assert_caps (rig, "src", batch);
  ck_assert_uint_eq (
      gv_test_stat (gv_test_child (rig, "m"), "launches"), ITEMS);
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (pads_go_by_number_and_may_have_gaps)
{
  GstElement *pipeline =
      gv_test_parse ("gpuvecmix name=m op=mul:10,stack length=2 ! " RIG_SINK
                     " filesrc location=%s ! m.sink_7"
                     " filesrc location=%s blocksize=5 ! m.sink_0"
                     " filesrc location=%s ! m.sink_3",
          rig_ramp_file ("c.i32", 4, 700, 1), rig_ramp_file ("a.i32", 4, 1, 1),
          rig_ramp_file ("b.i32", 4, 300, 1));

  gv_test_play_to_eos (pipeline);
  gv_assert_bytes (gv_test_appsink_bytes (gv_test_child (pipeline, "out")),
      GV_VALUES (
          gint32, 10, 20, 300, 301, 700, 701, 30, 40, 302, 303, 702, 703));
  rig_assert_caps (pipeline, "src", BATCH (int32, "2:3:1:1"));
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (videos_of_any_format_go_on_through_later_steps)
{
  g_autofree gchar *props = g_strdup_printf (
      "op=rgb,stack,flip:h,sub:0:1:2,planar,cast:i16 fuse=%d", __i__);
  GstElement *rig = RIG (props, RIG_VIDEO (BGRA, 2, 1),
      RIG_VIDEO (YUY2, 2, 1) ",colorimetry=1:4:0:0", RIG_VIDEO (GRAY8, 2, 1));

  rig_push (rig, 0, 0, GV_VALUES (guint8, 30, 20, 10, 9, 60, 50, 40, 9));
  rig_push (rig, 1, 0, GV_VALUES (guint8, 100, 128, 200, 128));
  rig_push (rig, 2, 0, GV_VALUES (guint8, 0, 7, 9, 9));
  gv_assert_bytes (rig_output (rig),
      GV_VALUES (gint16, 40, 10, 49, 19, 58, 28, 200, 100, 199, 99, 198, 98, 7,
          0, 6, -1, 5, -2));
  rig_assert_caps (rig, "src", BATCH (int16, "2:1:3:3"));
  expect_no_complaint (rig);
  gv_test_stop (rig);
}
GST_END_TEST;

/* A decoder's frames, converted and stacked for a network. */
GST_START_TEST (colour_steps_fuse_in_for_any_number_of_inputs)
{
  enum {
    PIXELS = 8 * 2
  };
  const guint count = __i__ ? 8 : 3;
  const gchar *caps[9] = {NULL};
  guint8 frame[PIXELS * 3 / 2];
  gfloat expected[8][3][PIXELS];

  for (guint input = 0; input < count; input++)
    caps[input] = RIG_VIDEO (NV12, 8, 2) ",colorimetry=1:4:0:0";

  GstElement *rig = rig_new ("op=rgb,stack,mul:1:2:3,planar,cast:f32", caps);
  memset (frame, 128, sizeof frame);
  for (guint input = 0; input < count; input++) {
    for (guint i = 0; i < 3 * PIXELS; i++) {
      const guint c = i / PIXELS, pixel = i % PIXELS;

      frame[pixel] = (guint8) (input * PIXELS + pixel);
      expected[input][c][pixel] = (gfloat) (frame[pixel] * (c + 1));
    }
    rig_push (rig, input, 0, frame, sizeof frame);
  }
  gv_assert_bytes (rig_output (rig), expected, count * sizeof expected[0]);
  ck_assert_uint_eq (gv_test_stat (gv_test_child (rig, "m"), "launches"), 1);
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_batch_can_become_one_picture)
{
  GstElement *rig = RIG ("op=stack,reshape:2:4,video", RIG_GRAY, RIG_GRAY);

  rig_push_frame (rig, 0, 0, 1);
  rig_push_frame (rig, 0, GST_SECOND, 2);
  rig_push_frame (rig, 1, 0, 7);
  gv_assert_bytes (
      rig_first_pixels (rig_output (rig)), GV_VALUES (guint8, 1, 7, 2, 7));
  rig_assert_caps (rig, "src", "video/x-raw,format=GRAY8,width=4,height=2");
  gv_test_stop (rig);
}
GST_END_TEST;

static gchar *
camera (guint index, const gchar *op)
{
  static const gchar *const formats[] = {RIG_VIDEO (NV12, 32, 16),
      RIG_VIDEO (YUY2, 20, 30), RIG_VIDEO (RGB, 16, 16),
      RIG_VIDEO (I420, 40, 10)};

  return g_strdup_printf (
      " videotestsrc num-buffers=1 pattern=%u ! %s ! gpuvecop op=%s",
      index + 19, formats[index], op);
}

GST_START_TEST (four_letterboxed_cameras_make_a_batch)
{
  const gchar *op =
      __i__ ? "rgb,letterbox:8x8,unit,planar" : "rgb,letterbox:8x8";
  g_autoptr (GString) line = g_string_new (NULL);
  g_autoptr (GByteArray) expected = g_byte_array_new ();

  for (guint i = 0; i < 4; i++) {
    g_autofree gchar *source = camera (i, op);
    GstElement *alone = gv_test_parse ("%s ! " RIG_SINK, source);

    gv_test_play_to_eos (alone);
    g_autoptr (GBytes) bytes =
        gv_test_appsink_bytes (gv_test_child (alone, "out"));
    g_byte_array_append (expected, g_bytes_get_data (bytes, NULL),
        (guint) g_bytes_get_size (bytes));
    gv_test_stop (alone);
    g_string_append_printf (line, "%s ! m.sink_%u", source, i);
  }

  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=stack ! capsfilter caps=\"%s\" ! " RIG_SINK "%s",
      __i__ ? BATCH (float32, "8:8:3:4") : BATCH (uint8, "3:8:8:4"), line->str);
  gv_test_play_to_eos (pipeline);

  g_autoptr (GstSample) sample =
      gst_app_sink_pull_sample (GST_APP_SINK (gv_test_child (pipeline, "out")));
  GstBuffer *batch = gst_sample_get_buffer (sample);
  ck_assert_uint_eq (gst_buffer_get_size (batch), expected->len);
  fail_if (gst_buffer_memcmp (batch, 0, expected->data, expected->len));
  ck_assert_uint_eq (
      gv_test_stat (gv_test_child (pipeline, "m"), "bytes-staged"), 0);

  gint width = 0;
  gst_structure_get_int (
      gst_custom_meta_get_structure (
          gst_buffer_get_custom_meta (batch, "GstGpuvecGeometryMeta")),
      "source-width", &width);
  ck_assert_int_eq (width, 32);
  expect_no_complaint (pipeline);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (narrower_inputs_take_the_values_type)
{
  GstElement *rig = RIG ("op=stack", RIG_VECTORS (i32, 1), RIG_VECTORS (u16, 1),
      RIG_VECTORS (i8, 1));

  rig_push (rig, 0, 0, GV_VALUES (gint32, G_MAXINT32));
  rig_push (rig, 1, 0, GV_VALUES (guint16, 65535));
  rig_push (rig, 2, 0, GV_VALUES (gint8, -128));
  gv_assert_bytes (
      rig_output (rig), GV_VALUES (gint32, G_MAXINT32, 65535, -128));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_cast_on_either_side_lets_types_differ)
{
  GstElement *rig = RIG (__i__ ? "op=cast:f32,stack" : "op=stack,cast:f32",
      RIG_VECTORS (u8, 1), RIG_VECTORS (i16, 1), RIG_VECTORS (f32, 1));

  rig_push (rig, 0, 0, GV_VALUES (guint8, 255));
  rig_push (rig, 1, 0, GV_VALUES (gint16, -300));
  rig_push (rig, 2, 0, GV_VALUES (gfloat, 0.25F));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gfloat, 255, -300, 0.25F));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (unit_acts_on_all_and_arithmetic_on_the_value)
{
  GstElement *rig =
      RIG ("op=unit,mul:0.5,stack", RIG_AUDIO (S16LE, 1), RIG_AUDIO (S8, 1));

  rig_push (rig, 0, 0, GV_VALUES (gint16, 16384, -32768));
  rig_push (rig, 1, 0, GV_VALUES (gint8, 64, -128));
  gv_assert_bytes (
      rig_output (rig), GV_VALUES (gfloat, 0.25F, 0.5F, -0.5F, -1));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_step_that_only_the_value_gets_has_one_warning)
{
  static const gchar *const lines[][2] = {
      {"op=div:255,cast:f32,stack", "`div:255`"},
      {"op=luma,unit,sub:0.5,mul:2,stack", "`sub:0.5`"},
      {"op=expr:255-x,stack", "`expr:255-x`"},
      {"op=luma,letterbox:4x1,stack", "`letterbox:4x1`"},
      {"op=flip:h,stack", "`flip:h`"},
      {"op=luma,unit,stack"},
      {"op=cast:f32,stack,div:255"},
      {"op=tensor,stack"},
  };
  const gchar *const *line = lines[__i__];
  GstElement *rig = RIG (line[0], RIG_GRAY, RIG_GRAY, RIG_GRAY);

  for (guint i = 0; i < 6; i++)
    rig_push_frame (rig, i % 3, i / 3 * GST_SECOND, 255);
  g_bytes_unref (rig_output (rig));
  if (line[1]) {
    g_autofree gchar *warning = gv_test_message (rig, GST_MESSAGE_WARNING);

    gv_assert_mentions (warning, line[1], "sink_0 only", "after stack");
  }
  expect_no_complaint (rig);
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (converters_make_the_values_shape)
{
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=rgb,resize:6x4,stack,reshape:3:72 ! fakesink"
      " videotestsrc num-buffers=1 ! video/x-raw,format=NV12 ! m.sink_0"
      " videotestsrc num-buffers=1 ! m.sink_2"
      " videotestsrc num-buffers=1 ! video/x-raw,format=YUY2,width=16,height=8"
      "   ! videoconvert ! videoscale ! m.sink_5");

  gv_test_play_to_eos (pipeline);
  rig_assert_caps (pipeline, "sink_2", "video/x-raw,width=6,height=4");
  rig_assert_caps (
      pipeline, "sink_5", "video/x-raw,format=YUY2,width=6,height=4");
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (the_batch_follows_the_pads_while_playing)
{
  GstElement *rig = RIG ("op=stack", RIG_GRAY, RIG_GRAY, RIG_GRAY);
  GstElement *mixer = gv_test_child (rig, "m");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (mixer, "sink_1");

  for (guint8 input = 0; input < 3; input++)
    rig_push_frame (rig, input, 0, input + 1);
  gv_assert_bytes (
      rig_first_pixels (rig_pull (rig)), GV_VALUES (guint8, 1, 2, 3));

  gst_element_release_request_pad (mixer, pad);
  rig_push_frame (rig, 0, GST_SECOND, 4);
  rig_push_frame (rig, 2, GST_SECOND, 6);
  gv_assert_bytes (rig_first_pixels (rig_pull (rig)), GV_VALUES (guint8, 4, 6));
  rig_assert_caps (rig, "src", BATCH (uint8, "1:4:1:2"));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_late_pad_cannot_pair_by_position)
{
  GstElement *rig = RIG ("op=stack", "", "");
  GstElement *late = gst_element_factory_make ("appsrc", "in2");

  for (guint input = 0; input < 2; input++)
    rig_push (rig, input, RIG_UNTIMED, GV_VALUES (gint32, 1));
  g_bytes_unref (rig_pull (rig));
  gst_bin_add (GST_BIN (rig), late);
  fail_unless (gst_element_link (late, gv_test_child (rig, "m")));
  gst_element_sync_state_with_parent (late);

  g_autofree gchar *error = rig_refusal (rig);
  gv_assert_mentions (error, "sink_2", "late", "before data flows");
}
GST_END_TEST;

GST_START_TEST (refusals_say_what_to_do)
{
  static const gchar *const lines[][6] = {
      {"op=stack", RIG_GRAY, NULL, "needs", "sink_1", "link"},
      {"op=stack", RIG_VIDEO (RGB, 4, 2), RIG_VIDEO (GRAY8, 4, 2), "(2, 4, 3)",
          "(2, 4, 1)", "same shape"},
      {"op=rgb,letterbox:2x2,stack", RIG_VIDEO (RGB, 4, 2),
          RIG_VIDEO (RGB, 4, 2), "(2, 2, 3)", "sink_0 only", "after stack"},
      {"op=planar,stack", RIG_VIDEO (RGB, 4, 2), RIG_VIDEO (RGB, 4, 2),
          "(3, 2, 4)", "sink_0 only", "after stack"},
      {"op=stack", RIG_VECTORS (u8, 1), RIG_VECTORS (f32, 1), "`stack`",
          "sink_1 is f32", "cast:f32 before"},
      {"op=stack", RIG_VECTORS (u8, 1), RIG_VECTORS (i8, 1), "`stack`",
          "sink_1 is i8", "cast:i16 before"},
      {"op=stack", RIG_VECTORS (f32, 1), RIG_VECTORS (i32, 1), "`stack`",
          "sink_1 is i32", "cast:f64 before"},
      {"op=stack,cast:f64", RIG_VECTORS (i32, 1), RIG_VECTORS (f32, 1),
          "`stack`", "value is i32", "cast:f64 before"},
      {"op=stack", RIG_VECTORS (f64, 1), RIG_VECTORS (i64, 1), "`stack`",
          "sink_1 is i64", "; give the inputs one type"},
      {"op=mul:0.5,stack", RIG_AUDIO (S32LE, 1), RIG_AUDIO (S32LE, 1),
          "`stack`", "value is f32", "cast:i32 before"},
      {"op=reshape:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1,stack", RIG_VECTORS (u8, 1),
          RIG_VECTORS (u8, 1), "`stack`", "16 axes", "reshape"},
  };
  const gchar *const *line = lines[__i__];
  g_autofree gchar *error = rig_refusal (RIG (line[0], line[1], line[2]));

  gv_assert_mentions (error, line[3], line[4], line[5]);
}
GST_END_TEST;

GST_START_TEST (gpuvecop_has_nothing_to_stack)
{
  GstElement *pipeline =
      gv_test_parse ("fakesrc num-buffers=1 ! gpuvecop op=stack ! fakesink");
  g_autofree gchar *error = gv_test_play (pipeline);

  gv_assert_mentions (error, "`stack`", "gpuvecmix");
  gv_test_stop (pipeline);
}
GST_END_TEST;

static Suite *
mix_stack_suite (void)
{
  Suite *suite = suite_create ("mix-stack");
  TCase *all = gv_test_case (suite, "stack");

  tcase_add_loop_test (all, two_to_eight_inputs_are_one_launch, 2, 9);
  tcase_add_test (all, pads_go_by_number_and_may_have_gaps);
  tcase_add_loop_test (
      all, videos_of_any_format_go_on_through_later_steps, 0, 2);
  tcase_add_loop_test (
      all, colour_steps_fuse_in_for_any_number_of_inputs, 0, 2);
  tcase_add_test (all, a_batch_can_become_one_picture);
  tcase_add_loop_test (all, four_letterboxed_cameras_make_a_batch, 0, 2);
  tcase_add_test (all, narrower_inputs_take_the_values_type);
  tcase_add_loop_test (all, a_cast_on_either_side_lets_types_differ, 0, 2);
  tcase_add_test (all, unit_acts_on_all_and_arithmetic_on_the_value);
  if (gv_test_on_cpu ()) {
    tcase_add_test (all, converters_make_the_values_shape);
    tcase_add_test (all, the_batch_follows_the_pads_while_playing);
    tcase_add_test (all, a_late_pad_cannot_pair_by_position);
    tcase_add_loop_test (all, refusals_say_what_to_do, 0, 11);
    tcase_add_loop_test (
        all, a_step_that_only_the_value_gets_has_one_warning, 0, 8);
    tcase_add_test (all, gpuvecop_has_nothing_to_stack);
  }
  return suite;
}

GV_TEST_MAIN (mix_stack)
