/* Loads and stores, each by the fastest loop that its walk allows. */
#pragma once

#include "backends/cpu/value.h"

/* The planes of a bundle, while its ops are translated. */
typedef struct {
  guint n_planes; /* so far */
  GvPlace planes[GV_MAX_LANES];
} GvBundle;

/* Whether @op is a number, or a constant that soon repeats. Those are written
 * out in advance, in whatever type they are needed. */
gboolean gv_access_is_pattern (const GvLowering *self, const GvOp *op);
GvTileValue gv_access_pattern (GvLowering *self, const GvOp *op, GvType type);

GvTileValue gv_access_load (GvLowering *self, const GvOp *op, GvBundle *bundle);
GvTileValue gv_access_coord (GvLowering *self, const GvOp *op);
GvTileValue gv_access_look_up (
    GvLowering *self, const GvOp *op, GvTileValue key);
/* @value has the slot's type. */
void gv_access_store (
    GvLowering *self, const GvOp *op, GvBundle *bundle, GvTileValue value);

/* An array of @type at @data, which starts again after @count points. */
GvCursor gv_access_ring (
    GvLowering *self, gpointer data, GvType type, gsize count);
