#include "engine/plan/follow.h"

#include "engine/plan/build.h"
#include "engine/plan/fuse.h"
#include "engine/plan/gaps.h"
#include "engine/plan/needs.h"

typedef struct {
  GvBuilder builder;
  guint curves;
  guint *gaps; /* by slot: the constant that has its gap, or 0 */
} Follower;

static guint
params_in (const GvSlot *slot)
{
  guint params = 0;

  for (gsize i = 0; slot->tuning && slot->params && i < slot->count; i++)
    params |= 1U << slot->params[i] >> 1;
  return params & ((1U << GV_N_PARAMS) - 1);
}

guint
gv_plan_followable_params (const GvPlan *plan)
{
  guint params = 0;

  for (guint i = 0; plan->written && i < plan->written->slots->len; i++)
    params |= params_in (gv_plan_slot (plan->written, i));
  return params;
}

static guint
followed_in (const Follower *self, guint slot)
{
  return params_in (gv_plan_slot (self->builder.plan, slot)) & self->curves;
}

static gboolean
moves (const Follower *self, guint slot)
{
  return self->gaps[slot] || followed_in (self, slot);
}

static gsize
count_curves_before (const Follower *self, guint curve)
{
  return (gsize) __builtin_popcount (self->curves & ((1U << curve) - 1));
}

static GvValue
load_curve (Follower *self, guint curve, GvType type)
{
  const GvIndex index = {(gint64) count_curves_before (self, curve),
      {(gint64) count_curves_before (self, GV_N_CURVES)}};

  return gv_build_cast (&self->builder,
      gv_build_load (&self->builder, GV_SLOT_CURVES, index), type);
}

static GvValue
add_gap (Follower *self, GvValue value, GvValue gap)
{
  GvBuilder *builder = &self->builder;

  return gv_build_pair (builder, GV_MATH_ADD, value,
      gv_build_pair (builder, GV_MATH_MUL,
          gv_build_cast (builder, gap, value.type),
          load_curve (self, GV_CURVE_OF_GAPS, value.type)));
}

/* A constant that is 1 where @slot has p@param, and else 0. */
static guint
mark_param (Follower *self, guint slot, guint param)
{
  const GvSlot *list = gv_plan_slot (self->builder.plan, slot);
  g_autofree GvNumber *marks = g_new (GvNumber, list->count);

  for (gsize i = 0; i < list->count; i++)
    marks[i] = gv_number_from_integer (list->params[i] == param + 1);
  return gv_build_list (&self->builder, marks, list->count, list->type);
}

/* What a load of a constant that moves gives for this item. */
static GvValue
load_moving (Follower *self, guint slot, GvIndex index)
{
  GvBuilder *builder = &self->builder;
  const GvSlot constant = *gv_plan_slot (builder->plan, slot);
  const guint followed = followed_in (self, slot), gap = self->gaps[slot];
  const GvType type = constant.type;
  GvValue value = gv_build_load (builder, slot, index);

  for (guint param = 0; param < GV_N_PARAMS; param++) {
    if (!(followed & 1U << param))
      continue;
    if (!gv_index_is_fixed (&index)) {
      value = gv_build_math (builder, GV_MATH_SELECT,
          (GvValue[]){
              gv_build_load (builder, mark_param (self, slot, param), index),
              load_curve (self, param, type), value});
    } else if (constant.params[index.first] == param + 1) {
      value = load_curve (self, param, type);
    }
  }
  if (!gap)
    return value;

  /* A number that takes over from a list has a gap for each channel. */
  if (gv_plan_slot (builder->plan, gap)->count > constant.count)
    index = gv_index_along (builder->stage->grid.rank - 1);
  return add_gap (self, value, gv_build_load (builder, gap, index));
}

static void
open_like (Follower *self, const GvStage *stage)
{
  self->builder.stage = gv_stage_new_like (stage, &stage->grid);
}

/* A product is linear in its matrix, so the gap gets a product of its own.
 * Returns the slot that has that; 0 if there is no gap. */
static guint
multiply_by_gap (Follower *self, const GvStage *stage)
{
  GvBuilder *builder = &self->builder;

  if (stage->kind != GV_STAGE_PRODUCT ||
      !self->gaps[gv_stage_source (stage, 1)])
    return 0;
  open_like (self, stage);
  g_array_index (builder->stage->sources, guint, 1) =
      self->gaps[gv_stage_source (stage, 1)];

  const GvValue sum = gv_build_op (builder,
      &(GvOp){
          GV_OP_RESULT, GV_TYPE_F32, .element = gv_index_flat (&stage->grid)});
  return gv_build_finish (builder, &sum, 1);
}

/* A slot with the number @slot for each item, if that moves. */
static guint
spread_over_items (Follower *self, const GvStage *reader, guint slot)
{
  GvBuilder *builder = &self->builder;

  if (!moves (self, slot))
    return slot;
  gv_build_open_implied (builder, (GvGrid){2, {1, 1}});
  builder->stage->first_part = reader->first_part;
  builder->stage->last_part = reader->last_part;

  const GvValue value = load_moving (self, slot, (GvIndex){0});
  return gv_build_finish (builder, &value, 1);
}

static void
follow_scan (Follower *self, const GvStage *stage)
{
  const guint weights =
      spread_over_items (self, stage, gv_stage_source (stage, 1));

  open_like (self, stage);
  g_array_index (self->builder.stage->sources, guint, 1) = weights;
  gv_build_close (&self->builder);
}

/* Likewise linear in its taps, but it has no ops in which to add the two. */
static void
follow_filter (Follower *self, const GvStage *stage)
{
  GvBuilder *builder = &self->builder;
  const guint taps = gv_stage_source (stage, 1);
  const guint all_taps[] = {taps, self->gaps[taps]};
  guint sums[G_N_ELEMENTS (all_taps)];

  for (guint i = 0; i < G_N_ELEMENTS (sums); i++) {
    open_like (self, stage);
    g_array_index (builder->stage->sources, guint, 1) = all_taps[i];
    sums[i] = builder->stage->result =
        gv_build_scratch (builder, GV_TYPE_F32, gv_grid_points (&stage->grid));
    gv_build_close (builder);
  }

  const GvValue sum = gv_build_open_each (builder, sums[0]);
  const GvIndex index = gv_index_flat (&builder->stage->grid);
  gv_build_store (builder, stage->result, index,
      add_gap (self, sum, gv_build_load (builder, sums[1], index)));
  gv_build_close (builder);
}

static void
follow_ops (Follower *self, const GvStage *stage)
{
  GvBuilder *builder = &self->builder;
  const guint gap_sums = multiply_by_gap (self, stage);
  g_autofree guint *copies = g_new0 (guint, stage->ops->len + 1);

  open_like (self, stage);
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);
    GvValue value;

    if (gv_op_reads (op) && moves (self, op->slot)) {
      value = load_moving (
          self, op->slot, gv_index_renumber (&op->element, copies));
    } else if (op->code == GV_OP_RESULT && gap_sums) {
      value = gv_build_op (builder, op);
      value =
          add_gap (self, value, gv_build_load (builder, gap_sums, op->element));
    } else {
      gv_stage_add_copy (builder->stage, stage, i, NULL, copies);
      continue;
    }
    copies[i] = value.op;
  }
  gv_build_close (builder);
}

/* Adds the gaps as constants, and the curves in the widest type that needs one.
 */
static void
add_slots (Follower *self, const GPtrArray *gaps)
{
  GvPlan *plan = self->builder.plan;
  const guint n_slots = plan->slots->len;
  GvSlot curves = {
      GV_SLOT_STREAM, GV_TYPE_F32, count_curves_before (self, GV_N_CURVES)};

  for (guint slot = 0; slot < n_slots; slot++) {
    GvArray *gap = gv_gap_of (gaps, gv_plan_slot (plan, slot));

    if (gap) {
      self->gaps[slot] =
          gv_build_constant (&self->builder, gv_array_ref (gap), NULL);
    }
    if (moves (self, slot) &&
        gv_build_slot_type (&self->builder, slot) == GV_TYPE_F64)
      curves.type = GV_TYPE_F64;
  }
  *gv_plan_slot (plan, GV_SLOT_CURVES) = curves;
  plan->item_size[GV_SLOT_CURVES] = gv_slot_room (&curves);
}

GvPlan *
gv_plan_follow (
    const GvPlan *written, guint curves, const GPtrArray *gaps, GError **error)
{
  g_autoptr (GvPlan) variant = gv_plan_copy (written);
  g_autofree guint *gap_slots = g_new0 (guint, written->slots->len);
  Follower self = {{variant}, curves, gap_slots};

  add_slots (&self, gaps);
  g_ptr_array_set_size (variant->stages, 0);
  for (guint i = 0; i < written->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (written, i);

    /* That is where the builder adds its slots and stages. */
    variant->last_section = stage->section;
    if (stage->kind == GV_STAGE_SCAN)
      follow_scan (&self, stage);
    else if (stage->kind == GV_STAGE_FIR &&
        gap_slots[gv_stage_source (stage, 1)])
      follow_filter (&self, stage);
    else
      follow_ops (&self, stage);
  }
  if (self.builder.error) {
    g_propagate_error (error, self.builder.error);
    return NULL;
  }
  gv_plan_fuse (variant);
  gv_plan_find_needs (variant);
  return g_steal_pointer (&variant);
}
