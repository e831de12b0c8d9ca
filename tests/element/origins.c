/* What a file's name and header say about a stream of bytes. */
#include "support.h"

#define SINK " ! appsink name=out wait-on-eos=false"

static void
check_line (const gchar *line, const gchar *expected)
{
  GstElement *pipeline = gv_test_parse ("%s", line);

  gv_test_play_to_eos (pipeline);
  expect_no_complaint (pipeline);
  expect_bytes_at (
      line, gv_test_appsink_bytes (gv_test_child (pipeline, "out")), expected);
  gv_test_stop (pipeline);
}

GST_START_TEST (test_suffix_gives_the_type)
{
  gv_test_file ("x.f32", GV_VALUES (gfloat, 0.189f));
  gv_test_file ("a b#1.UINT8", GV_VALUES (guint8, 1, 2, 3, 200));
  gv_test_file ("x.i16", GV_VALUES (gint16, 3, 4));
  gv_test_file ("x.s16le", GV_VALUES (gint16, 3, -4));
  gv_test_file ("x.f64", GV_VALUES (gdouble, 0.1));
  gv_test_file ("x.f32.bin", GV_VALUES (gint32, 7));

  check_line ("filesrc location=x.f32 ! gpuvecop op=mul:2" SINK, "f32 0.378");
  check_line (
      "filesrc location=\"a b#1.UINT8\" ! queue ! gpuvecop op=mul:2" SINK,
      "u8 2 4 6 255");
  check_line (
      "filesrc location=x.i16 ! gpuvecop op=sgemv matrix=\"<<1,10>>\"" SINK,
      "f32 43");
  check_line ("filesrc location=x.s16le ! gpuvecop op=inc" SINK, "i16 4 -3");
  check_line ("filesrc location=x.f64 ! gpuvecop op=mul:0.5" SINK, "f64 0.05");
  check_line ("filesrc location=x.f32.bin ! gpuvecop op=inc" SINK, "i32 8");
  check_line (
      "filesrc location=x.i16 ! gpuvecop type=u8 op=inc" SINK, "u8 4 1 5 1");
}
GST_END_TEST

GST_START_TEST (test_each_mixed_file_has_its_own_type)
{
  gv_test_file ("a.f32", GV_VALUES (gfloat, 0.5f, 1.5f));
  gv_test_file ("b.i16", GV_VALUES (gint16, 3, -4));
  gv_test_file ("c.bin", GV_VALUES (gfloat, 10, 20));
  check_line ("gpuvecmix name=m op=add,add:sink_2" SINK
              " filesrc location=a.f32 ! m.sink_0"
              " filesrc location=b.i16 ! m.sink_1"
              " filesrc location=c.bin ! m.sink_2",
      "f32 13.5 17.5");
}
GST_END_TEST

GST_START_TEST (test_npy_is_no_stream)
{
  static const gchar *const lines[] = {
      "filesrc location=x.npy ! gpuvecop op=sgemv:@A.npy ! fakesink",
      "filesrc location=x.npy blocksize=3 ! gpuvecop type=u8 ! fakesink",
      "filesrc location=renamed ! gpuvecop ! fakesink",
      ("filesrc location=x.npy ! " VECTORS (f32, 2) " ! gpuvecop ! fakesink"),
      "filesrc location=x.npy ! rawaudioparse ! gpuvecop ! fakesink",
      ("gpuvecmix name=m ! fakesink filesrc location=raw.npy ! m.sink_0 "
       "filesrc location=x.npy ! m.sink_1"),
  };

  write_npy ("x.npy", "f32 1 2 3 4", 2, 2, 0);
  write_npy ("renamed", "f32 1 2 3 4", 2, 2, 0);
  write_npy ("A.npy", "f32 1 1", 1, 2, 0);
  gv_test_file ("raw.npy", GV_VALUES (gint32, 1, 2));

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    GstElement *pipeline = gv_test_parse ("%s", lines[i]);
    g_autofree gchar *error = gv_test_play (pipeline);

    gv_assert_mentions_at (
        lines[i], error, (const gchar *[]){".npy", "header", "npyparse", NULL});
    gv_test_stop (pipeline);
  }
  check_line ("filesrc location=raw.npy ! gpuvecop op=inc" SINK, "i32 2 3");
}
GST_END_TEST

GST_START_TEST (test_files_that_are_hardly_raw_numbers)
{
  static const gchar wav[] = "RIFF\4\0\0\0WAVE";
  /* A name for those bytes, and words of the warning. */
  static const gchar *const names[][2] = {{"in.wav", "audio/x-wav"},
      {"in.csv", ".csv"}, {"in.s16be", "big-endian"}, {"in.dat"}, {"in.png"}};

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    GstElement *pipeline =
        gv_test_parse ("filesrc location=%s ! gpuvecop ! fakesink",
            gv_test_file (names[i][0], wav, sizeof wav - 1));

    gv_test_play_to_eos (pipeline);
    if (names[i][1])
      expect_message (pipeline, GST_MESSAGE_WARNING, names[i][1]);
    expect_no_complaint (pipeline);
    gv_test_stop (pipeline);
  }
}
GST_END_TEST

GST_START_TEST (test_file_that_cannot_suit_fails_the_state_change)
{
  GstElement *pipeline;

  gv_test_file ("x.i32", GV_VALUES (gint32, 1));
  pipeline =
      gv_test_parse ("filesrc location=x.i32 ! gpuvecop op=mul:0.5 ! fakesink");
  fail_unless_equals_int (gst_element_set_state (pipeline, GST_STATE_PAUSED),
      GST_STATE_CHANGE_FAILURE);
  expect_message (pipeline, GST_MESSAGE_ERROR, "i32", "cast:f32");
  gv_test_stop (pipeline);
}
GST_END_TEST

void
add_origin_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "origins");

  tcase_add_test (tests, test_suffix_gives_the_type);
  tcase_add_test (tests, test_each_mixed_file_has_its_own_type);
  tcase_add_test (tests, test_npy_is_no_stream);
  tcase_add_test (tests, test_files_that_are_hardly_raw_numbers);
  tcase_add_test (tests, test_file_that_cannot_suit_fails_the_state_change);
}
