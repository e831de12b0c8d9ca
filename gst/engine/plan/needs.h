/* What a fused plan asks of a device and of its buffers. */
#pragma once

#include "engine/plan/plan.h"

/* Sets needs_fp64, has_user_kernel and allows_in_place. */
void gv_plan_find_needs (GvPlan *plan);
