/* Turns a costly function of one 8-bit or 16-bit value into a look-up.
 *
 * A stage of the plan fills the table with the very ops that it replaces, on
 * the same device, so the bits stay. It runs again when a pN changes. */
#pragma once

#include "engine/plan/plan.h"

/* Whether it has changed *@stage. It adds the tables to @plan's slots, and the
 * stages that fill them to @fillers. */
gboolean gv_stage_tabulate (GvPlan *plan, GvStage **stage, GPtrArray *fillers,
    gboolean corrects_division);
