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

/* A constant's may be narrower than its op's. */
GvType gv_access_stored_type (const GvLowering *self, const GvOp *op);
/* These three leave out an op's variables. */
GvCursor gv_access_cursor (const GvLowering *self, const GvOp *op);
GvTileValue gv_access_load (GvLowering *self, const GvOp *op, GvBundle *bundle);
GvTileValue gv_access_coord (GvLowering *self, const GvOp *op);
/* Where the interleaved lanes of @op's bundle start. */
GvPlace gv_access_bundle_place (GvLowering *self, const GvOp *op);
/* Whether a load is a pointer or a shuffle, and not one element at a time. */
gboolean gv_access_is_wide (const GvLowering *self, const GvOp *op);

/* @value has the slot's type. */
void gv_access_store (
    GvLowering *self, const GvOp *op, GvBundle *bundle, GvTileValue value);

/* An array of @type at @data, which starts again after @count points. */
GvCursor gv_access_ring (
    GvLowering *self, gpointer data, GvType type, gsize count);
