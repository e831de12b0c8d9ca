#include "backends/cpu/compute.h"

#include "backends/cpu/idioms.h"
#include "backends/cpu/mix.h"
#include "backends/cpu/narrow.h"

GvTileValue
gv_compute_cast (GvTranslator *self, const GvOp *op)
{
  const GvFixedPoint fixed = gv_idiom_fixed_point (self->plan, self->stage, op);
  const GvNarrow narrow = gv_narrow_find (self, op);
  GvTileValue value;

  if (narrow.n_inputs > 0)
    return gv_narrow_make (self, op, &narrow);
  value = fixed.bits ? gv_tile_round_shift (self->lowering,
                           gv_value_of (self, fixed.integer), fixed.bits)
                     : gv_value_of (self, op->args[0]);
  /* Its readers convert it anyway. */
  if (gv_type_is_integer (value.type) && gv_type_is_integer (op->type) &&
      gv_bounds_fit (value.bounds, op->type))
    return value;
  value = gv_tile_convert (self->lowering, value, op->type);
  value.bounds = op->bounds;
  return value;
}

/* As a sum of its own, which the fused loop can join to a mix. */
static GvTileValue
make_scaled_sum (GvTranslator *self, const GvOp *op)
{
  const GvNumber nothing = {GV_NUMBER_REAL, .real = -0.0};
  GvTileValue terms[] = {gv_value_as (self, op->args[2], op->type),
      gv_value_as (self, op->args[0], op->type)};

  if (!gv_idiom_is_literal (self->plan, gv_op_at (self, op->args[1]), 1)) {
    terms[1] = gv_tile_math (self->lowering, GV_MATH_ADD_SCALED,
        (GvTileValue[]){terms[1], gv_value_as (self, op->args[1], op->type),
            gv_tile_number (self->lowering, nothing, op->type)},
        op->bounds);
  }
  return gv_tile_math (self->lowering, GV_MATH_ADD, terms, op->bounds);
}

gint
gv_compute_find_chosen (const GvTranslator *self, const GvOp *op)
{
  return op->code == GV_OP_MATH && op->math == GV_MATH_SELECT &&
          gv_op_at (self, op->args[0]) == self->condition
      ? (gint) op->args[self->holds ? 1 : 2]
      : -1;
}

/* Sums and products have the same bits, signed or not. */
static GvTileValue
make_unsigned_math (GvTranslator *self, const GvOp *op)
{
  GvTileValue args[2], result;

  for (guint i = 0; i < 2; i++) {
    args[i] = gv_value_as (self, op->args[i], GV_TYPE_U16);
    args[i].type = GV_TYPE_I16;
  }
  result = gv_tile_math (self->lowering, op->math, args, op->bounds);
  result.type = GV_TYPE_U16;
  return result;
}

/* A signed shift of 16 bits, less the copies of the top bit that it brings in.
 */
static GvTileValue
make_unsigned_shift (GvTranslator *self, const GvOp *op, gint64 bits)
{
  const GvTileValue shifted = make_unsigned_math (self, op);
  const GvTileValue args[] = {
      {GV_TYPE_I16, op->bounds, shifted.place, shifted.is_scalar},
      gv_tile_number (self->lowering,
          gv_number_from_integer (G_MAXUINT16 >> bits), GV_TYPE_I16)};

  return gv_tile_math (self->lowering, GV_MATH_MASK, args, op->bounds);
}

GvTileValue
gv_compute_math (GvTranslator *self, guint index)
{
  GvOp op = *gv_op_at (self, index);
  const gint passed_on = MAX (gv_compute_find_chosen (self, &op),
      gv_idiom_passed_on (self->plan, self->stage, &op));
  GvType type = gv_op_domain (self->stage, &op);
  GvTileValue args[GV_MAX_ARGS];
  guint terms[GV_MAX_LANES];
  const guint n_terms = gv_mix_find (self, index, terms);

  if (n_terms > 0)
    return gv_mix_make (self, terms, n_terms);
  if (passed_on >= 0)
    return gv_value_of (self, (guint) passed_on);
  if (op.math == GV_MATH_ADD_SCALED)
    return make_scaled_sum (self, &op);
  if (op.math == GV_MATH_POW &&
      gv_idiom_is_literal (self->plan, gv_op_at (self, op.args[1]), 2)) {
    op.math = GV_MATH_MUL;
    op.args[1] = op.args[0];
  }

  if (type == GV_TYPE_I64) {
    GvBounds all = op.bounds;

    for (guint i = 0; i < gv_op_n_args (&op); i++)
      all = gv_bounds_join (all, gv_op_at (self, op.args[i])->bounds);
    type = gv_narrowest_type (all);
    if (type == GV_TYPE_I32 && gv_bounds_fit (all, GV_TYPE_U16)) {
      const GvBounds b = gv_op_at (self, op.args[1])->bounds;

      if (op.math == GV_MATH_ADD || op.math == GV_MATH_MUL)
        return make_unsigned_math (self, &op);
      if (op.math == GV_MATH_SHIFT && b.min == b.max && b.min > 0 && b.min < 16)
        return make_unsigned_shift (self, &op, b.min);
    }
  }
  for (guint i = 0; i < gv_op_n_args (&op); i++)
    args[i] = gv_value_as (self, op.args[i], type);
  return gv_tile_math (self->lowering, op.math, args, op.bounds);
}
