/* What is fused, tabulated and checked. The results are tested through the
 * element. */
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

static const GvLayout nv12 = {.media = GV_MEDIA_VIDEO,
    .type = GV_TYPE_U8,
    .rank = 3,
    .shape = {4320, 7680, 3},
    .encoding = {GV_PIXELS_YUV, (gsize) 6480 * 7680, {0, (gsize) 4320 * 7680},
        {7680, 7680},
        .components = {{0, 0, 1}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}},
        .kr = 0.299, .kb = 0.114}};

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
  g_autoptr (GvPlan) plan = gv_plan_place (fused, (GvPlacing){TRUE});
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

GST_START_TEST (moves_fuse_with_all_around_them)
{
  static const gchar *const ops[] = {
      "slice:1:7:axis=-2,inc,transpose:1:0:2,sgemv,planar,slice:0:2:axis=-3",
      "flatten,inc,reshape:-1:3,sgemv,reshape:2:9:3,cast:u8,video",
      "expr:x[2];x[1];x[0],sgemv,expr:x*row,planar,transpose:1:2:0,video",
  };

  for (guint i = 0; i < G_N_ELEMENTS (ops); i++) {
    g_autoptr (GvPlan) fused = plan (ops[i], rgba, 3, 3, TRUE);

    fail_unless (fused->stages->len == 1, "%s", gv_plan_to_string (fused));
  }
}
GST_END_TEST;

GST_START_TEST (what_is_no_linear_function_stays_in_memory)
{
  assert_stages (plan ("inc,planar,flatten,slice:1:50,neg", rgba, 0, 0, TRUE),
      "inc,planar>i64 | slice:1:50,neg>u8");
}
GST_END_TEST;

GST_START_TEST (a_costly_value_is_not_computed_again_and_again)
{
  const GvLayout input = gv_layout_vectors (GV_TYPE_F32, 100);

  assert_stages (plan ("tanh,expr:x/x[0]", input, 0, 0, TRUE),
      "tanh>f32 | expr:x/x[0]>f32");
  assert_stages (
      plan ("neg,expr:x/x[0]", input, 0, 0, TRUE), "neg,expr:x/x[0]>f32");
}
GST_END_TEST;

GST_START_TEST (costly_functions_of_few_bits_become_tables)
{
  const GvLayout samples = gv_layout_vectors (GV_TYPE_I16, 2);
  const GvLayout frame = gv_layout_vectors (GV_TYPE_U8, 1024);

  assert_stages (plan ("pow:0.5", rgba, 0, 0, TRUE), "table>u8 | pow:0.5>u8");
  assert_stages (plan ("pow:0.5:0.4,cast:f16", samples, 0, 0, TRUE),
      "table>f16 | table>f16 | pow:0.5:0.4,cast:f16>f16");
  /* Each lane has one, however many rows use it. */
  assert_stages (
      plan ("pow:2.2,sgemv", rgba, 3, 3, TRUE), "table>f32 | pow:2.2,sgemv>u8");
  assert_stages (plan ("pow:p0", frame, 0, 0, TRUE), "table>u8 | pow:p0>u8");
  /* Too cheap, or perhaps filled again for every few samples. */
  assert_stages (plan ("mul:0.5", rgba, 0, 0, TRUE), "mul:0.5>u8");
  assert_stages (plan ("pow:p0", samples, 0, 0, TRUE), "pow:p0>i16");
}
GST_END_TEST;

static gsize
scratch_bytes (const GvPlan *fused, gboolean on_host)
{
  g_autoptr (GvPlan) placed = gv_plan_place (fused, (GvPlacing){on_host});
  gsize room = 0;

  fail_unless (gv_plan_check (placed, NULL));
  for (guint i = 0; i < placed->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (placed, i);

    room += slot->kind == GV_SLOT_SCRATCH ? slot->room : 0;
  }
  return room;
}

GST_START_TEST (scratch_memory_is_used_again)
{
  g_autoptr (GvPlan) fused = plan ("inc,neg,inc,neg,inc,neg",
      gv_layout_vectors (GV_TYPE_U8, 5), 0, 0, FALSE);

  ck_assert_uint_eq (scratch_bytes (fused, FALSE), 2 * (5 * sizeof (gint64)));
}
GST_END_TEST;

GST_START_TEST (a_front_end_is_one_kernel)
{
  static const gchar *const ops[] = {
      "rgb,letterbox:640x640,div:255,cast:f16,planar",
      "rgb,rotate:90,letterbox:640x640,unit,planar",
      "rgb:chroma=linear,letterbox:320x320,unit,planar",
      "rgb,crop:224x224:p0:p1,flip:h,unit,planar",
      "rgb,sgemv",
      "luma,resize:320x180,blur:3",
  };

  for (guint i = 0; i < G_N_ELEMENTS (ops); i++) {
    g_autoptr (GvPlan) fused = plan (ops[i], nv12, i == 4 ? 3 : 0, 3, TRUE);

    fail_unless (scratch_bytes (fused, FALSE) == 0, "%s", ops[i]);
  }
}
GST_END_TEST;

GST_START_TEST (the_cpu_keeps_only_rows_between_filters)
{
  static const gchar *const ops[] = {
      "rgb,letterbox:640x640,div:255,cast:f16,planar",
      "rgb,letterbox:640x300:filter=area,unit,planar",
      "rgb,resize:short=256:filter=pil-linear,crop:224x224,unit,planar",
      "rgb,blur:7,blur:9,flip:v",
      "rgb,crop:4000x4000:p0:p1,unit",
      "luma,pow:0.5,demosaic:rggb,resize:1000x1000,blur:5",
  };

  for (guint i = 0; i < G_N_ELEMENTS (ops); i++) {
    g_autoptr (GvPlan) fused = plan (ops[i], nv12, 0, 0, TRUE);
    const gsize bytes = scratch_bytes (fused, TRUE);

    fail_unless (bytes < (gsize) 8 << 20, "%s: %zu", ops[i], bytes);
  }
}
GST_END_TEST;

static GvOp *
first_op (const GvStage *stage, GvOpCode code)
{
  GvOp *op = gv_stage_op (stage, 0);

  while (op->code != code)
    op++;
  return op;
}

static GvOp *
first_look_up (const GvStage *stage)
{
  GvOp *op = gv_stage_op (stage, 0);

  while (!gv_op_looks_up (op))
    op++;
  return op;
}

GST_START_TEST (the_checker_finds_planted_faults)
{
  g_autoptr (GvPlan) fused = plan ("pow:0.5,planar,neg,abs", rgba, 0, 0, FALSE);

  for (guint fault = 0; fault <= 8; fault++) {
    g_autoptr (GvPlan) placed = gv_plan_place (fused, (GvPlacing){FALSE});
    GvStage *first = gv_plan_stage (placed, 1),
            *next = gv_plan_stage (placed, 2);
    GvOp *load = first_op (first, GV_OP_LOAD);
    GvSlot *scratch = gv_plan_slot (placed, gv_stage_written_slot (next));

    load->row.first += fault == 1;
    load->element.first += fault == 2 ? 4 : 0;
    first_look_up (first)->element.first -= fault == 3;
    first_op (next, GV_OP_LOAD)->element.steps[0] += fault == 4;
    first->grid.sides[1] -= fault == 5;
    gv_plan_slot (placed, scratch->home)->room -= fault == 6;
    if (fault == 7)
      scratch->home = gv_stage_written_slot (first);
    if (fault == 8)
      load->type = GV_TYPE_U16;
    fail_unless (gv_plan_check (placed, NULL) == (fault == 0), "%u", fault);
  }
}
GST_END_TEST;

GST_START_TEST (the_checker_follows_variables_and_loops)
{
  g_autoptr (GvPlan) fused =
      plan ("resize:1x2:filter=area,planar", rgba, 0, 0, TRUE);

  for (guint fault = 0; fault <= 3; fault++) {
    g_autoptr (GvPlan) placed = gv_plan_place (fused, (GvPlacing){FALSE});
    const GvStage *stage = gv_plan_stage (placed, 0);
    GvOp *pixel = gv_stage_op (stage, 0);

    while (pixel->element.n_variables == 0 || pixel->slot != 0)
      pixel++;
    pixel->element.variables[0].max += fault == 1 ? 1 : -(fault == 2);
    if (fault == 3)
      first_op (stage, GV_OP_STORE)->depends |= GV_ON_TAP;
    fail_unless (gv_plan_check (placed, NULL) == (fault == 0), "%u", fault);
  }
}
GST_END_TEST;

GST_START_TEST (the_checker_finds_rows_that_share_memory)
{
  g_autoptr (GvPlan) fused = plan ("luma,blur:7,blur:9", nv12, 0, 0, TRUE);
  g_autoptr (GvPlan) placed = gv_plan_place (fused, (GvPlacing){TRUE});
  const guint first = gv_stage_written_slot (gv_plan_stage (placed, 1));
  GvSlot *second =
      gv_plan_slot (placed, gv_stage_written_slot (gv_plan_stage (placed, 2)));

  fail_unless (second->n_kept_rows > 0 && gv_plan_check (placed, NULL));
  gv_plan_slot (placed, first)->room = G_MAXINT;
  second->home = first;
  fail_if (gv_plan_check (placed, NULL));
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
  tcase_add_test (all, moves_fuse_with_all_around_them);
  tcase_add_test (all, what_is_no_linear_function_stays_in_memory);
  tcase_add_test (all, a_costly_value_is_not_computed_again_and_again);
  tcase_add_test (all, costly_functions_of_few_bits_become_tables);
  tcase_add_test (all, scratch_memory_is_used_again);
  tcase_add_test (all, a_front_end_is_one_kernel);
  tcase_add_test (all, the_cpu_keeps_only_rows_between_filters);
  tcase_add_test (all, the_checker_finds_planted_faults);
  tcase_add_test (all, the_checker_follows_variables_and_loops);
  tcase_add_test (all, the_checker_finds_rows_that_share_memory);
  tcase_add_test (all, only_f64_values_need_fp64);
  return suite;
}

GV_TEST_MAIN (planner)
