#include "engine/plan/index.h"

#include <string.h>

gsize
gv_grid_points (const GvGrid *grid)
{
  gsize points = 1;

  for (guint axis = 1; axis < grid->rank; axis++)
    points *= grid->sides[axis];
  return points;
}

GvIndex
gv_index_along (guint axis)
{
  GvIndex index = {0};

  index.steps[axis] = 1;
  return index;
}

GvIndex
gv_index_flat (const GvGrid *grid)
{
  GvIndex index = {0};
  gint64 step = 1;

  for (guint axis = grid->rank; axis-- > 0;) {
    index.steps[axis] = step;
    step *= (gint64) grid->sides[axis];
  }
  return index;
}

GvIndex
gv_index_compose (const GvIndex *index, guint rank, const GvIndex *coords)
{
  GvIndex result = {index->first};

  for (guint from = 0; from < rank; from++) {
    const gint64 step = index->steps[from];

    result.first += step * coords[from].first;
    for (guint to = 0; step != 0 && to < GV_MAX_AXES; to++)
      result.steps[to] += step * coords[from].steps[to];
  }
  return result;
}

gboolean
gv_index_equal (const GvIndex *a, const GvIndex *b)
{
  return memcmp (a, b, sizeof *a) == 0;
}

gboolean
gv_index_is_fixed (const GvIndex *index)
{
  return gv_index_equal (index, &(GvIndex){index->first});
}

GvBounds
gv_index_bounds (const GvIndex *index, const GvGrid *grid)
{
  GvBounds bounds = {index->first, index->first};

  for (guint axis = 1; axis < grid->rank; axis++) {
    const gint64 reach = index->steps[axis] * (gint64) (grid->sides[axis] - 1);

    bounds.min += MIN (reach, 0);
    bounds.max += MAX (reach, 0);
  }
  return bounds;
}
