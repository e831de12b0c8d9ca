/* A list of loops that runs over a stream one tile at a time, so that what one
 * loop hands to the next stays in the first-level cache.
 *
 * A sweep counts in units: the elements that must stay together, such as a
 * pixel or a small matrix's vector. Each loop's addresses are places. */
#pragma once

#include "backends/cpu/arena.h"
#include "backends/cpu/loops/loops.h"

typedef struct GvSweep GvSweep;
typedef guint GvPlace;

/* The memory of one run, by slot. */
typedef struct {
  guint8 *data[GV_MAX_SLOTS];
  gsize stride[GV_MAX_SLOTS];
} GvSlots;

/* Unit u is at start + u / span * jump + u % span * step. */
typedef struct {
  guint8 *start; /* or if NULL, @offset bytes into @slot */
  guint slot;
  gsize offset;
  gsize step;
  gsize span; /* 0 for no end */
  gsize jump;
  gboolean jumps_by_stride; /* the slot's, instead of @jump */
  gboolean overhangs; /* a whole tile can be read from anywhere in the span */
} GvCursor;

/* No unit has more than @width elements. The arena outlives the sweep. */
GvSweep *gv_sweep_new (GvArena *arena, guint width);
void gv_sweep_free (GvSweep *sweep);

/* The most units in a tile. */
gsize gv_sweep_tile_units (const GvSweep *sweep);

/* Room for a tile. One loop writes it, and later ones read it. */
GvPlace gv_sweep_tile (GvSweep *sweep);
GvPlace gv_sweep_fixed (GvSweep *sweep, gconstpointer address);
GvPlace gv_sweep_cursor (GvSweep *sweep, const GvCursor *cursor);
/* A gsize that holds the number of the tile's first unit. */
GvPlace gv_sweep_position (GvSweep *sweep);
/* If @place is a tile, makes it @cursor instead, which saves a copy. */
gboolean gv_sweep_redirect (
    GvSweep *sweep, GvPlace place, const GvCursor *cursor);

/* What a loop computes, so that it can be fused. */
typedef struct {
  GvStepId step; /* up to GV_STEP_CAST, or GV_STEP_SGEMV for a mix */
  GvType from, to; /* GV_TYPE_NONE if it is no step */
  gboolean with_number; /* or with no operand */
  gboolean wraps; /* of a cast */
} GvEffect;

typedef struct {
  GvLoop loop;
  guint width; /* the loop's count for each unit; if 0, its count is 1 */
  guint n_places;
  GvPlace places[GV_MAX_ADDRESSES];
  GvEffect effect;
} GvPass;

void gv_sweep_add (GvSweep *sweep, const GvPass *pass);
gboolean gv_sweep_is_cursor (GvSweep *sweep, GvPlace place);
/* Whether @place is a tile with one reader. If so, which pass writes it. */
gboolean gv_sweep_is_handover (GvSweep *sweep, GvPlace place, guint *writer);
/* After the last pass, and before the first run. */
void gv_sweep_finish (GvSweep *sweep, const GvLoops *loops);

/* Runs the units from @first up to @end. */
void gv_sweep_run (
    GvSweep *sweep, const GvSlots *slots, gsize first, gsize end);
