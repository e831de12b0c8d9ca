#include "engine/plan/needs.h"

/* Whether @load is where the one store is, in a frame with default strides. */
static gboolean
reads_own_sample (const GvPlan *plan, const GvStage *stage, const GvOp *load)
{
  const GvOp *store = gv_stage_last_store (stage);
  const gsize stride = gv_layout_default_stride (&plan->inputs[0]);
  GvIndex place = load->element;

  gv_index_add (
      &place, &load->row, (gint64) (stride / gv_types[load->type].size));
  /* A job has only one frame. */
  place.steps[0] = store->element.steps[0];
  return load->type == store->type && gv_index_equal (&place, &store->element);
}

static gboolean
allows_frames_in_place (const GvPlan *plan, const GvStage *stage)
{
  const GvLayout *input = &plan->inputs[0], *output = &plan->output;

  if (output->media != GV_MEDIA_VIDEO || gv_stage_n_stores (stage) > 1 ||
      gv_layout_n_planes (input) > 1 ||
      gv_layout_default_stride (input) != gv_layout_default_stride (output))
    return FALSE;
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (gv_op_loads (op, 0) && !reads_own_sample (plan, stage, op))
      return FALSE;
  }
  return TRUE;
}

/* Each point reads its own element of input 0, and then replaces it. */
static gboolean
allows_in_place (const GvPlan *plan)
{
  const GvStage *stage = gv_plan_stage (plan, 0);

  if (plan->stages->len > 1 || stage->kind != GV_STAGE_LOOP ||
      plan->item_size[0] != plan->item_size[GV_SLOT_OUTPUT])
    return FALSE;
  if (plan->inputs[0].media == GV_MEDIA_VIDEO)
    return allows_frames_in_place (plan, stage);
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if ((op->code == GV_OP_STORE || (gv_op_reads (op) && op->slot == 0)) &&
        !gv_plan_is_flat (plan, stage, op))
      return FALSE;
  }
  return TRUE;
}

void
gv_plan_find_needs (GvPlan *plan)
{
  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);

    for (guint op = 0; op < stage->ops->len; op++)
      plan->needs_fp64 |= gv_stage_op (stage, op)->type == GV_TYPE_F64;
    for (guint k = 0; k < stage->sources->len; k++) {
      plan->needs_fp64 |=
          gv_plan_slot (plan, gv_stage_source (stage, k))->type == GV_TYPE_F64;
    }
    plan->needs_fp64 |= gv_plan_result (plan, stage)->type == GV_TYPE_F64;
    plan->has_user_kernel |= stage->kind == GV_STAGE_KERNEL;
  }
  plan->allows_in_place = allows_in_place (plan);
}
