/* The reference itself: it must be able to say no. */
#include "support.h"

#include "reference/arithmetic.h"
#include "reference/reduce.h"
#include "reference/smoothing.h"

static const RefDevice strict;

static gboolean
allows (RefOp op, gfloat x, gfloat b, const RefDevice *device, gfloat result)
{
  RefRange range = ref_range_apply (
      op, REF_F32, (RefRange[]){ref_range_of (x), ref_range_of (b)}, device);

  return ref_range_contains (&range, result);
}

GST_START_TEST (test_reference_tolerances)
{
  const RefDevice loose = {.flushes_subnormals = TRUE};
  const gfloat e = 0x1.5bf0a8p1F, ulp = 0x1p-22F;

  fail_unless (allows (REF_EXP, 1, 0, &strict, e + 3 * ulp));
  fail_if (allows (REF_EXP, 1, 0, &strict, e + 4 * ulp));
  fail_unless (allows (REF_EXP, 1, 0, &strict, e - 2 * ulp));
  fail_if (allows (REF_EXP, 1, 0, &strict, e - 3 * ulp));

  fail_if (allows (REF_DIV, 6, 2, &strict, 3 + ulp));
  fail_if (allows (REF_DIV, 6, 2, &loose, 3 + ulp));
  fail_if (allows (REF_SQRT, 9, 0, &loose, 3 - ulp));

  fail_if (allows (REF_MUL, FLT_MIN, 0.5F, &strict, 0));
  fail_unless (allows (REF_MUL, FLT_MIN, 0.5F, &loose, 0));
  fail_if (allows (REF_NEG, 0, 0, &loose, 0));
  fail_if (allows (REF_MIN, NAN, 1, &loose, NAN));
  fail_if (allows (REF_SQRT, -1, 0, &loose, 0));

  fail_unless (allows (REF_LOG2, 8, 0, &strict, 3 + 3 * ulp));
  fail_if (allows (REF_LOG2, 8, 0, &strict, 3 + 4 * ulp));
  fail_if (allows (REF_POW, 1.5F, 2, &strict, 2.25F + ulp));
  fail_if (allows (REF_FLOORDIV, 1, 0.1F, &strict, 10));
  fail_if (allows (REF_MOD, 4, -2, &strict, 0));
}
GST_END_TEST

static gboolean
gives (RefOp op, RefRange x, RefNumber b, RefNumber low, RefNumber high)
{
  RefRange range =
      ref_range_apply (op, REF_F32, (RefRange[]){x, ref_range_of (b)}, &strict);

  return range.low == low && range.high == high && !range.nan;
}

GST_START_TEST (test_doubt_stays_small_away_from_a_jump)
{
  const RefRange x = {2.25, 2.75};
  const RefOperand table = {
      ref_shape (1, (gsize[]){5}), TRUE, (RefNumber[]){90, 80, 20, 30, 70}};
  RefRange entries = ref_range_look_up (x, &table, 0, REF_F32);

  fail_unless (gives (REF_FLOOR, x, 0, 2, 2) && gives (REF_ROUND, x, 0, 2, 3));
  fail_unless (gives (REF_GT, x, 2, 1, 1) && gives (REF_GT, x, 2.5, 0, 1));
  fail_unless (gives (REF_EQ, x, 2, 0, 0) && gives (REF_EQ, x, 2.5, 0, 1));
  fail_unless (gives (REF_MOD, x, 2, 0.25, 0.75));
  fail_unless (gives (REF_MOD, x, 2.5, 0, 2.5));
  fail_unless (gives (REF_FLOORDIV, x, -2, -2, -2));
  fail_unless (entries.low == 20 && entries.high == 30);
}
GST_END_TEST

/* From @value outwards: by nothing, by a few ulp, or to any other value. */
static RefRange
draw_range_around (GRand *rand, RefType type, RefNumber value)
{
  RefRange range = ref_range_of (value);

  for (guint i = ref_draw_below (rand, 3); i > 0; i--) {
    RefNumber step =
        ref_is_float (type) && isfinite (value) ? ref_ulp (type, value) : 1;

    ref_range_include (&range,
        g_rand_boolean (rand)
            ? ref_round (type, value + step * g_rand_int_range (rand, -9, 10))
            : ref_draw_operand (rand, type, REF_EDGE_VALUES));
  }
  return range;
}

/* Bounds in ulp jump at powers of two, so only the middle is compared. */
static gboolean
holds_middle (const RefRange *outer, const RefRange *inner)
{
  RefNumber middle =
      inner->low == inner->high ? inner->low : (inner->low + inner->high) / 2;

  return (outer->nan || !inner->nan) &&
      (!ref_range_has_numbers (inner) || ref_range_contains (outer, middle));
}

GST_START_TEST (test_a_range_gives_what_its_members_do)
{
  static const RefType types[] = {REF_I64, REF_F32, REF_F64};
  g_autoptr (GRand) rand =
      g_rand_new_with_seed (gv_test_setting ("GPUVEC_TEST_SEED", 1));

  for (guint i = 0; i < (gv_test_long () ? 3000000 : 100000); i++) {
    RefOp op = i % (REF_CAST + 1) == REF_CAST ? REF_ATAN2 : i % (REF_CAST + 1);
    RefType type =
        ref_op_is_always_float (op) ? REF_F32 : REF_PICK (rand, types);
    RefRange members[REF_MAX_ARGUMENTS], ranges[REF_MAX_ARGUMENTS], one, all;

    for (guint j = 0; j < REF_MAX_ARGUMENTS; j++) {
      RefNumber value = ref_draw_sample (rand, type, REF_EDGE_VALUES);

      members[j] = ref_range_of (value);
      ranges[j] = draw_range_around (rand, type, value);
    }
    one = ref_range_apply (op, type, members, &strict);
    all = ref_range_apply (op, type, ranges, &strict);
    if (!holds_middle (&all, &one))
      fail ("%s of %La in %La to %La and %La in %La to %La", ref_op_names[op],
          members[0].low, ranges[0].low, ranges[0].high, members[1].low,
          ranges[1].low, ranges[1].high);
  }
}
GST_END_TEST

#define ROW(...) \
  (const RefNumber[]){__VA_ARGS__}, \
      sizeof ((const RefNumber[]){__VA_ARGS__}) / sizeof (RefNumber)

/* What @step gives at @index for one vector. */
static RefRange
result_of (
    RefStep step, RefType type, const RefNumber *x, gsize length, gsize index)
{
  RefStream stream = {REF_VECTORS, ref_shape (1, &length)};
  g_autofree RefRange *ranges = NULL;

  step.axes = REF_VECTOR_AXIS;
  ref_stream_set_type (&stream, type);
  ranges = ref_evaluate (&stream, x, 1, &step, 1, FALSE, &strict).ranges;
  return ranges[index];
}

/* It has @value, and nothing that differs by more than @share of that. */
static gboolean
is_near (RefRange range, RefNumber value, RefNumber share)
{
  if (isnan (value))
    return range.nan && !ref_range_has_numbers (&range);
  return ref_range_contains (&range, value) && !range.nan &&
      (range.low == range.high ||
          MAX (range.high - value, value - range.low) <= share * fabsl (value));
}

GST_START_TEST (test_reference_rows)
{
  const RefNumber wide = 0x1p60L;
  const struct {
    RefOp op;
    RefType type;
    const RefNumber *x;
    gsize length, index;
    RefNumber result, share;
  } known[] = {
      {REF_SUM, REF_I64, ROW (wide, 1, -wide), 0, 1},
      {REF_SUM, REF_F32, ROW (4, -7, 1000), 0, 997},
      {REF_SUM, REF_F32, ROW (INFINITY, 1, -INFINITY), 0, NAN},
      {REF_SUM, REF_F64, ROW (0.5, 0.25), 0, 0.75, 1e-15},
      {REF_MEAN, REF_U8, ROW (255, 254), 0, 254.5, 1e-6},
      {REF_RMS, REF_F32, ROW (1, -7), 0, 5, 1e-6},
      {REF_NORM, REF_I16, ROW (3, -4), 0, 5},
      {REF_NORM, REF_F32, ROW (0x1p70, 1), 0, INFINITY},
      {REF_STD, REF_F32, ROW (1e6 - 0.125, 1e6 + 0.125), 0, 0.125, 1e-6},
      {REF_STD, REF_I64, ROW (wide + 1, wide + 7), 0, 3, 1e-6},
      {REF_STD, REF_F32, ROW (0.1F, 0.1F, 0.1F), 0, 0},
      {REF_AMIN, REF_F32, ROW (NAN, 3, 2), 0, 2},
      {REF_AMAX, REF_F32, ROW (NAN, NAN), 0, NAN},
      {REF_ARGMIN, REF_I8, ROW (5, 2, 2), 0, 1},
      {REF_ARGMAX, REF_F32, ROW (NAN, -INFINITY), 0, 1},
      {REF_ARGMAX, REF_F32, ROW (NAN, NAN), 0, 0},
      {REF_TOPK, REF_F32, ROW (1, NAN, 7), 1, 1},
      {REF_ARGTOPK, REF_F32, ROW (NAN, -0.0L, 0), 1, 2},
      {REF_SOFTMAX, REF_F32, ROW (1000, 1000, -INFINITY), 1, 0.5, 2e-6},
      {REF_SOFTMAX, REF_F32, ROW (1000, 1000, -INFINITY), 2, 0},
      {REF_SOFTMAX, REF_F32, ROW (1, NAN), 0, NAN},
      {REF_NORMALIZE, REF_F32, ROW (-1, 1, 1, 1), 0, -0.5, 1e-6},
      {REF_NORMALIZE, REF_F32, ROW (0, 0), 0, 0},
      {REF_STANDARDIZE, REF_I64, ROW (wide + 1, wide + 7), 0, -1, 1e-5},
      {REF_AUTORANGE, REF_F32, ROW (NAN, -FLT_MAX, 0, FLT_MAX), 2, 15},
      {REF_AUTORANGE, REF_I64, ROW (wide, wide + 2, wide + 10), 1, 12},
      {REF_AUTORANGE, REF_U8, ROW (7, 7), 1, 10},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (known); i++) {
    RefStep step = {known[i].op, {.values = (RefNumber[]){10}},
        {.values = (RefNumber[]){20}},
        .best = ref_op_takes_the_best (known[i].op) ? 2 : 0};
    RefRange range = result_of (
        step, known[i].type, known[i].x, known[i].length, known[i].index);

    fail_unless (is_near (range, known[i].result, known[i].share),
        "Example %zu, %s, gives %Lg to %Lg", i, ref_op_names[step.op],
        range.low, range.high);
  }
}
GST_END_TEST

static RefValues
run_on_ranges (const RefStep *step, const RefRange *x, gsize count)
{
  gboolean in_time = step->op == REF_EMA;
  RefValues values = {
      {REF_VECTORS, ref_shape (1, (gsize[]){in_time ? 1 : count})},
      in_time ? count : 1, g_memdup2 (x, count * sizeof *x)};
  RefStream next;

  ref_stream_set_type (&values.stream, REF_F32);
  next = ref_stream_after (&values.stream, step);
  if (in_time)
    ref_smooth (&values, step, &strict);
  else
    ref_reduce (&values, step, &next, &strict);
  return values;
}

GST_START_TEST (test_a_row_of_ranges_gives_what_its_members_do)
{
  g_autoptr (GRand) rand =
      g_rand_new_with_seed (gv_test_setting ("GPUVEC_TEST_SEED", 1));

  for (guint i = 0; i < (gv_test_long () ? 1000000 : 30000); i++) {
    RefRange members[5], ranges[G_N_ELEMENTS (members)];
    gsize count = ref_draw_size (rand, G_N_ELEMENTS (members));
    RefFlavour flavour = ref_draw_below (rand, REF_RUNS);
    RefStep step = {REF_SUM + i % (REF_EMA - REF_SUM + 1),
        {.values = (RefNumber[]){0.3}}, {.values = (RefNumber[]){-9}},
        .axes = REF_VECTOR_AXIS};
    RefValues one, all;

    step.best = ref_op_takes_the_best (step.op) ? count : 0;
    for (gsize j = 0; j < count; j++) {
      RefNumber value = ref_draw_sample (rand, REF_F32, flavour);

      members[j] = ref_range_of (value);
      ranges[j] = draw_range_around (rand, REF_F32, value);
    }
    one = run_on_ranges (&step, members, count);
    all = run_on_ranges (&step, ranges, count);
    for (gsize j = 0; j < ref_values_count (&one); j++)
      if (isfinite (ref_range_size (&one.ranges[j])) &&
          !holds_middle (&all.ranges[j], &one.ranges[j]))
        fail ("Element %zu of %s, in round %u", j, ref_op_names[step.op], i);
    g_free (one.ranges);
    g_free (all.ranges);
  }
}
GST_END_TEST

GST_START_TEST (test_doubt_fades_in_ema)
{
  const RefStep step = {REF_EMA, {.values = (RefNumber[]){0.25}}};
  RefRange x[500];
  g_autofree RefRange *states = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (x); i++)
    x[i] = (RefRange){1, 1 + 0x1p-20};
  states = run_on_ranges (&step, x, G_N_ELEMENTS (x)).ranges;
  fail_unless (is_near (states[G_N_ELEMENTS (x) - 1], 1, 1e-5));
}
GST_END_TEST

GST_START_TEST (test_reference_signals)
{
  const RefOperand delays = {
      ref_shape (1, (gsize[]){2}), TRUE, (RefNumber[]){0, 2}};
  RefNumber taps[] = {1, 10, 100, 1000};
  const struct {
    RefStep step;
    gsize length;
    const RefNumber *results;
    gsize count;
  } known[] = {
      {{REF_DELAY, delays}, 2, ROW (1, 0, 3, 0, 5, 2)},
      {{REF_FIR, {ref_shape (1, (gsize[]){2}), TRUE, taps}}, 2,
          ROW (1, 2, 13, 24, 35, 46)},
      {{REF_FIR, {ref_shape (2, (gsize[]){2, 2}), TRUE, taps}}, 2,
          ROW (1, 200, 13, 2400, 35, 4600)},
      {{REF_FIR, {ref_shape (3, (gsize[]){2, 2, 1}), TRUE, taps}}, 2,
          ROW (201, 2413, 4635)},
      {{REF_FRAME, .frame = {2, 3}}, 1, ROW (1, 2, 4, 5)},
      {{REF_FRAME, .frame = {2, 1}}, 2, ROW (1, 3, 2, 4, 3, 5, 4, 6)},
      {{REF_FRAME, .frame = {4, 4, REF_HANN}}, 1, ROW (0, 1, 3, 2)},
      {{REF_FRAME, .frame = {4, 6, .reflects = TRUE}}, 1,
          ROW (3, 2, 1, 2, 5, 6, 5, 4)},
      {{REF_RFFT}, 3, ROW (6, 0, -1.5, 0.8660254, 15, 0, -1.5, 0.8660254)},
      {{REF_RFFT, .form = REF_POWER}, 6, ROW (441, 36, 12, 9)},
      {{REF_RFFT, .form = REF_MAGNITUDE}, 2, ROW (3, 1, 7, 1, 11, 1)},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (known); i++) {
    RefStream stream = {REF_VECTORS, ref_shape (1, &known[i].length)};
    RefValues values;

    ref_stream_set_type (&stream, REF_F32);
    values = ref_evaluate (&stream, (RefNumber[]){1, 2, 3, 4, 5, 6},
        6 / known[i].length, &known[i].step, 1, FALSE, &strict);
    fail_unless_equals_int (ref_values_count (&values), known[i].count);
    for (gsize j = 0; j < known[i].count; j++) {
      RefRange range = values.ranges[j];

      fail_unless (ref_range_contains (&range, known[i].results[j]) &&
              range.high - range.low < 1e-4 * (1 + fabsl (range.low)),
          "Example %zu gives %Lg to %Lg at %zu", i, range.low, range.high, j);
    }
    g_free (values.ranges);
  }
}
GST_END_TEST

GST_START_TEST (test_reference_halves)
{
  static const struct {
    guint8 bytes[2];
    RefNumber value;
  } known[] = {{{0x00, 0x3c}, 1}, {{0xff, 0xfb}, -65504},
      {{0x01, 0x00}, 0x1p-24}, {{0x00, 0x7c}, INFINITY}};

  for (gsize i = 0; i < G_N_ELEMENTS (known); i++)
    fail_unless (ref_load (REF_F16, known[i].bytes) == known[i].value);
  for (guint bits = 0; bits <= G_MAXUINT16; bits++) {
    guint8 bytes[] = {bits & 0xff, bits >> 8}, again[2];
    RefNumber value = ref_load (REF_F16, bytes);

    ref_store (REF_F16, ref_round (REF_F16, value), again);
    if (!isnan (value) && memcmp (bytes, again, sizeof bytes) != 0)
      fail ("0x%04x does not come back", bits);
  }
}
GST_END_TEST

#define FIXED_RECIPES (REF_STEP_GROUPS + REF_SCENES + REF_REDUCTIONS)

static RefRecipe
fixed_recipe (guint index)
{
  if (index < REF_STEP_GROUPS)
    return ref_recipe_for_group (index);
  index -= REF_STEP_GROUPS;
  return index < REF_SCENES ? ref_recipe_for_scene (1, index)
                            : ref_recipe_for_reduction (1, index - REF_SCENES);
}

GST_START_TEST (test_reference_rejects_an_element_that_does_nothing)
{
  for (guint i = 0; i < FIXED_RECIPES; i++) {
    RefRecipe recipe = fixed_recipe (i);
    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");
    g_autoptr (GstElement) element = gv_test_parse ("identity");
    g_autofree gchar *problem = ref_case_run (test, element);

    fail_unless (problem != NULL, "identity passes for group %u", i);
  }
}
GST_END_TEST

/* The share of the results that would be refused if a step did nothing. */
static gdouble
share_that_shows (RefCase *test, guint index)
{
  RefStep *step = &g_array_index (test->steps, RefStep, index);
  const RefStep original = *step;
  RefValues right = ref_case_expect (test), wrong;
  gsize count = right.items * ref_shape_count (&right.stream.shape), shown = 0;

  *step = (RefStep){REF_TENSOR};
  wrong = ref_case_expect (test);
  *step = original;
  for (gsize i = 0; i < count; i++)
    shown += wrong.ranges[i].high < right.ranges[i].low ||
        wrong.ranges[i].low > right.ranges[i].high;
  g_free (right.ranges);
  g_free (wrong.ranges);
  return (gdouble) shown / (gdouble) count;
}

/* Steps, and operations in formulas. */
static void
note_ops (const RefCase *test, gboolean seen[REF_N_OPS])
{
  for (guint i = 0; i < test->steps->len; i++) {
    const RefStep *step = &g_array_index (test->steps, RefStep, i);

    seen[step->op] = TRUE;
    for (RefOp op = 0; step->formulas && op < REF_N_OPS; op++)
      seen[op] |= ref_formulas_use (step->formulas, op);
  }
}

static void
assert_all_seen (const gboolean seen[REF_N_OPS], RefOp end)
{
  for (RefOp op = 0; op < end; op++)
    fail_unless (seen[op], "No case has %s", ref_op_names[op]);
}

/* The least share of the vectors in which an element is not as in the one
 * before. */
static gdouble
share_that_varies (const RefCase *test)
{
  RefValues values = ref_case_expect (test);
  gsize length = values.stream.shape.axes[0], least = G_MAXSIZE;
  gsize count = values.items * ref_shape_count (&values.stream.shape);

  for (gsize component = 0; component < length; component++) {
    gsize changes = 0;

    for (gsize i = component + length; i < count; i += length)
      changes += values.ranges[i].low != values.ranges[i - length].low;
    least = MIN (least, changes);
  }
  g_free (values.ranges);
  return (gdouble) (least * length) / (gdouble) count;
}

GST_START_TEST (test_groups_show_every_step)
{
  gboolean seen[REF_N_OPS] = {0};

  for (guint i = 0; i < FIXED_RECIPES; i++) {
    RefRecipe recipe = fixed_recipe (i);
    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");

    for (guint j = 0; j < test->steps->len; j++) {
      RefOp op = g_array_index (test->steps, RefStep, j).op;

      fail_unless (op > REF_CAST || share_that_shows (test, j) > 0.1,
          "A fault in %s could hide in group %u", ref_op_names[op], i);
    }
    fail_unless (share_that_varies (test) > 0.1, "Group %u is flat", i);
    note_ops (test, seen);
  }
  assert_all_seen (seen, REF_N_OPS);
}
GST_END_TEST

/* Without the first round, whose large curves would outweigh the rest. */
GST_START_TEST (test_random_cases_leave_little_freedom)
{
  gsize total = 0, exact = 0, vague = 0;

  for (guint i = 0; i < 500; i++) {
    RefRecipe recipe = ref_recipe_covering (1, REF_COVERING_CASES + i, &strict);
    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");
    RefValues values = ref_case_expect (test);
    gsize count = values.items * ref_shape_count (&values.stream.shape);

    for (gsize j = 0; j < count; j++) {
      RefRange range = values.ranges[j];

      exact += range.low >= range.high;
      vague += isinf (range.high - range.low) && range.low < range.high;
    }
    total += count;
    g_free (values.ranges);
  }
  fail_unless (exact > total / 3 * 2, "%zu of %zu are exact", exact, total);
  fail_unless (vague < total / 50, "%zu of %zu are unbounded", vague, total);
}
GST_END_TEST

/* By cases, since most of them have few results. */
GST_START_TEST (test_random_rows_leave_little_freedom)
{
  gdouble close = 0;

  for (guint i = 0; i < REF_COVERING_ROWS; i++) {
    RefRecipe recipe = ref_recipe_for_rows (1, i, &strict);
    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");
    RefValues values = ref_case_expect (test);
    gsize count = ref_values_count (&values), within = 0;

    for (gsize j = 0; j < count; j++) {
      RefRange range = values.ranges[j];

      within += range.low >= range.high ||
          range.high - range.low < 1e-4 * fabsl (range.low);
    }
    close += (gdouble) within / (gdouble) count / REF_COVERING_ROWS;
    g_free (values.ranges);
  }
  fail_unless (close > 0.9, "Only %g of the results are close", close);
}
GST_END_TEST

GST_START_TEST (test_covering_cases_cover)
{
  guint types = 0, media = 0;
  gboolean seen[REF_N_OPS] = {0};

  for (guint i = 0; i < REF_COVERING_CASES + REF_SCENES; i++) {
    guint32 seed = gv_test_setting ("GPUVEC_TEST_SEED", 1);
    RefRecipe recipe = i < REF_SCENES
        ? ref_recipe_for_scene (seed, i)
        : ref_recipe_covering (seed, i - REF_SCENES, &strict);
    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");

    note_ops (test, seen);
    types |= 1U << test->input.type;
    media |= 1U << test->input.media;
  }
  assert_all_seen (seen, REF_SUM);
  fail_unless_equals_int_hex (types, (1U << REF_N_TYPES) - 1);
  fail_unless_equals_int_hex (media, (2U << REF_TENSORS) - 1);
}
GST_END_TEST

enum {
  SHORT_ROW = 1 << 0,
  MIDDLING_ROW = 1 << 1,
  LONG_ROW = 1 << 2,
  OUTER_ROW = 1 << 3,
};

static guint
kind_of_row (const RefShape *shape, guint axes)
{
  gsize length = 1;

  for (guint axis = 0; axis < REF_MAX_RANK; axis++)
    length *= axes >> axis & 1 ? shape->axes[axis] : 1;
  if (length <= 8)
    return SHORT_ROW;
  if (shape->axes[0] > 1 && !(axes & REF_VECTOR_AXIS))
    return OUTER_ROW;
  return length < 16384 ? MIDDLING_ROW : LONG_ROW;
}

GST_START_TEST (test_random_rows_have_each_step_on_each_kind_of_row)
{
  guint kinds[REF_N_OPS] = {0};

  for (guint i = 0; i < REF_COVERING_ROWS; i++) {
    RefRecipe recipe = ref_recipe_for_rows (1, i, &strict);
    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");
    RefStream stream = test->input;

    for (guint j = 0; j < test->steps->len; j++) {
      const RefStep *step = &g_array_index (test->steps, RefStep, j);

      kinds[step->op] |= kind_of_row (&stream.shape, step->axes);
      stream = ref_stream_after (&stream, step);
    }
  }
  for (RefOp op = REF_SUM; op <= REF_AUTORANGE; op++) {
    gboolean takes_axes = !ref_op_takes_the_best (op) && op != REF_AUTORANGE;

    fail_unless (kinds[op] ==
            (SHORT_ROW | MIDDLING_ROW | LONG_ROW |
                (takes_axes ? OUTER_ROW : 0)),
        "%s has only the rows %#x", ref_op_names[op], kinds[op]);
  }
}
GST_END_TEST

/* A NaN, an infinity and a number beyond any int. */
static gboolean
has_wild_map (const RefStep *step)
{
  gboolean nan = FALSE, infinite = FALSE, huge = FALSE;

  if (step->op != REF_REMAP)
    return FALSE;
  for (gsize i = 0; i < ref_shape_count (&step->operand.shape); i++) {
    RefNumber size = fabsl (step->operand.values[i]);

    nan |= isnan (size);
    infinite |= isinf (size);
    huge |= isfinite (size) && size > G_MAXUINT32;
  }
  return nan && infinite && huge;
}

GST_START_TEST (test_scenes_have_each_filter_output_and_a_wild_map)
{
  guint filters = 1U << REF_ANY_FILTER;
  gboolean wild = FALSE;

  for (guint i = 0; i < REF_SCENES; i++) {
    RefRecipe recipe =
        ref_recipe_for_scene (gv_test_setting ("GPUVEC_TEST_SEED", 1), i);
    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");

    fail_unless_equals_int (test->output, recipe.output);
    for (guint j = 0; j < test->steps->len; j++) {
      const RefStep *step = &g_array_index (test->steps, RefStep, j);

      filters |= 1U << step->picture.filter;
      wild |= has_wild_map (step);
    }
  }
  fail_unless_equals_int_hex (filters, (1U << REF_N_FILTERS) - 1);
  fail_unless (wild);
}
GST_END_TEST

static void
assert_formats_seen (const gchar *seen, const gchar *wanted)
{
  g_auto (GStrv) names = g_strsplit (wanted, " ", -1);

  for (guint i = 0; names[i]; i++) {
    g_autofree gchar *word = g_strdup_printf (" %s ", names[i]);

    fail_unless (strstr (seen, word) != NULL, "No case has %s", names[i]);
  }
}

#define RGB_ORDERS "RGB BGR RGBx BGRx xRGB xBGR RGBA BGRA ARGB ABGR"

GST_START_TEST (test_random_pictures_have_every_format)
{
  g_autoptr (GString) inputs = g_string_new (" ");
  g_autoptr (GString) with_fields = g_string_new (" ");
  g_autoptr (GString) outputs = g_string_new (" ");

  for (guint i = 0; i < REF_COVERING_PICTURES; i++) {
    RefRecipe recipe = ref_recipe_for_pictures (1, i, &strict);
    g_autoptr (RefCase) test = NULL;

    recipe.max_elements = 100;
    test = ref_case_new (&recipe, &strict, ".");
    if (recipe.bayer_bits)
      g_string_append_printf (inputs, "bayer%u ", recipe.bayer_bits);
    else if (recipe.video)
      g_string_append_printf (recipe.interlaced ? with_fields : inputs, "%s ",
          gst_video_format_to_string (recipe.video));
    if (test->output)
      g_string_append_printf (
          outputs, "%s ", gst_video_format_to_string (test->output));
  }
  assert_formats_seen (inputs->str, "GRAY8 GRAY16_LE " RGB_ORDERS);
  assert_formats_seen (inputs->str, "NV12 NV21 I420 YV12 P010_10LE I420_10LE");
  assert_formats_seen (inputs->str, "Y42B Y444 YUY2 UYVY GBR RGBP BGRP");
  assert_formats_seen (inputs->str, "bayer8 bayer10 bayer12 bayer14 bayer16");
  assert_formats_seen (
      with_fields->str, "NV12 NV21 I420 YV12 P010_10LE I420_10LE");
  assert_formats_seen (outputs->str, "NV12 I420 " RGB_ORDERS);
}
GST_END_TEST

GST_START_TEST (test_steps_on_pictures_leave_no_freedom)
{
  static const RefOp ops[] = {REF_RGB, REF_RESIZE, REF_LETTERBOX, REF_REMAP,
      REF_BLUR, REF_CONV, REF_DEMOSAIC, REF_UNIT};

  for (guint32 seed = 0; seed < 20; seed++) {
    RefRecipe recipe = {seed, REF_VIDEO, .video = GST_VIDEO_FORMAT_NV12,
        .flavour = REF_PLAIN_VALUES, .n_ops = G_N_ELEMENTS (ops),
        .style = REF_PICTURES};

    memcpy (recipe.ops, ops, sizeof ops);

    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");
    RefValues values = ref_case_expect (test);

    for (gsize i = 0; i < ref_values_count (&values); i++)
      if (values.ranges[i].low != values.ranges[i].high || values.ranges[i].nan)
        fail ("Element %zu of %s is in doubt", i, ref_case_describe (test));
    g_free (values.ranges);
  }
}
GST_END_TEST

void
add_reference_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "reference");

  tcase_add_test (tests, test_reference_tolerances);
  tcase_add_test (tests, test_doubt_stays_small_away_from_a_jump);
  tcase_add_test (tests, test_a_range_gives_what_its_members_do);
  tcase_add_test (tests, test_reference_rows);
  tcase_add_test (tests, test_a_row_of_ranges_gives_what_its_members_do);
  tcase_add_test (tests, test_doubt_fades_in_ema);
  tcase_add_test (tests, test_reference_signals);
  tcase_add_test (tests, test_reference_halves);
  tcase_add_test (tests, test_reference_rejects_an_element_that_does_nothing);
  tcase_add_test (tests, test_groups_show_every_step);
  tcase_add_test (tests, test_random_cases_leave_little_freedom);
  tcase_add_test (tests, test_random_rows_leave_little_freedom);
  tcase_add_test (tests, test_covering_cases_cover);
  tcase_add_test (tests, test_random_rows_have_each_step_on_each_kind_of_row);
  tcase_add_test (tests, test_scenes_have_each_filter_output_and_a_wild_map);
  tcase_add_test (tests, test_random_pictures_have_every_format);
  tcase_add_test (tests, test_steps_on_pictures_leave_no_freedom);
}
