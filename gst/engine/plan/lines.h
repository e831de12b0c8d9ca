/* How the CPU sees a stage whose variables are coordinates.
 *
 * Its innermost axes make a line. A variable that stays the same along a line
 * only moves a pointer, and one that is the same for all lines is worked out
 * before the first job. The ops have their @depends. */
#pragma once

#include "engine/plan/plan.h"

gboolean gv_lines_are_needed (const GvPlan *plan, const GvStage *stage);
/* Whether a load's place in its row follows both the point and the job, as
 * chroma does after a crop that moves. No line can work that out in advance. */
gboolean gv_lines_are_thwarted (const GvPlan *plan, const GvStage *stage);
/* The line's first axis, or 0 for no lines. */
guint gv_lines_find_axis (const GvPlan *plan, const GvStage *stage);

/* The rest need the stage's @line_axis. */

gsize gv_line_length (const GvStage *stage);
/* Whether a value that has @depends is the same all along a line, and so is a
 * scalar there. A sum never counts as one. */
gboolean gv_line_is_uniform (const GvStage *stage, guint depends);
/* Whether it changes along a line, but alike in all lines and jobs. Without
 * lines nothing does. */
gboolean gv_line_is_known (const GvStage *stage, guint depends);
/* Whether a load stays in one row along a line, and each of its variables is
 * one of those two. */
gboolean gv_line_locates (const GvStage *stage, const GvOp *load);

typedef enum {
  GV_LINE_START, /* what stays the same along a line */
  GV_LINE_COLUMN,
} GvLinePart;

/* An index is the sum of its two parts. */
GvIndex gv_line_take_part (
    const GvStage *stage, const GvIndex *index, GvLinePart part);
/* For how many taps it has a value of its own. */
guint gv_line_count_taps (const GvStage *stage, guint depends);
