/* A stage that multiplies vectors by a large matrix. A piece of its work is a
 * block of the matrix's rows on a batch of vectors. */
#pragma once

#include "backends/cpu/value.h"

typedef struct GvMultiplier GvMultiplier;

/* For the product that @lowering has. It lives in that one's arena, and reads
 * the matrix that @model has packed, unless that is NULL. Sets *@sweep, which
 * is the caller's, if ops follow the product. */
GvMultiplier *gv_multiplier_new (GvLowering *lowering,
    const GvMultiplier *model, GvSweep **sweep, GError **error);

gsize gv_multiplier_count_pieces (const GvMultiplier *self, gsize items);
void gv_multiplier_run (
    const GvMultiplier *self, gsize items, gsize first, gsize end);
