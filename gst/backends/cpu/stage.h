/* One stage of a plan, made ready to run in one thread.
 *
 * Its work comes in pieces that write no common memory. Their edges follow from
 * the shape, and no bit depends on which of them run in one call. */
#pragma once

#include "backends/cpu/value.h"

typedef struct GvHostStage GvHostStage;

/* Of the stage that @lowering has. What that points to outlives the result, as
 * does @model, the same stage for another thread, unless it is NULL. Fails only
 * if memory is short. */
GvHostStage *gv_host_stage_new (
    GvLowering *lowering, const GvHostStage *model, GError **error);
void gv_host_stage_free (GvHostStage *self);

/* One that makes rows has none, since it runs when it is asked for them. */
gsize gv_host_stage_count_pieces (const GvHostStage *self, gsize items);
void gv_host_stage_run (GvHostStage *self, gsize items, gsize first, gsize end);
/* Once for all pieces. */
void gv_host_stage_clear_padding (const GvHostStage *self);
