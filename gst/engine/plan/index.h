/* Coordinates. A stage runs at every point of a grid, and each of its addresses
 * is a linear function of that point. So is a crop, flip, transposition or
 * broadcast, and one such function of another is one again. Whatever is not
 * linear, such as a filter's taps or a table's key, is computed by ops and
 * enters an address as a variable. */
#pragma once

#include "engine/types.h"

/* The item's, a shape's, and a few for axes that fusion splits. */
#define GV_MAX_AXES (GV_MAX_RANK + 4)
/* An axis this short may be unrolled. */
#define GV_MAX_LANES 8

/* Axis 0 counts a job's items, however many; its side is given as 1. */
typedef struct {
  guint rank;
  gsize sides[GV_MAX_AXES];
} GvGrid;

#define GV_MAX_VARIABLES 4

/* @factor times the value of an earlier op, an integer from @min to @max. */
typedef struct {
  guint op;
  gint factor, min, max;
} GvVariable;

/* first + the sum of steps[axis] * the point's coordinate on that axis. On the
 * grid (item, 4, 3), a tight array is {0, {12, 3, 1}}, the same with each
 * vector reversed is {2, {12, 3, -1}}, and a list of three is {0, {0, 0, 1}}.
 */
typedef struct {
  gint64 first;
  gint64 steps[GV_MAX_AXES];
  /* These are added too. They rise by their op, and the unused are zeros. */
  GvVariable variables[GV_MAX_VARIABLES];
  guint n_variables;
  gboolean has_lost_variables; /* they were too many, so it is of no use */
} GvIndex;

/* Of one item. */
gsize gv_grid_points (const GvGrid *grid);

/* The coordinate on @axis itself. */
GvIndex gv_index_along (guint axis);
/* The value of @op, which lies in @bounds. */
GvIndex gv_index_of_op (guint op, GvBounds bounds);
/* Adds @factor times @index to @sum. */
void gv_index_add (GvIndex *sum, const GvIndex *index, gint64 factor);
/* For a stage in which op i has become @copies[i]. */
GvIndex gv_index_renumber (const GvIndex *index, const guint *copies);
/* Numbers the points of @grid in C order, item after item. */
GvIndex gv_index_flat (const GvGrid *grid);
/* @index, where the coordinate on each of its @rank axes is one of @coords. */
GvIndex gv_index_compose (
    const GvIndex *index, guint rank, const GvIndex *coords);

gboolean gv_index_equal (const GvIndex *a, const GvIndex *b);
gboolean gv_index_is_fixed (const GvIndex *index);
/* Whether it is the same at all points, but for its variables. */
gboolean gv_index_has_no_steps (const GvIndex *index);
/* Over the first item. */
GvBounds gv_index_bounds (const GvIndex *index, const GvGrid *grid);
