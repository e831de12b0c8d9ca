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
gv_index_of_op (guint op, GvBounds bounds)
{
  if (bounds.min == bounds.max)
    return (GvIndex){bounds.min};
  return (GvIndex){.variables = {{op, 1, (gint) bounds.min, (gint) bounds.max}},
      .n_variables = 1};
}

static void
add_variable (GvIndex *sum, GvVariable variable)
{
  GvVariable *at = sum->variables, *end = at + sum->n_variables;

  while (at < end && at->op < variable.op)
    at++;
  if (at < end && at->op == variable.op) {
    at->factor += variable.factor;
  } else if (sum->n_variables == GV_MAX_VARIABLES) {
    sum->has_lost_variables = TRUE;
  } else {
    memmove (at + 1, at, (gsize) (end - at) * sizeof *at);
    *at = variable;
    sum->n_variables++;
  }
}

void
gv_index_add (GvIndex *sum, const GvIndex *index, gint64 factor)
{
  if (factor == 0)
    return;
  sum->first += factor * index->first;
  for (guint axis = 0; axis < GV_MAX_AXES; axis++)
    sum->steps[axis] += factor * index->steps[axis];
  for (guint i = 0; i < index->n_variables; i++) {
    GvVariable variable = index->variables[i];

    variable.factor = (gint) (factor * variable.factor);
    add_variable (sum, variable);
  }
  sum->has_lost_variables |= index->has_lost_variables;
}

GvIndex
gv_index_renumber (const GvIndex *index, const guint *copies)
{
  GvIndex result = *index;

  memset (result.variables, 0, sizeof result.variables);
  result.n_variables = 0;
  for (guint i = 0; i < index->n_variables; i++) {
    GvVariable variable = index->variables[i];

    variable.op = copies[variable.op];
    add_variable (&result, variable);
  }
  return result;
}

GvIndex
gv_index_compose (const GvIndex *index, guint rank, const GvIndex *coords)
{
  GvIndex result = *index;

  memset (result.steps, 0, sizeof result.steps);
  for (guint from = 0; from < rank; from++)
    gv_index_add (&result, &coords[from], index->steps[from]);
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

gboolean
gv_index_has_no_steps (const GvIndex *index)
{
  static const GvIndex none;

  return memcmp (index->steps, none.steps, sizeof none.steps) == 0;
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
  for (guint i = 0; i < index->n_variables; i++) {
    const GvVariable *variable = &index->variables[i];
    const gint64 low = (gint64) variable->factor * variable->min;
    const gint64 high = (gint64) variable->factor * variable->max;

    bounds.min += MIN (low, high);
    bounds.max += MAX (low, high);
  }
  return bounds;
}
