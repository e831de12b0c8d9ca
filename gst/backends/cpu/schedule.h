/* Runs a plan's jobs, and shares large ones among threads. */
#pragma once

#include "backends/cpu/loops/loops.h"
#include "engine/backend.h"

typedef struct GvSchedule GvSchedule;

/* Both outlive the result. Fails only if memory is short. */
GvSchedule *gv_schedule_new (
    const GvPlan *plan, const GvLoops *loops, GError **error);
void gv_schedule_free (GvSchedule *self);

/* The stages from @first_stage on. One call at a time. */
void gv_schedule_run (GvSchedule *self, const GvJob *job, guint first_stage);
