/* Merges stages. Intermediates are stored in exactly their own type, and float
 * ops are never reordered, folded or contracted, so this changes no bit. */
#pragma once

#include "engine/plan/plan.h"

/* Unless the plan @fuses, only implied stages join their neighbours. */
void gv_plan_fuse (GvPlan *plan);
/* Goes on for a GPU, where computing a filter's input again for each tap, or an
 * exponential for each reader, is cheaper than memory and another launch. */
void gv_plan_fuse_for_gpu (GvPlan *plan);
