/* A list of loops that runs over a stage's points one tile at a time, so that
 * what one loop hands to the next stays in the first-level cache. */
#pragma once

#include "backends/cpu/arena.h"
#include "backends/cpu/pass.h"

typedef struct GvSweep GvSweep;

/* A point holds about @lanes elements at once. The arena outlives the sweep. */
GvSweep *gv_sweep_new (GvArena *arena, guint lanes);
void gv_sweep_free (GvSweep *sweep);

/* The most points in a tile. */
gsize gv_sweep_tile_points (const GvSweep *sweep);

/* Room for an element of each point. */
GvPlace gv_sweep_tile (GvSweep *sweep);
GvPlace gv_sweep_fixed (GvSweep *sweep, gconstpointer address);
/* A tile then ends where the cursor's innermost leg does. */
GvPlace gv_sweep_cursor (GvSweep *sweep, const GvCursor *cursor);
/* A gsize that holds the number of the tile's first point. */
GvPlace gv_sweep_position (GvSweep *sweep);
/* If @place is a tile, makes it @cursor instead, which saves a copy. */
gboolean gv_sweep_redirect (
    GvSweep *sweep, GvPlace place, const GvCursor *cursor);

void gv_sweep_add (GvSweep *sweep, const GvPass *pass);
/* After the last pass, and before the first run. */
void gv_sweep_finish (GvSweep *sweep, const GvLoops *loops);

/* Runs the points from @first up to @end. */
void gv_sweep_run (GvSweep *sweep, gsize first, gsize end);
