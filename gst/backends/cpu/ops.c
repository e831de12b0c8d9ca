#include "backends/cpu/ops.h"

#include "backends/cpu/operands.h"

/* Of a step's result, for a value within @a and an operand within @b. */
static GvBounds
result_bounds (GvStepId step, GvBounds a, GvBounds b)
{
  GvBounds result = {G_MAXINT64, G_MININT64};

  /* All the steps below are at their extremes in a corner, or at 0. */
  for (guint corner = 0; corner < 4; corner++) {
    const gint64 x = corner & 1 ? a.max : a.min;
    const gint64 y = corner & 2 ? b.max : b.min;
    gboolean unknown = FALSE;
    gint64 z = x;

    if (step == GV_STEP_ADD)
      unknown = __builtin_add_overflow (x, y, &z);
    else if (step == GV_STEP_SUB)
      unknown = __builtin_sub_overflow (x, y, &z);
    else if (step == GV_STEP_MUL)
      unknown = __builtin_mul_overflow (x, y, &z);
    else if (step == GV_STEP_MIN)
      z = MIN (x, y);
    else if (step == GV_STEP_MAX)
      z = MAX (x, y);
    else if (step == GV_STEP_NEG || (step == GV_STEP_ABS && x < 0))
      unknown = __builtin_sub_overflow (0, x, &z);
    else
      unknown = step != GV_STEP_ABS;

    if (unknown)
      return gv_type_bounds (GV_TYPE_I64);
    result.min = MIN (result.min, z);
    result.max = MAX (result.max, z);
  }
  if (step == GV_STEP_ABS)
    result.min = 0;
  return result;
}

static GvType
narrowest_type (GvBounds a, GvBounds b, GvBounds c)
{
  const GvBounds all = {
      MIN (a.min, MIN (b.min, c.min)), MAX (a.max, MAX (b.max, c.max))};

  if (gv_bounds_fit (all, GV_TYPE_I16))
    return GV_TYPE_I16;
  return gv_bounds_fit (all, GV_TYPE_I32) ? GV_TYPE_I32 : GV_TYPE_I64;
}

static void
apply_loaded (
    GvBuilder *builder, GvValue *value, GvStepId step, const GvValue *operand)
{
  const GvStepLoops *loops = builder->loops->steps;
  const gboolean with_number = !operand || operand->is_number;

  gv_value_apply (builder, value,
      (with_number ? loops->with_number : loops->with_array)[step][value->type],
      (GvEffect){step, value->type, value->type, with_number}, operand);
}

/* In the type that the value has. */
static void
apply_step (
    GvBuilder *builder, GvValue *value, GvStepId step, const GvSource *source)
{
  if (source->kind == GV_SOURCE_NONE) {
    apply_loaded (builder, value, step, NULL);
  } else {
    const GvValue operand = gv_operand_load (builder, source, value);

    apply_loaded (builder, value, step, &operand);
  }
}

static void
apply_integer_op (GvBuilder *builder, GvValue *value, const GvOp *op)
{
  const GvBounds operand = op->operand.kind == GV_SOURCE_NONE
      ? (GvBounds){0, 0}
      : gv_operand_bounds (&op->operand);
  const GvBounds result = result_bounds (op->step, value->bounds, operand);

  gv_value_convert (
      builder, value, narrowest_type (value->bounds, operand, result));
  apply_step (builder, value, op->step, &op->operand);
  value->bounds = result;
}

static GvOp
integer_op (GvStepId step, gint64 number)
{
  return (GvOp){
      step, GV_TYPE_I64, {GV_SOURCE_NUMBER, gv_number_from_integer (number)}};
}

static gboolean
adds_integer (const GvOp *op)
{
  return op->domain == GV_TYPE_I64 && op->operand.kind == GV_SOURCE_NUMBER &&
      (op->step == GV_STEP_ADD || op->step == GV_STEP_SUB);
}

/* A sum that would need 64 bits only to be narrowed to @next stays in 32 if it
 * is saturated beforehand, or is left to wrap. */
static void
add_integer (GvBuilder *builder, GvValue *value, gint64 number, GvType next)
{
  const GvBounds addend = {number, number};
  const GvBounds sum = result_bounds (GV_STEP_ADD, value->bounds, addend);
  const GvOp add = integer_op (GV_STEP_ADD, number);

  if (next != GV_TYPE_I32 || gv_bounds_fit (sum, GV_TYPE_I32) ||
      narrowest_type (value->bounds, addend, addend) == GV_TYPE_I64) {
    apply_integer_op (builder, value, &add);
  } else if (builder->wrap) {
    gv_value_convert (builder, value, GV_TYPE_I32);
    apply_step (builder, value, GV_STEP_ADD, &add.operand);
    value->bounds = gv_type_bounds (GV_TYPE_I32);
  } else {
    const GvOp limit = number > 0
        ? integer_op (GV_STEP_MIN, G_MAXINT32 - number)
        : integer_op (GV_STEP_MAX, G_MININT32 - number);

    apply_integer_op (builder, value, &limit);
    apply_integer_op (builder, value, &add);
  }
}

/* Applies the integer additions from @op on as one. Returns the last. */
static const GvOp *
add_integers (GvBuilder *builder, GvValue *value, const GvOp *op,
    const GvOp *end, GvType next)
{
  guint64 total = 0;

  for (; op < end && adds_integer (op); op++) {
    const guint64 number = op->operand.number.integer;

    total += op->step == GV_STEP_ADD ? number : 0 - number;
  }
  if (op < end)
    next = op->step == GV_STEP_CAST ? op->target : GV_TYPE_NONE;
  add_integer (builder, value, (gint64) total, next);
  return op - 1;
}

void
gv_ops_apply (
    GvBuilder *builder, GvValue *value, const GArray *ops, GvType next)
{
  if (ops->len == 0)
    return;

  const GvOp *end = (const GvOp *) ops->data + ops->len;
  for (const GvOp *op = (const GvOp *) ops->data; op < end; op++) {
    if (op->step == GV_STEP_CAST) {
      gv_value_convert (builder, value, op->target);
    } else if (adds_integer (op)) {
      op = add_integers (builder, value, op, end, next);
    } else if (op->domain == GV_TYPE_I64) {
      apply_integer_op (builder, value, op);
    } else {
      gv_value_convert (builder, value, op->domain);
      apply_step (builder, value, op->step, &op->operand);
    }
  }
}

static gboolean
is_constant (const GvNumber *number, gdouble constant)
{
  return number->kind != GV_NUMBER_PARAM && number->real == constant;
}

void
gv_ops_scale_and_add (
    GvBuilder *builder, GvValue *value, const GvProduct *product)
{
  if (!is_constant (&product->alpha, 1)) {
    apply_step (builder, value, GV_STEP_MUL,
        &(GvSource){GV_SOURCE_NUMBER, product->alpha});
  }
  if (product->y.kind == GV_SOURCE_NONE || is_constant (&product->beta, 0))
    return;

  GvValue y = gv_operand_load (builder, &product->y, value);
  if (!is_constant (&product->beta, 1)) {
    const GvValue beta = gv_operand_load (
        builder, &(GvSource){GV_SOURCE_NUMBER, product->beta}, value);

    gv_value_apply (
        builder, &y, builder->loops->steps->weigh, (GvEffect){0}, &beta);
  }
  apply_loaded (builder, value, GV_STEP_ADD, &y);
}

gboolean
gv_ops_follow_product (const GvProduct *product)
{
  return !is_constant (&product->alpha, 1) || product->y.kind != GV_SOURCE_NONE;
}
