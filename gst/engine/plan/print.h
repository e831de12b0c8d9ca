/* Plans as text, for messages, the debug log and `gpuvec explain`. */
#pragma once

#include "engine/plan/plan.h"

/* The steps that @stage covers. */
gchar *gv_stage_label (const GvPlan *plan, const GvStage *stage);

/* A line for each stage and barrier. */
gchar *gv_plan_to_string (const GvPlan *plan);
/* Every op. Coordinates are called n, for the item, and then a, b and so on. */
gchar *gv_plan_ops_to_string (const GvPlan *plan);
/* Of a placed plan: a line for each intermediate in memory. */
gchar *gv_plan_memory_to_string (const GvPlan *plan);

/* A kernel's grid or group as it is written, without the 1s at its end. */
gchar *gv_sides_to_string (const gsize sides[3]);
