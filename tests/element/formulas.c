/* How formulas and element-wise steps are written, and what they ask of a
 * stream. */
#include "support.h"

/* The formula starts at position 6 of op. */
#define FAULT(formula, ...) \
  { \
    VECTORS (f32, 3), "op=\"expr:" formula "\"", \
    { \
      __VA_ARGS__ \
    } \
  }

GST_START_TEST (test_syntax_errors_have_a_place_and_a_cause)
{
  static const Refusal refusals[] = {
      FAULT ("", "position 6, where the formula ends", "is missing"),
      FAULT ("x+", "position 8, where the formula ends", "is missing"),
      FAULT ("x;", "position 8, where the formula ends", "is missing"),
      FAULT ("sin()", "position 10 (`)`)", "a name or a bracket is missing"),
      FAULT ("x 2", "position 8 (`2`)", "an operator is missing"),
      FAULT ("1+(x", "position 8 (`(x`)", "not closed"),
      FAULT ("(x[0];1)", "position 6 (", "not closed"),
      FAULT ("min(x,1,cast:u8", "position 9 (", "not closed"),
      FAULT ("x[0:2]", "position 7 (`[0`)", "not closed before the colon"),
      FAULT ("x)", "position 7 (`)`)", "not opened"),
      FAULT ("x^2", "position 7 (`^2`)", "power as **"),
      FAULT ("x=1", "position 7 (`=1`)", "comparison as =="),
      FAULT ("x&1", "position 7 (`&1`)", "&& for and"),
      FAULT ("x|1", "position 7 (`|1`)", "|| for or"),
      FAULT ("x?1", "position 7 (`?1`)", "where(c,a,b)"),
      FAULT ("(0,5)", "position 8 (`,5)`)", "decimal point"),
      FAULT ("x+!x", "position 8 (`!x`)", "in brackets"),
      FAULT ("x*@a.npy", "position 8 (`@a.npy`)", ":NAME=@FILE"),
      FAULT ("i[0]", "position 7 (`[0]`)", "take an index"),
      FAULT ("x[i]", "position 7 (`[i]`)", "whole number"),
      FAULT ("x[0", "position 7 (`[0`)", "whole number"),
      FAULT ("1+2x", "position 8 (`2x`)", "not a number"),
      FAULT ("1e999", "position 6 (", "too large"),
      FAULT ("99999999999999999999", "(`9999999999999999...`)", "64 bits"),
      {VECTORS (f32, 3), "op=\"inc, expr:  x ^ 2\"",
          {"step 2", "position 15 (`^ 2`)"}},
  };

  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_wrong_names_and_calls)
{
  static const Refusal refusals[] = {
      FAULT ("x*rwo", "position 8 (", "did you mean `row`"),
      FAULT ("x*gian:gain=2", "position 8 (", "did you mean `gain`"),
      FAULT ("y", "position 6 (", "unknown name `y`", ":NAME=OPERAND"),
      FAULT ("x*p8", "position 8 (", "p0 to p7"),
      FAULT ("x*sink_9", "position 8 (", "sink_1 to sink_7"),
      FAULT ("x*sink_1", "sink_1", "gpuvecmix"),
      FAULT ("1+sine(x)", "position 8 (", "did you mean `sin`"),
      FAULT ("cast(x)", "position 6 (", "`cast` is no function"),
      FAULT ("1+min(x)", "position 8 (", "min takes 2 arguments, not 1"),
      FAULT ("sin(x,1,2,3)", "position 6 (", "sin takes 1 argument, not 4"),
      FAULT ("lut(x,2)", "position 6 (", ":t=@FILE"),
      FAULT ("x?1:0", "`0` is not NAME=OPERAND", "where(c,a,b)"),
      FAULT ("x:k=1", "`k` is bound, but no formula uses it"),
      FAULT ("x*k:k=1:K=2", "`K=2`", "has a meaning already"),
      FAULT ("x*pi:pi=3", "`pi=3`", "has a meaning already"),
      FAULT ("x:row=3", "`row=3`", "has a meaning already"),
      FAULT ("x*k:k=", "a number is missing"),
      FAULT ("x*k:k=@absent.npy", "absent.npy", "No such file"),
      {NULL, "op=expr", {"write it as expr:FORMULA"}},
      {NULL, "op=where:1:2", {"unknown step `where`"}},
      {NULL, "op=floor:1", {"floor", "no argument"}},
      {NULL, "op=mod", {"mod", "needs an operand"}},
      {NULL, "op=mul:1/2dB", {"1/2dB", "not a number"}},
      {NULL, "op=lut", {"write it as lut:@FILE"}},
      {NULL, "op=lut:3", {"`3` is not a file"}},
  };

  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_formulas_that_do_not_suit_the_stream)
{
  static const Refusal refusals[] = {
      FAULT ("x[3]", "[3] is outside", "3 elements"),
      FAULT ("x[-4]", "[-4] is outside"),
      FAULT ("x;1", "ambiguous", "x[0] to x[2]"),
      FAULT ("x*row", "need video or tensors"),
      {TENSOR (uint8, "4:3"), "op=expr:x*col", {"(H, W, C)", "`video`"}},
      FAULT ("x*g:g=1:2", "2 numbers", "3 elements"),
      FAULT ("lut(x,t):t=@pairs.npy", "pairs.npy", "write lut as a step"),
      {NULL, "op=expr:x[1]", {"[1] is outside", "`length`"}},
      {VECTORS (i32, 1), "op=expr:x/2", {"i32", "cast:f32"}},
      {VECTORS (i32, 1), "op=gt:0.5", {"i32", "cast:f32"}},
      {VECTORS (i32, 1), "op=lut:@halves.npy",
          {"halves.npy", "cast:f32 after"}},
      {VECTORS (u8, 1), "op=lut:@cube.npy", {"cube.npy", "3 axes"}},
  };

  write_npy ("pairs.npy", "u8 1 2 3 4", 2, 2, 0);
  write_npy ("halves.npy", "f32 0.5 1.5", 2, 0);
  write_npy ("cube.npy", "u8 1 2 3 4", 2, 1, 2, 0);
  check_refusals (refusals);
}
GST_END_TEST

/* x, with @count times @before and @after around it. */
static gchar *
wrap_x (guint count, const gchar *before, const gchar *after)
{
  GString *text = g_string_new ("op=\"expr:");

  for (guint i = 0; i < count; i++)
    g_string_append (text, before);
  g_string_append_c (text, 'x');
  for (guint i = 0; i < count; i++)
    g_string_append (text, after);
  return g_string_free (g_string_append_c (text, '"'), FALSE);
}

GST_START_TEST (test_formulas_at_the_limits)
{
  g_autofree gchar *longest = wrap_x (2048, "", "+x");
  g_autofree gchar *signs = wrap_x (2048, "-", "");
  g_autofree gchar *deepest = wrap_x (64, "inc(", ")");

  check_example (&(Example){NULL, longest, "i32 2", "i32 4098"});
  check_example (&(Example){NULL, signs, "i32 2", "i32 2"});
  check_example (&(Example){NULL, deepest, "i32 2", "i32 66"});
}
GST_END_TEST

GST_START_TEST (test_formulas_past_the_limits_are_refused_at_once)
{
  static const struct {
    guint count;
    const gchar *before, *after, *limit;
  } excesses[] = {
      {2049, "", "+x", "2048 operations"},
      {2049, "", ";x", "2048 operations"},
      {65, "(", ")", "64 levels"},
      {65, "inc(", ")", "64 levels"},
      /* These fill the 64 KiB of op. */
      {65530, "(", "", "64 levels"},
      {32765, "(", ")", "64 levels"},
      {16382, "abs(", "", "64 levels"},
      {65530, "-", "", "2048 operations"},
      {65530, "+", "", "2048 operations"},
      {65530, "!", "", "2048 operations"},
      {21843, "x**", "", "2048 operations"},
      {32765, "x<", "", "2048 operations"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (excesses); i++) {
    g_autofree gchar *op =
        wrap_x (excesses[i].count, excesses[i].before, excesses[i].after);

    check_refusal (&(Refusal){NULL, op, {excesses[i].limit, "split it"}});
  }
}
GST_END_TEST

GST_START_TEST (test_only_a_formula_has_brackets_that_hide_commas)
{
  static const Example examples[] = {
      {NULL, "op=\"inc,expr:clamp(x,min(2,3),4),neg\"", "i32 0 9", "i32 -2 -4"},
      {NULL, "op=\"add:@a(1.npy,neg\"", "i32 1", "i32 -11"},
      {NULL, "op=\"lut:@a(1.npy,neg\"", "i32 1", "i32 -10"},
      {NULL, "op=\"expr:max(x,a):a=@a(1.npy,neg\"", "i32 1", "i32 -10"},
  };

  write_npy ("a(1.npy", "i32 10", 1, 0);
  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_output_caps_of_formulas_and_tables)
{
  static const Example examples[] = {
      {AUDIO (S16LE, 2), "op=expr:x[1];x[0]", "i16 1 2", "i16 2 1",
          AUDIO (S16LE, 2)},
      {AUDIO (S16LE, 1), "op=expr:x;-x", "i16 1", "i16 1 -1",
          AUDIO (S16LE, 2) MASK (0x3)},
      {AUDIO (F32LE, 1), "op=gt:-6dB", "f32 0.5 0.6", "f32 0 1",
          AUDIO (F32LE, 1)},
      {VECTORS (i32, 1), "op=\"expr:where(p0>0.5,x,-x)\"", "i32 16777217",
          "i32 -16777217", VECTORS (i32, 1)},
      {VIDEO (BGRA, 1, 1), "op=expr:x[1];x[2];x[0]", "u8 1 2 3 4", "u8 3 1 2 4",
          VIDEO (BGRA, 1, 1)},
      {VIDEO (BGRA, 1, 1), "op=expr:x[0]", "u8 1 2 3 4", "u8 3 0 0 0",
          VIDEO (GRAY8, 1, 1)},
      {VIDEO (BGRA, 1, 1), "op=expr:x[0];x[1]", "u8 1 2 3 4", "u8 3 2",
          TENSOR (uint8, "2:1:1:1")},
      {VIDEO (GRAY16_LE, 2, 1), "op=lut:@palette.npy,cast:u8", "u16 900 0",
          "u8 4 5 6 1 2 3 0 0", VIDEO (RGB, 2, 1)},
      {VIDEO (GRAY16_LE, 2, 1), "op=lut:@palette.npy", "u16 900 0",
          "u16 4 5 6 1 2 3", TENSOR (uint16, "3:2:1:1")},
      {AUDIO (S8, 1), "op=lut:@palette.npy", "i8 1", "i8 4 5 6", AUDIO (S8, 3)},
      {VECTORS (u8, 2), "op=lut:@palette.npy", "u8 1 0", "u8 4 5 6 1 2 3",
          "other/tensors,dimensions=(string)3:2:1:1,framerate=0/1"},
  };

  write_npy ("palette.npy", "u8 1 2 3 4 5 6", 2, 3, 0);
  check_examples (examples);
}
GST_END_TEST

GST_START_TEST (test_what_asks_for_float_audio)
{
  static const gchar *const floats[] = {"log2", "log10", "sin", "cos", "gt:0.5",
      "le:-6dB", "eq:p0", "expr:sqrt(abs(x))", "expr:x**2", "expr:x+0.1",
      "expr:0.1<x", "expr:clamp(x,-1,1)", "expr:min(1,x[0])"};
  static const gchar *const any[] = {"floor", "square", "mod:3", "gt:100",
      "mul:-6dB", "expr:x*sin(p0)", "expr:x*0.5+1", "expr:x*((x>9)+0.5)",
      "cast:i16,expr:9*sin(x)"};

  for (gsize i = 0; i < G_N_ELEMENTS (floats); i++) {
    g_autofree gchar *op = g_strdup_printf ("op=\"%s\"", floats[i]);

    check_refusal (&(Refusal){AUDIO (S16LE, 1), op, {"float audio"}});
  }
  for (gsize i = 0; i < G_N_ELEMENTS (any); i++) {
    g_autofree gchar *op = g_strdup_printf ("op=\"%s\"", any[i]);
    g_autofree gchar *error = error_for (AUDIO (S16LE, 1), op);

    fail_if (error != NULL, "%s: %s", op, error);
  }
}
GST_END_TEST

GST_START_TEST (test_guesses_about_untyped_input)
{
  static const Example examples[] = {
      {NULL, "op=square,floordiv:2,mod:3,gt:0", "i32 3", "i32 1",
          VECTORS (i32, 1)},
      {NULL, "op=expr:x*g+i:g=2:3", "i32 1 1", "i32 2 4", VECTORS (i32, 2)},
      {NULL, "op=lut:@three.npy", "i32 2", "i32 9", VECTORS (i32, 1)},
      {NULL, "op=expr:x;x,add:1:2", "i32 1", "i32 2 3", VECTORS (i32, 2)},
  };
  static const Refusal refusals[] = {
      {NULL, "op=floor", {"no type"}},
      {NULL, "op=sin", {"no type"}},
      {NULL, "op=mul:0dB", {"no type"}},
      {NULL, "op=gt:0.5", {"no type"}},
      {NULL, "op=expr:x/2", {"no type"}},
      {NULL, "op=expr:round(x)", {"no type"}},
  };

  write_npy ("three.npy", "u8 7 8 9", 3, 0);
  check_examples (examples);
  check_refusals (refusals);
}
GST_END_TEST

GST_START_TEST (test_formula_changes_while_playing)
{
  GstHarness *harness =
      gv_test_harness (AUDIO (S16LE, 2), "gpuvecop op=expr:x[1];x[0]");

  push (harness, "i16 1 2");
  g_object_set (harness->element, "op", "expr:x[0]+", NULL);
  push (harness, "i16 3 4");
  expect (harness, "i16 2 1 4 3");
  expect_message (
      harness->element, GST_MESSAGE_WARNING, "stays", "position 11");

  g_object_set (harness->element, "op", "expr:x[0]+x[1]", NULL);
  push (harness, "i16 3 4");
  gv_assert_caps (harness, AUDIO (S16LE, 1));
  expect (harness, "i16 7");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

void
add_formula_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "formulas");

  tcase_add_test (tests, test_syntax_errors_have_a_place_and_a_cause);
  tcase_add_test (tests, test_wrong_names_and_calls);
  tcase_add_test (tests, test_formulas_that_do_not_suit_the_stream);
  tcase_add_test (tests, test_formulas_at_the_limits);
  tcase_add_test (tests, test_formulas_past_the_limits_are_refused_at_once);
  tcase_add_test (tests, test_only_a_formula_has_brackets_that_hide_commas);
  tcase_add_test (tests, test_output_caps_of_formulas_and_tables);
  tcase_add_test (tests, test_what_asks_for_float_audio);
  tcase_add_test (tests, test_guesses_about_untyped_input);
  tcase_add_test (tests, test_formula_changes_while_playing);
}
