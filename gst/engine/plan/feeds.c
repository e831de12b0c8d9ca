#include "engine/plan/feeds.h"

#include "engine/plan/walk.h"

/* A work-item has the ops up to 16 times, for one butterfly. */
#define MAX_COST 16
/* Stereo still uses half of each cache line that it reads. */
#define MAX_STEP 2

static gboolean
reads_along (const GvPlan *plan, const GvStage *stage)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (!gv_op_reads (op))
      continue;

    const GvLeg leg = gv_walk_of (plan, stage, op).legs[0];
    if (gv_op_has_variables (op) || ABS (leg.step) > MAX_STEP || leg.row_step)
      return FALSE;
  }
  return TRUE;
}

static gboolean
can_feed (const GvPlan *plan, const GvStage *loop, const GvStage *transform)
{
  const guint slot = gv_stage_written_slot (loop);

  return loop->kind == GV_STAGE_LOOP && transform->kind == GV_STAGE_FOURIER &&
      slot == gv_stage_source (transform, 0) &&
      gv_plan_slot (plan, slot)->kind == GV_SLOT_SCRATCH &&
      gv_plan_count_readers (plan, slot) == 1 &&
      gv_plan_is_flat (plan, loop, gv_stage_last_store (loop)) &&
      gv_stage_n_taps (loop) == 0 && gv_stage_cost (loop) <= MAX_COST &&
      reads_along (plan, loop);
}

void
gv_plan_feed_transforms (GvPlan *plan)
{
  for (guint i = 1; i < plan->stages->len; i++) {
    const GvStage *loop = gv_plan_stage (plan, i - 1);
    GvStage *transform = gv_plan_stage (plan, i);

    if (!can_feed (plan, loop, transform))
      continue;
    gv_plan_result (plan, loop)->kind = GV_SLOT_TERMS;
    transform->grid = loop->grid;
    g_array_append_vals (transform->ops, loop->ops->data, loop->ops->len);
    if (loop->first_part)
      transform->first_part = loop->first_part;
    g_ptr_array_remove_index (plan->stages, --i);
  }
}
