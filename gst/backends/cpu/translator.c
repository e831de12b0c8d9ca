#include "backends/cpu/translator.h"

#include "backends/cpu/locate.h"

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
  const GvType type = gv_narrowest_type (gv_bounds_join (
      gv_bounds_join (bounds, gv_op_at (self, sum.base)->bounds),
      (GvBounds){sum.addend, sum.addend}));
  const GvTileValue terms[] = {plain_value_as (self, sum.base, type),
      gv_tile_number (
          self->lowering, gv_number_from_integer (sum.addend), type)};

  self->nodes[index].value =
      gv_tile_math (self->lowering, GV_MATH_ADD, terms, bounds);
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

void
gv_value_take_variables (
    GvTranslator *self, const GvOp *op, GvTileValue *values)
{
  for (guint i = 0; i < gv_op_n_args (op); i++) {
    if (gv_locate_needs (self->lowering, op, i))
      values[i] = gv_value_of (self, op->args[i]);
  }
}
