#include "engine/plan/lines.h"

#include "engine/plan/depends.h"

/* A shorter axis, such as a pixel's components, takes in the one before it. */
#define MIN_LENGTH 64
/* For each value that is worked out in advance, over all taps. */
#define MAX_KNOWN_ENTRIES ((gsize) 1 << 22)

static gboolean
reads_backwards (const GvStage *stage, const GvOp *op)
{
  for (guint axis = 1; gv_op_reads (op) && axis < stage->grid.rank; axis++) {
    if (op->element.steps[axis] < 0 && stage->grid.sides[axis] >= MIN_LENGTH)
      return TRUE;
  }
  return FALSE;
}

gboolean
gv_lines_are_needed (const GvPlan *plan, const GvStage *stage)
{
  gboolean is_needed = gv_stage_has_coordinates (stage);

  for (guint i = 0; i < stage->ops->len; i++)
    is_needed |= reads_backwards (stage, gv_stage_op (stage, i));
  return is_needed && gv_plan_is_framed (plan, stage->section);
}

static gboolean
has_wandering_variable (const GvStage *stage, const GvIndex *index)
{
  for (guint i = 0; i < index->n_variables; i++) {
    const guint depends = gv_stage_op (stage, index->variables[i].op)->depends;

    if (depends & (GV_ON_TAP - 1) &&
        (depends & (GV_ON_JOB | GV_ON_DATA)) == GV_ON_JOB)
      return TRUE;
  }
  return FALSE;
}

gboolean
gv_lines_are_thwarted (const GvPlan *plan, const GvStage *stage)
{
  if (!gv_plan_is_framed (plan, stage->section))
    return FALSE;

  g_autoptr (GvStage) copy = gv_stage_copy (stage);
  gv_plan_find_dependences (plan, copy);
  for (guint i = 0; i < copy->ops->len; i++) {
    const GvOp *op = gv_stage_op (copy, i);

    if (gv_op_reads (op) && has_wandering_variable (copy, &op->element))
      return TRUE;
  }
  return FALSE;
}

static gsize
count_from (const GvGrid *grid, guint axis)
{
  gsize count = 1;

  for (; axis < grid->rank; axis++)
    count *= grid->sides[axis];
  return count;
}

guint
gv_lines_find_axis (const GvPlan *plan, const GvStage *stage)
{
  const guint last = stage->grid.rank - 1;
  const guint axis = last - (last > 1 && stage->grid.sides[last] < MIN_LENGTH);

  return gv_lines_are_needed (plan, stage) &&
          count_from (&stage->grid, axis) * MAX (gv_stage_n_taps (stage), 1) <=
              MAX_KNOWN_ENTRIES
      ? axis
      : 0;
}

gsize
gv_line_length (const GvStage *stage)
{
  return count_from (&stage->grid, stage->line_axis);
}

static guint
outer_axes (const GvStage *stage)
{
  return (1U << stage->line_axis) - 1;
}

gboolean
gv_line_is_uniform (const GvStage *stage, guint depends)
{
  return (depends & ((GV_ON_TAP - 1) | GV_ON_SUM) & ~outer_axes (stage)) == 0;
}

gboolean
gv_line_is_known (const GvStage *stage, guint depends)
{
  return stage->line_axis && !gv_line_is_uniform (stage, depends) &&
      (depends & (outer_axes (stage) | GV_ON_JOB)) == 0;
}

gboolean
gv_line_locates (const GvStage *stage, const GvOp *load)
{
  for (guint i = 0; i < load->element.n_variables; i++) {
    const guint depends =
        gv_stage_op (stage, load->element.variables[i].op)->depends;

    if (!gv_line_is_uniform (stage, depends) &&
        !gv_line_is_known (stage, depends))
      return FALSE;
  }
  return gv_line_is_uniform (stage, gv_index_depends (&load->row, stage));
}

GvIndex
gv_line_take_part (const GvStage *stage, const GvIndex *index, GvLinePart part)
{
  const gboolean is_start = part == GV_LINE_START;
  GvIndex taken = {is_start ? index->first : 0};

  for (guint axis = 0; axis < stage->grid.rank; axis++) {
    if ((axis < stage->line_axis) == is_start)
      taken.steps[axis] = index->steps[axis];
  }
  for (guint i = 0; i < index->n_variables; i++) {
    const GvOp *variable = gv_stage_op (stage, index->variables[i].op);

    if (gv_line_is_uniform (stage, variable->depends) == is_start)
      taken.variables[taken.n_variables++] = index->variables[i];
  }
  return taken;
}

guint
gv_line_count_taps (const GvStage *stage, guint depends)
{
  return depends & GV_ON_TAP ? gv_stage_n_taps (stage) : 1;
}
