#include "backends/cpu/narrow.h"

/* No stage has enough such numbers for their sum to come near the limit. */
#define MAX_NUMBER ((gint64) 1 << 40)
#define NO_LIMIT ((gint64) 1 << 60)

static void
limit_before (GvNarrow *narrow, GvBounds limits)
{
  const GvBounds after = narrow->limits;

  narrow->limits =
      (GvBounds){CLAMP (limits.min + narrow->addend, after.min, after.max),
          CLAMP (limits.max + narrow->addend, after.min, after.max)};
}

/* Makes @narrow start with @op, if that only shifts or limits its first
 * argument. */
static gboolean
prepend (const GvTranslator *self, GvNarrow *narrow, const GvOp *op)
{
  GvNumber number;

  if (op->code == GV_OP_CAST) {
    if (self->plan->wrap || op->type == GV_TYPE_I64)
      return FALSE;
    limit_before (narrow, gv_type_bounds (op->type));
    return TRUE;
  }
  if (op->code != GV_OP_MATH || gv_op_n_args (op) != 2 ||
      !gv_plan_number (self->plan, gv_op_at (self, op->args[1]), &number) ||
      number.integer < -MAX_NUMBER || number.integer > MAX_NUMBER)
    return FALSE;
  if (op->math == GV_MATH_ADD || op->math == GV_MATH_SUB)
    narrow->addend +=
        op->math == GV_MATH_ADD ? number.integer : -number.integer;
  else if (op->math == GV_MATH_MIN)
    limit_before (narrow, (GvBounds){-NO_LIMIT, number.integer});
  else if (op->math == GV_MATH_MAX)
    limit_before (narrow, (GvBounds){number.integer, NO_LIMIT});
  else
    return FALSE;
  return TRUE;
}

/* From as far back as it can. Converting the value first pays only where that
 * saves going through 64 bits. */
static GvNarrow
find_shift (const GvTranslator *self, const GvOp *cast)
{
  const GvOp *op = gv_op_at (self, cast->args[0]);
  const gboolean may_convert = gv_types[cast->type].size == 4 &&
      !gv_bounds_fit (op->bounds, GV_TYPE_I32);
  GvNarrow found = {0}, narrow = {1, .limits = {-NO_LIMIT, NO_LIMIT}};

  if (!self->plan->wrap)
    narrow.limits = gv_type_bounds (cast->type);
  while (prepend (self, &narrow, op)) {
    narrow.inputs[0] = op->args[0];
    op = gv_op_at (self, op->args[0]);
    if (!gv_type_is_integer (op->type))
      break;
    if (op->type == cast->type ||
        (may_convert && gv_bounds_fit (op->bounds, cast->type)))
      found = narrow;
  }
  return found;
}

static gboolean
is_term (const GvTranslator *self, guint index, GvType type)
{
  const GvOp *op = gv_op_at (self, index);

  return op->type == type ||
      (op->code == GV_OP_LOAD && gv_bounds_fit (op->bounds, type));
}

GvNarrow
gv_narrow_find (const GvTranslator *self, const GvOp *op)
{
  const GvOp *last = gv_op_at (self, op->args[0]);

  if (op->code != GV_OP_CAST || !gv_type_is_integer (op->type) ||
      op->type == GV_TYPE_I64 || !gv_type_is_integer (last->type))
    return (GvNarrow){0};

  const GvNarrow shift = find_shift (self, op);
  if (shift.n_inputs == 0 && !self->plan->wrap && last->code == GV_OP_MATH &&
      (last->math == GV_MATH_ADD || last->math == GV_MATH_SUB) &&
      is_term (self, last->args[0], op->type) &&
      is_term (self, last->args[1], op->type))
    return (GvNarrow){2, {last->args[0], last->args[1]}};
  return shift;
}

/* With the limits before the addend, where the type holds them. */
static GvShift
shift_in (GvType type, const GvNarrow *narrow)
{
  const GvBounds all = gv_type_bounds (type), limits = narrow->limits;
  const gint64 addend = narrow->addend;
  const gint64 low = CLAMP (limits.min - addend, all.min, all.max);

  return (GvShift){low, CLAMP (limits.max - addend, all.min, all.max),
      CLAMP (low + addend, limits.min, limits.max) - low};
}

GvTileValue
gv_narrow_make (GvTranslator *self, const GvOp *cast, const GvNarrow *narrow)
{
  GvLowering *lowering = self->lowering;
  const GvConvertLoops *loops = lowering->loops->convert;
  GvTileValue a = gv_value_as (self, narrow->inputs[0], cast->type);
  GvPass pass = {loops->shift[cast->type], 3, .kind = GV_PASS_COMPOUND};

  if (narrow->n_inputs == 1) {
    const GvShift shift = shift_in (cast->type, narrow);

    pass.places[2] = gv_sweep_fixed (
        lowering->sweep, gv_arena_copy (lowering->arena, &shift, sizeof shift));
  } else {
    GvTileValue b = gv_value_as (self, narrow->inputs[1], cast->type);

    if (a.is_scalar != b.is_scalar) {
      a = gv_tile_spread (lowering, a);
      b = gv_tile_spread (lowering, b);
    }
    pass.loop = gv_op_at (self, cast->args[0])->math == GV_MATH_ADD
        ? loops->add[cast->type]
        : loops->subtract[cast->type];
    pass.places[2] = b.place;
  }
  pass.places[0] = gv_sweep_tile (lowering->sweep);
  pass.places[1] = a.place;
  pass.is_scalar = a.is_scalar;
  gv_sweep_add (lowering->sweep, &pass);
  return (GvTileValue){
      cast->type, cast->bounds, pass.places[0], pass.is_scalar};
}
