/* Proves what back ends take on trust from a placed plan: every address is
 * inside its slot, ops have the types that they must, all of a slot is stored
 * before it is read, and shared memory is never needed twice at once. */
#pragma once

#include "engine/plan/plan.h"

/* A failure is a fault of the engine, never of the user. */
gboolean gv_plan_check (const GvPlan *plan, GError **error);
