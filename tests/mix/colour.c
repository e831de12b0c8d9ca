/* Colour steps and `unit` act on each input of gpuvecmix, in its own format. */
#include "rig.h"

#define VIDEO(format) \
  "video/x-raw,width=2,height=2,framerate=1/1,format=" format
#define BAYER(format) \
  "video/x-bayer,width=2,height=2,framerate=1/1,format=" format
#define FULL ",colorimetry=1:4:0:0"
#define MONO(format) \
  "audio/x-raw,layout=interleaved,channels=1,rate=1000,format=" format

static void
stop_without_warning (GstElement *pipeline)
{
  g_autofree gchar *warning = gv_test_message (pipeline, GST_MESSAGE_WARNING);

  fail_if (warning != NULL, "%s", warning);
  gv_test_stop (pipeline);
}

GST_START_TEST (inputs_have_their_own_planes_and_ranges)
{
  GstElement *rig = RIG ("op=luma,sub:sink_1,add:sink_2,flatten",
      VIDEO ("NV12") FULL, VIDEO ("YUY2"), VIDEO ("I420_10LE") FULL);

  rig_push (
      rig, 0, 0, GV_VALUES (guint8, 255, 200, 0, 0, 100, 50, 0, 0, 1, 2, 0, 0));
  rig_push (rig, 1, 0, GV_VALUES (guint8, 235, 1, 16, 2, 89, 3, 16, 4));
  rig_push (rig, 2, 0, GV_VALUES (guint16, 1023, 0, 0, 341, 5, 5, 5, 5));
  gv_assert_bytes (rig_output (rig), GV_VALUES (guint8, 255, 200, 15, 135));
  stop_without_warning (rig);
}
GST_END_TEST;

GST_START_TEST (yuv_meets_rgb_and_leaves_as_downstream_needs)
{
  GstElement *rig = gv_test_parse (
      "gpuvecmix name=m op=rgb,add:sink_1 ! video/x-raw,format=I420 ! "
      "appsink name=out sync=false wait-on-eos=false "
      "appsrc name=in0 format=time caps=" VIDEO ("NV21") FULL
      " ! m.sink_0 "
      "appsrc name=in1 format=time caps=" VIDEO ("BGRx") " ! m.sink_1");

  gst_element_set_state (rig, GST_STATE_PLAYING);
  rig_push (
      rig, 0, 0, GV_VALUES (guint8, 1, 2, 0, 0, 3, 4, 0, 0, 128, 128, 0, 0));
  rig_push (rig, 1, 0,
      GV_VALUES (
          guint8, 200, 0, 0, 9, 200, 0, 0, 9, 200, 0, 0, 9, 200, 0, 0, 9));
  gv_assert_bytes (rig_output (rig),
      GV_VALUES (
          guint8, 24, 25, 0, 0, 26, 27, 0, 0, 228, 0, 0, 0, 112, 0, 0, 0));
  stop_without_warning (rig);
}
GST_END_TEST;

GST_START_TEST (bayer_frames_pair_by_time_and_repeat)
{
  GstElement *rig = RIG ("op=demosaic,unit,sub:sink_1,slice:0:1:axis=-2,"
                         "slice:0:1:axis=-3,flatten",
      BAYER ("rggb"), BAYER ("bggr10le"));

  rig_push (rig, 0, 0, GV_VALUES (guint8, 255, 255, 0, 0, 255, 0, 0, 0));
  rig_push (rig, 0, GST_SECOND, GV_VALUES (guint8, 0, 0, 0, 0, 0, 255, 0, 0));
  rig_push (rig, 1, 0, GV_VALUES (guint16, 0, 0, 0, 0, 0, 1023, 0, 0));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gfloat, 0, 1, 0, -1, 0, 1));
  stop_without_warning (rig);
}
GST_END_TEST;

GST_START_TEST (unit_evens_out_audio_of_any_format)
{
  GstElement *rig = RIG ("op=unit,add:sink_1,mul:sink_2", MONO ("S16LE"),
      MONO ("S8"), MONO ("F32LE"));

  rig_push (rig, 0, 0, GV_VALUES (gint16, 1001, -16384));
  rig_push (rig, 1, 0, GV_VALUES (gint8, 64, -32));
  rig_push (rig, 2, 0, GV_VALUES (gfloat, 1, 0.5F));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint16, 17385, -12288));
  stop_without_warning (rig);
}
GST_END_TEST;

#define PICTURES(format) \
  "videotestsrc num-buffers=2 ! video/x-raw,width=16,height=8,format=" format
#define CONVERTED(format) PICTURES (format) " ! videoconvert ! videoscale"
#define SMALL "videotestsrc num-buffers=2 ! video/x-raw,width=4,height=4"
#define SOUND(format) \
  "audiotestsrc num-buffers=2 ! audio/x-raw,format=" format " ! audioconvert"

GST_START_TEST (converters_change_only_what_they_must)
{
  static const struct {
    const gchar *op, *first, *other, *first_gets, *other_gets;
  } lines[] = {
      {"rgb,sub:sink_1", CONVERTED ("NV12"), CONVERTED ("YUY2"),
          "video/x-raw,format=NV12", "video/x-raw,format=YUY2"},
      {"luma,resize:4x4,sub:sink_1", CONVERTED ("RGB"), CONVERTED ("I420"),
          "video/x-raw,format=RGB,width=16", "video/x-raw,format=I420,width=4"},
      {"rgb,crop:4x4,sub:sink_1", CONVERTED ("NV12"), SMALL,
          "video/x-raw,width=16,height=8", "video/x-raw"},
      {"rgb,resize:4x4,sub:sink_1", CONVERTED ("NV12"), SMALL,
          "video/x-raw,width=16,height=8", "video/x-raw"},
      {"rgb,sub:sink_1,crop:2x2", CONVERTED ("NV12"), SMALL,
          "video/x-raw,width=4,height=4", "video/x-raw"},
      {"rgb,rotate:90,sub:sink_1", CONVERTED ("NV12"), PICTURES ("I420"),
          "video/x-raw,width=8,height=16", "video/x-raw"},
      {"rgb,resize:6x4,sub:sink_1", "videotestsrc num-buffers=2",
          "videotestsrc num-buffers=2", "video/x-raw,width=320",
          "video/x-raw,width=6,height=4"},
      {"rgb,sub:sink_1", PICTURES ("GRAY16_LE"), PICTURES ("GRAY8"),
          "video/x-raw", "video/x-raw"},
      {"luma,sub:sink_1", CONVERTED ("GRAY16_LE"), CONVERTED ("I420"),
          "video/x-raw,format=GRAY16_LE", "video/x-raw,format=GRAY16_LE"},
      {"sub:sink_1", PICTURES ("BGRx"), CONVERTED ("I420"),
          "video/x-raw,format=BGRx", "video/x-raw,format=BGRx"},
      {"sub:sink_1,rgb", PICTURES ("BGRx"), CONVERTED ("I420"),
          "video/x-raw,format=BGRx", "video/x-raw,format=BGRx"},
      {"sub:sink_1,demosaic",
          "videotestsrc num-buffers=2 ! "
          "video/x-bayer,format=grbg,width=6,height=4",
          "videotestsrc num-buffers=2", "video/x-bayer",
          "video/x-bayer,format=grbg,width=6,height=4"},
      {"unit,add:sink_1", SOUND ("S16LE"), SOUND ("F32LE"),
          "audio/x-raw,format=S16LE", "audio/x-raw,format=F32LE"},
      {"unit,add:sink_1", SOUND ("S16LE"),
          "audiotestsrc num-buffers=2 ! audio/x-raw,format=F32LE",
          "audio/x-raw,format=S16LE", "audio/x-raw,format=F32LE"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    GstElement *pipeline = gv_test_parse (
        "gpuvecmix name=m op=%s ! fakesink %s ! m.sink_0 %s ! m.sink_1",
        lines[i].op, lines[i].first, lines[i].other);

    gv_test_play_to_eos (pipeline);
    rig_assert_caps (pipeline, "sink_0", lines[i].first_gets);
    rig_assert_caps (pipeline, "sink_1", lines[i].other_gets);
    stop_without_warning (pipeline);
  }
}
GST_END_TEST;

GST_START_TEST (depths_that_still_differ_get_a_warning)
{
  GstElement *rigs[] = {
      RIG ("op=luma,sub:sink_1", VIDEO ("GRAY16_LE"), VIDEO ("YUY2")),
      RIG ("op=sub:sink_1,demosaic", BAYER ("rggb12le"), BAYER ("rggb10le")),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rigs); i++) {
    for (guint slot = 0; slot < 2; slot++)
      rig_push (rigs[i], slot, 0, GV_VALUES (guint16, 0, 0, 0, 0));
    g_bytes_unref (rig_output (rigs[i]));

    g_autofree gchar *warning = gv_test_message (rigs[i], GST_MESSAGE_WARNING);
    gv_assert_mentions (warning, "different scales", "unit");
    gv_test_stop (rigs[i]);
  }
}
GST_END_TEST;

GST_START_TEST (yuv_operand_needs_a_colour_step)
{
  GstElement *pipeline =
      gv_test_parse ("gpuvecmix name=m op=sub ! fakesink " PICTURES (
          "RGB") " ! m.sink_0 " PICTURES ("NV12") " ! m.sink_1");
  g_autofree gchar *error = gv_test_play (pipeline);
  g_autofree gchar *warning = gv_test_message (pipeline, GST_MESSAGE_WARNING);

  fail_unless (error != NULL);
  gv_assert_mentions (warning, "NV12", "sink_1", "rgb", "videoconvert");
  gv_test_stop (pipeline);
}
GST_END_TEST;

static Suite *
mix_colour_suite (void)
{
  Suite *suite = suite_create ("mix-colour");
  TCase *all = gv_test_case (suite, "colour");

  tcase_add_test (all, inputs_have_their_own_planes_and_ranges);
  tcase_add_test (all, yuv_meets_rgb_and_leaves_as_downstream_needs);
  tcase_add_test (all, bayer_frames_pair_by_time_and_repeat);
  tcase_add_test (all, unit_evens_out_audio_of_any_format);
  tcase_add_test (all, converters_change_only_what_they_must);
  tcase_add_test (all, depths_that_still_differ_get_a_warning);
  tcase_add_test (all, yuv_operand_needs_a_colour_step);
  return suite;
}

GV_TEST_MAIN (mix_colour)
