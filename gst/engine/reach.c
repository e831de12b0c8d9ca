#include "engine/reach.h"

#include <math.h>

#define UNKNOWN ((GvReach){NAN, NAN})
#define EMPTY ((GvReach){INFINITY, -INFINITY})

typedef struct {
  const GvLayout *inputs;
  const gdouble *params;
} Context;

GvReach
gv_full_scale (GvType type)
{
  return gv_type_is_integer (type)
      ? (GvReach){(gdouble) gv_types[type].min, (gdouble) gv_types[type].max}
      : (GvReach){-1, 1};
}

/* A NaN stays. */
static void
include (GvReach *reach, gdouble value)
{
  if (value < reach->low || isnan (value))
    reach->low = value;
  if (value > reach->high || isnan (value))
    reach->high = value;
}

static GvReach
number_reach (const Context *context, const GvNumber *number)
{
  const gdouble value = gv_number_real (number, context->params);

  return (GvReach){value, value};
}

static GvReach
operand_reach (const Context *context, const GvOperand *operand)
{
  GvReach reach = EMPTY;

  switch (operand->kind) {
    case GV_OPERAND_NUMBERS:
      for (guint i = 0; i < operand->numbers->len; i++) {
        const GvNumber *number = &g_array_index (operand->numbers, GvNumber, i);

        include (&reach, number_reach (context, number).low);
      }
      return reach;
    case GV_OPERAND_ARRAY:
      for (gsize i = 0; i < operand->array->count; i++)
        include (&reach, gv_array_real (operand->array, i));
      return reach;
    case GV_OPERAND_STREAM:
      return gv_full_scale (context->inputs[operand->input].type);
    default:
      return (GvReach){0, 0};
  }
}

static gdouble
apply (GvStepId step, gdouble x, gdouble b)
{
  switch (step) {
    case GV_STEP_ADD:
      return x + b;
    case GV_STEP_SUB:
      return x - b;
    case GV_STEP_MUL:
      return x * b;
    case GV_STEP_DIV:
      return x / b;
    case GV_STEP_MIN:
      return x < b ? x : b;
    case GV_STEP_MAX:
      return x > b ? x : b;
    case GV_STEP_POW:
      return pow (x, b);
    case GV_STEP_INC:
    case GV_STEP_ADDINC:
      return x + b + 1;
    case GV_STEP_NEG:
      return -x;
    case GV_STEP_ABS:
      return fabs (x);
    case GV_STEP_SQRT:
      return sqrt (x);
    case GV_STEP_EXP:
      return exp (x);
    case GV_STEP_LOG:
      return log (x);
    case GV_STEP_TANH:
      return tanh (x);
    case GV_STEP_SIGMOID:
      return 1 / (1 + exp (-x));
    default:
      return NAN;
  }
}

/* Each step is monotonic on either side of 0. */
static GvReach
combine (GvStepId step, GvReach x, GvReach b)
{
  const gdouble xs[] = {x.low, x.high, CLAMP (0, x.low, x.high)};
  GvReach result = EMPTY;

  if (isnan (x.low) || isnan (b.low) ||
      (step == GV_STEP_DIV && b.low <= 0 && b.high >= 0))
    return UNKNOWN;
  for (gsize i = 0; i < G_N_ELEMENTS (xs); i++) {
    include (&result, apply (step, xs[i], b.low));
    include (&result, apply (step, xs[i], b.high));
  }
  return result;
}

/* Rows are taken to add up as unrelated signals do, by their squares. */
static GvReach
product_reach (
    const Context *context, const GvStep *step, GvReach x, gsize *length)
{
  const GvArray *matrix = step->operand.array;
  const gsize rows = *length ? matrix->count / *length : 0;
  gdouble squares = 0;

  if (rows == 0)
    return UNKNOWN;
  for (gsize i = 0; i < matrix->count; i++)
    squares += gv_array_real (matrix, i) * gv_array_real (matrix, i);
  *length = rows;

  const gdouble gain = sqrt (squares / (gdouble) rows);
  const GvReach ax = combine (GV_STEP_MUL, x, (GvReach){gain, gain});
  return combine (GV_STEP_ADD,
      combine (GV_STEP_MUL, ax, number_reach (context, &step->alpha)),
      combine (GV_STEP_MUL, operand_reach (context, &step->y),
          number_reach (context, &step->beta)));
}

GvReach
gv_chain_reach (const GvChain *chain, const GvLayout inputs[GV_MAX_INPUTS],
    const gdouble *params)
{
  const Context context = {inputs, params};
  GvReach x = gv_full_scale (inputs[0].type);
  gsize length = gv_layout_length (&inputs[0]); /* 0 once it is unknown */

  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);

    switch (step->id) {
      case GV_STEP_PLANAR:
      case GV_STEP_FLATTEN:
        length = 0;
        break;
      case GV_STEP_CAST:
      case GV_STEP_TENSOR:
        break;
      case GV_STEP_CLAMP:
        x = combine (GV_STEP_MAX, x, number_reach (&context, &step->low));
        x = combine (GV_STEP_MIN, x, number_reach (&context, &step->high));
        break;
      case GV_STEP_SGEMV:
        x = product_reach (&context, step, x, &length);
        break;
      default:
        x = combine (step->id, x, operand_reach (&context, &step->operand));
    }
  }
  return x;
}
