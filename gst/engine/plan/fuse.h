/* Merges stages. Intermediates are stored in exactly their own type, and float
 * ops are never reordered, folded or contracted, so this changes no bit. */
#pragma once

#include "engine/plan/plan.h"

/* Without @across_steps, only implied stages join their neighbours. */
void gv_plan_fuse (GvPlan *plan, gboolean across_steps);
