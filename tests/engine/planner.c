/* What the planner fuses. The results are tested through the element. */
#include "gvtest.h"

#include "engine/language/parser.h"
#include "engine/plan/check.h"
#include "engine/plan/place.h"
#include "engine/plan/print.h"
#include "engine/planner.h"

#define SIDE 9 /* of a matrix that is not small */

static const GvLayout rgba = {.media = GV_MEDIA_VIDEO,
    .type = GV_TYPE_U8,
    .rank = 3,
    .shape = {2, SIDE, 3},
    .pixel_length = 4,
    .order = {0, 1, 2, 3}};

static GvPlan *
plan (const gchar *op, GvLayout input, gsize rows, gsize columns, gboolean fuse)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GvArray) matrix = rows
      ? gv_array_new (GV_TYPE_F32, 2, (gsize[]){rows, columns}, NULL)
      : NULL;
  g_autoptr (GvChain) chain =
      gv_chain_parse (&(GvChainSpec){.op = op, .matrix = matrix}, &error);

  fail_unless (chain != NULL, "%s", error->message);

  GvPlan *result = gv_plan_chain (
      chain, &(GvPlanSpec){.inputs = {input}, .fuse = fuse}, &error);
  fail_unless (result != NULL, "%s", error->message);
  return result;
}

/* Unrefs @fused. @expected has each stage's steps and output type. */
static void
assert_stages (GvPlan *fused, const gchar *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GvPlan) plan = gv_plan_place (fused, TRUE);
  g_autoptr (GError) error = NULL;

  fail_unless (gv_plan_check (plan, &error), "%s", error->message);
  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);
    g_autofree gchar *label = gv_stage_label (plan, stage);

    g_string_append_printf (text, "%s%s>%s", i ? " | " : "",
        i < plan->n_table_stages ? "table" : label,
        gv_types[gv_plan_slot (plan, gv_stage_written_slot (stage))->type]
            .name);
  }
  ck_assert_str_eq (text->str, expected);
  gv_plan_unref (fused);
}

GST_START_TEST (a_small_matrix_fuses_with_all_around_it)
{
  assert_stages (plan ("sub:16,sgemv,cast:f16,planar,mul:2", rgba, 3, 3, TRUE),
      "sub:16,sgemv,cast:f16,planar,mul:2>f16");
}
GST_END_TEST;

GST_START_TEST (a_large_matrix_fuses_with_a_cast_before_and_steps_after)
{
  const GvLayout input = gv_layout_vectors (GV_TYPE_I16, SIDE);

  assert_stages (plan ("cast:f32,sgemv,tanh", input, 2, SIDE, TRUE),
      "cast:f32,sgemv,tanh>f32");
  assert_stages (
      plan ("inc,sgemv", input, 2, SIDE, TRUE), "inc>i64 | sgemv>f32");
}
GST_END_TEST;

GST_START_TEST (a_frame_is_packed_in_its_own_type_for_a_large_matrix)
{
  assert_stages (plan ("flatten,sgemv", rgba, 4, (gsize) 2 * SIDE * 3, TRUE),
      "repack>u8 | sgemv>f32");
}
GST_END_TEST;

GST_START_TEST (unfused_steps_pass_exact_values)
{
  assert_stages (plan ("addinc:200,cast:i16,mul:0.5,clamp:0:9",
                     gv_layout_vectors (GV_TYPE_U8, 1), 0, 0, FALSE),
      "addinc:200>i64 | addinc:200>i64 | cast:i16>i16 | mul:0.5>f32 | "
      "clamp:0:9>i16");
}
GST_END_TEST;

GST_START_TEST (only_f64_values_need_fp64)
{
  const GvLayout floats = gv_layout_vectors (GV_TYPE_F32, 1);
  g_autoptr (GvPlan) narrow = plan ("mul:1e-300", floats, 0, 0, TRUE);
  g_autoptr (GvPlan) wide = plan ("cast:f64,inc,cast:f32", floats, 0, 0, TRUE);

  fail_if (narrow->needs_fp64);
  fail_unless (wide->needs_fp64);
}
GST_END_TEST;

static Suite *
planner_suite (void)
{
  Suite *suite = suite_create ("planner");
  TCase *all = gv_test_case (suite, "fusion");

  tcase_add_test (all, a_small_matrix_fuses_with_all_around_it);
  tcase_add_test (all, a_large_matrix_fuses_with_a_cast_before_and_steps_after);
  tcase_add_test (all, a_frame_is_packed_in_its_own_type_for_a_large_matrix);
  tcase_add_test (all, unfused_steps_pass_exact_values);
  tcase_add_test (all, only_f64_values_need_fp64);
  return suite;
}

GV_TEST_MAIN (planner)
