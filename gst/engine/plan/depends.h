/* What each op's value depends on, as GvDependence. */
#pragma once

#include "engine/plan/plan.h"

/* Sets the ops' @depends. */
void gv_plan_find_dependences (const GvPlan *plan, GvStage *stage);
/* Of an index in @stage, whose ops have theirs. */
guint gv_index_depends (const GvIndex *index, const GvStage *stage);
