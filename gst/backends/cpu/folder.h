/* Folds the terms that a sweep makes, tile by tile.
 *
 * It works on one block at a time: a span, and as many of its columns as stay
 * in the cache. Term i of a block goes to total i % width, wherever a tile
 * ends, so the order of a sum follows from the shape. */
#pragma once

#include "backends/cpu/value.h"

/* For the fold that @lowering has. It lives in that one's arena. */
GvFolder *gv_folder_new (GvLowering *lowering);
/* Has the sweep hand over the terms at @place. */
void gv_folder_add_pass (GvFolder *self, GvSweep *sweep, GvPlace place);

gsize gv_folder_count_blocks (const GvFolder *self, gsize items);
void gv_folder_run (GvFolder *self, GvSweep *sweep, gsize first, gsize end);
