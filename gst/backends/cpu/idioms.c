#include "backends/cpu/idioms.h"

#include "engine/plan/lines.h"

gboolean
gv_idiom_is_literal (const GvPlan *plan, const GvOp *op, gdouble literal)
{
  GvNumber number;

  return gv_plan_number (plan, op, &number) && number.kind != GV_NUMBER_PARAM &&
      number.real == literal;
}

gint
gv_idiom_passed_on (const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  if (op->code != GV_OP_MATH || gv_op_n_args (op) < 2)
    return -1;

  const GvOp *a = gv_stage_op (stage, op->args[0]);
  const GvOp *b = gv_stage_op (stage, op->args[1]);
  const gboolean integers = gv_type_is_integer (a->type);
  if ((op->math == GV_MATH_MUL && gv_idiom_is_literal (plan, b, 1)) ||
      (op->math == GV_MATH_MIN && integers && a->bounds.max <= b->bounds.min) ||
      (op->math == GV_MATH_MAX && integers && a->bounds.min >= b->bounds.max))
    return (gint) op->args[0];
  if (op->math == GV_MATH_ADD_SCALED && gv_idiom_is_literal (plan, b, 0))
    return (gint) op->args[2];
  return -1;
}

gboolean
gv_idiom_is_idle (const GvPlan *plan, const GvStage *stage)
{
  gint index = (gint) gv_stage_last_store (stage)->args[0];

  while (index >= 0 && gv_stage_op (stage, index)->code != GV_OP_RESULT)
    index = gv_idiom_passed_on (plan, stage, gv_stage_op (stage, index));
  return index >= 0;
}

GvFixedPoint
gv_idiom_fixed_point (const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  const GvOp *product = gv_stage_op (stage, op->args[0]);
  const GvOp *cast = gv_stage_op (stage, product->args[0]);
  const GvOp *integer = gv_stage_op (stage, cast->args[0]);

  /* From floats a cast saturates, even where integers wrap. */
  if (op->code != GV_OP_CAST || !gv_type_is_integer (op->type) || plan->wrap ||
      product->code != GV_OP_MATH || product->math != GV_MATH_MUL ||
      cast->code != GV_OP_CAST || cast->type != GV_TYPE_F32 ||
      !gv_type_is_integer (integer->type) || integer->bounds.min < 0)
    return (GvFixedPoint){0};
  for (gint bits = 1; bits <= 8; bits++) {
    if (gv_idiom_is_literal (
            plan, gv_stage_op (stage, product->args[1]), 1.0 / (1 << bits)) &&
        integer->bounds.max <= G_MAXUINT16 - (1 << bits) / 2)
      return (GvFixedPoint){cast->args[0], bits};
  }
  return (GvFixedPoint){0};
}

const GvOp *
gv_idiom_line_condition (const GvStage *stage)
{
  for (guint i = stage->ops->len; stage->line_axis && i-- > 0;) {
    const GvOp *op = gv_stage_op (stage, i);
    const GvOp *condition = gv_stage_op (stage, op->args[0]);

    if (op->code == GV_OP_MATH && op->math == GV_MATH_SELECT &&
        gv_line_is_uniform (stage, condition->depends) &&
        !(condition->depends & GV_ON_TAP))
      return condition;
  }
  return NULL;
}
