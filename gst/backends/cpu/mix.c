#include "backends/cpu/mix.h"

#include "engine/plan/lines.h"

/* Whether @op multiplies by a number, and perhaps adds that to a sum. */
static gboolean
weighs (const GvTranslator *self, const GvOp *op)
{
  return op->code == GV_OP_MATH && op->type == GV_TYPE_F32 &&
      (op->math == GV_MATH_MUL || op->math == GV_MATH_MULADD) &&
      gv_plan_number (self->plan, gv_op_at (self, op->args[1]), NULL);
}

guint
gv_mix_find (const GvTranslator *self, guint index, guint terms[GV_MAX_LANES])
{
  for (guint count = 0; count < GV_MAX_LANES; count++) {
    const GvOp *op = gv_op_at (self, index);

    if (!weighs (self, op) || (count > 0 && self->nodes[index].n_readers > 1))
      return 0;
    terms[count] = index;
    if (op->math == GV_MATH_MUL)
      return count > 0 ? count + 1 : 0;
    index = op->args[2];
  }
  return 0;
}

GvTileValue
gv_mix_make (GvTranslator *self, const guint *terms, guint count)
{
  GvLowering *lowering = self->lowering;
  gfloat *weights = gv_arena_alloc (lowering->arena, count * sizeof (gfloat));
  GvPass pass = {lowering->loops->product->mix[count], 2 + count,
      {gv_sweep_tile (lowering->sweep),
          gv_sweep_fixed (lowering->sweep, weights)},
      self->stage->line_axis &&
          gv_line_is_uniform (self->stage, gv_op_at (self, terms[0])->depends),
      GV_PASS_MIX, .from = GV_TYPE_F32, .to = GV_TYPE_F32};

  for (guint k = 0; k < count; k++) {
    const GvOp *term = gv_op_at (self, terms[count - 1 - k]);
    GvNumber weight;

    gv_plan_number (self->plan, gv_op_at (self, term->args[1]), &weight);
    gv_tile_write_number (lowering, &weights[k], GV_TYPE_F32, weight);

    const GvTileValue value = gv_value_as (self, term->args[0], GV_TYPE_F32);
    pass.places[2 + k] =
        (pass.is_scalar ? value : gv_tile_spread (lowering, value)).place;
  }
  gv_sweep_add (lowering->sweep, &pass);
  return (GvTileValue){GV_TYPE_F32, .place = pass.places[0], pass.is_scalar};
}
