/* Several static tensors to a buffer, and `apply`. */
#include "wire.h"

#define TWO SEVERAL (2, "uint8,float32", "2:2,3")
#define TWO_VALUES "u8 1 2 3 4|f32 5 6 7"

GST_START_TEST (test_the_chain_runs_on_each)
{
  GstHarness *harness = gv_test_harness (TWO, "gpuvecop op=inc,transpose");
  GstBuffer *buffer = bundle_of (TWO_VALUES);
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-test");

  GST_BUFFER_PTS (buffer) = 5 * GST_SECOND;
  GST_BUFFER_DURATION (buffer) = GST_SECOND;
  GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_MARKER | GST_BUFFER_FLAG_GAP);
  gst_buffer_add_reference_timestamp_meta (buffer, clock, 42, 0);
  push_buffer (harness, buffer);
  gv_assert_caps (harness, SEVERAL (2, "uint8,float32", "2:2:1:1,1:3:1:1"));

  buffer = gst_harness_pull (harness);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (buffer), 5 * GST_SECOND);
  fail_unless_equals_uint64 (GST_BUFFER_DURATION (buffer), GST_SECOND);
  fail_unless (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_MARKER));
  fail_if (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP));
  fail_unless (gst_buffer_get_reference_timestamp_meta (buffer, clock));
  expect_bundle_at (G_STRLOC, buffer, "u8 2 4 3 5|f32 6 7 8");

  push_buffer (harness, flattened (bundle_of (TWO_VALUES)));
  expect_bundle (harness, "u8 2 4 3 5|f32 6 7 8");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_the_others_pass_uncopied)
{
  GstHarness *harness = gv_test_harness (
      "other/tensors,num_tensors=3,types=uint64.uint8.int8,dimensions=1.2.1",
      "gpuvecop op=cast:f32,mul:2 apply=1");
  g_autoptr (GstBuffer) input = bundle_of ("u64 9|u8 1 2|i8 -3");

  push_buffer (harness, gst_buffer_ref (input));

  GstBuffer *output = gst_harness_pull (harness);
  for (guint i = 0; i <= 2; i += 2)
    fail_unless (gst_buffer_peek_memory (output, i) ==
        gst_buffer_peek_memory (input, i));
  expect_bundle_at (G_STRLOC, output, "u64 9|f32 2 4|i8 -3");
  gv_assert_caps (
      harness, "other/tensors,types=\"uint64,float32,int8\",framerate=0/1");
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_a_shared_buffer_is_not_overwritten)
{
  GstHarness *harness = gv_test_harness (TWO, "gpuvecop op=inc");
  GstBuffer *inputs[] = {bundle_of (TWO_VALUES), bundle_of (TWO_VALUES)};

  push_buffer (harness, gst_buffer_ref (inputs[0]));
  push_buffer (harness, gst_buffer_copy (inputs[1]));
  for (guint i = 0; i < 2; i++) {
    expect_bundle (harness, "u8 2 3 4 5|f32 6 7 8");
    expect_bundle_at (G_STRLOC, inputs[i], TWO_VALUES);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* Tensor N is N % 3 + 1 values of N, plus @gain where the chain has run. */
static gchar *
many_values (guint count, gboolean with_headers, guint only, guint gain)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++) {
    g_string_append (text, i ? "|" : "");
    if (with_headers)
      g_string_append_printf (text, "%u ", i % 3 + 1);
    g_string_append (text, i % 2 ? "f32" : "i16");
    for (guint k = 0; k <= i % 3; k++)
      g_string_append_printf (
          text, " %u", i + (only == G_MAXUINT || only == i ? gain : 0));
  }
  return g_string_free (text, FALSE);
}

static gchar *
many_caps (guint count)
{
  g_autoptr (GString) types = g_string_new (NULL);
  g_autoptr (GString) sides = g_string_new (NULL);

  for (guint i = 0; i < count; i++) {
    g_string_append_printf (
        types, "%s%s", i ? "." : "", i % 2 ? "float32" : "int16");
    g_string_append_printf (sides, "%s%u", i ? "." : "", i % 3 + 1);
  }
  return g_strdup_printf ("other/tensors,format=static,num_tensors=%u,types=%s,"
                          "dimensions=(string)%s",
      count, types->str, sides->str);
}

static const struct {
  guint count, only;
  gboolean is_flexible, leaves_flexible;
} crowds[] = {
    {16, G_MAXUINT},
    {17, G_MAXUINT},
    {256, G_MAXUINT},
    {20, 15},
    {20, 18},
    {20, 3},
    {16, G_MAXUINT, TRUE, TRUE},
    {256, G_MAXUINT, TRUE, TRUE},
    {20, 18, TRUE, TRUE},
    {20, 3, TRUE, TRUE},
    {20, 3, TRUE, FALSE},
    {20, 3, FALSE, TRUE},
};

GST_START_TEST (test_sixteen_and_more)
{
  const guint count = crowds[__i__].count, only = crowds[__i__].only;
  const gboolean from = crowds[__i__].is_flexible;
  const gboolean to = crowds[__i__].leaves_flexible;
  g_autofree gchar *caps = from ? g_strdup (FLEXIBLE) : many_caps (count);
  g_autofree gchar *input = many_values (count, from, only, 0);
  g_autofree gchar *output = many_values (count, to, only, 1);
  g_autofree gchar *apply =
      only == G_MAXUINT ? g_strdup ("all") : g_strdup_printf ("%u", only);
  g_autoptr (GstBuffer) buffer = bundle_of (input);
  GstHarness *harness = harness_around (caps,
      "gpuvecop op=inc apply=%s ! other/tensors,format=%s ! identity", apply,
      to ? "flexible" : "static");

  push_buffer (harness, gst_buffer_ref (buffer));

  GstBuffer *result = gst_harness_pull (harness);
  fail_unless_equals_int (gst_buffer_peek_memory (result, 15) ==
          gst_buffer_peek_memory (buffer, 15),
      only < 15 && from == to);
  expect_bundle_at (G_STRLOC, result, output);
  push_buffer (harness, flattened (bundle_of (input)));
  expect_bundle (harness, output);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_a_wrong_table)
{
  const gsize words[] = {0, 8, 16, ENTRY_AT (1) + 8, ENTRY_AT (1) + 12};
  g_autofree gchar *caps = many_caps (18), *values = many_values (18, 0, 0, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (words); i++) {
    GstHarness *harness = gv_test_harness (caps, "gpuvecop");
    GstBuffer *buffer = bundle_of (values);

    set_word (buffer,
        gst_buffer_get_sizes_range (buffer, 0, 15, NULL, NULL) + words[i], 77);
    expect_refused (harness, buffer, "table", "18 tensors");
    gst_harness_teardown (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_sizes_that_disagree)
{
  static const gchar *const cases[][3] = {
      {"f32 5 6 7|u8 1 2 3 4", "tensor 0 has 12 bytes", "uint8 2:2"},
      {"u8 1 2 3 4|f32 5 6", "tensor 1 has 8 bytes", "takes 12"},
      {"u8 1 2 3 4", "has 4 bytes", "take 16"},
      {TWO_VALUES "|u8 1", "has 17 bytes", "take 16"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstHarness *harness = gv_test_harness (TWO, "gpuvecop");

    expect_refused (harness, bundle_of (cases[i][0]), cases[i][1], cases[i][2]);
    gst_harness_teardown (harness);
  }
}
GST_END_TEST;

GST_START_TEST (test_refusals)
{
  static const Refusal refusals[] = {
      {TWO, "apply=2", {"`apply`", "tensor 2", "only 2"}},
      {TENSOR (uint8, "4"), "apply=0,1", {"`apply`", "tensor 1", "only 1"}},
      {AUDIO (S16LE, 2), "apply=1", {"`apply`", "tensor 1"}},
      {TWO, "apply=0:1", {"`apply`", "\"0:1\"", "apply=0,2"}},
      {TWO, "apply=256", {"`apply`", "0 to 255"}},
      {TWO, "apply=0,", {"`apply`"}},
      {TWO, "op=add:1:2", {"tensor 1: ", "add"}},
      {TWO, "op=cast:u8,video", {"tensor 0: ", "video", "tensor_demux"}},
      {SEVERAL (2, "uint8,uint64", "1,1"), "op=inc",
          {"tensor 1: ", "uint64", "`apply`"}},
      {SEVERAL (3, "uint8,uint8", "1,1"), "op=inc",
          {"do not describe", "num_tensors=2"}},
      {SEVERAL (2, "uint8,bool", "1,1"), "op=inc", {"do not describe"}},
      {SEVERAL (2, "uint8,uint8", "1,0"), "op=inc", {"do not describe"}},
      {SEVERAL (2, "uint8,uint8", "1,5000"), "op=inc post-messages=true",
          {"tensor 1: ", "4096"}},
  };

  check_refusals (refusals);
}
GST_END_TEST;

GST_START_TEST (test_the_spelling_follows_downstream)
{
  GstHarness *harness = harness_around (TWO,
      "gpuvecop op=inc ! other/tensors,num_tensors=2,types=uint8.float32,"
      "dimensions=(string)2:2:1.3 ! identity");

  push_bundle (harness, TWO_VALUES);
  expect_bundle (harness, "u8 2 3 4 5|f32 6 7 8");
  gv_assert_caps (harness, "other/tensors,dimensions=(string)2:2:1.3");
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_live_changes)
{
  GstHarness *harness = gv_test_harness (
      SEVERAL (2, "float32,float32", "1,2"), "gpuvecop op=ema:0.5,add:p0");

  push_bundle (harness, "f32 8|f32 16 32");
  expect_bundle (harness, "f32 8|f32 16 32");
  g_object_set (harness->element, "op", "ema:0.25,add:p0", "p0", 100., NULL);
  push_bundle (harness, "f32 0|f32 0 0");
  expect_bundle (harness, "f32 106|f32 112 124");

  /* It suits the second tensor alone. */
  g_object_set (harness->element, "op", "add:1:2", NULL);
  push_bundle (harness, "f32 2|f32 4 8");
  expect_bundle (harness, "f32 105|f32 110 120");
  expect_message (harness->element, GST_MESSAGE_WARNING, "stays", "tensor 0");

  g_object_set (harness->element, "op", "sum,cast:i8", NULL);
  push_bundle (harness, "f32 2|f32 4 8");
  expect_bundle (harness, "i8 2|i8 12");
  gv_assert_caps (harness, SEVERAL (2, "int8,int8", "1:1:1:1,1:1:1:1"));
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_the_input_changes_its_kind)
{
  GstHarness *harness =
      gv_test_harness (TENSOR (float32, "1"), "gpuvecop op=sub:prev");

  for (guint i = 0; i < 2; i++) {
    gst_harness_set_src_caps_str (harness, TENSOR (float32, "1"));
    push_bundle (harness, "f32 1");
    expect_bundle (harness, "f32 0");
    gst_harness_set_src_caps_str (harness, SEVERAL (2, "float32,int8", "1,1"));
    push_bundle (harness, "f32 2|i8 3");
    expect_bundle (harness, "f32 0|i8 0");
    gst_harness_set_src_caps_str (harness, FLEXIBLE);
    push_bundle (harness, "2 f32 5 6");
    expect_bundle (harness, "2 f32 0 0");
    gv_assert_caps (harness, FLEXIBLE);
  }
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_a_message_for_each)
{
  GstHarness *harness = gv_test_harness (SEVERAL (3, "int8,int8,int8", "2,2,2"),
      "gpuvecop op=sum apply=1,2 post-messages=true");
  GstBuffer *buffer = bundle_of ("i8 1 2|i8 3 4|i8 5 6");
  GstBus *bus = GST_ELEMENT_BUS (harness->element);

  GST_BUFFER_PTS (buffer) = GST_SECOND;
  push_buffer (harness, buffer);
  for (gint i = 1; i <= 2; i++) {
    g_autoptr (GstMessage) message =
        gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT);
    g_autoptr (GstStructure) expected = gst_structure_new_from_string (i == 1
            ? "gpuvec,tensor=1,values=<7.0>,timestamp=(guint64)1000000000"
            : "gpuvec,tensor=2,values=<11.0>,timestamp=(guint64)1000000000");

    fail_unless (message &&
        gst_structure_is_subset (
            gst_message_get_structure (message), expected));
  }
  fail_if (gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT));
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_each_gets_its_warning)
{
  GstHarness *harness = gv_test_harness (
      SEVERAL (2, "float32,uint8", "3,1"), "gpuvecop op=div:255");

  expect_message (harness->element, GST_MESSAGE_WARNING, "few levels");
  gst_harness_teardown (harness);
}
GST_END_TEST;

void
add_several_tests (Suite *suite)
{
  TCase *test_case = add_case (suite, "several");

  tcase_add_test (test_case, test_the_chain_runs_on_each);
  tcase_add_test (test_case, test_the_others_pass_uncopied);
  tcase_add_test (test_case, test_a_shared_buffer_is_not_overwritten);
  tcase_add_loop_test (
      test_case, test_sixteen_and_more, 0, G_N_ELEMENTS (crowds));
  tcase_add_test (test_case, test_a_wrong_table);
  tcase_add_test (test_case, test_sizes_that_disagree);
  tcase_add_test (test_case, test_refusals);
  tcase_add_test (test_case, test_the_spelling_follows_downstream);
  tcase_add_test (test_case, test_live_changes);
  tcase_add_test (test_case, test_the_input_changes_its_kind);
  tcase_add_test (test_case, test_a_message_for_each);
  tcase_add_test (test_case, test_each_gets_its_warning);
}
