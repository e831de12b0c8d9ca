#include "engine/plan/reach.h"

#include <math.h>

#define EMPTY ((GvReach){{INFINITY, -INFINITY}})

typedef struct {
  const GvPlan *plan;
  const gdouble *params;
  GvReach *slots;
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
number_reach (const Estimator *self, GvNumber number)
{
  const gdouble value = gv_number_real (&number, self->params);

  return (GvReach){{value, value}, value != floor (value)};
}

static GvReach
slot_reach (const Estimator *self, const GvSlot *slot)
{
  GvReach reach = EMPTY;

  if (slot->kind == GV_SLOT_STREAM)
    return (GvReach){
        gv_full_scale (slot->type), !gv_type_is_integer (slot->type)};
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

  const gdouble gain = sqrt (squares / (gdouble) stage->rows);
  return (GvReach){{x.low * gain, x.high * gain}, TRUE};
}

static GvReach
math_reach (const GvOp *op, const GvReach *earlier)
{
  const GvMathInfo *math = &gv_maths[op->math];
  GvInterval args[GV_MAX_ARGS] = {{0}};
  gboolean has_fractions = !math->integer_code;

  for (guint i = 0; i < math->n_args; i++) {
    args[i] = earlier[op->args[i]].range;
    has_fractions |= earlier[op->args[i]].has_fractions;
  }
  return (GvReach){gv_math_range (op->math, args, FALSE),
      has_fractions && math->range != GV_RANGE_WHOLE &&
          math->range != GV_RANGE_TRUTH &&
          !(math->range == GV_RANGE_QUOTIENT && math->integer_code)};
}

static GvReach
op_reach (const Estimator *self, const GvStage *stage, const GvOp *op,
    const GvReach *earlier)
{
  const GvBounds place = gv_index_bounds (&op->element, &stage->grid);
  GvNumber number;

  if (gv_plan_number (self->plan, op, &number))
    return number_reach (self, number);
  if (gv_op_reads (op))
    return self->slots[op->slot];
  if (op->code == GV_OP_COORD)
    return (GvReach){{(gdouble) place.min, (gdouble) place.max}};
  if (op->code == GV_OP_RESULT)
    return product_reach (self, stage);
  return op->code == GV_OP_MATH ? math_reach (op, earlier)
                                : earlier[op->args[0]];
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
stage_reach (const Estimator *self, const GvStage *stage)
{
  g_autofree GvReach *reaches = g_new0 (GvReach, stage->ops->len + 1);
  GvReach stored = EMPTY;

  if (stage->kind == GV_STAGE_KERNEL)
    return (GvReach){{NAN, NAN}};
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    reaches[i] = op_reach (self, stage, op, reaches);
    if (op->code == GV_OP_STORE && !stores_alpha (self->plan, op))
      include (&stored, reaches[i]);
  }
  return stored;
}

GvReach
gv_plan_reach (const GvPlan *plan, const gdouble *params)
{
  g_autofree GvReach *slots = g_new0 (GvReach, plan->slots->len);
  const Estimator self = {plan, params, slots};

  for (guint i = 0; i < plan->slots->len; i++)
    slots[i] = slot_reach (&self, gv_plan_slot (plan, i));
  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);

    slots[gv_stage_written_slot (stage)] = stage_reach (&self, stage);
  }
  return slots[GV_SLOT_OUTPUT];
}
