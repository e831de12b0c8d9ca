/* Loads and coordinates in a stage with lines. Passes find out where their
 * values are, and move them only if they do not lie side by side. */
#pragma once

#include "backends/cpu/columns.h"

typedef struct {
  guint8 *address;
  gsize ahead; /* of the line before */
} GvLineStart;

gboolean gv_locate_suits (const GvLowering *lowering, const GvOp *op);
/* Whether the sweep must compute argument @arg of @op, which may be any op. */
gboolean gv_locate_needs (
    const GvLowering *lowering, const GvOp *op, guint arg);

/* @variables has a value for each of the op's arguments that it needs. */
GvTileValue gv_locate (GvLowering *lowering, GvColumnCache *cache,
    const GvOp *op, const GvTileValue *variables);
/* The same for a caller that finds the columns by itself. The result is set for
 * each line. */
const GvLineStart *gv_locate_start (
    GvLowering *lowering, const GvOp *load, const GvTileValue *variables);
