/* Coordinates. A stage runs at every point of a grid, and each of its addresses
 * is a linear function of that point. So is a crop, flip, transposition or
 * broadcast, and one such function of another is one again. */
#pragma once

#include "engine/types.h"

/* The item's, a shape's, and a few for axes that fusion splits. */
#define GV_MAX_AXES (GV_MAX_RANK + 4)

/* Axis 0 counts a job's items, however many; its side is given as 1. */
typedef struct {
  guint rank;
  gsize sides[GV_MAX_AXES];
} GvGrid;

/* first + the sum of steps[axis] * the point's coordinate on that axis. On the
 * grid (item, 4, 3), a tight array is {0, {12, 3, 1}}, the same with each
 * vector reversed is {2, {12, 3, -1}}, and a list of three is {0, {0, 0, 1}}.
 */
typedef struct {
  gint64 first;
  gint64 steps[GV_MAX_AXES];
} GvIndex;

/* Of one item. */
gsize gv_grid_points (const GvGrid *grid);

/* The coordinate on @axis itself. */
GvIndex gv_index_along (guint axis);
/* Numbers the points of @grid in C order, item after item. */
GvIndex gv_index_flat (const GvGrid *grid);
/* @index, where the coordinate on each of its @rank axes is one of @coords. */
GvIndex gv_index_compose (
    const GvIndex *index, guint rank, const GvIndex *coords);

gboolean gv_index_equal (const GvIndex *a, const GvIndex *b);
gboolean gv_index_is_fixed (const GvIndex *index);
/* Over the first item. */
GvBounds gv_index_bounds (const GvIndex *index, const GvGrid *grid);
