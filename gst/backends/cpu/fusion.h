/* Merges runs of passes on 32-bit values into the tier's fused loop. */
#pragma once

#include "backends/cpu/arena.h"
#include "backends/cpu/pass.h"

/* Rewrites @passes, of GvPass, and adds to @places, of GvPlaceInfo. */
void gv_fuse_passes (
    GArray *passes, GArray *places, GvLoop fused_loop, GvArena *arena);
