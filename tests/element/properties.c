/* Defaults, combinations, and the choice of a device where there is no driver.
 */
#include "support.h"

static void
expect_property (GstElement *element, const gchar *name, const gchar *wanted)
{
  g_auto (GValue) value = G_VALUE_INIT;
  g_autofree gchar *text = NULL;

  g_object_get_property (G_OBJECT (element), name, &value);
  if (G_VALUE_HOLDS_STRING (&value))
    text = g_value_dup_string (&value);
  else
    text = gst_value_serialize (&value);
  fail_unless_equals_string (text ? text : "", wanted);
}

GST_START_TEST (test_defaults)
{
  static const gchar *const defaults[][2] = {{"op", "addinc"}, {"operand", ""},
      {"p0", "0"}, {"p7", "0"}, {"type", "auto"}, {"length", "0"},
      {"partial", "error"}, {"overflow", "saturate"}, {"backend", "auto"},
      {"device", ""}, {"memory", "auto"}, {"submit", "auto"}, {"fuse", "true"},
      {"max-in-flight", "4"}, {"n-threads", "0"}, {"device-name", ""}};
  GstElement *element = gst_element_factory_make ("gpuvecop", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (defaults); i++)
    expect_property (element, defaults[i][0], defaults[i][1]);
  fail_unless_equals_uint64 (gv_test_stat (element, "buffers"), 0);
  gst_object_unref (element);
}
GST_END_TEST

GST_START_TEST (test_order_does_not_matter)
{
  static const gchar *const settings[] = {"op=add,sgemv:alpha=p0",
      "operand=1:2", "matrix=\"<<1,10>>\"", "p0=2", "type=u8", "length=2"};
  const gsize count = G_N_ELEMENTS (settings);

  for (gsize order = 0; order < 2 * count; order++) {
    g_autoptr (GString) line = g_string_new (NULL);

    for (gsize i = 0; i < count; i++)
      g_string_append_printf (line, "%s ",
          settings[(order < count ? order + i : order - i) % count]);
    check_example (&(Example){NULL, line->str, "u8 1 2", "f32 84"});
  }
}
GST_END_TEST

GST_START_TEST (test_matrix_entries_of_any_type)
{
  GstHarness *harness =
      gv_test_harness (NULL, "gpuvecop op=sgemv matrix=\"<<0,0,0>>\"");
  /* With no property to guide it, the parser keeps the types. */
  g_autoptr (GstStructure) parsed = gst_structure_new_from_string (
      "a,matrix=<<(int)2,(float)0.5,(double)4e9>>");

  g_object_set_property (G_OBJECT (harness->element), "matrix",
      gst_structure_get_value (parsed, "matrix"));
  push (harness, "f32 1 1 0 0 0 1");
  expect (harness, "f32 2.5 4e9");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_matrix_text_may_name_types)
{
  static const Example examples[] = {
      {NULL, "op=sgemv matrix=\"<<(float)1,(float)0.5>>\"", "f32 1 4", "f32 3"},
      {NULL, "op=sgemv matrix=\"<<(int)2,(double)0.5,3>>\"", "f32 1 4 1",
          "f32 7"},
      /* As ints, these would wrap or be octal. */
      {NULL, "op=sgemv matrix=\"<<4000000000>,<010>>\"", "f32 1", "f32 4e9 10"},
  };

  check_examples (examples);
}
GST_END_TEST

/* As Python's bindings pass a string. */
static GstHarness *
harness_with_characters (const gchar *text)
{
  GstHarness *harness =
      gv_test_harness (NULL, "gpuvecop op=sgemv matrix=\"<<0,0>>\"");
  g_auto (GValue) characters = G_VALUE_INIT;

  g_value_init (&characters, GST_TYPE_ARRAY);
  for (; *text; text++) {
    GValue one = G_VALUE_INIT;

    g_value_take_string (
        g_value_init (&one, G_TYPE_STRING), g_strndup (text, 1));
    gst_value_array_append_and_take_value (&characters, &one);
  }
  g_object_set_property (G_OBJECT (harness->element), "matrix", &characters);
  push (harness, "f32 1 4");
  return harness;
}

GST_START_TEST (test_matrix_as_a_string)
{
  GstHarness *harness = harness_with_characters (" <<(float)1, 0.5>> ");

  expect (harness, "f32 3");
  gst_harness_teardown (harness);

  harness = harness_with_characters ("[[1,2]]");
  expect_message (harness->element, GST_MESSAGE_WARNING, "[[1,2]]", "<<1,0>");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_unused_and_contradicting_properties)
{
  static const Refusal refusals[] = {
      {NULL, "op=add:1 operand=2", {"operand"}},
      {NULL, "op=inc matrix=\"<<1>>\"", {"matrix"}},
      {NULL, "op=sgemv:@one.csv matrix=\"<<1>>\"", {"matrix"}},
      {AUDIO (S16LE, 2), "op=inc type=f32", {"type", "f32", "i16"}},
      {AUDIO (S16LE, 2), "op=inc length=3", {"length", "3", "2"}},
      {VECTORS (f32, 2), "op=inc type=i32", {"type", "i32", "f32"}},
      {VIDEO (RGBA, 2, 2), "op=inc length=4", {"length", "4", "3"}},
  };

  gv_test_file ("one.csv", "1\n", -1);
  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_auto_says_why_it_ends_on_the_cpu)
{
  GstHarness *harness =
      gv_test_harness (NULL, "gpuvecop backend=auto type=f64 op=inc");
  g_autoptr (GstStructure) stats = NULL;
  g_autofree gchar *name = NULL;

  push (harness, "f64 16777217");
  expect (harness, "f64 16777218");
  g_autoptr (GstBus) bus = gst_element_get_bus (harness->element);
  g_autoptr (GstMessage) info = gst_bus_pop_filtered (bus, GST_MESSAGE_INFO);
  g_autoptr (GError) reason = NULL;
  g_autofree gchar *details = NULL;
  gst_message_parse_info (info, &reason, &details);
  gv_assert_mentions (reason->message, "CPU");
  gv_assert_mentions (details, reason->message);
  g_object_get (harness->element, "stats", &stats, "device-name", &name, NULL);
  fail_unless_equals_string (
      gst_structure_get_string (stats, "backend"), "cpu");
  fail_unless (name && *name);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_device_by_index_kind_or_name)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop");
  g_autofree gchar *name = NULL;
  g_autofree gchar *by_name = NULL;

  g_object_get (harness->element, "device-name", &name, NULL);
  gst_harness_teardown (harness);
  by_name = g_strdup_printf ("backend=auto device=\"%s\"", name + 1);

  check_example (&(Example){NULL, by_name, "i32 1", "i32 2"});
  check_example (&(Example){NULL, "backend=auto device=0", "i32 1", "i32 2"});
  check_example (&(Example){NULL, "backend=auto device=cpu", "i32 1", "i32 2"});

  check_refusal (&(Refusal){NULL, "device=nonesuch", {"nonesuch", name}});
  check_refusal (&(Refusal){NULL, "device=99", {"99", name}});
  check_refusal (&(Refusal){NULL, "backend=auto device=gpu", {"gpu", name}});
  check_refusal (&(Refusal){NULL, "backend=opencl", {"opencl", name}});
  check_refusal (&(Refusal){NULL, "backend=level-zero", {"level-zero", name}});
  check_refusal (&(Refusal){NULL, "memory=device", {"memory", name}});
}
GST_END_TEST

GST_START_TEST (test_restart_with_other_properties)
{
  GstElement *pipeline;
  GstElement *element;

  gv_test_file ("in.u8", GV_VALUES (guint8, 255, 2, 3));
  pipeline = gv_test_parse ("filesrc location=in.u8 ! gpuvecop name=op type=u8 "
                            "length=2 ! appsink name=out wait-on-eos=false");
  element = gv_test_child (pipeline, "op");
  g_free (gv_test_play (pipeline));
  expect_bytes (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), "u8 255 3");

  gst_element_set_state (pipeline, GST_STATE_READY);
  gst_util_set_object_arg (G_OBJECT (element), "length", "3");
  gst_util_set_object_arg (G_OBJECT (element), "overflow", "wrap");
  gv_test_play_to_eos (pipeline);
  expect_bytes (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), "u8 0 3 4");
  gv_test_stop (pipeline);
}
GST_END_TEST

/* The error for an unknown step lists those that the parser takes. */
GST_START_TEST (test_blurb_names_every_step)
{
  g_autoptr (GstElement) element = gv_test_parse ("gpuvecop");
  g_autofree gchar *error = error_for (NULL, "op=unheard");
  const gchar *blurb = g_param_spec_get_blurb (
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), "op"));

  gv_assert_mentions (error, "There are: ", " floordiv ", " expr ", " video ");

  const gchar *list = strstr (error, "There are: ") + strlen ("There are: ");
  g_autofree gchar *line = g_strndup (list, strcspn (list, "\n"));
  g_auto (GStrv) steps = g_strsplit (line, " ", -1);
  g_auto (GStrv) words = g_strsplit_set (strstr (blurb, "Steps:"), " :;[.", -1);

  for (GStrv step = steps; *step; step++)
    fail_unless (g_str_equal (*step, "increment") ||
            g_strv_contains ((const gchar *const *) words, *step),
        "The blurb lacks %s", *step);
}
GST_END_TEST

void
add_property_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "properties");

  tcase_add_test (tests, test_defaults);
  tcase_add_test (tests, test_order_does_not_matter);
  tcase_add_test (tests, test_matrix_entries_of_any_type);
  tcase_add_test (tests, test_matrix_text_may_name_types);
  tcase_add_test (tests, test_matrix_as_a_string);
  tcase_add_test (tests, test_unused_and_contradicting_properties);
  tcase_add_test (tests, test_auto_says_why_it_ends_on_the_cpu);
  tcase_add_test (tests, test_device_by_index_kind_or_name);
  tcase_add_test (tests, test_restart_with_other_properties);
  tcase_add_test (tests, test_blurb_names_every_step);
}
