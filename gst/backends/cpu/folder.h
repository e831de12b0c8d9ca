/* Folds the terms that a sweep makes, tile by tile.
 *
 * It works on one block at a time: a span, and as many of its columns as stay
 * in the cache. Term i of a block goes to total i % width, wherever a tile
 * ends, so the order of a sum follows from the shape. */
#pragma once

#include "backends/cpu/value.h"

/* For the fold that @lowering has. It lives in that one's arena. */
GvFolder *gv_folder_new (GvLowering *lowering);
/* Whether it needs the terms of @store at all. */
gboolean gv_folder_wants (const GvFolder *self, const GvOp *store);
/* The same @store with the type and lane in which it takes those. */
GvOp gv_folder_adapt (const GvFolder *self, const GvOp *store);
/* Has the sweep hand over the terms at @place. */
void gv_folder_add_pass (GvFolder *self, GvSweep *sweep, GvPlace place);

gsize gv_folder_count_blocks (const GvFolder *self, gsize items);
void gv_folder_run (GvFolder *self, GvSweep *sweep, gsize first, gsize end);
