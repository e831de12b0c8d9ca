/* Flexible tensors, in and out. */
#include "wire.h"

/* As many as the element keeps beside those in use. */
#define SHAPES_KEPT 16

GST_START_TEST (test_every_type)
{
  static const gchar *const types[] = {
      "i32", "u32", "i16", "u16", "i8", "u8", "f64", "f32", "i64", "f16"};
  GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop op=inc");

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++) {
    g_autofree gchar *input = g_strdup_printf ("1:2:1 %s 1 2", types[i]);
    g_autofree gchar *output = g_strdup_printf ("1:2:1 %s 2 3", types[i]);

    push_bundle (harness, input);
    expect_bundle (harness, output);
  }
  gv_assert_caps (harness, FLEXIBLE);
  fail_unless_equals_int (gv_test_stat (harness->element, "bytes-staged"), 0);
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_any_number_of_them)
{
  GstHarness *harness =
      gv_test_harness (FLEXIBLE, "gpuvecop op=cast:f32,amax apply=0,2");
  g_autoptr (GstBuffer) input = bundle_of ("2 u8 1 2|1 u64 7|2:2 i8 1 2 4 3");

  push_buffer (harness, gst_buffer_ref (input));

  GstBuffer *output = gst_harness_pull (harness);
  fail_unless (
      gst_buffer_peek_memory (output, 1) == gst_buffer_peek_memory (input, 1));
  expect_bundle_at (G_STRLOC, output, "1 f32 2|1 u64 7|2 f32 2 4");
  expect_no_complaint (harness->element);

  push_buffer (harness, gst_buffer_new ());
  push_buffer (harness, flattened (bundle_of ("1 u8 5|3 u8 1 2 3")));
  expect_bundle (harness, "1 f32 5|3 u8 1 2 3");
  expect_message (harness->element, GST_MESSAGE_WARNING, "`apply`", "tensor 2");
  gst_harness_teardown (harness);

  harness = gv_test_harness (FLEXIBLE, "gpuvecop apply=1");
  expect_refused (harness, bundle_of ("1 u8 5"), "`apply`", "only 1");
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_state_restarts_with_a_tensors_own_shape)
{
  GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop op=sub:prev");

  push_bundle (harness, "1 i8 1|1 i8 10");
  push_bundle (harness, "1 i8 3|2 i8 20 20");
  push_bundle (harness, "1 i8 6|1 i8 40");
  push_bundle (harness, "1 i8 10|1 i8 45");
  push_bundle (harness, "1 i8 15");
  push_bundle (harness, "1 i8 21|1 i8 90");
  expect_bundle (harness, "1 i8 0|1 i8 0");
  expect_bundle (harness, "1 i8 2|2 i8 0 0");
  expect_bundle (harness, "1 i8 3|1 i8 0");
  expect_bundle (harness, "1 i8 4|1 i8 5");
  expect_bundle (harness, "1 i8 5");
  expect_bundle (harness, "1 i8 6|1 i8 0");

  gst_harness_push_event (harness, gst_event_new_stream_start ("next"));
  push_bundle (harness, "1 i8 50|1 i8 99");
  expect_bundle (harness, "1 i8 0|1 i8 0");
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* A program fills its table once, in a launch of its own. */
#define TABULATED "cast:f32,pow:2.2"

static guint64
count_programs (GstHarness *harness)
{
  return gv_test_stat (harness->element, "launches") -
      gv_test_stat (harness->element, "buffers");
}

static void
push_zeros (GstHarness *harness, guint length)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%u u8", length);
  for (guint i = 0; i < length; i++)
    g_string_append (text, " 0");
  push_bundle (harness, text->str);
}

GST_START_TEST (test_the_cache_is_bounded)
{
  GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop op=" TABULATED);

  for (guint i = 0; i < 3 * (SHAPES_KEPT + 1); i++)
    push_zeros (harness, 1 + i % (SHAPES_KEPT + 1));
  fail_unless_equals_int (count_programs (harness), SHAPES_KEPT + 1);
  push_zeros (harness, 100);
  push_zeros (harness, 2);
  fail_unless_equals_int (count_programs (harness), SHAPES_KEPT + 2);
  push_zeros (harness, 1);
  fail_unless_equals_int (count_programs (harness), SHAPES_KEPT + 3);

  /* Three like tensors take three launches, and share one program. */
  push_bundle (harness, "1:2 u8 0 0|1:2 u8 0 0|1:2:1 u8 0 0");
  fail_unless_equals_int (count_programs (harness), SHAPES_KEPT + 3 + 2 + 1);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_a_change_reaches_earlier_shapes)
{
  GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop op=add:1");

  push_bundle (harness, "2 u8 0 0");
  push_bundle (harness, "1 u8 0");
  push_bundle (harness, "2 u8 0 0");
  g_object_set (harness->element, "op", "add:2", NULL);
  push_bundle (harness, "2 u8 0 0");
  push_bundle (harness, "1 u8 0");
  expect_bundle (harness, "2 u8 1 1");
  expect_bundle (harness, "1 u8 1");
  expect_bundle (harness, "2 u8 1 1");
  expect_bundle (harness, "2 u8 2 2");
  expect_bundle (harness, "1 u8 2");
  gst_harness_teardown (harness);
}
GST_END_TEST;

static GstPadProbeReturn
count_query (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  ++*(guint *) count;
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_known_shapes_need_no_negotiation)
{
  GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop op=inc apply=0");
  guint queries = 0;

  gst_pad_add_probe (harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      count_query, &queries, NULL);
  for (guint round = 0; round < 2; round++) {
    queries = 0;
    push_bundle (harness, "1 u8 0|1 i8 7");
    push_bundle (harness, "2 u8 1 2");
    expect_bundle (harness, "1 u8 1|1 i8 7");
    expect_bundle (harness, "2 u8 2 3");
    fail_unless_equals_int (queries > 0, round == 0);
  }

  /* Other output is for the latest tensors, not those last negotiated. */
  push_bundle (harness, "1 u8 0|2 i8 7 8");
  expect_bundle (harness, "1 u8 1|2 i8 7 8");
  gst_harness_set_sink_caps_str (harness, "other/tensors,format=static");
  push_bundle (harness, "1 u8 4|2 i8 7 8");
  gv_assert_caps (harness, SEVERAL (2, "uint8,int8", "1:1:1:1,2:1:1:1"));
  expect_bundle (harness, "u8 5|i8 7 8");
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_bad_headers)
{
  static const struct {
    guint word;
    guint32 value;
    const gchar *words[2];
  } faults[] = {
      {WORD_MAGIC, 0xedccedfe, {"0xedccedfe", "format=static"}},
      {WORD_VERSION, 0xde002000, {"version", "0xde002000"}},
      {WORD_TYPE, 11, {"type is 11", "0 to 10"}},
      {WORD_TYPE, 2, {"has 6 bytes", "int16 3:2, which takes 12"}},
      {WORD_SIDES, 0, {"bad header", "dimension 0 is 0"}},
      {WORD_SIDES + 3, 1, {"bad header", "dimension 2 is 0"}},
      {WORD_SIDES + 1, 1, {"has 6 bytes", "uint8 3:1, which takes 3"}},
      {WORD_SIDES + 2, G_MAXUINT32, {"has 6 bytes", "takes 25769803770"}},
      {WORD_FORMAT, 2, {"sparse", "tensor_sparse_dec"}},
      {WORD_FORMAT, 3, {"format is 3", "write 1"}},
  };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (faults); i++) {
    GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop");
    GstBuffer *buffer = bundle_of ("1 u8 0|3:2 u8 1 2 3 4 5 6");

    set_word (
        buffer, HEADER_SIZE + 1 + 4 * faults[i / 2].word, faults[i / 2].value);
    /* In one memory, a wrong magic number may as well be further values. */
    if (i % 2 && faults[i / 2].word != WORD_MAGIC)
      buffer = flattened (buffer);
    expect_refused (harness, buffer, "tensor 1", faults[i / 2].words[0],
        faults[i / 2].words[1]);
    gst_harness_teardown (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_bad_sizes)
{
  static const gchar *const cases[][2] = {
      {"u8 1 2 3", "header alone"},
      {"1 u8 1|u8 2", "header alone"},
      {"65536:65536:65536:65536 u8 1", "takes over"},
      {"1 u64 1", "uint64"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop");

    expect_refused (harness, bundle_of (cases[i][0]), cases[i][1]);
    gst_harness_teardown (harness);
  }
}
GST_END_TEST;

/* NNStreamer leaves the format at static in places, and names other media. */
GST_START_TEST (test_headers_that_vary)
{
  GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop op=inc");
  GstBuffer *buffer = bundle_of ("1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:2 u8 1 2");

  set_word (buffer, sizeof (guint32) * WORD_VERSION, 0xde001001);
  set_word (buffer, sizeof (guint32) * WORD_FORMAT, 0);
  set_word (buffer, sizeof (guint32) * WORD_MEDIA, 0);
  push_buffer (harness, buffer);
  expect_bundle (harness, "1:1:1:1:1:1:1:1:1:1:1:1:1:1:1:2 u8 2 3");
  gst_harness_teardown (harness);
}
GST_END_TEST;

static void
expect_events (GstHarness *harness, const gchar *names)
{
  g_autoptr (GString) seen = g_string_new (NULL);
  GstEvent *event;

  while ((event = gst_harness_try_pull_event (harness))) {
    g_string_append_printf (seen, "%s ", GST_EVENT_TYPE_NAME (event));
    gst_event_unref (event);
  }
  fail_unless_equals_string (g_strchomp (seen->str), names);
}

GST_START_TEST (test_flexible_output_needs_no_buffer)
{
  GstHarness *harness = gv_test_harness (FLEXIBLE, "gpuvecop");

  gst_harness_push_event (harness, gst_event_new_gap (0, GST_SECOND));
  end_stream (harness);
  expect_events (harness, "stream-start caps segment gap eos");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_static_output_follows_the_headers)
{
  GstHarness *harness = harness_around (
      FLEXIBLE, "gpuvecop op=inc ! other/tensors,format=static ! identity");

  gst_harness_push_event (harness, gst_event_new_gap (0, GST_SECOND));
  expect_events (harness, "stream-start");
  push_bundle (harness, "2 u8 1 2");
  expect_events (harness, "caps segment");
  gv_assert_caps (harness, TENSOR (uint8, "2:1:1:1"));
  push_bundle (harness, "1:2 u8 1 2|1 f32 3");
  gv_assert_caps (harness, SEVERAL (2, "uint8,float32", "1:2:1:1,1:1:1:1"));
  push_bundle (harness, "2 u8 3 4");
  gv_assert_caps (harness, TENSOR (uint8, "2:1:1:1"));
  expect_bundle (harness, "u8 2 3");
  expect_bundle (harness, "u8 2 3|f32 4");
  expect_bundle (harness, "u8 4 5");
  gst_harness_teardown (harness);

  harness = harness_around (FLEXIBLE,
      "gpuvecop op=inc ! other/tensors,format=static,dimensions=(string)2 ! "
      "identity");
  push_bundle (harness, "2 u8 1 2");
  expect_bundle (harness, "u8 2 3");
  expect_refused (harness, bundle_of ("1 u8 1"), "next element");
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_they_leave_as_video)
{
  static const gchar *const sinks[] = {"identity", "video/x-raw ! identity"};

  for (gsize i = 0; i < G_N_ELEMENTS (sinks); i++) {
    GstHarness *harness =
        harness_around (FLEXIBLE, "gpuvecop op=video ! %s", sinks[i]);

    for (guint k = 0; k < 2; k++) {
      push_bundle (harness, "2:2 u8 1 2 3 4");
      gv_assert_caps (harness, VIDEO (GRAY8, 2, 2));
      expect_bundle (harness, "u8 1 2 0 0 3 4 0 0");
      push_bundle (harness, "4:2 u8 1 2 3 4 5 6 7 8");
      gv_assert_caps (harness, VIDEO (GRAY8, 4, 2));
      expect_bundle (harness, "u8 1 2 3 4 5 6 7 8");
    }
    gst_harness_teardown (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_other_input_leaves_flexible)
{
  static const gchar *const cases[][4] = {
      {TENSOR (uint8, "2:1:1:1"), "inc", "u8 1 2", "2 u8 2 3"},
      {VIDEO (BGRx, 1, 1), "planar", "u8 1 2 3 4", "1:1:3 u8 3 2 1"},
      {VECTORS (i16, 2), "reshape:2:1", "i16 1 2", "1:2 i16 1 2"},
      {SEVERAL (2, "uint8,int8", "1,2"), "inc apply=1", "u8 1|i8 1 2",
          "1 u8 1|2 i8 2 3"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstHarness *harness = harness_around (cases[i][0],
        "gpuvecop op=%s ! other/tensors,format=flexible ! identity",
        cases[i][1]);

    push_bundle (harness, cases[i][2]);
    expect_bundle (harness, cases[i][3]);
    gv_assert_caps (harness, "other/tensors,format=flexible");
    gst_harness_teardown (harness);
  }
}
GST_END_TEST;

static GstPadProbeReturn
flush_in_allocation (GstPad *pad, GstPadProbeInfo *info, gpointer srcpad)
{
  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_pad_push_event (srcpad, gst_event_new_flush_start ());
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST (test_headers_follow_the_caps_through_a_flush)
{
  GstHarness *harness =
      gv_test_harness (TENSOR (uint8, "2"), "gpuvecop op=inc");
  GstSegment segment;

  push_bundle (harness, "u8 1 2");
  expect_bundle (harness, "u8 2 3");
  gst_pad_add_probe (harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      flush_in_allocation, harness->srcpad, NULL);
  gst_harness_set_sink_caps_str (harness, "other/tensors,format=flexible");
  fail_unless_equals_int (
      gst_harness_push (harness, bundle_of ("u8 3 4")), GST_FLOW_FLUSHING);

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  push_bundle (harness, "u8 5 6");
  expect_bundle (harness, "2 u8 6 7");
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_messages_have_no_header)
{
  static const gchar *const inputs[][2] = {
      {FLEXIBLE, "2 u8 1 2"}, {TENSOR (uint8, "2"), "u8 1 2"}};
  g_autoptr (GstStructure) expected =
      gst_structure_new_from_string ("gpuvec,values=<2.0,3.0>");

  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++) {
    GstHarness *harness = harness_around (inputs[i][0],
        "gpuvecop op=inc post-messages=true ! other/tensors,format=flexible ! "
        "identity");

    push_bundle (harness, inputs[i][1]);
    expect_bundle (harness, "2 u8 2 3");

    g_autoptr (GstMessage) message = gst_bus_pop_filtered (
        GST_ELEMENT_BUS (harness->element), GST_MESSAGE_ELEMENT);
    fail_unless (message &&
        gst_structure_is_subset (
            gst_message_get_structure (message), expected));
    gst_harness_teardown (harness);
  }
}
GST_END_TEST;

void
add_flexible_tests (Suite *suite)
{
  TCase *test_case = add_case (suite, "flexible");

  tcase_add_test (test_case, test_every_type);
  tcase_add_test (test_case, test_any_number_of_them);
  tcase_add_test (test_case, test_state_restarts_with_a_tensors_own_shape);
  tcase_add_test (test_case, test_the_cache_is_bounded);
  tcase_add_test (test_case, test_a_change_reaches_earlier_shapes);
  tcase_add_test (test_case, test_known_shapes_need_no_negotiation);
  tcase_add_test (test_case, test_bad_headers);
  tcase_add_test (test_case, test_bad_sizes);
  tcase_add_test (test_case, test_headers_that_vary);
  tcase_add_test (test_case, test_flexible_output_needs_no_buffer);
  tcase_add_test (test_case, test_static_output_follows_the_headers);
  tcase_add_test (test_case, test_they_leave_as_video);
  tcase_add_test (test_case, test_other_input_leaves_flexible);
  tcase_add_test (test_case, test_headers_follow_the_caps_through_a_flush);
  tcase_add_test (test_case, test_messages_have_no_header);
}
