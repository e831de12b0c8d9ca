/* One stage of a plan, made ready to run. */
#pragma once

#include "backends/cpu/value.h"

typedef struct GvHostStage GvHostStage;

/* Of the stage that @lowering has. What that points to outlives the result.
 * Fails only if memory is short. */
GvHostStage *gv_host_stage_new (GvLowering *lowering, GError **error);
void gv_host_stage_free (GvHostStage *self);

/* One that makes rows only gets ready to be asked for them. */
void gv_host_stage_run (GvHostStage *self, gsize items);
