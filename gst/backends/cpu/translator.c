#include "backends/cpu/translator.h"

GvType
gv_narrowest_type (GvBounds bounds)
{
  if (gv_bounds_fit (bounds, GV_TYPE_I16))
    return GV_TYPE_I16;
  return gv_bounds_fit (bounds, GV_TYPE_I32) ? GV_TYPE_I32 : GV_TYPE_I64;
}

gboolean
gv_value_adds_integer (const GvTranslator *self, const GvOp *op)
{
  return op->code == GV_OP_MATH && op->type == GV_TYPE_I64 &&
      (op->math == GV_MATH_ADD || op->math == GV_MATH_SUB) &&
      gv_plan_number (self->plan, gv_op_at (self, op->args[1]), NULL);
}

/* Several integer additions in a row, as one. */
typedef struct {
  guint base;
  gint64 addend;
} Sum;

static Sum
find_sum (const GvTranslator *self, guint index)
{
  guint64 total = 0;

  for (; !self->nodes[index].is_made &&
       gv_value_adds_integer (self, gv_op_at (self, index));
       index = gv_op_at (self, index)->args[0]) {
    const GvOp *op = gv_op_at (self, index);
    const guint64 number = (guint64) gv_op_at (self, op->args[1])->bounds.min;

    total += op->math == GV_MATH_ADD ? number : 0 - number;
  }
  return (Sum){index, (gint64) total};
}

static GvBounds
terms_bounds (const GvTranslator *self, Sum sum)
{
  return gv_bounds_join (
      gv_op_at (self, sum.base)->bounds, (GvBounds){sum.addend, sum.addend});
}

static GvTileValue
with_integer (GvTranslator *self, GvMath math, GvTileValue value, gint64 number,
    GvBounds bounds)
{
  return gv_tile_math (self->lowering, math,
      (GvTileValue[]){value,
          gv_tile_number (
              self->lowering, gv_number_from_integer (number), value.type)},
      bounds);
}

/* Of an op that is no waiting sum. @type holds it. */
static GvTileValue
plain_value_as (GvTranslator *self, guint index, GvType type)
{
  GvNode *node = &self->nodes[index];

  if (!node->is_made && node->value.type != type)
    node->value =
        gv_access_pattern (self->lowering, gv_op_at (self, index), type);
  return gv_tile_convert (self->lowering, node->value, type);
}

static void
make_sum (GvTranslator *self, guint index)
{
  const GvBounds bounds = gv_op_at (self, index)->bounds;
  const Sum sum = find_sum (self, index);
  const GvType type =
      gv_narrowest_type (gv_bounds_join (bounds, terms_bounds (self, sum)));

  self->nodes[index].value = with_integer (self, GV_MATH_ADD,
      plain_value_as (self, sum.base, type), sum.addend, bounds);
  self->nodes[index].is_made = TRUE;
}

GvTileValue
gv_value_as (GvTranslator *self, guint index, GvType type)
{
  if (!self->nodes[index].is_made &&
      gv_value_adds_integer (self, gv_op_at (self, index)))
    make_sum (self, index);
  return plain_value_as (self, index, type);
}

GvTileValue
gv_value_of (GvTranslator *self, guint index)
{
  const GvOp *op = gv_op_at (self, index);

  if (!self->nodes[index].is_made && !gv_value_adds_integer (self, op))
    return plain_value_as (self, index, op->type);
  if (!self->nodes[index].is_made)
    make_sum (self, index);
  return self->nodes[index].value;
}

gboolean
gv_value_narrow_sum (GvTranslator *self, const GvOp *cast, GvTileValue *result)
{
  const Sum sum = find_sum (self, cast->args[0]);
  const GvBounds all = gv_type_bounds (GV_TYPE_I32);

  if (cast->type != GV_TYPE_I32 || sum.base == cast->args[0] ||
      gv_bounds_fit (gv_op_at (self, cast->args[0])->bounds, GV_TYPE_I32) ||
      !gv_bounds_fit (terms_bounds (self, sum), GV_TYPE_I32))
    return FALSE;

  *result = plain_value_as (self, sum.base, GV_TYPE_I32);
  if (!self->plan->wrap) {
    *result = sum.addend > 0
        ? with_integer (self, GV_MATH_MIN, *result, all.max - sum.addend, all)
        : with_integer (self, GV_MATH_MAX, *result, all.min - sum.addend, all);
  }
  *result = with_integer (self, GV_MATH_ADD, *result, sum.addend, cast->bounds);
  return TRUE;
}
