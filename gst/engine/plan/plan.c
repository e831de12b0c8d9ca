#include "engine/plan/plan.h"

static void
clear_slot (gpointer data)
{
  GvSlot *slot = data;

  g_clear_pointer (&slot->values, gv_array_unref);
  g_free (slot->params);
}

GvPlan *
gv_plan_new (void)
{
  GvPlan *plan = g_atomic_rc_box_new0 (GvPlan);

  plan->slots = g_array_new (FALSE, TRUE, sizeof (GvSlot));
  g_array_set_clear_func (plan->slots, clear_slot);
  plan->n_stream_slots = GV_N_STREAMS;
  plan->pace = GV_STEADY_PACE;
  g_array_set_size (plan->slots, GV_N_STREAMS);
  plan->stages =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_stage_free);
  plan->states = g_array_new (FALSE, FALSE, sizeof (GvState));
  plan->parts = g_ptr_array_new_with_free_func (g_free);
  return plan;
}

GvPlan *
gv_plan_copy (const GvPlan *plan)
{
  GvPlan *copy = gv_plan_new ();
  const GvPlan empty = *copy;

  *copy = *plan;
  copy->slots = g_array_set_size (empty.slots, 0);
  copy->stages = empty.stages;
  copy->states =
      g_array_append_vals (empty.states, plan->states->data, plan->states->len);
  copy->parts = empty.parts;
  copy->written = NULL;
  for (guint i = 0; i < plan->parts->len; i++)
    g_ptr_array_add (copy->parts, g_strdup (plan->parts->pdata[i]));
  for (guint i = 0; i < plan->slots->len; i++) {
    GvSlot slot = *gv_plan_slot (plan, i);

    if (slot.values)
      gv_array_ref (slot.values);
    slot.params = g_memdup2 (slot.params, slot.count);
    g_array_append_val (copy->slots, slot);
  }
  for (guint i = 0; i < plan->stages->len; i++)
    g_ptr_array_add (copy->stages, gv_stage_copy (gv_plan_stage (plan, i)));
  return copy;
}

GvPlan *
gv_plan_ref (GvPlan *plan)
{
  return g_atomic_rc_box_acquire (plan);
}

static void
clear_plan (gpointer data)
{
  GvPlan *plan = data;

  g_array_unref (plan->slots);
  g_ptr_array_unref (plan->stages);
  g_array_unref (plan->states);
  g_ptr_array_unref (plan->parts);
  g_clear_pointer (&plan->written, gv_plan_unref);
}

void
gv_plan_unref (GvPlan *plan)
{
  g_atomic_rc_box_release_full (plan, clear_plan);
}

guint
gv_plan_add_slot (GvPlan *plan, const GvSlot *slot)
{
  const guint index = g_array_append_vals (plan->slots, slot, 1)->len - 1;

  gv_plan_slot (plan, index)->section = plan->last_section;
  return index;
}

GvPlane
gv_plan_output_plane (const GvPlan *plan, guint index)
{
  GvLayout stored = plan->output;

  for (guint axis = 0; stored.encoding.pixels == GV_PIXELS_YUV && axis < 2;
       axis++)
    stored.shape[axis] += stored.shape[axis] % 2;
  return gv_layout_plane (&stored, index);
}

guint
gv_plan_padded_planes (
    const GvPlan *plan, const GvStage *stage, GvPlane planes[GV_MAX_PLANES])
{
  guint count = 0;

  if (plan->output.media != GV_MEDIA_VIDEO ||
      gv_stage_written_slot (stage) != GV_SLOT_OUTPUT)
    return 0;
  for (guint i = 0; i < gv_layout_n_planes (&plan->output); i++) {
    planes[count] = gv_plan_output_plane (plan, i);
    count += planes[count].stride > planes[count].row_size;
  }
  return count;
}

guint
gv_plan_count_readers (const GvPlan *plan, guint slot)
{
  guint count = 0;

  for (guint i = 0; i < plan->stages->len; i++)
    count += gv_stage_reads (gv_plan_stage (plan, i), slot);
  return count;
}

gboolean
gv_plan_is_flat (const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  const GvSlot *slot = gv_plan_slot (plan, op->slot);
  const GvIndex flat = gv_index_flat (&stage->grid);

  return slot->n_rows == 0 && !slot->slides &&
      slot->count == gv_grid_points (&stage->grid) &&
      gv_index_equal (&op->element, &flat);
}

gboolean
gv_plan_reads_params (const GvPlan *plan, const GvStage *stage)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (gv_op_reads (op) && gv_plan_slot (plan, op->slot)->params)
      return TRUE;
  }
  return FALSE;
}

gboolean
gv_plan_number (const GvPlan *plan, const GvOp *op, GvNumber *number)
{
  const GvSlot *slot = gv_plan_slot (plan, op->slot);
  const gboolean is_entry =
      op->code == GV_OP_LOAD && slot->kind == GV_SLOT_CONSTANT;

  if (!(is_entry || op->code == GV_OP_COORD) ||
      !gv_index_is_fixed (&op->element))
    return FALSE;
  if (number) {
    *number = is_entry
        ? gv_array_entry (slot->values, slot->params, (gsize) op->element.first)
        : gv_number_from_integer (op->element.first);
  }
  return TRUE;
}
