/* How far the operands in use are from those of a plan. While they fade, each
 * is the plan's value plus a shrinking part of its gap.
 *
 * Gaps are a GvArray, or NULL for none, for each slot->tuning in order. The
 * plans that these functions take are for audio, from chains that are alike. */
#pragma once

#include "engine/plan/plan.h"

/* A plan's operands at some sample: its own, and @left of @gaps if it has any.
 */
typedef struct {
  const GvPlan *plan;
  const GPtrArray *gaps;
  gdouble left;
  const gdouble *params;
} GvTuning;

/* Borrowed; NULL if it has none, or if @gaps is NULL. */
GvArray *gv_gap_of (const GPtrArray *gaps, const GvSlot *slot);

/* Whether the two have the same operands, so that gaps hold for both. */
gboolean gv_plans_are_in_tune (const GvPlan *a, const GvPlan *b);

/* NULL if there is no gap, or if the operands do not pair up. */
GPtrArray *gv_plan_measure_gaps (const GvPlan *plan, const GvTuning *now);
