/* Negotiation with the elements around ours: see standins.h. */
#include "standins.h"
#include "wire.h"

#define PICTURES \
  "videotestsrc num-buffers=2 ! video/x-raw,width=64,height=48 ! "
#define SCALED PICTURES "videoconvert ! videoscale ! "
#define GRAY16 \
  "videotestsrc num-buffers=1 ! video/x-raw,format=GRAY16_LE,width=8,height=6"

static void
assert_pad_caps (GstElement *pipeline, const gchar *name, const gchar *text)
{
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (gv_test_child (pipeline, "op"), name);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstCaps) expected = gst_caps_from_string (text);

  fail_unless (caps && gst_caps_is_subset (caps, expected), "%s has %s", name,
      gst_caps_to_string (caps));
}

#define RAW \
  "fakesrc num-buffers=1 sizetype=fixed sizemax=2 filltype=zero ! " \
  "other/tensors,framerate=0/1,"
#define TYPED(type) "other/tensors,format=static,types=" #type
#define SIZED(type, dimensions) TYPED (type) ",dimensions=(string)" dimensions

static const struct {
  const gchar *before, *op, *after, *input, *output;
} pairs[] = {
    {PICTURES "converter", "inc", "identity", SIZED (uint8, "3:64:48:1")},
    {PICTURES "converter ! transform", "cast:f32", "transform", TYPED (uint8),
        SIZED (float32, "3:64:48:1")},
    {PICTURES "converter ! transform", "inc", TYPED (uint8) ",num_tensors=1",
        TYPED (uint8)},
    {SCALED "converter", "inc", FILTER (uint8, "3:8:6:1"), TYPED (uint8),
        SIZED (uint8, "3:8:6:1")},
    {SCALED "converter", "inc", FILTER (uint8, "1:8:6"), TYPED (uint8),
        SIZED (uint8, "1:8:6")},
    {SCALED "converter ! transform ! queue", "unit,planar",
        "transform ! " FILTER (float32, "8:6:3:1"), TYPED (uint8),
        SIZED (float32, "8:6:3:1")},
    {SCALED "converter ! gpuvecop op=transpose:1:0:2", "mean:-1,reshape:-1",
        "identity", SIZED (uint8, "3:48:64:1")},
    {SCALED "converter ! gpuvecop op=transpose:1:0:2",
        "sgemv matrix=\"<<1,1,1>>\"", FILTER (float32, "1:6:8"), TYPED (uint8),
        SIZED (float32, "1:6:8")},
    {SCALED "gpuvecop op=tensor", "cast:f32", FILTER (float32, "3:8:6:1"),
        SIZED (uint8, "3:8:6:1")},
    /* The filter's flexible tensors must not free the scaler of the size. */
    {SCALED "identity", "cast:f32,planar", FILTER (float32, "8:6:3:1"),
        "video/x-raw,width=8,height=6", TYPED (float32)},
    {PICTURES "converter", "resize:8x6", FILTER (uint8, "3:8:6:1"),
        SIZED (uint8, "3:64:48:1")},
    /* A size must not cut gray pixels or samples to 8 bits. */
    {GRAY16 " ! videoconvert ! converter", "cast:f32",
        FILTER (float32, "1:8:6:1"), TYPED (uint16)},
    {"audiotestsrc num-buffers=1 samplesperbuffer=160 ! audio/x-raw,channels=3 "
     "! audioconvert ! converter",
        "unit", FILTER (float32, "3:160"), TYPED (int16)},
    {PICTURES "converter", "inc", "application/octet-stream", TYPED (uint8),
        "application/octet-stream,framerate=30/1"},
    /* A capsfilter needs an answer that fixes what it leaves out. */
    {RAW "types=int8,dimensions=(string)2", "inc", "identity", TYPED (int8)},
    {RAW "types=int8.int8,dimensions=(string)1.1", "inc", "identity",
        TYPED (int8.int8)},
    {RAW "types=int8,dimensions=(string)2:1,num_tensors=(uint)1", "inc",
        FILTER (int8, "2"), TYPED (int8)},
    {PICTURES "identity", "inc", "converter", "video/x-raw", "video/x-raw"},
};

GST_START_TEST (test_pairs)
{
  GstElement *pipeline =
      gv_test_parse ("%s ! gpuvecop name=op op=%s ! %s ! fakesink",
          pairs[__i__].before, pairs[__i__].op, pairs[__i__].after);

  gv_test_play_to_eos (pipeline);
  expect_no_complaint (pipeline);
  assert_pad_caps (pipeline, "sink", pairs[__i__].input);
  if (pairs[__i__].output)
    assert_pad_caps (pipeline, "src", pairs[__i__].output);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (test_several_and_flexible_between_transforms)
{
  static const gchar *const cases[][3] = {
      {SEVERAL (2, "uint8,int8", "1:1:1:1,2:1:1:1"), "u8 1|i8 1 2",
          "u8 2|i8 2 3"},
      {FLEXIBLE, "1 u8 1|2 i8 1 2", "1 u8 2|2 i8 2 3"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstHarness *harness =
        harness_around (cases[i][0], "transform ! gpuvecop op=inc ! transform");

    push_bundle (harness, cases[i][1]);
    expect_bundle (harness, cases[i][2]);
    expect_no_complaint (harness->element);
    gst_harness_teardown (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_file_to_the_converter)
{
  gfloat values[24], doubled[24];

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    doubled[i] = 2 * (values[i] = (gfloat) i);

  GstElement *pipeline =
      gv_test_parse ("filesrc location=%s ! gpuvecop name=op type=f32 op=mul:2 "
                     "! converter ! appsink name=out wait-on-eos=false",
          gv_test_file ("values", values, sizeof values));
  gv_test_play_to_eos (pipeline);
  expect_no_complaint (pipeline);
  assert_pad_caps (pipeline, "src", "application/octet-stream");
  gv_assert_bytes (gv_test_appsink_bytes (gv_test_child (pipeline, "out")),
      doubled, sizeof doubled);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (test_bytes_have_no_header)
{
  GstHarness *harness = harness_around (FLEXIBLE,
      "gpuvecop op=inc apply=1 ! application/octet-stream ! identity");

  push_bundle (harness, "2 u8 1 2|1 u8 3");
  expect (harness, "u8 1 2 4");
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* Bytes would be read as something else, where an error is due. */
GST_START_TEST (test_no_bytes_for_who_takes_better)
{
  static const gchar *const lines[] = {
      "gpuvecop op=inc ! gpuvecop op=add:1:2:3",
      "gpuvecop op=reshape:2 ! gpuvecop op=inc ! application/x-vectors",
      "gpuvecop op=reshape:2 ! " FILTER (int32, "3"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    GstElement *pipeline = gv_test_parse (
        "fakesrc num-buffers=1 sizetype=fixed sizemax=24 filltype=zero ! %s ! "
        "%s ! fakesink async=false",
        VECTORS (i32, 2), lines[i]);
    g_autofree gchar *error = gv_test_play (pipeline);

    fail_unless (error != NULL, "%s runs", lines[i]);
    gv_test_stop (pipeline);
  }
}
GST_END_TEST;

#define WHITE \
  "videotestsrc num-buffers=1 pattern=white ! video/x-raw,format=GRAY8," \
  "width=4,height=1 ! converter ! gpuvecop op=cast:i16 ! transform "
#define MIXED \
  "gpuvecmix name=op op=add ! %s ! appsink name=out wait-on-eos=false " WHITE \
  "! op.sink_0 " WHITE "! op.sink_1"

GST_START_TEST (test_the_mixer_gives_every_form)
{
  static const gchar *const cases[][2] = {
      {"transform", "i16 470 470 470 470"},
      {"other/tensors,format=flexible", "1:4 i16 470 470 470 470"},
      {"application/octet-stream", "i16 470 470 470 470"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstElement *pipeline = gv_test_parse (MIXED, cases[i][0]);

    gv_test_play_to_eos (pipeline);
    expect_no_complaint (pipeline);

    g_autoptr (GstSample) sample = gst_app_sink_pull_sample (
        GST_APP_SINK (gv_test_child (pipeline, "out")));
    expect_bundle_at (
        G_STRLOC, gst_buffer_ref (gst_sample_get_buffer (sample)), cases[i][1]);
    gv_test_stop (pipeline);
  }
}
GST_END_TEST;

GST_START_TEST (test_the_mixer_refuses_bundles)
{
  static const gchar *const cases[][2] = {
      {FLEXIBLE, "tensor_converter"},
      {SEVERAL (2, "int8,int8", "1,1"), "tensor_demux"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstElement *pipeline = gv_test_parse (
        "appsrc name=in ! gpuvecmix op=inc ! fakesink async=false");
    GstAppSrc *source = GST_APP_SRC (gv_test_child (pipeline, "in"));
    g_autoptr (GstCaps) caps = gst_caps_from_string (cases[i][0]);

    gst_app_src_set_caps (source, caps);
    gst_element_set_state (pipeline, GST_STATE_PAUSED);
    gst_app_src_push_buffer (source, bundle_of ("i8 1|i8 2"));

    g_autofree gchar *error = gv_test_play (pipeline);
    fail_unless (error != NULL);
    expect_message (pipeline, GST_MESSAGE_WARNING, "sink_0", cases[i][1]);
    gv_test_stop (pipeline);
  }
}
GST_END_TEST;

void
add_neighbour_tests (Suite *suite)
{
  TCase *test_case = add_case (suite, "neighbours");

  tcase_add_checked_fixture (test_case, register_standins, NULL);
  tcase_add_loop_test (test_case, test_pairs, 0, G_N_ELEMENTS (pairs));
  tcase_add_test (test_case, test_several_and_flexible_between_transforms);
  tcase_add_test (test_case, test_a_file_to_the_converter);
  tcase_add_test (test_case, test_bytes_have_no_header);
  tcase_add_test (test_case, test_no_bytes_for_who_takes_better);
  tcase_add_test (test_case, test_the_mixer_gives_every_form);
  tcase_add_test (test_case, test_the_mixer_refuses_bundles);
}
