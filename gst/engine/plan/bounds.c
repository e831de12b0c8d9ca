#include "engine/plan/bounds.h"

#include <math.h>

/* Up to here a double holds every integer. Beyond it, bounds are given up. */
#define EXACT_LIMIT 0x1p52

static GvInterval
to_interval (GvBounds bounds)
{
  const gdouble low = (gdouble) bounds.min, high = (gdouble) bounds.max;

  return (GvInterval){low < -EXACT_LIMIT ? -INFINITY : MIN (low, EXACT_LIMIT),
      high > EXACT_LIMIT ? INFINITY : MAX (high, -EXACT_LIMIT)};
}

static GvBounds
math_bounds (const GvStage *stage, const GvOp *op)
{
  GvInterval args[GV_MAX_ARGS] = {{0}};

  for (guint i = 0; i < gv_op_n_args (op); i++)
    args[i] = to_interval (gv_stage_op (stage, op->args[i])->bounds);

  const GvInterval range = gv_math_range (op->math, args);
  const gboolean has_min = fabs (range.low) <= EXACT_LIMIT;
  const gboolean has_max = fabs (range.high) <= EXACT_LIMIT;

  /* What overflows at one end comes back at the other. */
  if (gv_maths[op->math].range != GV_RANGE_BOUND && !(has_min && has_max))
    return gv_type_bounds (GV_TYPE_I64);
  return (GvBounds){has_min ? (gint64) range.low : G_MININT64,
      has_max ? (gint64) range.high : G_MAXINT64};
}

static GvBounds
cast_bounds (const GvPlan *plan, const GvOp *from, GvType type)
{
  const GvBounds limits = gv_type_bounds (type);

  if (!gv_type_is_integer (from->type) ||
      (plan->wrap && !gv_bounds_fit (from->bounds, type)))
    return limits;
  return (GvBounds){CLAMP (from->bounds.min, limits.min, limits.max),
      CLAMP (from->bounds.max, limits.min, limits.max)};
}

static GvBounds
op_bounds (const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  GvNumber number;

  if (gv_plan_number (plan, op, &number))
    return (GvBounds){number.integer, number.integer};
  switch (op->code) {
    case GV_OP_COORD:
      return op->element.steps[0]
          ? (GvBounds){0, GV_MAX_JOB_ELEMENTS}
          : gv_index_bounds (&op->element, &stage->grid);
    case GV_OP_TAP:
      return (GvBounds){0, op->n_taps - 1};
    case GV_OP_CAST:
      return cast_bounds (plan, gv_stage_op (stage, op->args[0]), op->type);
    case GV_OP_MATH:
      return math_bounds (stage, op);
    case GV_OP_STORE:
      return gv_stage_op (stage, op->args[0])->bounds;
    default:
      return gv_plan_slot (plan, op->slot)->bounds;
  }
}

static void
bound_stage (GvPlan *plan, GvStage *stage)
{
  GvBounds stored = {G_MAXINT64, G_MININT64};

  for (guint i = 0; i < stage->ops->len; i++) {
    GvOp *op = gv_stage_op (stage, i);

    if (!gv_type_is_integer (op->type))
      continue;
    op->bounds = op_bounds (plan, stage, op);
    /* A state may come from before a live change. */
    if (op->code == GV_OP_STORE &&
        gv_plan_slot (plan, op->slot)->kind != GV_SLOT_STATE) {
      stored = gv_bounds_join (stored, op->bounds);
      gv_plan_slot (plan, op->slot)->bounds = stored;
    }
  }
}

void
gv_plan_find_bounds (GvPlan *plan)
{
  for (guint i = 0; i < plan->slots->len; i++) {
    GvSlot *slot = gv_plan_slot (plan, i);

    slot->bounds = slot->values && gv_type_is_integer (slot->type)
        ? gv_array_bounds (slot->values)
        : gv_type_bounds (slot->type);
  }
  for (guint i = 0; i < plan->stages->len; i++)
    bound_stage (plan, gv_plan_stage (plan, i));
}
