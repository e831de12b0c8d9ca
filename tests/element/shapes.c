/* transpose, reshape, slice and video, and what they do to a stream. */
#include "support.h"

GST_START_TEST (test_malformed_shapes)
{
  static const Refusal refusals[] = {
      {NULL, "op=transpose:0:0", {"each once"}},
      {NULL, "op=transpose:1:2", {"0 to N - 1"}},
      {NULL, "op=transpose:-1:0", {"`-1`", "from 0 to 15"}},
      {NULL, "op=reshape", {"write it as reshape:SIDE"}},
      {NULL, "op=reshape:2x3", {"`2x3`", "whole number"}},
      {NULL, "op=reshape:0:2", {"at least 1"}},
      {NULL, "op=reshape:-1:-1", {"one of them may be -1"}},
      {NULL, "op=reshape:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:1", {"16 sides"}},
      {NULL, "op=slice:1", {"write it as slice:FROM:TO[:axis=N]"}},
      {NULL, "op=slice:0:4:2", {"write it as slice:FROM:TO"}},
      {NULL, "op=slice:0.5:1", {"`0.5`", "whole number"}},
      {NULL, "op=slice:0:1:axsi=-1", {"did you mean `axis`"}},
      {NULL, "op=video:rgb", {"no argument"}},
  };

  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_shapes_that_do_not_suit_the_stream)
{
  static const Refusal refusals[] = {
      {AUDIO (S8, 2), "op=transpose", {"the input is audio", "reshape"}},
      {VECTORS (u8, 6), "op=reshape:2:2", {"(6) has 6 elements"}},
      {VECTORS (u8, 6), "op=reshape:4:-1", {"(6) has 6 elements"}},
      {NULL, "length=1 op=reshape:2:2", {"has 1 element,", "`length`"}},
      {NULL, "op=reshape:65536:65536", {"2^28"}},
      {VECTORS (u8, 6), "op=slice:6:", {"nothing of the 6"}},
      {VECTORS (u8, 6), "op=slice:3:-3", {"nothing of the 6"}},
      {VECTORS (u8, 6), "op=slice:0:1:axis=-2", {"no axis -2"}},
      {VIDEO (RGB, 4, 2), "op=slice:0:1:axis=0", {"write axis=-3"}},
      {VIDEO (RGB, 4, 2), "op=slice:0:1:axis=3", {"no axis 3"}},
      {VECTORS (u8, 6), "op=video", {"needs tensors", "reshape:H:W"}},
      {TENSOR (uint8, "4:2:3"), "op=video", {"(3, 2, 4)", "transpose:1:2:0"}},
      {TENSOR (float32, "4:2"), "op=video", {"f32", "put a cast before it"}},
      {TENSOR (uint16, "3:4:2"), "op=video", {"u16", "put a cast before it"}},
      {NULL, "op=reshape:2:2,video", {"no type", "`type`"}},
  };

  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_output_caps_of_shapes)
{
  static const Example examples[] = {
      {TENSOR (uint8, "3:2"), "op=transpose", "u8 1 2 3 4 5 6",
          "u8 1 4 2 5 3 6", TENSOR (uint8, "2:3:1:1")},
      {TENSOR (float32, "2:1:3"), "op=transpose:1:2:0,cast:u8,video",
          "f32 1 2 3 4 5 6", "u8 1 3 5 2 4 6 0 0", VIDEO (RGB, 2, 1)},
      {NULL, "type=u8 op=reshape:2:3,video", "u8 1 2 3 4 5 6",
          "u8 1 2 3 0 4 5 6 0",
          "video/x-raw,format=GRAY8,width=3,height=2,framerate=0/1"},
      {NULL, "op=reshape:2:1", "i32 1 2", "i32 1 2",
          "other/tensors,types=int32,dimensions=(string)1:2:1:1"},
      {VIDEO (BGRA, 1, 1), "op=tensor,video", "u8 1 2 3 4", "u8 3 2 1 0",
          VIDEO (RGB, 1, 1)},
      {VIDEO (BGRA, 1, 1), "op=video", "u8 1 2 3 4", "u8 1 2 3 4",
          VIDEO (BGRA, 1, 1)},
      {VIDEO (BGRA, 2, 1), "op=slice:1::axis=-2", "u8 1 2 3 4 5 6 7 8",
          "u8 5 6 7 8", VIDEO (BGRA, 1, 1)},
      {VIDEO (BGRA, 1, 1), "op=slice:-1:", "u8 1 2 3 4", "u8 1 0 0 0",
          VIDEO (GRAY8, 1, 1)},
      {VIDEO (BGRA, 1, 1), "op=slice::2", "u8 1 2 3 4", "u8 3 2",
          TENSOR (uint8, "2:1:1:1")},
      {AUDIO (S8, 4) MASK (0x33), "op=slice:2:", "i8 1 2 3 4", "i8 3 4",
          AUDIO (S8, 2) MASK (0x3)},
  };

  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_source_offers_the_shape)
{
  /* Upstream, the chain, and what all that is on offer must be. */
  static const gchar *const lines[][3] = {
      {"video/x-raw,format=BGRx,width=8,height=[2,6]", "transpose:1:0:2,video",
          "video/x-raw,format=RGB,width=[2,6],height=8"},
      {"video/x-raw,format=BGRx,width=8", "slice:1::axis=-3",
          "video/x-raw,format=BGRx,width=8"},
      {"video/x-raw,format=BGRx", "slice:0:1", "video/x-raw,format=GRAY8"},
      {"application/octet-stream", "reshape:2:4,cast:u16,video",
          "video/x-raw,format=GRAY16_LE,width=4,height=2"},
      {"audio/x-raw,rate=8000", "expr:x[0];x[0];0",
          "audio/x-raw,rate=8000,channels=3"},
      {"audio/x-raw,format=S8", "reshape:-1",
          "other/tensors,types=int8;other/tensors,format=flexible;application/"
          "octet-stream"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    GstElement *pipeline =
        gv_test_parse ("appsrc ! %s ! gpuvecop name=op op=%s ! fakesink",
            lines[i][0], lines[i][1]);
    g_autoptr (GstPad) pad =
        gst_element_get_static_pad (gv_test_child (pipeline, "op"), "src");
    g_autoptr (GstCaps) wanted = gst_caps_from_string (lines[i][2]);

    gst_element_set_state (pipeline, GST_STATE_PAUSED);

    g_autoptr (GstCaps) offered = gst_pad_query_caps (pad, NULL);
    if (gst_caps_is_empty (offered) || !gst_caps_is_subset (offered, wanted))
      fail ("%s offers %s", lines[i][1], gst_caps_to_string (offered));
    gv_test_stop (pipeline);
  }
}
GST_END_TEST

GST_START_TEST (test_what_is_said_of_pixels_goes_when_they_move)
{
  static const struct {
    const gchar *op;
    gboolean keeps_regions, keeps_fields;
  } cases[] = {
      {"expr:x[0]+row", TRUE, TRUE},
      {"slice:0:1", TRUE, TRUE},
      {"planar,transpose:1:2:0,video", TRUE, TRUE},
      {"slice:1::axis=-2", FALSE, TRUE},
      {"transpose:1:0:2,video", FALSE, FALSE},
      {"reshape:1:4:3,video", FALSE, FALSE},
  };
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-ntp");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstHarness *harness = gv_test_harness (
        VIDEO (RGBx, 2, 2) ",pixel-aspect-ratio=2/1,interlace-mode=interleaved",
        "gpuvecop op=%s", cases[i].op);
    g_autoptr (GstBuffer) buffer = buffer_of ("i32 1 2 3 4");

    gst_buffer_add_reference_timestamp_meta (buffer, clock, 7, 1);
    gst_buffer_add_video_region_of_interest_meta (buffer, "face", 1, 0, 1, 1);
    buffer = gst_harness_push_and_pull (harness, buffer);

    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (harness->sinkpad);
    const GstStructure *fields = gst_caps_get_structure (caps, 0);
    gv_assert_caps (harness, "video/x-raw,framerate=25/1");
    fail_unless (gst_buffer_get_reference_timestamp_meta (buffer, NULL));
    fail_unless (!!gst_buffer_get_video_region_of_interest_meta (buffer) ==
            cases[i].keeps_regions,
        "%s is wrong about metas", cases[i].op);
    fail_unless (gst_structure_has_field (fields, "pixel-aspect-ratio") ==
                cases[i].keeps_fields &&
            gst_structure_has_field (fields, "interlace-mode") ==
                cases[i].keeps_fields,
        "%s is wrong about caps", cases[i].op);
    gst_harness_teardown (harness);
  }
}
GST_END_TEST

GST_START_TEST (test_each_vector_becomes_a_buffer_with_its_time)
{
  GstHarness *harness = gv_test_harness (
      __i__ ? AUDIO (S8, 2) : VECTORS (i8, 2), "gpuvecop op=inc,reshape:2:1");
  const GstClockTime period = GST_SECOND / 8000;
  GstBuffer *input = buffer_of ("i8 0 1 2 3 4 5");

  GST_BUFFER_PTS (input) = GST_SECOND;
  GST_BUFFER_DURATION (input) = 3 * period;
  GST_BUFFER_FLAG_SET (input, GST_BUFFER_FLAG_DISCONT);
  push_buffer (harness, input);

  fail_unless_equals_int (gst_harness_buffers_in_queue (harness), 3);
  for (guint8 i = 0; i < 3; i++) {
    g_autoptr (GstBuffer) tensor = gst_harness_pull (harness);

    fail_unless_equals_uint64 (gst_buffer_get_size (tensor), 2);
    fail_if (gst_buffer_memcmp (
        tensor, 0, GV_VALUES (guint8, 2 * i + 1, 2 * i + 2)));
    fail_unless_equals_clocktime (
        GST_BUFFER_PTS (tensor), GST_SECOND + i * period);
    fail_unless_equals_clocktime (GST_BUFFER_DURATION (tensor), period);
    fail_unless_equals_int (GST_BUFFER_IS_DISCONT (tensor), i == 0);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_seeks_count_the_padding_of_frames)
{
  gv_test_file ("rows.u8", GV_VALUES (guint8, 1, 2, 3, 4, 5, 6, 7, 8, 9));

  GstElement *pipeline =
      gv_test_parse ("filesrc location=rows.u8 ! gpuvecop op=reshape:1:3,video "
                     "! appsink name=out sync=false wait-on-eos=false");
  gint64 duration = 0;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  fail_unless (
      gst_element_query_duration (pipeline, GST_FORMAT_BYTES, &duration));
  fail_unless_equals_int64 (duration, 12);
  fail_unless (gst_element_seek_simple (
      pipeline, GST_FORMAT_BYTES, GST_SEEK_FLAG_FLUSH, 7));
  gv_test_play_to_eos (pipeline);
  expect_bytes (gv_test_appsink_bytes (gv_test_child (pipeline, "out")),
      "u8 4 5 6 0 7 8 9 0");
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_shape_changes_while_playing)
{
  GstHarness *harness =
      gv_test_harness (NULL, "gpuvecop type=u8 op=reshape:1:4,video");

  push (harness, "u8 1 2 3 4 5 6");
  gv_assert_caps (harness, "video/x-raw,width=4,height=1");
  expect (harness, "u8 1 2 3 4");

  g_object_set (harness->element, "op", "reshape:2:2,video", NULL);
  push (harness, "u8 7 8");
  gv_assert_caps (harness, "video/x-raw,width=2,height=2");
  expect (harness, "u8 5 6 0 0 7 8 0 0");

  /* The length of untyped input stays. */
  g_object_set (harness->element, "op", "reshape:2:3,video", NULL);
  push (harness, "u8 1 2 3 4");
  expect (harness, "u8 1 2 0 0 3 4 0 0");
  expect_message (harness->element, GST_MESSAGE_WARNING, "stays", "4 elements");

  g_object_set (harness->element, "op", "slice:1:3", NULL);
  push (harness, "u8 1 2 3 4 5 6 7 8");
  gv_assert_caps (harness, VECTORS (u8, 2));
  expect (harness, "u8 2 3 6 7");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

void
add_shape_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "shapes");

  tcase_add_test (tests, test_malformed_shapes);
  tcase_add_test (tests, test_shapes_that_do_not_suit_the_stream);
  tcase_add_test (tests, test_output_caps_of_shapes);
  tcase_add_test (tests, test_source_offers_the_shape);
  tcase_add_test (tests, test_what_is_said_of_pixels_goes_when_they_move);
  tcase_add_loop_test (
      tests, test_each_vector_becomes_a_buffer_with_its_time, 0, 2);
  tcase_add_test (tests, test_seeks_count_the_padding_of_frames);
  tcase_add_test (tests, test_shape_changes_while_playing);
}
