/* The reference itself: it must be able to say no. */
#include "support.h"

static const RefDevice strict;

static gboolean
allows (RefOp op, gfloat x, gfloat b, const RefDevice *device, gfloat result)
{
  RefRange range = ref_range_apply (op, REF_F32, ref_range_of (x), b, device);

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

GST_START_TEST (test_reference_rejects_an_element_that_does_nothing)
{
  for (guint i = 0; i < REF_STEP_GROUPS; i++) {
    RefRecipe recipe = ref_recipe_for_group (i);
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

GST_START_TEST (test_groups_show_every_step)
{
  guint ops = 0;

  for (guint i = 0; i < REF_STEP_GROUPS; i++) {
    RefRecipe recipe = ref_recipe_for_group (i);
    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");

    for (guint j = 0; j < test->steps->len; j++) {
      RefOp op = g_array_index (test->steps, RefStep, j).op;

      ops |= 1U << op;
      fail_unless (op > REF_CAST || share_that_shows (test, j) > 0.1,
          "A fault in %s could hide", ref_op_names[op]);
    }
  }
  fail_unless_equals_int_hex (ops, (1U << REF_N_OPS) - 1);
}
GST_END_TEST

GST_START_TEST (test_random_cases_leave_little_freedom)
{
  gsize total = 0, exact = 0, vague = 0;

  for (guint i = 0; i < 500; i++) {
    RefRecipe recipe = ref_recipe_covering (1, i, &strict);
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

GST_START_TEST (test_covering_cases_cover)
{
  guint ops = 0, types = 0, media = 0;

  for (guint i = 0; i < REF_COVERING_CASES; i++) {
    RefRecipe recipe = ref_recipe_covering (
        gv_test_setting ("GPUVEC_TEST_SEED", 1), i, &strict);
    g_autoptr (RefCase) test = ref_case_new (&recipe, &strict, ".");

    for (guint j = 0; j < test->steps->len; j++)
      ops |= 1U << g_array_index (test->steps, RefStep, j).op;
    types |= 1U << test->input.type;
    media |= 1U << test->input.media;
  }
  fail_unless_equals_int_hex (ops, (1U << REF_N_OPS) - 1);
  fail_unless_equals_int_hex (types, (1U << REF_N_TYPES) - 1);
  fail_unless_equals_int_hex (media, (2U << REF_TENSORS) - 1);
}
GST_END_TEST

void
add_reference_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "reference");

  tcase_add_test (tests, test_reference_tolerances);
  tcase_add_test (tests, test_reference_halves);
  tcase_add_test (tests, test_reference_rejects_an_element_that_does_nothing);
  tcase_add_test (tests, test_groups_show_every_step);
  tcase_add_test (tests, test_random_cases_leave_little_freedom);
  tcase_add_test (tests, test_covering_cases_cover);
}
