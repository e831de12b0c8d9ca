/* One stage of a plan, made ready to run. */
#pragma once

#include "backends/cpu/value.h"

typedef struct GvHostStage GvHostStage;

/* @stage and what @builder points to outlive the result. Fails only if memory
 * is short. */
GvHostStage *gv_host_stage_new (
    const GvStage *stage, GvBuilder *builder, GError **error);
void gv_host_stage_free (GvHostStage *self);

void gv_host_stage_run (GvHostStage *self, const GvSlots *slots, gsize items);
