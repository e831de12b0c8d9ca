/* The signal set-array. */
#include "../element/support.h"

static void
set_bytes (GstElement *element, const gchar *name, GBytes *taken)
{
  g_autoptr (GBytes) bytes = taken;

  g_signal_emit_by_name (element, "set-array", name, bytes);
}

static void
set_array (GstElement *element, const gchar *name, const gchar *values,
    gint rows, gint columns)
{
  gchar *file;
  gsize size;

  write_npy ("scratch.npy", values, rows, columns, 0);
  fail_unless (g_file_get_contents ("scratch.npy", &file, &size, NULL));
  set_bytes (element, name, g_bytes_new_take (file, size));
}

GST_START_TEST (test_arrays_change_with_the_next_buffer)
{
  GstHarness *harness = gv_test_harness (VECTORS (f32, 2), "gpuvecop op=inc");

  push (harness, "f32 1 2");
  g_object_set (harness->element, "op", "sgemv:@A,expr:x+k:k=@b", NULL);
  set_array (harness->element, "A", "f32 1 0 0 2", 2, 2);
  set_array (harness->element, "b", "f32 10", 1, 1);
  push (harness, "f32 1 2");
  set_array (harness->element, "b", "f32 20", 1, 1);
  push (harness, "f32 1 2");
  expect (harness, "f32 2 3 11 14 21 24");

  set_array (harness->element, "A", "f32 1 1", 1, 2);
  push (harness, "f32 1 2");
  gv_assert_caps (harness, VECTORS (f32, 1));
  expect (harness, "f32 23");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_a_name_hides_its_file_until_it_is_taken_away)
{
  write_npy ("k.npy", "i32 1 2", 2, 0);

  GstHarness *harness =
      gv_test_harness (VECTORS (i32, 2), "gpuvecop op=add:@k.npy");
  push (harness, "i32 0 0");
  set_array (harness->element, "k.npy", "i32 3 4", 1, 2);
  push (harness, "i32 0 0");
  set_bytes (harness->element, "k.npy", NULL);
  push (harness, "i32 0 0");
  expect (harness, "i32 1 2 3 4 1 2");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_bad_arrays_leave_the_chain_running)
{
  write_npy ("k.npy", "i32 1 2", 2, 0);

  GstHarness *harness =
      gv_test_harness (VECTORS (i32, 2), "gpuvecop op=add:@k.npy");
  GstElement *element = harness->element;
  push (harness, "i32 0 0");

  for (gsize size = 0; size <= 8; size += 8) {
    set_bytes (element, "k.npy", g_bytes_new ("12345678", size));
    push (harness, "i32 0 0");
    expect_message (element, GST_MESSAGE_WARNING, "chain stays", "set-array",
        "not in the .npy format");
  }
  set_array (element, "k.npy", "i32 1 2 3", 1, 3);
  push (harness, "i32 0 0");
  expect_message (element, GST_MESSAGE_WARNING, "chain stays", "(1, 3)");
  set_array (element, "@k.npy", "i32 5 6", 1, 2);
  expect_message (element, GST_MESSAGE_WARNING, "without the @");
  push (harness, "i32 0 0");

  expect (harness, "i32 1 2 1 2 1 2 1 2 1 2");
  expect_no_complaint (element);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_arrays_outlast_a_restart_of_gpuvecmix)
{
  gv_test_file ("a.i32", GV_VALUES (gint32, 1, 2));

  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=add:sink_1,mul:@k ! appsink name=out sync=false "
      "wait-on-eos=false filesrc location=a.i32 ! m.sink_0 "
      "filesrc location=a.i32 ! m.sink_1");
  set_array (gv_test_child (pipeline, "m"), "k", "i32 10 100", 1, 2);
  for (guint run = 0; run < 2; run++) {
    gv_test_play_to_eos (pipeline);
    expect_bytes (
        gv_test_appsink_bytes (gv_test_child (pipeline, "out")), "i32 20 400");
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }
  gv_test_stop (pipeline);
}
GST_END_TEST

static Suite *
arrays_suite (void)
{
  Suite *suite = suite_create ("arrays");
  TCase *tests = add_case (suite, "set-array");

  tcase_add_test (tests, test_arrays_change_with_the_next_buffer);
  tcase_add_test (tests, test_a_name_hides_its_file_until_it_is_taken_away);
  tcase_add_test (tests, test_bad_arrays_leave_the_chain_running);
  tcase_add_test (tests, test_arrays_outlast_a_restart_of_gpuvecmix);
  return suite;
}

GV_TEST_MAIN (arrays)
