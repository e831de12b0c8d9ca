/* Lets the CPU compute a filter's input a row at a time, so that a frame goes
 * through the cache once. */
#pragma once

#include "engine/plan/plan.h"

/* Gives rows to the scratch slots that the stage at @index alone gathers from,
 * where that works. It has its lines. The stages that write them may be split.
 */
void gv_plan_keep_rows (GvPlan *plan, guint index);
