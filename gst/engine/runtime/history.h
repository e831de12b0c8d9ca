/* The memory of a plan's states, which stays on the device between jobs. Each
 * has two blocks that take turns. */
#pragma once

#include "engine/runtime/block.h"

typedef struct GvHistory GvHistory;

/* Both outlive the result. */
GvHistory *gv_history_new (GvDevice *device, const GvPlan *plan);
void gv_history_free (GvHistory *self);

/* The next job's first item is the stream's first. */
void gv_history_restart (GvHistory *self);
/* Goes on from where @old is, if their plans have the same inputs and states.
 * @old is on the same device, and restarts. */
void gv_history_take_over (GvHistory *self, GvHistory *old);

/* Sets @job's states, carries and GV_PARAM_HAS_PAST, which hold until the next
 * call. It counts on the job to run, so a failure needs a restart. */
gboolean gv_history_advance (GvHistory *self, GvJob *job, GError **error);
