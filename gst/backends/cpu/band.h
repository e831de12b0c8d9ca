/* A load that walks down a column uses little of each cache line that it meets.
 * A band fetches the neighbouring columns with it, and keeps them for their
 * turn. */
#pragma once

#include "backends/cpu/sweep.h"

/* Whether @cursor walks so, in columns that a band can hold. */
gboolean gv_band_suits (const GvCursor *cursor);
/* Adds the pass that loads, and returns its tile. */
GvPlace gv_band_load (GvSweep *sweep, GvArena *arena, const GvCursor *cursor);
