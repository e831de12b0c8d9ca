#include "engine/plan/reach.h"

#include <math.h>

#define N_SAMPLES 200
#define EMPTY ((GvReach){{INFINITY, -INFINITY}})

typedef struct {
  const GvPlan *plan;
  const gdouble *params;
  GvReach *slots;
  GRand *dice;
} Estimator;

GvInterval
gv_full_scale (GvType type)
{
  return gv_type_is_integer (type)
      ? (GvInterval){(gdouble) gv_types[type].min, (gdouble) gv_types[type].max}
      : (GvInterval){-1, 1};
}

static void
include (GvReach *reach, GvReach other)
{
  gv_interval_include (&reach->range, other.range.low);
  gv_interval_include (&reach->range, other.range.high);
  reach->has_fractions |= other.has_fractions;
}

static GvReach
exactly (gdouble value)
{
  return (GvReach){{value, value}, value != floor (value)};
}

static GvReach
number_reach (const Estimator *self, GvNumber number)
{
  return exactly (
      number.param < GV_N_PARAMS ? gv_number_real (&number, self->params) : 0);
}

static GvReach
slot_reach (const Estimator *self, const GvSlot *slot)
{
  GvReach reach = EMPTY;

  if (slot->kind == GV_SLOT_STREAM)
    return (GvReach){
        gv_full_scale (slot->type), !gv_type_is_integer (slot->type)};
  if (slot->kind == GV_SLOT_STATE)
    return exactly (0);
  for (gsize i = 0; slot->values && i < slot->count; i++)
    include (&reach,
        number_reach (self, gv_array_entry (slot->values, slot->params, i)));
  return reach;
}

/* Columns are taken to add up as unrelated signals do, by their squares. */
static GvReach
product_reach (const Estimator *self, const GvStage *stage)
{
  const GvArray *matrix =
      gv_plan_slot (self->plan, gv_stage_source (stage, 1))->values;
  const GvInterval x = self->slots[gv_stage_source (stage, 0)].range;
  gdouble squares = 0;

  for (gsize i = 0; i < matrix->count; i++)
    squares += gv_array_real (matrix, i) * gv_array_real (matrix, i);

  const gdouble gain = sqrt (squares /
      (gdouble) (stage->kind == GV_STAGE_FIR ? stage->columns : stage->rows));
  return (GvReach){{x.low * gain, x.high * gain}, TRUE};
}

static GvReach
source_reach (const Estimator *self, const GvStage *stage, const GvOp *op)
{
  const GvBounds place = gv_index_bounds (&op->element, &stage->grid);
  GvNumber number;

  if (gv_plan_number (self->plan, op, &number))
    return number_reach (self, number);
  if (op->code == GV_OP_COORD || op->code == GV_OP_TAP)
    return (GvReach){{(gdouble) place.min, (gdouble) place.max}};
  return op->code == GV_OP_RESULT ? product_reach (self, stage)
                                  : self->slots[op->slot];
}

/* Mostly an end, since that is where results are at their extremes. */
static gdouble
draw (const Estimator *self, GvReach reach)
{
  const GvInterval range = reach.range;
  const gdouble between =
      g_rand_double_range (self->dice, range.low, range.high);
  const gdouble choices[] = {range.low, range.low, range.high, range.high,
      CLAMP (0, range.low, range.high),
      reach.has_fractions ? between : rint (between)};

  return choices[g_rand_int_range (self->dice, 0, G_N_ELEMENTS (choices))];
}

static gdouble
compute (const GvOp *op, const gdouble *earlier, guint n_taps)
{
  gdouble args[GV_MAX_ARGS] = {0};

  for (guint i = 0; i < gv_op_n_args (op); i++)
    args[i] = earlier[op->args[i]];
  if (op->code != GV_OP_MATH)
    return op->code == GV_OP_SUM ? args[0] * n_taps : args[0];
  /* Where a divisor can be 0, the scale says nothing. */
  if (op->math == GV_MATH_DIV && args[1] == 0)
    return NAN;
  return gv_math_evaluate (op->math, args);
}

static gboolean
is_source (const GvOp *op)
{
  return gv_op_n_args (op) == 0 || gv_op_has_variables (op);
}

/* Alpha is only copied, and says nothing of the picture. */
static gboolean
stores_alpha (const GvPlan *plan, const GvOp *op)
{
  const GvLayout *output = &plan->output;

  return op->slot == GV_SLOT_OUTPUT && output->media == GV_MEDIA_VIDEO &&
      output->pixel_length == 4 && op->element.first % 4 == output->order[3];
}

static GvReach
fold_reach (const GvFold *fold, GvReach terms)
{
  const gdouble count = (gdouble) fold->length / (gdouble) fold->n_spans;

  if (gv_fold_ranks (fold))
    return (GvReach){{0, (gdouble) fold->length - 1}};
  if (fold->combine == GV_FOLD_SUM)
    terms.range =
        (GvInterval){terms.range.low * count, terms.range.high * count};
  return terms;
}

/* As in a product, the elements add up by their squares. */
static GvReach
fourier_reach (const GvFourier *fourier, GvInterval x)
{
  const gdouble peak =
      MAX (fabs (x.low), fabs (x.high)) * sqrt ((gdouble) fourier->length);

  return (GvReach){
      {fourier->spectrum == GV_SPECTRUM_COMPLEX ? -peak : 0,
          fourier->spectrum == GV_SPECTRUM_POWER ? peak * peak : peak},
      TRUE};
}

/* By samples, since intervals cannot tell that (a - b) / (a + b) is small. */
static GvReach
stage_reach (const Estimator *self, const GvStage *stage)
{
  const guint n_ops = stage->ops->len, n_taps = gv_stage_n_taps (stage);
  g_autofree GvReach *sources = g_new0 (GvReach, n_ops + 1);
  g_autofree gdouble *values = g_new0 (gdouble, n_ops + 1);
  GvReach stored = EMPTY;

  if (stage->kind == GV_STAGE_KERNEL)
    return (GvReach){{NAN, NAN}};
  if (stage->kind == GV_STAGE_FOURIER)
    return fourier_reach (
        &stage->fourier, self->slots[gv_stage_source (stage, 0)].range);
  if (stage->kind == GV_STAGE_FIR)
    return product_reach (self, stage);
  if (stage->kind == GV_STAGE_SCAN)
    return (GvReach){self->slots[gv_stage_source (stage, 0)].range, TRUE};
  for (guint sample = 0; sample < N_SAMPLES; sample++) {
    for (guint i = 0; i < n_ops; i++) {
      const GvOp *op = gv_stage_op (stage, i);

      if (sample == 0 && is_source (op))
        sources[i] = source_reach (self, stage, op);
      values[i] = is_source (op) ? draw (self, sources[i])
                                 : compute (op, values, n_taps);
      if (op->code == GV_OP_STORE && !stores_alpha (self->plan, op))
        include (&stored, exactly (values[i]));
    }
  }
  return stage->kind == GV_STAGE_FOLD ? fold_reach (&stage->fold, stored)
                                      : stored;
}

GvReach
gv_plan_reach (const GvPlan *plan, const gdouble *params)
{
  g_autofree GvReach *slots = g_new0 (GvReach, plan->slots->len);
  g_autoptr (GRand) dice = g_rand_new_with_seed (0);
  const Estimator self = {plan, params, slots, dice};

  for (guint i = 0; i < plan->slots->len; i++)
    slots[i] = slot_reach (&self, gv_plan_slot (plan, i));
  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);

    slots[gv_stage_written_slot (stage)] = stage_reach (&self, stage);
    for (guint k = 0; k < plan->states->len; k++)
      slots[gv_plan_state (plan, k)->past] =
          slots[gv_plan_state (plan, k)->present];
  }
  return slots[GV_SLOT_OUTPUT];
}
