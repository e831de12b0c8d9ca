/* The property `ramp`. */
#include "tape.h"

#include <float.h>
#include <math.h>

#define MONO TAPE_AUDIO (F32LE, 1)

/* In samples, with ramp=2. The second change comes in the first one's fade. */
#define RAMP 96
#define FIRST_CHANGE 50
#define SECOND_CHANGE (FIRST_CHANGE + 30)
#define END (SECOND_CHANGE + RAMP + 60)

/* The share of each of the three settings in a sample. */
static void
find_shares (guint64 sample, gdouble shares[3])
{
  const gdouble first =
      (CLAMP ((gdouble) sample, FIRST_CHANGE, SECOND_CHANGE) - FIRST_CHANGE) /
      RAMP;

  shares[2] = CLAMP (((gdouble) sample - SECOND_CHANGE) / RAMP, 0, 1);
  shares[1] = (1 - shares[2]) * first;
  shares[0] = (1 - shares[2]) * (1 - first);
}

typedef struct {
  const gchar *caps, *settings[3];
  gdouble tolerance;
} Change;

static Tape *
play_changes (const Change *change, const gchar *element, gsize cut)
{
  Tape *tape = tape_new (
      change->caps, cut, "%s ramp=2 %s", element, change->settings[0]);

  tape_play_to (tape, FIRST_CHANGE);
  tape_set (tape, change->settings[1]);
  tape_play_to (tape, SECOND_CHANGE);
  tape_set (tape, change->settings[2]);
  tape_play_to (tape, END);
  return tape;
}

/* With the settings up to @last from the start. */
static Tape *
play_unchanged (const Change *change, guint last, gsize cut)
{
  Tape *tape = tape_new (change->caps, cut, "gpuvecop %s", change->settings[0]);

  for (guint i = 1; i <= last; i++)
    tape_set (tape, change->settings[i]);
  /* The bits of a product may depend on the cuts. */
  tape_play_to (tape, SECOND_CHANGE + RAMP);
  tape_play_to (tape, END);
  return tape;
}

/* In these the result is linear in what changes. The first runs on every bed.
 */
static const Change linear[] = {
    {TAPE_AUDIO (F32LE, 12),
        {"op=sgemv:@wide0.npy", "op=sgemv:@wide1.npy", "op=sgemv:@wide2.npy"},
        1e-5},
    {TAPE_AUDIO (S16LE, 2), {"op=mul:1", "op=mul:0.5:3", "op=mul:2"}, 1},
    {TAPE_STEREO,
        {"op=fir:@table0.npy", "op=fir:@table1.npy", "op=fir:@table0.npy"},
        1e-5},
    {TAPE_AUDIO (F64LE, 10),
        {"op=fir:@wide0.npy", "op=fir:@wide1.npy", "op=fir:@wide2.npy"}, 1e-5},
    {TAPE_STEREO,
        {"op=fir:@beams0.npy", "op=fir:@beams1.npy", "op=fir:@beams0.npy"},
        1e-5},
    {TAPE_STEREO, {"op=delay:9,mul:1", "op=delay:9,mul:2", "op=delay:9,mul:-1"},
        1e-6},
    {TAPE_STEREO, {"op=mul:p0 p0=1", "p0=-2", "p0=0.3"}, 1e-6},
    {TAPE_STEREO, {"op=mul:p0:p1 p0=1 p1=2", "p0=0 p1=1", "p0=3 p1=0"}, 1e-6},
    {TAPE_STEREO, {"op=mul operand=1", "operand=0", "operand=-6dB"}, 1e-6},
    {TAPE_STEREO, {"op=mul:p0 p0=2 p1=3", "op=mul:0.5:p1", "op=mul:p0"}, 1e-6},
    {TAPE_STEREO, {"op=add:1:2", "op=add:@pair.npy", "op=add:3"}, 1e-6},
    {TAPE_AUDIO (F64LE, 2), {"op=mul:0.1", "op=mul:0.7", "op=mul:1e-3"}, 1e-15},
    {TAPE_AUDIO (S32LE, 1), {"op=mul:1", "op=mul:0", "op=mul:3"}, 256},
    {TAPE_AUDIO (S16LE, 2), {"op=add:9", "op=add:-900", "op=add:70"}, 0.51},
    {TAPE_AUDIO (S16LE, 2),
        {"op=delay:5,mul:1", "op=delay:5,mul:2", "op=delay:5,mul:0"}, 0.51},
    {MONO, {"op=expr:x*(1-0.25)", "op=expr:x*(1-0)", "op=expr:x*(1-1)"}, 1e-6},
    {TAPE_STEREO,
        {"op=expr:x*2+1,clamp:-inf:inf", "op=expr:x*0.5+0,clamp:-inf:inf",
            "op=expr:x*3+2,clamp:-inf:inf"},
        1e-6},
    {TAPE_STEREO,
        {"op=sgemv matrix=<<1,0>,<0,1>>", "matrix=<<0,1>,<1,0>>",
            "matrix=<<0.5,0.5>,<0.3,-2>>"},
        1e-6},
    {TAPE_STEREO,
        {"op=sgemv matrix=<<1,2>>", "op=sgemv:alpha=3", "op=sgemv:alpha=-1"},
        1e-6},
    {TAPE_AUDIO (S16LE, 12),
        {"op=unit,sgemv:@wide0.npy:y=0.1,div:8 fuse=false",
            "op=unit,sgemv:@wide1.npy:y=0.2,div:8",
            "op=unit,sgemv:@wide1.npy:y=0.3,div:8"},
        1.01},
    {TAPE_STEREO,
        {"op=mul:8,lut:@table0.npy", "op=mul:8,lut:@table1.npy",
            "op=mul:8,lut:@table0.npy"},
        1e-6},
};

static void
write_operands (void)
{
  write_noise ("wide0.npy", 10, 12, 0);
  write_noise ("wide1.npy", 10, 12, 0);
  write_noise ("wide2.npy", 10, 12, 0);
  write_noise ("beams0.npy", 3, 2, 20);
  write_noise ("beams1.npy", 3, 2, 20);
  write_noise ("pair.npy", 2, 0, 0);
  write_noise ("table0.npy", 8, 0, 0);
  write_noise ("table1.npy", 8, 0, 0);
}

GST_START_TEST (test_changes_are_cross_fades)
{
  const Change *change = &linear[__i__];
  Tape *plain[3];

  write_operands ();
  for (guint i = 0; i < G_N_ELEMENTS (plain); i++)
    plain[i] = play_unchanged (change, i, END);

  g_autoptr (Tape) tape = play_changes (change, "gpuvecop", END);
  expect_same_sound (tape, plain[2], SECOND_CHANGE + RAMP, 0);
  for (gsize i = 0; i < plain[0]->result->len; i++) {
    gdouble shares[3];

    find_shares (i * END / plain[0]->result->len, shares);
    g_array_index (plain[0]->result, gdouble, i) =
        shares[0] * tape_at (plain[0], i) + shares[1] * tape_at (plain[1], i) +
        shares[2] * tape_at (plain[2], i);
  }
  expect_same_sound (tape, plain[0], 0, change->tolerance);

  g_autoptr (Tape) mixed = play_changes (change, "gpuvecmix", 7);
  expect_same_sound (mixed, tape, 0,
      strchr (change->settings[0], '@') ? change->tolerance : 0);
  for (guint i = 0; i < G_N_ELEMENTS (plain); i++)
    tape_free (plain[i]);
}
GST_END_TEST

/* Chains with p0 for what changes from 1 to 0.25 to 0.5. */
static const gchar *const curved[] = {"div:p0", "ema:p0", "mul:p0,ema:0.1",
    "clamp:-0.1:p0", "expr:tanh(x/p0)-prev",
    "mul:p0,delay:3:40,frame:16:hop=5:pad=reflect"};

/* It is the operand that is on a line, and no state is lost on the way. */
GST_START_TEST (test_the_value_fades_and_not_the_result)
{
  const gdouble values[] = {1, 0.25, 0.5};
  g_auto (GStrv) halves = g_strsplit (curved[__i__], "p0", 2);
  gchar settings[3][64];

  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    g_snprintf (settings[i], sizeof settings[i], "op=%s%g%s", halves[0],
        values[i], halves[1]);

  g_autoptr (Tape) tape = play_changes (
      &(Change){TAPE_STEREO, {settings[0], settings[1], settings[2]}},
      "gpuvecop", 64);
  g_autoptr (Tape) stepped =
      tape_new (TAPE_STEREO, 1, "gpuvecop op=%s", curved[__i__]);
  for (guint64 i = 0; i < END; i++) {
    gdouble shares[3];

    find_shares (i, shares);
    g_object_set (stepped->element, "p0",
        shares[0] * values[0] + shares[1] * values[1] + shares[2] * values[2],
        NULL);
    tape_play_to (stepped, i + 1);
  }
  expect_same_sound (tape, stepped, 0, 1e-6);
}
GST_END_TEST

static const struct {
  Change change;
  gdouble small, rounding;
} steep[] = {
    {{MONO, {"op=mul:1e-10", "op=mul:1", "op=mul:1"}}, 1e-10, FLT_EPSILON},
    {{MONO, {"op=mul:1e-9", "op=mul:0.1", "op=mul:0.7"}}, 1e-9, FLT_EPSILON},
    {{MONO, {"op=mul:p0 p0=1e-20", "p0=1", "p0=2"}}, 1e-20, 0},
    {{TAPE_AUDIO (F64LE, 1), {"op=mul:1e-20", "op=mul:0.3", "op=mul:1"}}, 1e-20,
        DBL_EPSILON},
};

/* A floor that keeps `log10` or a division finite must not fall to 0. */
GST_START_TEST (test_a_fade_does_not_undercut_a_small_start)
{
  g_autoptr (Tape) tape = play_changes (&steep[__i__].change, "gpuvecop", 64);
  const gdouble small = steep[__i__].small;

  for (guint64 i = 0; i < END; i++)
    fail_unless (tape_gain (tape, i) > 0.999 * small);
  fail_unless (
      tape_gain (tape, FIRST_CHANGE) < 1.001 * small + steep[__i__].rounding);
}
GST_END_TEST

/* G is what changes. */
static const struct {
  const gchar *caps, *op;
  gdouble tolerance;
} whole[] = {
    {MONO, "expr:x*(1-G)", 1e-6},
    {MONO, "expr:x*where(abs(x)>0.1,G,0)", 1e-6},
    {MONO, "expr:x*g+(g+1)*x:g=G", 1e-6},
    {MONO, "expr:x*(floor(G)+2*3)", 1e-6},
    {MONO, "gt:0,mul:G,inc,mul:0.5", 1e-6},
    {TAPE_AUDIO (F64LE, 1), "expr:x*(1-G)", 1e-14},
    {TAPE_AUDIO (S16LE, 2), "mod:7,mul:G,mul:1000", 1},
    {TAPE_AUDIO (S16LE, 2), "mod:7,mul:G,floor,mul:1000", 0},
    {TAPE_AUDIO (S16LE, 2), "mod:7,mul:G,cast:i16,mul:1000", 0},
    {TAPE_AUDIO (S16LE, 12), "mod:7,mul:G,amax,mul:1000", 1},
    {TAPE_AUDIO (S16LE, 12), "mod:7,mul:G,sum,mul:100", 1},
    {TAPE_AUDIO (S16LE, 2), "mod:7,mul:G,frame:4,mul:1000", 1e-3},
    {TAPE_AUDIO (S16LE, 2), "mod:7,mul:G,delay:30,add:prev,mul:1000", 1},
    {TAPE_AUDIO (S32LE, 1), "add:1,mod:7,mul:G,mul:1000", 1},
    {TAPE_AUDIO (S16LE, 1), "mod:7,mul:G,lut:@table0.npy,mul:1000", 0},
};

static gchar *
fill_in (const gchar *op, const gchar *number)
{
  GString *text = g_string_new (op);

  g_string_replace (text, "G", number, 0);
  return g_string_free (g_string_prepend (text, "op="), FALSE);
}

GST_START_TEST (test_a_whole_number_fades_as_a_float_does)
{
  const gchar *const numbers[][3] = {{"0.3", "2", "1"}, {"0.3", "2.0", "1.0"}};
  Tape *tapes[2];

  write_operands ();
  for (guint i = 0; i < G_N_ELEMENTS (tapes); i++) {
    g_autofree gchar *first = fill_in (whole[__i__].op, numbers[i][0]);
    g_autofree gchar *second = fill_in (whole[__i__].op, numbers[i][1]);
    g_autofree gchar *third = fill_in (whole[__i__].op, numbers[i][2]);

    tapes[i] = play_changes (
        &(Change){whole[__i__].caps, {first, second, third}}, "gpuvecop", 64);
  }
  expect_same_sound (tapes[0], tapes[1], 0, whole[__i__].tolerance);
  tape_free (tapes[0]);
  tape_free (tapes[1]);
}
GST_END_TEST

/* The second change ends the first one's fade. */
static const Change sudden[] = {
    {MONO, {"op=mul:1", "op=mul:2", "op=add:2"}},
    {MONO, {"op=mul:1,div:4", "op=mul:4,div:4", "op=mul:3"}},
    {MONO, {"op=expr:x*1", "op=expr:x*2", "op=expr:x+3"}},
    {MONO, {"op=mul:1", "op=mul:2", "op=mul:3 ramp=0"}},
    {MONO, {"op=mul:p0 p0=1", "p0=2", "p0=3 ramp=0"}},
    {MONO, {"op=delay:9,mul:1", "op=delay:9,mul:2", "op=delay:5,mul:3"}},
    {MONO, {"op=fir:@table0.npy", "op=fir:@table1.npy", "op=fir:@pair.npy"}},
    {MONO, {"op=frame:1,mul:p0,add:1", "p0=2", "op=frame:1,mul:p0,add:2 p0=3"}},
    {MONO, {"op=min:9", "op=min:0", "op=min:inf"}},
    {MONO, {"op=lut:@table0.npy", "op=lut:@table1.npy", "op=lut:@pair.npy"}},
};

GST_START_TEST (test_other_changes_hold_at_once)
{
  write_operands ();

  g_autoptr (Tape) tape = play_changes (&sudden[__i__], "gpuvecop", 64);
  g_autoptr (Tape) plain = play_unchanged (&sudden[__i__], 2, 64);
  expect_same_sound (tape, plain, SECOND_CHANGE, 0);
}
GST_END_TEST

GST_START_TEST (test_a_new_shape_holds_at_once)
{
  g_autoptr (Tape) tape =
      tape_new (MONO, 64, "gpuvecop ramp=2 op=sgemv matrix=<<1>>");

  tape_play_to (tape, 1);
  tape_set (tape, "matrix=<<2>,<4>>");
  tape_play_to (tape, 2);
  fail_unless_equals_float (tape_at (tape, 1), 2 * tape_input (1, 0));
  fail_unless_equals_float (tape_at (tape, 2), 4 * tape_input (1, 0));
}
GST_END_TEST

static const gchar *const ways[][3] = {
    {"op=mul:p0 p0=1", "p0=2", "p0=3"}, {"op=mul:1", "op=mul:2", "op=mul:3"}};

GST_START_TEST (test_only_a_flush_ends_a_fade)
{
  const gchar *const *way = ways[__i__];
  g_autoptr (Tape) tape = tape_new (MONO, 64, "gpuvecop ramp=2 op=mul:7");

  /* Nothing has played that it could start from. */
  tape_set (tape, way[0]);
  tape_play_to (tape, 10);
  fail_unless_equals_float (tape_gain (tape, 0), 1);

  tape_set (tape, way[1]);
  tape_play_to (tape, 20);
  tape_set (tape, way[1]);
  tape_play_to (tape, 30);
  tape_set (tape, "op=nonsense");
  tape_play_to (tape, 40);
  expect_message (tape->harness->element, GST_MESSAGE_WARNING, "nonsense");
  tape_set (tape, way[0]);
  tape_set (tape, way[1]);
  gst_harness_set_src_caps_str (tape->harness, TAPE_AUDIO (F64LE, 1));
  tape_play_to (tape, 10 + RAMP / 2 + 1);
  fail_unless (fabs (tape_gain (tape, 10 + RAMP / 2) - 1.5) < 1e-6);

  tape_set (tape, way[2]);
  flush (tape->harness, GST_FORMAT_TIME);
  tape_play_to (tape, 10 + RAMP);
  fail_unless_equals_float (tape_gain (tape, 10 + RAMP / 2 + 1), 3);
}
GST_END_TEST

GST_START_TEST (test_other_streams_do_not_fade)
{
  GstHarness *harness = gv_test_harness (
      VECTORS (f32, 1), "gpuvecop ramp=1000 op=mul:p0,add:1 p0=1");

  push (harness, "f32 1 2");
  g_object_set (harness->element, "p0", 2.0, "op", "mul:p0,add:5", NULL);
  push (harness, "f32 1 2");
  expect (harness, "f32 2 3 7 9");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_later_fades_compile_nothing)
{
  const gchar *const *way = ways[__i__];
  g_autoptr (Tape) tape = tape_new (MONO, 200, "gpuvecop ramp=2 %s", way[0]);
  guint64 compiles = 0;

  for (guint i = 0; i < 8; i++) {
    if (i == 2)
      compiles = gv_test_stat (tape->harness->element, "compiles");
    tape_play_to (tape, tape->position + 200);
    tape_set (tape, way[1 + i % 2]);
  }
  fail_unless_equals_uint64 (
      gv_test_stat (tape->harness->element, "compiles"), compiles);
}
GST_END_TEST

/* That comes a second after the fade. An average would show a lost state. */
GST_START_TEST (test_state_outlasts_the_return_to_a_constant)
{
  g_autoptr (Tape) tape =
      tape_new (MONO, 4800, "gpuvecop op=ema:p0 p0=0.5 ramp=2");
  g_autoptr (Tape) plain = tape_new (MONO, 4800, "gpuvecop op=ema:0.25");

  tape_play_to (tape, 100);
  tape_set (tape, "p0=0.25");
  tape_play_to (tape, 100000);
  tape_play_to (plain, 100000);
  expect_same_sound (tape, plain, 1000, 0);
}
GST_END_TEST

void
add_ramp_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "ramp");
  const gboolean on_cpu = gv_test_on_cpu ();

  tcase_add_loop_test (tests, test_changes_are_cross_fades, 0,
      on_cpu || gv_test_long () ? G_N_ELEMENTS (linear) : 1);
  if (!on_cpu) {
    tcase_add_loop_test (
        tests, test_later_fades_compile_nothing, 0, G_N_ELEMENTS (ways));
    return;
  }
  tcase_add_loop_test (
      tests, test_the_value_fades_and_not_the_result, 0, G_N_ELEMENTS (curved));
  tcase_add_loop_test (tests, test_a_fade_does_not_undercut_a_small_start, 0,
      G_N_ELEMENTS (steep));
  tcase_add_loop_test (tests, test_a_whole_number_fades_as_a_float_does, 0,
      G_N_ELEMENTS (whole));
  tcase_add_loop_test (
      tests, test_other_changes_hold_at_once, 0, G_N_ELEMENTS (sudden));
  tcase_add_test (tests, test_a_new_shape_holds_at_once);
  tcase_add_loop_test (
      tests, test_only_a_flush_ends_a_fade, 0, G_N_ELEMENTS (ways));
  tcase_add_test (tests, test_other_streams_do_not_fade);
  tcase_add_test (tests, test_state_outlasts_the_return_to_a_constant);
}
