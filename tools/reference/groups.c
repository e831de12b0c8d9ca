/* The recipes that are fixed: groups of steps, and shapes of matrices. */
#include "case.h"

static RefRecipe
stream_for_step (guint32 seed, RefOp op)
{
  RefRecipe recipe = {seed, REF_VECTORS, REF_F32, .flavour = REF_PLAIN_VALUES,
      .length = 13, .items = 79};

  if (op == REF_SLICE || ref_op_needs_frames (op)) {
    recipe.media = REF_VIDEO;
    recipe.video = GST_VIDEO_FORMAT_BGRx;
    recipe.items = 3;
  } else if (op == REF_ADDINC) {
    recipe.media = REF_UNTYPED;
    recipe.type = REF_I32;
  }
  return recipe;
}

RefRecipe
ref_recipe_for_group (guint group)
{
  static const struct {
    guint32 seed;
    guint n_ops;
    RefOp ops[REF_MAX_STEPS];
    RefStyle style;
    RefType type; /* if it has a style */
  } groups[REF_STEP_GROUPS] = {
      {2, 1, {REF_ADDINC}},
      {1, 6, {REF_ADD, REF_MUL, REF_INC, REF_SUB, REF_DIV, REF_NEG}},
      {30, 4, {REF_ABS, REF_SQRT, REF_POW, REF_LOG}},
      {1, 3, {REF_TANH, REF_EXP, REF_SIGMOID}},
      {35, 2, {REF_MIN, REF_MAX}},
      {29, 2, {REF_CLAMP, REF_CAST}},
      {2, 2, {REF_PLANAR, REF_FLATTEN}},
      {2, 2, {REF_TENSOR, REF_SGEMV}},
      {30, 7,
          {REF_FLOOR, REF_MUL, REF_CEIL, REF_MUL, REF_TRUNC, REF_MUL,
              REF_ROUND}},
      {17, 3, {REF_TRUNCDIV, REF_FLOORDIV, REF_MOD}},
      {2, 5, {REF_SQUARE, REF_LOG2, REF_SIN, REF_COS, REF_LOG10}, REF_CURVE,
          REF_I8},
      {1, 1, {REF_EXPR}, REF_SURVEY, REF_F32},
      {2, 1, {REF_EXPR}, REF_SURVEY, REF_I32},
      {5, 5, {REF_SLICE, REF_LUT, REF_TRANSPOSE, REF_RESHAPE, REF_VIDEO_STEP}},
      {1, 1, {REF_KERNEL}},
  };
  RefRecipe recipe = stream_for_step (groups[group].seed, groups[group].ops[0]);

  memcpy (recipe.ops, groups[group].ops, sizeof recipe.ops);
  recipe.n_ops = groups[group].n_ops;
  recipe.unfused = group == 0;
  recipe.style = groups[group].style;
  if (recipe.style != REF_ANY_STYLE)
    recipe.type = groups[group].type;
  if (recipe.style == REF_SURVEY) {
    recipe.flavour = REF_EDGE_VALUES;
    recipe.items = 521;
  }
  return recipe;
}

RefRecipe
ref_recipe_for_sgemv (guint32 seed, guint shape)
{
  static const struct {
    gsize rows, columns, vectors;
  } shapes[REF_SGEMV_SHAPES] = {
      {1, 1, 1},
      {2, 6, 1031},
      {67, 131, 1},
      {3, 16411, 1},
      {1031, 20, 1},
      {37, 45, 67},
      {33, 260, 3},
      {512, 1024, 1},
      {4, 262144, 1},
      {64, 64, 1027},
      {131, 259, 261},
      {16, 64, 2048},
  };

  return (RefRecipe){seed + shape, REF_VECTORS, REF_F32, .ops = {REF_SGEMV},
      .n_ops = 1, .flavour = REF_SMALL_INTEGERS,
      .length = shapes[shape].columns, .rows = shapes[shape].rows,
      .items = shapes[shape].vectors};
}
