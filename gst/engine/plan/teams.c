#include "engine/plan/teams.h"

/* Of a part, in all the local slots of a kernel. */
#define MAX_LOCAL_BYTES 256
/* Each takes up to 2 KiB of local memory to join its lanes. */
#define MAX_FOLDS 4

gboolean
gv_plan_reads_own_part (
    const GvPlan *plan, const GvStage *stage, guint slot, gsize n_parts)
{
  const gsize points = gv_grid_points (&stage->grid);
  const gsize share = gv_plan_slot (plan, slot)->count / n_parts;
  g_autoptr (GvStage) split = gv_stage_copy (stage);
  const guint first_inner =
      points % n_parts == 0 ? gv_stage_split_off (&split, points / n_parts) : 0;

  if (first_inner == 0)
    return FALSE;

  GvGrid parts = split->grid;
  parts.rank = first_inner;

  const GvIndex part = gv_index_flat (&parts);
  for (guint i = 0; i < split->ops->len; i++) {
    GvIndex within = gv_stage_op (split, i)->element;

    if (!gv_op_loads (gv_stage_op (split, i), slot))
      continue;
    gv_index_add (&within, &part, -(gint64) share);

    const GvBounds bounds = gv_index_bounds (&within, &split->grid);
    if (bounds.min < 0 || bounds.max >= (gint64) share)
      return FALSE;
  }
  return TRUE;
}

static GvSlot *
written_by (const GvPlan *plan, guint index)
{
  return gv_plan_result (plan, gv_plan_stage (plan, index));
}

/* The teams that suit @lead must suit the stage too. */
static gboolean
has_like_work (const GvStage *stage, const GvFold *lead)
{
  const GvFold *fold = &stage->fold;

  if (stage->kind == GV_STAGE_LOOP) {
    return gv_grid_points (&stage->grid) <=
        lead->outer * lead->length * lead->inner;
  }
  return stage->kind == GV_STAGE_FOLD && gv_fold_has_whole_rows (fold) &&
      fold->n_spans == 1 && fold->outer == lead->outer &&
      fold->length == lead->length && fold->inner == lead->inner &&
      gv_fold_n_parts (fold) == gv_fold_n_parts (lead);
}

static gboolean
can_follow (const GvPlan *plan, guint first, guint index)
{
  const GvFold *lead = &gv_plan_stage (plan, first)->fold;
  const GvStage *stage = gv_plan_stage (plan, index);
  const gsize n_parts = gv_fold_n_parts (lead);
  gsize bytes = 0;
  guint n_folds = stage->kind == GV_STAGE_FOLD;

  if (!has_like_work (stage, lead))
    return FALSE;
  for (guint i = first; i < index; i++) {
    const guint written = gv_stage_written_slot (gv_plan_stage (plan, i));
    const GvSlot *slot = gv_plan_slot (plan, written);

    /* Local memory has no f16. */
    if (slot->kind != GV_SLOT_SCRATCH || slot->type == GV_TYPE_F16 ||
        !gv_stage_stores_in_order (gv_plan_stage (plan, i)) ||
        !gv_plan_reads_own_part (plan, stage, written, n_parts))
      return FALSE;
    bytes += gv_slot_room (slot) / n_parts;
    n_folds += gv_plan_stage (plan, i)->kind == GV_STAGE_FOLD;
  }
  return bytes <= MAX_LOCAL_BYTES && n_folds <= MAX_FOLDS;
}

void
gv_plan_form_teams (GvPlan *plan)
{
  for (guint i = 0; i < plan->stages->len; i++) {
    if (gv_plan_stage (plan, i)->kind != GV_STAGE_FOLD)
      continue;
    for (const guint first = i;
         i + 1 < plan->stages->len && can_follow (plan, first, i + 1); i++)
      written_by (plan, i)->is_local = TRUE;
  }
}

guint
gv_plan_end_of_kernel (const GvPlan *plan, guint index)
{
  while (written_by (plan, index)->is_local)
    index++;
  return index;
}

const GvStage *const *
gv_plan_list_kernel (const GvPlan *plan, const GvStage *last, guint *count)
{
  guint index = 0;

  g_ptr_array_find (plan->stages, last, &index);
  for (*count = 1; index > 0 && written_by (plan, index - 1)->is_local; index--)
    ++*count;
  return (const GvStage *const *) plan->stages->pdata + index;
}

gboolean
gv_plan_kernel_reads (const GvPlan *plan, const GvStage *last, guint slot)
{
  guint count;
  const GvStage *const *members = gv_plan_list_kernel (plan, last, &count);

  while (count > 0 && !gv_stage_reads (members[count - 1], slot))
    count--;
  return count > 0;
}
