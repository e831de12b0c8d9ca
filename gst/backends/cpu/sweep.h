/* A list of loops that runs over a stage's points one tile at a time, so that
 * what one loop hands to the next stays in the first-level cache. */
#pragma once

#include "backends/cpu/arena.h"
#include "backends/cpu/pass.h"

typedef struct GvSweep GvSweep;

/* Where a sweep is. */
typedef struct {
  gsize point; /* the tile's first */
  gint32 tap;
  /* If the stage has lines: the point's place in its line, and that line's. */
  gsize column;
  gint64 coords[GV_MAX_AXES];
  guint64 run; /* counts them; memory may change between two */
} GvSpot;

/* A point holds about @lanes elements at once. The arena and the stage outlive
 * the sweep. */
GvSweep *gv_sweep_new (GvArena *arena, const GvStage *stage, guint lanes);
void gv_sweep_free (GvSweep *sweep);

/* The most points in a tile. */
gsize gv_sweep_tile_points (const GvSweep *sweep);

/* Memory of its own for an element of @size at each point, and some to spare.
 */
gpointer gv_sweep_new_room (GvSweep *sweep, gsize size);

/* Room for an element of each point. */
GvPlace gv_sweep_tile (GvSweep *sweep);
GvPlace gv_sweep_fixed (GvSweep *sweep, gconstpointer address);
/* A tile then ends where the cursor's innermost leg does. */
GvPlace gv_sweep_cursor (GvSweep *sweep, const GvCursor *cursor);
GvPlace gv_sweep_pointer (GvSweep *sweep, GvPointer *pointer);
/* It stays at this address. */
const GvSpot *gv_sweep_spot (const GvSweep *sweep);
/* No tile has columns both inside and outside those from @first to before @end.
 */
void gv_sweep_set_interior (GvSweep *sweep, gsize first, gsize end);
/* If @place is a tile, makes it @cursor instead, which saves a copy. */
gboolean gv_sweep_redirect (
    GvSweep *sweep, GvPlace place, const GvCursor *cursor);

/* The passes that are added while this is set run for each tap. */
void gv_sweep_set_in_loop (GvSweep *sweep, gboolean is_in_loop);
void gv_sweep_add (GvSweep *sweep, const GvPass *pass);
/* Makes it a sweep that only hands each line to a branch, by whether the f64 at
 * @condition is other than 0. */
void gv_sweep_decide (GvSweep *sweep, GvPlace condition);
/* Takes @branch. */
void gv_sweep_set_branch (GvSweep *sweep, gboolean holds, GvSweep *branch);
/* After the last pass, and before the first run. */
void gv_sweep_finish (GvSweep *sweep, const GvLoops *loops);

/* No tile crosses a multiple of this, so a run that is cut there makes the same
 * calls. */
gsize gv_sweep_piece_points (const GvSweep *sweep);

static inline gsize
gv_count_pieces (gsize total, gsize piece)
{
  return (total + piece - 1) / piece;
}

/* Runs the points from @first up to @end. */
void gv_sweep_run (GvSweep *sweep, gsize first, gsize end);
