#include "engine/plan/depends.h"

#include <math.h>

guint
gv_index_depends (const GvIndex *index, const GvStage *stage)
{
  guint depends = 0;

  for (guint axis = 1; axis < stage->grid.rank; axis++)
    depends |= index->steps[axis] ? 1U << axis : 0;
  for (guint i = 0; i < index->n_variables; i++)
    depends |= gv_stage_op (stage, index->variables[i].op)->depends;
  return depends;
}

/* Whether doubles give its very result, and 32 bits hold that. */
static gboolean
is_index_arithmetic (const GvStage *stage, const GvOp *op)
{
  const GvRangeRule range = gv_maths[op->math].range;

  return op->code == GV_OP_MATH && gv_op_domain (stage, op) == GV_TYPE_I64 &&
      (range == GV_RANGE_BOUND || range == GV_RANGE_TRUTH ||
          !gv_maths[op->math].float_code);
}

/* The same for a load of a constant. */
static gboolean
is_fit_for_doubles (const GvPlan *plan, const GvOp *load)
{
  const GvSlot *slot = gv_plan_slot (plan, load->slot);
  GvNumber number;

  if (slot->params || !gv_type_is_integer (slot->type))
    return !slot->params;
  return gv_bounds_fit (gv_plan_number (plan, load, &number)
          ? (GvBounds){number.integer, number.integer}
          : gv_type_bounds (slot->values->type),
      GV_TYPE_I32);
}

/* Such as a crop's origin, where that is no pN. */
static gboolean
casts_whole_literal (const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  GvNumber number;

  return op->type == GV_TYPE_U16 &&
      gv_plan_number (plan, gv_stage_op (stage, op->args[0]), &number) &&
      number.kind != GV_NUMBER_PARAM && number.real == floor (number.real) &&
      number.real >= 0 && number.real <= G_MAXUINT16;
}

static guint
own_dependences (const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  const GvSlot *slot = gv_plan_slot (plan, op->slot);

  switch (op->code) {
    case GV_OP_LOAD:
      if (slot->kind != GV_SLOT_CONSTANT)
        return GV_ON_DATA | GV_ON_JOB;
      return is_fit_for_doubles (plan, op) ? 0 : GV_ON_JOB;
    case GV_OP_RESULT:
      return GV_ON_DATA | GV_ON_JOB;
    case GV_OP_COORD:
      return 0;
    case GV_OP_TAP:
      return GV_ON_TAP;
    case GV_OP_SUM:
      return GV_ON_SUM | GV_ON_JOB;
    case GV_OP_CAST:
      return casts_whole_literal (plan, stage, op) ? 0 : GV_ON_JOB;
    default:
      return is_index_arithmetic (stage, op) ? 0 : GV_ON_JOB;
  }
}

void
gv_plan_find_dependences (const GvPlan *plan, GvStage *stage)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    GvOp *op = gv_stage_op (stage, i);

    op->depends = own_dependences (plan, stage, op) |
        gv_index_depends (&op->row, stage) |
        gv_index_depends (&op->element, stage);
    for (guint k = 0; k < gv_op_n_args (op); k++)
      op->depends |= gv_stage_op (stage, op->args[k])->depends;
    if (op->code == GV_OP_SUM)
      op->depends &= ~GV_ON_TAP;
  }
}
