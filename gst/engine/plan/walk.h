/* An address as back ends see it. They number a stage's points in C order, item
 * after item, and a walk says where point u is:
 *
 *   the first + the sum over its legs of (u / period % count) * step
 *
 * and the same for the row; variables come on top. A tight array has one leg,
 * whatever the grid. */
#pragma once

#include "engine/plan/plan.h"

typedef struct {
  gsize period;
  gsize count; /* the last leg does not wrap round, and may have 0 here */
  gint64 step, row_step;
} GvLeg;

typedef struct {
  guint n_legs; /* at least 1; the innermost comes first */
  GvLeg legs[GV_MAX_AXES];
} GvWalk;

GvWalk gv_walk_of (const GvPlan *plan, const GvStage *stage, const GvOp *op);

/* Point @u's distance from the first, if an element is @size and a row @stride.
 */
static inline gint64
gv_walk_offset (const GvWalk *walk, gsize u, gint64 size, gint64 stride)
{
  const GvLeg *leg = walk->legs;
  gint64 offset = 0;

  for (; leg < walk->legs + walk->n_legs - 1; u /= leg++->count) {
    offset +=
        (gint64) (u % leg->count) * (leg->step * size + leg->row_step * stride);
  }
  return offset + (gint64) u * (leg->step * size + leg->row_step * stride);
}

/* How many of @n points from @u on are one step apart. */
static inline gsize
gv_walk_stretch (const GvWalk *walk, gsize u, gsize n)
{
  const gsize count = walk->legs[0].count;

  return walk->n_legs > 1 ? MIN (n, count - u % count) : n;
}

/* After how many points a constant's entries repeat. */
gsize gv_walk_period (const GvWalk *walk);
/* Whether @op loads a constant that repeats so soon that the CPU writes it out
 * in advance. */
gboolean gv_walk_is_pattern (
    const GvPlan *plan, const GvStage *stage, const GvOp *op);
