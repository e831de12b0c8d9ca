#include "engine/plan/walk.h"

#define MAX_PATTERN 4096

GvWalk
gv_walk_of (const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  const guint outermost =
      gv_plan_is_framed (plan, stage->section) && stage->grid.rank > 1;
  GvWalk walk = {0};
  gsize period = 1;

  for (guint axis = stage->grid.rank; axis-- > outermost;) {
    const GvLeg next = {period, axis ? stage->grid.sides[axis] : 0,
        op->element.steps[axis], op->row.steps[axis]};
    GvLeg *last = &walk.legs[MAX (walk.n_legs, 1) - 1];

    if (walk.n_legs > 0 && next.step == last->step * (gint64) last->count &&
        next.row_step == last->row_step * (gint64) last->count)
      last->count *= next.count;
    else
      walk.legs[walk.n_legs++] = next;
    period *= next.count;
  }
  return walk;
}

gsize
gv_walk_period (const GvWalk *walk)
{
  const GvLeg *last = &walk->legs[walk->n_legs - 1];

  return last->step == 0 ? last->period : last->period * last->count;
}

gboolean
gv_walk_is_pattern (const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  if (op->code != GV_OP_LOAD || gv_op_has_variables (op) ||
      gv_plan_slot (plan, op->slot)->kind != GV_SLOT_CONSTANT)
    return FALSE;

  const GvWalk walk = gv_walk_of (plan, stage, op);
  return gv_walk_period (&walk) <= MAX_PATTERN;
}
