/* The least and greatest value of each integer, which let back ends compute in
 * fewer than 64 bits, and prove a look-up inside its table. */
#pragma once

#include "engine/plan/plan.h"

void gv_plan_find_bounds (GvPlan *plan);
