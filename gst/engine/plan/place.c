#include "engine/plan/place.h"

#include "engine/plan/bounds.h"
#include "engine/plan/depends.h"
#include "engine/plan/feeds.h"
#include "engine/plan/fuse.h"
#include "engine/plan/lines.h"
#include "engine/plan/rows.h"
#include "engine/plan/tabulate.h"
#include "engine/plan/teams.h"
#include "engine/plan/walk.h"

static gboolean
has_index (const GvOp *op)
{
  return op->code == GV_OP_LOAD || op->code == GV_OP_STORE ||
      op->code == GV_OP_COORD;
}

/* Whether @op moves badly along the last axis, unless @axis is unrolled. */
static gboolean
is_broken_by (const GvPlan *plan, const GvStage *stage, const GvOp *op,
    guint axis, gboolean has_patterns)
{
  const guint last = stage->grid.rank - 1;
  const GvWalk walk = gv_walk_of (plan, stage, op);
  const gint64 step = ABS (op->element.steps[axis]);

  if (has_patterns && gv_walk_is_pattern (plan, stage, op))
    return FALSE;
  if (axis == last)
    return walk.n_legs > 1 && walk.legs[0].count == stage->grid.sides[last];
  if (gv_op_has_variables (op) &&
      gv_plan_slot (plan, op->slot)->kind != GV_SLOT_CONSTANT)
    return step == 1;
  return step > 0 && step < walk.legs[0].step &&
      walk.legs[0].step <= GV_MAX_LANES;
}

/* In a line, the CPU works out in advance where these are; but not if a
 * variable follows two axes, as a map's does. */
static gboolean
is_free_in_lines (const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  for (guint i = 0; i < gv_op_n_args (op); i++) {
    const guint axes =
        gv_stage_op (stage, op->args[i])->depends & (GV_ON_TAP - 1);

    if (axes & (axes - 1))
      return FALSE;
  }
  return op->code == GV_OP_COORD || gv_op_has_variables (op) ||
      gv_plan_slot (plan, op->slot)->kind == GV_SLOT_CONSTANT;
}

static guint
find_axis_to_unroll (
    const GvPlan *plan, const GvStage *stage, gboolean has_patterns)
{
  /* With fewer axes, a line that takes in the last would be all of it. */
  const gboolean has_lines =
      has_patterns && stage->grid.rank > 3 && gv_lines_are_needed (plan, stage);

  for (guint axis = stage->grid.rank; axis-- > 1;) {
    if (!gv_stage_can_unroll (stage, axis))
      continue;
    for (guint i = 0; i < stage->ops->len; i++) {
      const GvOp *op = gv_stage_op (stage, i);

      if (has_index (op) &&
          !(has_lines && axis == stage->grid.rank - 1 &&
              is_free_in_lines (plan, stage, op)) &&
          is_broken_by (plan, stage, op, axis, has_patterns))
        return axis;
    }
  }
  return 0;
}

static void
unroll_short_axes (const GvPlan *plan, GvStage **stage, gboolean has_patterns)
{
  guint axis;

  while ((axis = find_axis_to_unroll (plan, *stage, has_patterns))) {
    gv_stage_unroll (stage, axis);
    gv_stage_simplify (stage);
    gv_plan_find_dependences (plan, *stage);
  }
}

/* A list has to be numbers for a table to be made, so that is tried first. */
static void
shape_stage (
    GvPlan *plan, GvStage **stage, GPtrArray *fillers, GvPlacing placing)
{
  g_autoptr (GvStage) unrolled = gv_stage_copy (*stage);

  unroll_short_axes (plan, &unrolled, FALSE);
  if (gv_stage_tabulate (plan, &unrolled, fillers, placing.corrects_division) ||
      !placing.on_host) {
    gv_stage_free (*stage);
    *stage = g_steal_pointer (&unrolled);
  } else {
    gv_plan_find_dependences (plan, *stage);
    unroll_short_axes (plan, stage, TRUE);
  }
}

static gboolean
is_in_bundle_of (const GvOp *op, const GvOp *leader)
{
  GvIndex element = op->element;

  element.first += (gint64) leader->lane - op->lane;
  return op->code == leader->code && op->slot == leader->slot &&
      gv_index_equal (&op->row, &leader->row) &&
      gv_index_equal (&element, &leader->element);
}

static void
find_lane (const GvPlan *plan, const GvStage *stage, GvOp *op)
{
  const GvLeg leg = gv_walk_of (plan, stage, op).legs[0];

  if (gv_op_has_variables (op) || leg.row_step != 0 || leg.step < 1 ||
      leg.step > GV_MAX_LANES)
    return;

  const GvBounds bounds = gv_index_bounds (&op->element, &stage->grid);
  const GvSlot *slot = gv_plan_slot (plan, op->slot);
  const gint64 lane = op->element.first % leg.step;
  if (bounds.min >= lane &&
      bounds.max - lane + leg.step <= (gint64) (slot->lead + slot->count)) {
    op->lane = (guint) lane;
    op->n_lanes = (guint) leg.step;
  }
}

static void
find_bundles (const GvPlan *plan, GvStage *stage)
{
  g_autoptr (GArray) leaders = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree guint *members = g_new0 (guint, stage->ops->len + 1);

  for (guint i = 0; i < stage->ops->len; i++) {
    GvOp *op = gv_stage_op (stage, i);

    op->leader = i;
    if (op->code == GV_OP_LOAD || op->code == GV_OP_STORE)
      find_lane (plan, stage, op);
    for (guint k = 0; op->n_lanes && k < leaders->len; k++) {
      const guint leader = g_array_index (leaders, guint, k);

      if (is_in_bundle_of (op, gv_stage_op (stage, leader)))
        op->leader = leader;
    }
    if (op->n_lanes && op->leader == i)
      g_array_append_val (leaders, i);
    members[op->leader]++;
  }

  for (guint i = 0; i < stage->ops->len; i++) {
    GvOp *op = gv_stage_op (stage, i);

    if (op->code == GV_OP_STORE && members[op->leader] < op->n_lanes)
      op->lane = op->n_lanes = 0;
  }
}

/* A stage that runs within another reads until that is done. */
static guint
last_reader (const GvPlan *plan, guint slot)
{
  g_autofree gboolean *is_live = g_new0 (gboolean, plan->slots->len);
  guint last = 0;

  is_live[slot] = TRUE;
  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);
    gboolean reads = gv_stage_has_source (stage, slot);

    for (guint k = 0; k < stage->ops->len; k++) {
      const GvOp *op = gv_stage_op (stage, k);

      reads |= gv_op_reads (op) && is_live[op->slot];
    }
    if (reads) {
      last = gv_plan_end_of_kernel (plan, i);
      is_live[gv_stage_written_slot (stage)] = gv_plan_makes_rows (plan, stage);
    }
  }
  return last;
}

/* Scratch takes the memory of one that no stage from its writer on reads. */
static void
find_homes (GvPlan *plan)
{
  g_autofree guint *read_until = g_new0 (guint, plan->slots->len);

  for (guint i = plan->n_table_stages; i + 1 < plan->stages->len; i++) {
    const guint index = gv_stage_written_slot (gv_plan_stage (plan, i));
    GvSlot *slot = gv_plan_slot (plan, index);

    slot->home = index;
    if (slot->kind == GV_SLOT_STATE ||
        (slot->is_local &&
            last_reader (plan, index) <= gv_plan_end_of_kernel (plan, i)))
      continue;
    for (guint other = plan->slots->len; other-- > 0;) {
      if (read_until[other] > 0 && read_until[other] < i &&
          gv_plan_slot (plan, other)->section == slot->section)
        slot->home = other;
    }
    read_until[slot->home] = last_reader (plan, index);

    GvSlot *home = gv_plan_slot (plan, slot->home);
    home->room = MAX (home->room, gv_slot_room (slot));
  }
}

GvPlan *
gv_plan_place (const GvPlan *fused, GvPlacing placing)
{
  const gboolean on_host = placing.on_host;
  GvPlan *plan = gv_plan_copy (fused);
  g_autoptr (GPtrArray) fillers = g_ptr_array_new ();

  if (!on_host && plan->fuses) {
    gv_plan_fuse_for_gpu (plan);
    gv_plan_feed_transforms (plan);
  }
  for (guint i = 0; i < plan->stages->len; i++) {
    if (gv_stage_is_open (gv_plan_stage (plan, i)))
      shape_stage (
          plan, (GvStage **) &plan->stages->pdata[i], fillers, placing);
  }
  for (guint i = 0; i < fillers->len; i++)
    g_ptr_array_insert (plan->stages, (gint) i, fillers->pdata[i]);
  plan->n_table_stages = fillers->len;

  /* Readers come first, since they may split the stages before them. */
  for (guint i = plan->stages->len; i-- > 0;) {
    GvStage **stage = (GvStage **) &plan->stages->pdata[i];

    gv_plan_find_dependences (plan, *stage);
    if (gv_stage_n_taps (*stage) > 0)
      gv_stage_sort (stage);
    if (on_host)
      (*stage)->line_axis = gv_lines_find_axis (plan, *stage);
    if ((*stage)->line_axis && plan->fuses)
      gv_plan_keep_rows (plan, i);
  }
  if (!on_host && plan->fuses)
    gv_plan_form_teams (plan);
  for (guint i = 0; i < plan->stages->len; i++)
    find_bundles (plan, gv_plan_stage (plan, i));
  find_homes (plan);
  gv_plan_find_bounds (plan);
  return plan;
}
