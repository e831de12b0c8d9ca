/* The step language and the rules for numbers, with answers worked by hand. */
#include "support.h"

#include <locale.h>

GST_START_TEST (test_syntax)
{
  static const Example examples[] = {
      {NULL, "", "i32 1 2", "i32 2 3", VECTORS (i32, 1)},
      {NULL, "op=add", "i32 1 2", "i32 1 2"},
      {NULL, "op=addinc operand=100", "i32 1 2", "i32 102 103"},
      {NULL, "op=add,mul operand=2:3", "i32 1 1", "i32 6 12"},
      {NULL, "type=i32 op=\" Add : 2 , INCREMENT, cast: Int16 \"", "i32 1",
          "i16 4"},
      {NULL, "type=float32 op=mul:1e-3,add:-0.5,sub:1/4,add:.25", "f32 0",
          "f32 -0.5"},
      {NULL, "type=f32 op=add:p0:1:p7 p0=0.5 p7=-2", "f32 1 1 1",
          "f32 1.5 2 -1"},
      {NULL, "type=f32 op=clamp:p0:p1 p1=2", "f32 -1 1 3", "f32 0 1 2"},
      {NULL, "op=add:@a%2Cb%3Ac%25.csv", "i32 1", "i32 8"},
  };

  gv_test_file ("a,b:c%.csv", "7\n", -1);
  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_integers_stay_exact)
{
  static const Example examples[] = {
      {NULL, "type=u8 op=add:200,sub:200", "u8 0 100 255", "u8 0 100 255"},
      {NULL, "type=i8 op=neg,abs,sub:1", "i8 -128", "i8 127"},
      {NULL, "op=mul:3,sub:4294967294", "i32 2147483647", "i32 2147483647"},
      {NULL, "type=i64 op=add:9007199254740993", "i64 2",
          "i64 9007199254740995"},
      {NULL, "type=i64 op=inc", "i64 9223372036854775807",
          "i64 -9223372036854775808"},
      {NULL, "op=add:@whole.csv", "i32 16777216", "i32 16777217"},
      {NULL, "op=clamp:5:2", "i32 0 9", "i32 2 2"},
  };

  gv_test_file ("whole.csv", "1\n", -1);
  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_floats)
{
  static const Example examples[] = {
      {NULL, "type=u8 op=div:2,mul:2", "u8 7", "u8 7"},
      {NULL, "type=u8 op=add:16777216.0,sub:16777216", "u8 1", "u8 0"},
      {NULL, "type=u8 op=add:p0,add:16777216,sub:16777216", "u8 1", "u8 0"},
      {NULL, "type=f16 op=add:2048,sub:2048", "f16 1", "f16 1"},
      {NULL, "type=f16 op=add:2048,cast:f16,sub:2048", "f16 1", "f16 0"},
      {NULL, "type=f64 op=inc", "f64 16777217", "f64 16777218"},
      {NULL, "type=f64 op=add:0.1", "f64 0", "f64 0.1"},
      {NULL, "type=f64 op=cast:f16", "f64 2049.00000001", "f16 2050"},
      {NULL, "type=f32 op=add:@double.npy", "f32 0", "f32 0.1"},
      {NULL, "type=f32 op=min:1", "f32 nan 2", "f32 1 1"},
      {NULL, "type=f32 op=clamp:-1:1", "f32 nan -inf", "f32 -1 -1"},
      {NULL, "type=f32 op=sigmoid", "f32 -inf 0 inf", "f32 0 0.5 1"},
      {AUDIO (F32LE, 1), "op=mul:4", "f32 0.5 -1", "f32 2 -4"},
      {AUDIO (S16LE, 1), "op=cast:f32,div:8192", "i16 -32768", "f32 -4"},
      {AUDIO (S32LE, 1), "op=mul:0.5", "i32 6", "i32 3"},
      {VECTORS (i32, 1), "op=cast:f64,mul:0.5,cast:i32", "i32 2147483646",
          "i32 1073741823"},
  };

  write_npy ("double.npy", "f64 0.1", 1, 0);
  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_conversions)
{
  static const Example examples[] = {
      {NULL, "type=u8 op=add:200", "u8 100", "u8 255"},
      {NULL, "type=u8 op=add:200 overflow=wrap", "u8 100", "u8 44"},
      {NULL, "type=u8 op=add:200.0 overflow=wrap", "u8 100", "u8 255"},
      {NULL, "type=u8 op=add:200,cast:u8,sub:200", "u8 100", "u8 55"},
      {NULL, "type=f32 op=cast:i32", "f32 -0.5 1.5 -2.5 2147483648 -3e9 nan",
          "i32 0 2 -2 2147483647 -2147483648 0"},
      {NULL, "type=f32 op=cast:i64,inc", "f32 16777216", "i64 16777217"},
      {NULL, "type=f32 op=cast:f16", "f32 65519 65520", "f16 65504 inf"},
  };

  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_sgemv_arguments)
{
  static const Example examples[] = {
      {NULL, "op=sgemv:@a.csv", "f32 1 10", "f32 21 43 65", VECTORS (f32, 3)},
      {NULL, "op=sgemv:@a.csv:alpha=2:y=1", "f32 1 10", "f32 43 87 131"},
      {NULL, "op=sgemv:@a.csv:y=@y.npy:beta=0.5", "f32 1 10", "f32 22 45 68"},
      {NULL, "op=sgemv:@y.npy", "f32 1 10 100", "f32 642", VECTORS (f32, 1)},
      {NULL, "op=sgemv:@column.csv", "f32 2", "f32 2 4", VECTORS (f32, 2)},
      {NULL, "op=sgemv:@a.i16 length=1", "f32 2", "f32 2 4 6 8"},
      {NULL, "op=sgemv:@a.i16 length=2", "f32 1 10", "f32 21 43"},
      {VECTORS (i32, 1), "op=sgemv,mul:0.5 matrix=\"<<3>>\"", "i32 1",
          "f32 1.5"},
      {NULL, "op=sgemv matrix=\"<<4294967296,(double)0.5,2>>\"", "f32 1 1024 0",
          "f32 4294967808"},
  };

  gv_test_file ("a.csv", "1,2\n3,4\n5,6\n", -1);
  gv_test_file ("column.csv", "1\n2\n", -1);
  gv_test_file ("a.i16", GV_VALUES (gint16, 1, 2, 3, 4));
  write_npy ("y.npy", "f32 2 4 6", 3, 0);
  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_pixels_and_broadcasting)
{
  static const Example examples[] = {
      {VIDEO (ABGR, 1, 1), "op=add:10:20:30", "u8 7 3 2 1", "u8 7 33 22 11"},
      {VIDEO (BGRx, 2, 1), "op=planar", "u8 3 2 1 9 6 5 4 9", "u8 1 4 2 5 3 6"},
      {VIDEO (RGBA, 2, 1), "op=add:@c.npy", "u8 0 0 0 7 1 1 1 8",
          "u8 1 2 3 7 2 3 4 8"},
      {VIDEO (RGBA, 2, 1), "op=add:@hw.npy", "u8 0 0 0 7 1 1 1 8",
          "u8 10 10 10 7 21 21 21 8"},
      {VIDEO (RGBA, 1, 2), "op=add:@hwc.npy", "u8 0 0 0 7 1 1 1 8",
          "u8 10 10 10 7 21 21 21 8"},
      {TENSOR (int8, "2:3"), "op=add:@hw.npy", "i8 1 2 3 4 5 6",
          "i8 11 22 13 24 15 26"},
      {VIDEO (RGBx, 1, 1), "op=flatten,sgemv:@c.npy", "u8 100 100 100 9",
          "f32 600", TENSOR (float32, "1:1:1:1")},
  };

  write_npy ("c.npy", "u8 1 2 3", 3, 0);
  write_npy ("hw.npy", "u8 10 20", 1, 2, 0);
  write_npy ("hwc.npy", "u8 10 20", 2, 1, 1, 0);
  check_examples (examples);
}
GST_END_TEST

/* Built here, since few machines have one installed. */
static void
use_decimal_comma_locale (void)
{
  const gchar *localedef[] = {"localedef", "--force", "--inputfile=comma.def",
      "--charmap=comma.map", "./comma", NULL};

  gv_test_file ("comma.def",
      "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\n"
      "grouping -1\nEND LC_NUMERIC\n",
      -1);
  gv_test_file ("comma.map",
      "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n"
      "<U0000>..<U007F> /x00\nEND CHARMAP\n",
      -1);
  fail_unless (g_spawn_sync (NULL, (gchar **) localedef, NULL,
      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL,
      NULL, NULL));
  g_setenv ("LOCPATH", gv_test_path ("."), TRUE);
  fail_unless (setlocale (LC_NUMERIC, "comma") != NULL);
  fail_unless_equals_string (localeconv ()->decimal_point, ",");
}

GST_START_TEST (test_numbers_ignore_the_locale)
{
  use_decimal_comma_locale ();
  gv_test_file ("half.csv", "0.5\n", -1);
  check_example (&(Example){NULL,
      "op=sgemv,mul:1.5,add:@half.csv,add matrix=\"<<0.5>>\" operand=0.25",
      "f32 4", "f32 3.75"});
}
GST_END_TEST

void
add_number_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "numbers");

  tcase_add_test (tests, test_syntax);
  tcase_add_test (tests, test_integers_stay_exact);
  tcase_add_test (tests, test_floats);
  tcase_add_test (tests, test_conversions);
  tcase_add_test (tests, test_sgemv_arguments);
  tcase_add_test (tests, test_pixels_and_broadcasting);
  tcase_add_test (tests, test_numbers_ignore_the_locale);
}
