/* Merges runs of passes on 32-bit values into the tier's fused loop. */
#pragma once

#include "backends/cpu/sweep.h"

/* Rewrites @passes, of GvPass, which use the places of @sweep. */
void gv_fuse_passes (
    GvSweep *sweep, GArray *passes, GvLoop fused_loop, GvArena *arena);
