/* One op's values in a tile, and the passes that compute with them. */
#pragma once

#include "backends/cpu/rows.h"
#include "backends/cpu/sweep.h"

/* A number that is set from the property p<@param> before a run. */
typedef struct {
  gpointer address;
  GvType type; /* f32 or f64 */
  guint param;
} GvParamUse;

typedef struct GvFolder GvFolder;

/* What the stages of a plan share, and the one that is being translated. */
typedef struct {
  const GvPlan *plan;
  const GvLoops *loops;
  GvArena *arena;
  GvView *views; /* by slot */
  GArray *param_uses; /* of GvParamUse */
  GvRows **rows; /* by slot, of those that keep only some */

  const GvStage *stage;
  GvFolder *folder; /* if it is a fold */
  GvSweep *sweep;
  GHashTable *locators; /* of that sweep, for locate.c */
} GvLowering;

typedef struct {
  GvType type; /* any that holds it exactly, which need not be its op's */
  GvBounds bounds; /* if it is an integer */
  GvPlace place;
  gboolean is_scalar; /* one element stands for the whole tile */
} GvTileValue;

/* Converts as a cast does. */
GvTileValue gv_tile_convert (GvLowering *self, GvTileValue value, GvType type);
/* With an element for each point. */
GvTileValue gv_tile_spread (GvLowering *self, GvTileValue value);
/* @args all have one type, which the result has too. Integers wrap in it. */
GvTileValue gv_tile_math (
    GvLowering *self, GvMath math, const GvTileValue *args, GvBounds bounds);

/* @value fits u16, even with half the divisor 2^@bits added. Ties go to even.
 */
GvTileValue gv_tile_round_shift (
    GvLowering *self, GvTileValue value, gint bits);

/* An f32 that starts as nothing in each tile, and stays through the loop. */
GvTileValue gv_tile_new_sum (GvLowering *self);
void gv_tile_add_to_sum (GvLowering *self, GvTileValue sum, GvTileValue term);

/* Writes @number as @type, which holds it, now or before each run. */
void gv_tile_write_number (
    GvLowering *self, gpointer address, GvType type, GvNumber number);
GvTileValue gv_tile_number (GvLowering *self, GvNumber number, GvType type);
