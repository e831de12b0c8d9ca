/* Output caps, caps queries and renegotiation. */
#include "support.h"

#define TO_MONO "op=sgemv matrix=\"<<1,1>>\""
#define TO_THREE "op=sgemv matrix=\"<<1,0>,<0,1>,<1,1>>\""

GST_START_TEST (test_output_caps)
{
  static const Example examples[] = {
      {"application/octet-stream", "type=u8 length=2 op=inc", "u8 1 2",
          "u8 2 3", VECTORS (u8, 2)},
      {VECTORS (float32, 2), "op=inc", "f32 1 2", "f32 2 3", VECTORS (f32, 2)},
      {AUDIO (S16LE, 1), "op=mul:65536,cast:i32", "i16 1", "i32 65536",
          AUDIO (S32LE, 1)},
      {AUDIO (S16LE, 2), "op=cast:u8", "i16 1 2", "u8 1 2", VECTORS (u8, 2)},
      {AUDIO (S8, 3) MASK (0xb), "op=inc", "i8 1 2 3", "i8 2 3 4",
          AUDIO (S8, 3) MASK (0xb)},
      {AUDIO (S8, 2), TO_THREE, "i8 1 2", "i8 1 2 3", AUDIO (S8, 3) MASK (0)},
      {AUDIO (S8, 3) MASK (0xb), "op=sgemv matrix=\"<<1,0,1>,<0,1,1>>\"",
          "i8 1 2 3", "i8 4 5", AUDIO (S8, 2) MASK (0x3)},
      {VIDEO (GRAY8, 2, 1), "op=cast:u16", "u8 1 2 0 0", "u16 1 2",
          VIDEO (GRAY16_LE, 2, 1)},
      {VIDEO (GRAY8, 4, 1), "op=sgemv matrix=\"<<1>,<2>,<3>>\"", "u8 1 2 3 4",
          "u8 1 2 3 2 4 6 3 6 9 4 8 12", VIDEO (RGB, 4, 1)},
      {VIDEO (BGRA, 2, 1), "op=sgemv,cast:u16 matrix=\"<<1,0,0>>\"",
          "u8 1 2 3 4 5 6 7 8", "u16 3 7", VIDEO (GRAY16_LE, 2, 1)},
      {VIDEO (RGBA, 1, 2), "op=cast:i16", "u8 1 2 3 4 5 6 7 8",
          "i16 1 2 3 5 6 7", TENSOR (int16, "3:1:2:1")},
      {VIDEO (RGB, 1, 2), "op=tensor", "u8 1 2 3 0 5 6 7 0", "u8 1 2 3 5 6 7",
          TENSOR (uint8, "3:1:2:1")},
      {VIDEO (RGB, 1, 2), "op=planar", "u8 1 2 3 0 5 6 7 0", "u8 1 5 2 6 3 7",
          TENSOR (uint8, "1:2:3:1")},
      {VIDEO (RGB, 1, 2), "op=flatten", "u8 1 2 3 0 5 6 7 0", "u8 1 2 3 5 6 7",
          TENSOR (uint8, "6:1:1:1")},
      {TENSOR (uint8, "2"), "op=inc", "u8 1 2", "u8 2 3",
          TENSOR (uint8, "2:1:1:1")},
      {"other/tensors,format=static,num_tensors=(uint)1,types=int8,"
       "framerate=25/1,dimensions=(string)1:2:1:1:1:1:1:1",
          "op=planar", "i8 1 2", "i8 1 2", TENSOR (int8, "2:1:1:1")},
  };

  check_examples (examples);
}
GST_END_TEST

static void
check_with_downstream (
    const gchar *input, const gchar *properties, const gchar *downstream)
{
  GstHarness *harness = gv_test_harness (input, "gpuvecop %s", properties);

  gst_harness_set_sink_caps_str (harness, downstream);
  push (harness, "u8 1 2 3 4");
  gv_assert_caps (harness, downstream);
  gst_harness_teardown (harness);
}

GST_START_TEST (test_downstream_chooses_what_is_open)
{
  check_with_downstream (AUDIO (S8, 2), TO_THREE, "audio/x-raw" MASK (0x7));
  check_with_downstream (AUDIO (S8, 4) MASK (0xf),
      "op=expr:x[3];x[2];x[1];x[0]", "audio/x-raw" MASK (0x33));
  check_with_downstream (
      VECTORS (u8, 4), "op=reshape:1:4,video", VIDEO (GRAY8, 4, 1));
  check_with_downstream (
      VIDEO (RGBx, 1, 1), "op=planar", TENSOR (uint8, "1:1:3"));
  check_with_downstream (
      VIDEO (RGBx, 1, 1), "op=flatten", TENSOR (uint8, "3:1:1:1:1:1:1:1"));
}
GST_END_TEST

#define REVERSE "op=sgemv matrix=\"<<0,0,0,1>,<0,0,1,0>,<0,1,0,0>,<1,0,0,0>>\""
#define QUAD(mask) \
  "audiotestsrc num-buffers=2 ! " AUDIO (F32LE, 4) MASK (mask) " ! "

GST_START_TEST (test_square_matrix_takes_the_mask_that_downstream_needs)
{
  /* Upstream, downstream, and the result. */
  static const gchar *const lines[][3] = {
      {QUAD (0), "audio/x-raw" MASK (0x33), MASK (0x33)},
      {QUAD (0), "vorbisenc", MASK (0x33)},
      {QUAD (0), "audioconvert ! vorbisenc", MASK (0x33)},
      {QUAD (0), "identity", MASK (0)},
      {QUAD (0xf), "audio/x-raw" MASK (0x33), MASK (0x33)},
      {QUAD (0xf), "audioconvert ! audio/x-raw" MASK (0x33), MASK (0xf)},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    GstElement *pipeline =
        gv_test_parse ("%s gpuvecop name=op " REVERSE " ! %s ! fakesink",
            lines[i][0], lines[i][1]);
    g_autoptr (GstPad) pad =
        gst_element_get_static_pad (gv_test_child (pipeline, "op"), "src");
    g_autofree gchar *text = g_strconcat ("audio/x-raw", lines[i][2], NULL);
    g_autoptr (GstCaps) wanted = gst_caps_from_string (text);

    gv_test_play_to_eos (pipeline);
    expect_no_complaint (pipeline);

    g_autoptr (GstCaps) got = gst_pad_get_current_caps (pad);
    if (!gst_caps_is_subset (got, wanted))
      fail ("%s gets %s", lines[i][1], gst_caps_to_string (got));
    gv_test_stop (pipeline);
  }
}
GST_END_TEST

static GstPadProbeReturn
count_caps_query (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  *(guint *) count +=
      GST_QUERY_TYPE (GST_PAD_PROBE_INFO_QUERY (info)) == GST_QUERY_CAPS;
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
refuse_filter (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstCaps *filter;

  gst_query_parse_caps (GST_PAD_PROBE_INFO_QUERY (info), &filter);
  fail_if (filter != NULL);
  return GST_PAD_PROBE_REMOVE;
}

/* Each element of a long row asks all the others, so no answer may cost work.
 */
GST_START_TEST (test_repeated_queries_cost_nothing)
{
  GstElement *pipeline = gv_test_parse ("gpuvecop name=op ! fakesink name=out");
  g_autoptr (GstPad) input =
      gst_element_get_static_pad (gv_test_child (pipeline, "op"), "sink");
  g_autoptr (GstPad) end =
      gst_element_get_static_pad (gv_test_child (pipeline, "out"), "sink");
  guint passed_on = 0;

  gst_pad_add_probe (end, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, count_caps_query,
      &passed_on, NULL);
  gst_caps_unref (gst_pad_query_caps (input, NULL));
  fail_unless_equals_int (passed_on, 0);

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  g_autoptr (GstCaps) first = gst_pad_query_caps (input, NULL);
  g_autoptr (GstCaps) second = gst_pad_query_caps (input, NULL);
  fail_unless (passed_on > 0);
  fail_unless (first == second);

  g_autoptr (GstCaps) fixed = gst_caps_from_string (AUDIO (S16LE, 1));
  gst_pad_add_probe (
      end, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, refuse_filter, NULL, NULL);
  gst_caps_unref (gst_pad_query_caps (input, fixed));
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_more_than_64_channels)
{
  guint8 second_half[100][200] = {0};
  gint16 input[200] = {0};
  gfloat output[100];
  GstHarness *harness;

  for (gint16 i = 0; i < 100; i++) {
    second_half[i][100 + i] = 1;
    output[i] = input[100 + i] = i;
  }
  gv_test_file ("half.u8", second_half, sizeof second_half);
  harness = gv_test_harness (
      AUDIO (S16LE, 200) MASK (0), "gpuvecop op=cast:f32,sgemv:@half.u8");
  gv_test_push (harness, input, sizeof input);
  gv_assert_caps (harness, AUDIO (F32LE, 100) MASK (0));
  gv_assert_pull (harness, output, sizeof output);
  gst_harness_teardown (harness);
}
GST_END_TEST

typedef struct {
  const gchar *properties, *caps;
  gboolean offered;
} Offer;

GST_START_TEST (test_sink_offers_what_suits_the_chain)
{
  static const Offer offers[] = {
      {"op=inc", "video/x-raw,format=I420", FALSE},
      {"op=inc", "audio/x-raw,layout=non-interleaved", TRUE},
      {"op=inc", "audio/x-raw,format=U8", FALSE},
      {"op=unit", "audio/x-raw,format=U8", TRUE},
      {"op=inc", "audio/x-raw,channels=1000", TRUE},
      {TO_MONO, "audio/x-raw,channels=2", TRUE},
      {TO_MONO, "audio/x-raw,channels=1", FALSE},
      {TO_MONO, "application/x-vectors,length=3", FALSE},
      {TO_MONO, "video/x-raw", FALSE},
      {"op=add:1:2:3", "video/x-raw,format=GRAY8", FALSE},
      {"op=inc", "audio/x-raw,format=F64LE", FALSE},
      {"op=cast:f32", "audio/x-raw,format=F64LE", FALSE},
      {"op=cast:f64", "audio/x-raw,format=F64LE", TRUE},
      {"op=mul:0.5,div:3,add:1", "audio/x-raw,format=S16LE", TRUE},
      {"op=add:0.1", "audio/x-raw,format=S16LE", FALSE},
      {"op=add:0.1", "audio/x-raw,format=F32LE", TRUE},
      {"op=max:p0", "audio/x-raw,format=S32LE", FALSE},
      {"op=clamp:-1.0:1.0", "audio/x-raw,format=S8", FALSE},
      {"op=mul:4,clamp:-1:1", "audio/x-raw,format=S16LE", FALSE},
      {"op=clamp:0:1", "audio/x-raw,format=S32LE", FALSE},
      {"op=min:1", "audio/x-raw,format=S16LE", FALSE},
      {"op=max operand=-1:0", "audio/x-raw,format=S16LE", FALSE},
      {"op=max:0", "audio/x-raw,format=S16LE", TRUE},
      {"op=max:1", "audio/x-raw,format=S16LE", TRUE},
      {"op=clamp:-1:1000", "audio/x-raw,format=S16LE", TRUE},
      {"op=cast:i16,clamp:-1:1", "audio/x-raw,format=S16LE", TRUE},
      {"op=inc,tanh", "audio/x-raw,format=S16LE", FALSE},
      {"op=cast:f32,tanh", "audio/x-raw,format=S16LE", TRUE},
      {"op=planar", "audio/x-raw", FALSE},
      {"op=expr:x[1];x[0]", "audio/x-raw,channels=1", FALSE},
      {"op=expr:x[1];x[0]", "audio/x-raw,channels=6", TRUE},
      {"op=expr:x[-3]", "application/x-vectors,length=2", FALSE},
      {"op=expr:x[-3]", "application/x-vectors,length=3", TRUE},
      {"op=expr:x[1]", "video/x-raw,format=GRAY8", FALSE},
      {"op=expr:x;-x", "audio/x-raw,channels=2", FALSE},
      {"op=expr:x;x;0", "video/x-raw,format=RGB", FALSE},
      {"op=expr:x*g:g=1:2", "audio/x-raw,channels=3", FALSE},
      {"op=expr:x*row", "audio/x-raw", FALSE},
      {"op=slice:2:", "audio/x-raw,channels=2", FALSE},
      {"op=slice:2:9", "audio/x-raw,channels=3", TRUE},
      {"op=slice:0:1,expr:x;x", "audio/x-raw,channels=2", TRUE},
      {"op=reshape:2:3", "application/x-vectors,length=5", FALSE},
      {"op=reshape:2:-1", "application/x-vectors,length=8", TRUE},
      {"op=transpose", "application/x-vectors", FALSE},
      {"op=inc", "video/x-raw,format=GBR", FALSE},
      {"op=resize:4x4", "video/x-raw,format=NV12", FALSE},
      {"op=inc,rgb", "video/x-raw,format=NV12", FALSE},
      {"op=rgb", "video/x-raw,format=NV12", TRUE},
      {"op=luma,planar", "video/x-raw,format=P010_10LE", TRUE},
      {"op=rgb", "video/x-raw,format=Y41B", FALSE},
      {"op=rgb", "video/x-bayer", FALSE},
      {"op=rgb", "audio/x-raw", FALSE},
      {"op=sub:64,demosaic", "video/x-bayer,format=grbg12be", TRUE},
      {"op=demosaic", "video/x-raw", FALSE},
      {"op=demosaic:rggb", "video/x-raw,format=GRAY8", TRUE},
      /* Or a decoder would not link, and nothing would say why. */
      {"op=rgb,crop:8x6:2:1", "video/x-raw,width=9", TRUE},
      {"op=unit,tanh", "audio/x-raw,format=S16LE", TRUE},
      {"op=unit", "audio/x-raw,format=F64LE", TRUE},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (offers); i++) {
    g_autoptr (GstElement) element =
        gv_test_parse ("gpuvecop %s", offers[i].properties);
    GstHarness *harness = gst_harness_new_with_element (element, "sink", "src");
    g_autoptr (GstCaps) wanted = gst_caps_from_string (offers[i].caps);
    g_autoptr (GstCaps) offered =
        gst_pad_peer_query_caps (harness->srcpad, NULL);
    g_autoptr (GstCaps) filtered =
        gst_pad_peer_query_caps (harness->srcpad, wanted);

    fail_unless (
        gst_caps_can_intersect (offered, wanted) == offers[i].offered &&
            gst_caps_is_empty (filtered) != offers[i].offered,
        "%s is wrong about %s", offers[i].properties, offers[i].caps);
    gst_harness_teardown (harness);
  }
}
GST_END_TEST

#define SOUND(caps) \
  "audiotestsrc num-buffers=2 ! audio/x-raw," caps " ! audioconvert"
#define PICTURE \
  "videotestsrc num-buffers=2 ! video/x-raw,format=I420 ! videoconvert ! " \
  "videoscale"

#define WIDE_PIXELS \
  "videotestsrc num-buffers=2 ! " VIDEO ( \
      NV12, 16, 8) ",pixel-aspect-ratio=2/1 ! videoscale"

GST_START_TEST (test_converters_choose_well)
{
  /* Upstream, properties, downstream, and the input that they agree on. */
  static const gchar *const lines[][4] = {
      {SOUND ("format=S16LE,channels=1"), TO_THREE, "audio/x-raw",
          "audio/x-raw,format=S16LE,channels=2"},
      {SOUND ("format=S16LE"), "op=mul:1.5,add:0.1,clamp:-1:1", "audioconvert",
          "audio/x-raw,format=F32LE"},
      {SOUND ("format=S16LE"), "op=mul:4,clamp:-1:1", "audioconvert",
          "audio/x-raw,format=F32LE"},
      {SOUND ("format=F64LE"), "op=mul:2", "audio/x-raw",
          "audio/x-raw,format=F32LE"},
      {SOUND ("format=F64LE"), "op=cast:f64,mul:2", "audio/x-raw",
          "audio/x-raw,format=F64LE"},
      {SOUND ("format=F32LE") " ! audioresample", TO_MONO,
          "audio/x-raw,format=S16LE,rate=8000,channels=1", AUDIO (S16LE, 2)},
      {SOUND ("format=S16LE"), "op=cast:f32", "audio/x-raw,channels=2",
          "audio/x-raw,format=S16LE,channels=2"},
      {SOUND ("channels=2"), TO_THREE, "audioconvert ! wavenc",
          "audio/x-raw,channels=2"},
      {PICTURE, "op=inc", "video/x-raw,format=xBGR,width=6,height=4",
          "video/x-raw,format=xBGR,width=6,height=4"},
      {PICTURE, "op=sgemv matrix=\"<<1>,<1>,<1>>\"", "video/x-raw,format=RGB",
          "video/x-raw,format=GRAY8"},
      {PICTURE, "op=sgemv matrix=\"<<1,1,1>>\"",
          "videoconvert ! video/x-raw,format=I420", "video/x-raw"},
      {PICTURE, "op=cast:f32,planar",
          "other/tensors,dimensions=(string)8:6:3:1",
          "video/x-raw,width=8,height=6"},
      {PICTURE, "op=transpose:1:0:2,video", "video/x-raw,width=8,height=6",
          "video/x-raw,width=6,height=8"},
      {PICTURE, "op=slice:0:8:axis=-2", "video/x-raw,width=8,height=6",
          "video/x-raw,height=6"},
      {PICTURE, "op=expr:x;x//2;0", "videoconvert", "video/x-raw,format=GRAY8"},
      {"fakesrc num-buffers=1 sizetype=fixed sizemax=2 filltype=zero "
       "! " TENSOR (uint8, "1:2"),
          "op=expr:x;x;x,video", "video/x-raw,format=GRAY8,width=3",
          "other/tensors"},
      {PICTURE, "op=rgb", "video/x-raw,format=BGRx", "video/x-raw,format=I420"},
      {PICTURE, "op=rgb,resize:8x6", "video/x-raw,format=NV12,width=8",
          "video/x-raw,format=I420,width=320,height=240"},
      {PICTURE, "op=rgb,rotate:90", "video/x-raw,format=NV12,width=8,height=6",
          "video/x-raw,format=I420,width=6,height=8"},
      {PICTURE, "op=luma,flip:h,planar", "other/tensors,dimensions=(string)8:6",
          "video/x-raw,format=I420,width=8,height=6"},
      {PICTURE, "op=flip:h", "video/x-raw,format=BGR",
          "video/x-raw,format=BGR"},
      {"videotestsrc num-buffers=2", "op=crop:400x300", "video/x-raw",
          "video/x-raw,width=400,height=300"},
      {"videotestsrc num-buffers=2", "op=rgb,rotate:90,crop:400x500:2:1",
          "video/x-raw", "video/x-raw,width=501,height=402"},
      {WIDE_PIXELS, "op=rgb,crop:4x4,flip:h",
          "video/x-raw,pixel-aspect-ratio=1/1",
          "video/x-raw,pixel-aspect-ratio=1/1"},
      {WIDE_PIXELS, "op=rgb,rotate:90,crop:4x4",
          "video/x-raw,pixel-aspect-ratio=3/4",
          "video/x-raw,pixel-aspect-ratio=4/3"},
      {WIDE_PIXELS, "op=rgb,resize:4x4", "video/x-raw,pixel-aspect-ratio=1/1",
          "video/x-raw,width=16,pixel-aspect-ratio=2/1"},
      {"videotestsrc num-buffers=2", "op=demosaic",
          "video/x-raw,format=I420,width=8,height=6",
          "video/x-bayer,width=8,height=6"},
      {SOUND ("format=S16LE"), "op=unit,tanh", "audioconvert",
          "audio/x-raw,format=S16LE"},
      {"audiotestsrc num-buffers=2", "op=expr:x[1];x[0]", "wavenc",
          "audio/x-raw,channels=2"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    GstElement *pipeline =
        gv_test_parse ("%s ! gpuvecop name=op %s ! %s ! fakesink", lines[i][0],
            lines[i][1], lines[i][2]);
    g_autoptr (GstPad) pad =
        gst_element_get_static_pad (gv_test_child (pipeline, "op"), "sink");
    g_autofree gchar *error = gv_test_play (pipeline);
    g_autoptr (GstCaps) wanted = gst_caps_from_string (lines[i][3]);
    g_autoptr (GstCaps) got = gst_pad_get_current_caps (pad);

    fail_if (error != NULL, "%s: %s", lines[i][1], error);
    if (!gst_caps_is_subset (got, wanted))
      fail ("%s gets %s", lines[i][1], gst_caps_to_string (got));
    gv_test_stop (pipeline);
  }
}
GST_END_TEST

GST_START_TEST (test_source_offers_what_the_chain_gives)
{
  GstHarness *harness = gv_test_harness (AUDIO (S16LE, 2),
      "gpuvecop op=sgemv,cast:f32 matrix=\"<<1,0>,<0,1>,<1,1>>\"");
  g_autoptr (GstCaps) offered =
      gst_pad_peer_query_caps (harness->sinkpad, NULL);
  g_autoptr (GstCaps) wanted = gst_caps_from_string (AUDIO (F32LE, 3));

  fail_if (gst_caps_is_empty (offered));
  if (!gst_caps_is_subset (offered, wanted))
    fail ("The source pad offers %s", gst_caps_to_string (offered));
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_input_caps_change)
{
  GstHarness *harness = gv_test_harness (AUDIO (S16LE, 1), "gpuvecop op=inc");

  push (harness, "i16 1");
  expect (harness, "i16 2");

  gst_harness_set_src_caps_str (harness, AUDIO (F32LE, 2));
  push (harness, "f32 1 2");
  gv_assert_caps (harness, AUDIO (F32LE, 2));
  expect (harness, "f32 2 3");

  gst_harness_set_src_caps_str (harness, VIDEO (RGBA, 1, 1));
  push (harness, "u8 1 2 3 4");
  gv_assert_caps (harness, VIDEO (RGBA, 1, 1));
  expect (harness, "u8 2 3 4 4");

  gst_harness_set_src_caps_str (harness, VIDEO (xRGB, 1, 2));
  push (harness, "u8 1 2 3 4 5 6 7 8");
  expect (harness, "u8 1 3 4 5 5 7 8 9");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_other_fields_pass)
{
  check_example (
      &(Example){VIDEO (RGBx, 1, 1) ",pixel-aspect-ratio=2/1,colorimetry=sRGB",
          "op=inc", "u8 1 2 3 4", "u8 2 3 4 4",
          VIDEO (RGBx, 1, 1) ",pixel-aspect-ratio=2/1,colorimetry=sRGB"});
}
GST_END_TEST

void
add_caps_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "caps");

  tcase_add_test (tests, test_output_caps);
  tcase_add_test (tests, test_downstream_chooses_what_is_open);
  tcase_add_test (
      tests, test_square_matrix_takes_the_mask_that_downstream_needs);
  tcase_add_test (tests, test_repeated_queries_cost_nothing);
  tcase_add_test (tests, test_more_than_64_channels);
  tcase_add_test (tests, test_sink_offers_what_suits_the_chain);
  tcase_add_test (tests, test_converters_choose_well);
  tcase_add_test (tests, test_source_offers_what_the_chain_gives);
  tcase_add_test (tests, test_input_caps_change);
  tcase_add_test (tests, test_other_fields_pass);
}
