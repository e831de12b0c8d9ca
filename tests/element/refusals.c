/* No negotiation fails without a message of ours that says why. */
#include "support.h"

/* It hides its caps until the stream starts, as parsers and decoders do. */
#define LATE(caps) "appsrc name=late caps=\"" caps "\" ! "
#define WAV(format) \
  "audiotestsrc ! audio/x-raw,format=" #format " ! wavenc ! wavparse ! "
#define UNPOSITIONED(channels) \
  "audiotestsrc num-buffers=2 ! " AUDIO (F32LE, channels) MASK (0) " ! "

typedef struct {
  const gchar *line, *words[4];
} Failure;

/* The reason is the error, or a warning before it. */
static void
check_failures (const Failure *failures, gsize count)
{
  for (const Failure *failure = failures; failure < failures + count;
       failure++) {
    GstElement *pipeline = gv_test_parse ("%s ! fakesink", failure->line);
    g_autoptr (GstElement) late =
        gst_bin_get_by_name (GST_BIN (pipeline), "late");

    if (late)
      gst_app_src_push_buffer (GST_APP_SRC (late), buffer_of ("i32 1 2"));

    g_autofree gchar *error = gv_test_play (pipeline);
    g_autoptr (GString) told = g_string_new (error);

    fail_unless (error != NULL, "%s runs", failure->line);
    for (gchar *text; (text = gv_test_message (pipeline, GST_MESSAGE_WARNING));
         g_free (text))
      g_string_append (told, text);
    gv_assert_mentions_at (failure->line, told->str, failure->words);
    gv_test_stop (pipeline);
  }
}

GST_START_TEST (test_formats_that_are_not_taken)
{
  static const Failure failures[] = {
      {LATE (VIDEO (I420, 4, 4)) "gpuvecop",
          {"format=I420", "rgb", "videoconvert"}},
      {LATE (VIDEO (NV12, 4, 4)) "queue ! gpuvecop",
          {"format=NV12", "videoconvert"}},
      {LATE (AUDIO (S24BE, 1)) "gpuvecop", {"format=S24BE", "audioconvert"}},
      {WAV (U8) "queue ! gpuvecop", {"format=U8", "unit", "audioconvert"}},
      {LATE ("other/tensors,format=sparse") "gpuvecop",
          {"format=sparse", "tensor_sparse_dec"}},
      {LATE ("other/tensor,type=int8") "gpuvecop", {"other/tensors"}},
      {LATE (VECTORS (float, 2)) "gpuvecop", {"type=float", "type=f32"}},
      {LATE ("video/x-bayer,format=rggb") "gpuvecop",
          {"x-bayer", "demosaic", "bayer2rgb"}},
      {LATE ("video/x-raw(memory:GLMemory),format=RGBA") "gpuvecop",
          {"memory:GLMemory", "system memory"}},
      {"gpuvecmix name=m ! fakesink audiotestsrc ! m.sink_0 " WAV (
           U8) "m.sink_1 fakesrc num-buffers=0",
          {"format=U8", "sink_1", "unit"}},
      {LATE ("audio/x-wav") "gpuvecop", {"audio/x-wav", "decodebin"}},
  };

  check_failures (failures, G_N_ELEMENTS (failures));
}
GST_END_TEST

GST_START_TEST (test_formats_that_do_not_suit_the_chain)
{
  static const Failure failures[] = {
      {"audiotestsrc ! " AUDIO (S16LE, 1) " ! gpuvecop op=tanh",
          {"float audio", "unit", "audioconvert"}},
      {"videotestsrc ! " VIDEO (GRAY8, 4, 4) " ! gpuvecop op=mul:1:2:3",
          {"mul:1:2:3", "GRAY8"}},
      {"audiotestsrc ! gpuvecop op=planar",
          {"planar", "needs video or tensors"}},
      {"videotestsrc ! videoconvert ! gpuvecop op=expr:x[3]",
          {"[3] is outside"}},
      {"videotestsrc ! " VIDEO (
           RGB, 4, 4) " ! gpuvecop op=cast:u16 ! videoconvert",
          {"it is a tensor", "cast:u8,video"}},
      {"audiotestsrc ! audio/x-raw,format=S16LE ! gpuvecop op=tanh",
          {"from -1 to 1", "cast"}},
      {"audiotestsrc ! audio/x-raw,format={S16LE,S8} ! gpuvecop op=tanh",
          {"S16LE", "does not suit", "audioconvert"}},
      {"audiotestsrc ! wavenc ! decodebin ! audioconvert ! gpuvecop "
       "op=expr:x*row",
          {"need video or tensors"}},
      {"audiotestsrc ! gpuvecop op=cast:u8 ! wavenc", {"next element", "op"}},
  };

  check_failures (failures, G_N_ELEMENTS (failures));
}
GST_END_TEST

#define CAMERA \
  "videotestsrc num-buffers=2 ! video/x-raw,format=NV12,width=4,height=6"

GST_START_TEST (test_pictures_that_do_not_suit_either_side)
{
  static const Failure failures[] = {
      {CAMERA " ! gpuvecop op=inc,rgb", {"format=NV12", "start op with rgb"}},
      {LATE (VIDEO (Y41B, 4, 4)) "gpuvecop op=rgb",
          {"format=Y41B", "videoconvert"}},
      {CAMERA " ! videoconvert ! gpuvecop op=rgb,crop:8x2",
          {"crop:8x2", "has 4"}},
      {"videotestsrc ! video/x-bayer ! gpuvecop op=crop:64x64,demosaic",
          {"demosaic:rggb"}},
      {CAMERA " ! videoconvert ! gpuvecop op=inc ! video/x-raw,format=NV12",
          {"such as rgb", "videoconvert"}},
      {CAMERA " ! gpuvecop op=rgb ! video/x-raw,format=NV12,chroma-site=mpeg2",
          {"YUV leaves with chroma-site=jpeg"}},
      {CAMERA " ! gpuvecop op=rgb ! video/x-raw,format=NV12,colorimetry=sRGB",
          {"the output", "no matrix"}},
      {CAMERA ",interlace-mode=interleaved ! gpuvecop op=rgb ! "
              "video/x-raw,format=NV12",
          {"multiple of 4"}},
      {CAMERA ",pixel-aspect-ratio=2/1 ! gpuvecop op=rgb,flip:h ! "
              "video/x-raw,pixel-aspect-ratio=1/1",
          {"next element", "pixel-aspect-ratio"}},
      {CAMERA " ! gpuvecop op=rgb,unit ! other/tensors,types=float32",
          {"it is video", "cast:f32"}},
      {CAMERA " ! videoscale ! gpuvecop op=rgb,unit ! other/tensors",
          {"it is video", "cast:f32"}},
      {CAMERA " ! videoscale ! gpuvecop op=rgb,cast:f32 ! video/x-raw",
          {"it is a tensor"}},
  };

  check_failures (failures, G_N_ELEMENTS (failures));
}
GST_END_TEST

GST_START_TEST (test_unpositioned_results_that_cannot_link)
{
  static const Failure failures[] = {
      {UNPOSITIONED (4) "gpuvecop op=mul:2 ! vorbisenc", {"no positions"}},
      {UNPOSITIONED (4) "gpuvecop op=mul:2 ! audio/x-raw" MASK (0x33),
          {"no positions", "channel-mask"}},
      {"audiotestsrc ! audio/x-raw,channels=1 ! gpuvecmix op=sgemv "
       "matrix=\"<<1>,<2>,<3>>\" ! audioconvert ! audio/x-raw,channels=2",
          {"no positions"}},
      {"audiotestsrc ! audio/x-raw,channels=1 ! gpuvecop op=sgemv "
       "matrix=\"<<1>,<2>,<3>>\" ! audioconvert ! audio/x-raw,channels=2",
          {"no positions"}},
  };

  check_failures (failures, G_N_ELEMENTS (failures));
}
GST_END_TEST

/* Unlinked, decodebin fails only if the stream goes on. */
#define CLIP \
  "videotestsrc name=source ! " VIDEO ( \
      I420, 8, 8) " ! matroskamux ! decodebin ! "
#define SOUND \
  "audiotestsrc name=source ! " AUDIO (S16LE, 1) " ! wavenc ! decodebin ! "

GST_START_TEST (test_results_that_keep_decodebin_from_linking)
{
  static const Failure failures[] = {
      {CLIP "gpuvecop op=luma,mean:all ! videoconvert",
          {"next element", "it is a tensor", "cast:u8,video"}},
      {CLIP "queue ! gpuvecop op=rgb,cast:f32 ! video/x-raw,format=I420",
          {"next element", "it is a tensor"}},
      {CLIP "gpuvecop op=rgb ! gpuvecop op=planar ! videoconvert",
          {"next element", "it is a tensor"}},
      {CLIP "gpuvecop op=rgb ! application/x-vectors", {"next element"}},
      {CLIP "gpuvecop op=rgb,expr:x[3]", {"[3] is outside"}},
      {SOUND "gpuvecop op=cast:u8 ! wavenc", {"next element", "change op"}},
  };

  check_failures (failures, G_N_ELEMENTS (failures));
}
GST_END_TEST

GST_START_TEST (test_streams_that_keep_decodebin_from_linking)
{
  static const Failure failures[] = {
      {SOUND "gpuvecop op=tanh", {"float audio", "unit"}},
      {SOUND "queue ! gpuvecop op=mul:1:2", {"mul:1:2"}},
      {SOUND "queue ! gpuvecmix op=tanh", {"float audio", "unit"}},
      {SOUND "gpuvecop op=inc ! vorbisenc", {"next element", "S16LE"}},
      {"audiotestsrc ! " AUDIO (U8, 1) " ! wavenc ! decodebin ! gpuvecop",
          {"format=U8", "unit"}},
      {CLIP "gpuvecop op=inc", {"format=I420", "rgb"}},
  };

  check_failures (failures, G_N_ELEMENTS (failures));
}
GST_END_TEST

GST_START_TEST (test_channels_that_a_converter_cannot_make)
{
  static const Failure failures[] = {
      {"audiotestsrc ! audio/x-raw,channels=2 ! wavenc ! wavparse ! "
       "audioconvert ! audioresample ! gpuvecop op=delay:0:1:2:3:4:5:6:7:8",
          {"has 2 channels", "needs 9", "mix-matrix"}},
      {SOUND "audioconvert ! gpuvecop op=expr:x[11]",
          {"has 1 channel ", "needs 12"}},
      {UNPOSITIONED (16) "audioconvert ! gpuvecop op=delay:0:1:2",
          {"channels=16", "mix-matrix"}},
  };

  check_failures (failures, G_N_ELEMENTS (failures));
}
GST_END_TEST

GST_START_TEST (test_decodebin_that_links_gets_no_warning)
{
  static const gchar *const lines[] = {
      CLIP "gpuvecop op=luma,mean:all",
      CLIP "queue ! gpuvecop op=rgb,cast:f32,cast:u8 ! videoconvert",
      SOUND "gpuvecop op=unit,mul:0.5 ! wavenc",
  };
  GstElement *pipeline = gv_test_parse ("%s ! fakesink", lines[__i__]);

  g_object_set (gv_test_child (pipeline, "source"), "num-buffers", 2, NULL);
  gv_test_play_to_eos (pipeline);
  expect_no_complaint (pipeline);
  gv_test_stop (pipeline);
}
GST_END_TEST

/* wavparse itself ends without an error here. */
GST_START_TEST (test_refused_stream_does_not_end_well)
{
  GstElement *pipeline = gv_test_parse (
      "audiotestsrc num-buffers=2 ! audio/x-raw,format=U8 ! wavenc ! "
      "wavparse ! queue ! gpuvecop ! fakesink");
  g_autofree gchar *error = gv_test_play (pipeline);

  gv_assert_mentions (error, "format=U8", "audioconvert");
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_upstream_that_finds_another_way)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop op=inc");
  g_autoptr (GstCaps) first_try = gst_caps_from_string (AUDIO (S24BE, 1));

  fail_if (gst_pad_peer_query_accept_caps (harness->srcpad, first_try));
  push (harness, "i32 1");
  end_stream (harness);
  expect (harness, "i32 2");
  fail_if (gv_test_message (harness->element, GST_MESSAGE_ERROR) != NULL);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Asks as v4l2src does, without a filter, and as an overlay does; then ends. */
static gchar *
reason_after_questions (const gchar *source_caps)
{
  g_autoptr (GstElement) element = gv_test_parse ("gpuvecop");
  g_autoptr (GstCaps) caps = gst_caps_from_string (source_caps);
  g_autoptr (GstCaps) overlay =
      gst_caps_from_string ("video/x-raw(meta:GstVideoOverlayComposition)");
  g_autoptr (GstPadTemplate) template = gst_object_ref_sink (
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  g_autoptr (GstPad) source =
      gst_object_ref_sink (gst_pad_new_from_template (template, "src"));
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");

  gst_pad_link_full (source, pad, GST_PAD_LINK_CHECK_NOTHING);
  gst_element_set_state (element, GST_STATE_PAUSED);
  gst_caps_unref (gst_pad_peer_query_caps (source, NULL));
  gst_caps_unref (gst_pad_peer_query_caps (source, overlay));
  expect_no_complaint (element);
  gst_pad_send_event (pad, gst_event_new_stream_start ("camera"));
  gst_pad_send_event (pad, gst_event_new_eos ());
  gst_element_set_state (element, GST_STATE_NULL);

  g_autofree gchar *warning = gv_test_message (element, GST_MESSAGE_WARNING);
  gchar *error = gv_test_message (element, GST_MESSAGE_ERROR);
  fail_unless (g_strcmp0 (warning, error) == 0);
  return error;
}

GST_START_TEST (test_sources_that_choose_for_themselves)
{
  g_autofree gchar *none =
      reason_after_questions ("video/x-raw,format={YUY2,RGB}");
  g_autofree gchar *text =
      reason_after_questions ("video/x-raw,format={YUY2,NV12}");

  fail_if (none != NULL, "%s", none);
  gv_assert_mentions (text, "YUY2", "videoconvert");
}
GST_END_TEST

void
add_refusal_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "refusals");

  tcase_add_test (tests, test_formats_that_are_not_taken);
  tcase_add_test (tests, test_formats_that_do_not_suit_the_chain);
  tcase_add_test (tests, test_pictures_that_do_not_suit_either_side);
  tcase_add_test (tests, test_unpositioned_results_that_cannot_link);
  tcase_add_test (tests, test_results_that_keep_decodebin_from_linking);
  tcase_add_test (tests, test_streams_that_keep_decodebin_from_linking);
  tcase_add_test (tests, test_channels_that_a_converter_cannot_make);
  tcase_add_loop_test (tests, test_decodebin_that_links_gets_no_warning, 0, 3);
  tcase_add_test (tests, test_refused_stream_does_not_end_well);
  tcase_add_test (tests, test_upstream_that_finds_another_way);
  tcase_add_test (tests, test_sources_that_choose_for_themselves);
}
