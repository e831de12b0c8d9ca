/* Lets a GPU run a fold, and the stages that go on from its results, as one
 * kernel. A softmax then reads its row from memory once. */
#pragma once

#include "engine/plan/plan.h"

/* Joins stages to the folds before them, by making slots local. */
void gv_plan_form_teams (GvPlan *plan);

/* The index of the last stage in the kernel of the one at @index. */
guint gv_plan_end_of_kernel (const GvPlan *plan, guint index);
/* The *@count stages that are one kernel with @last, in their order. If they
 * are several, the first is a fold, and the others have as many parts as that.
 */
const GvStage *const *gv_plan_list_kernel (
    const GvPlan *plan, const GvStage *last, guint *count);
/* Whether any of those reads @slot. */
gboolean gv_plan_kernel_reads (
    const GvPlan *plan, const GvStage *last, guint slot);

/* Whether each of @n_parts equal runs of an item's points reads only the same
 * part of @slot. */
gboolean gv_plan_reads_own_part (
    const GvPlan *plan, const GvStage *stage, guint slot, gsize n_parts);
