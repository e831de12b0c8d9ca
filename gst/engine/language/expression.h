/* Formulas. Each operator and function becomes a call of a step, and each
 * number an operand, so no part of the text gets further than this. */
#pragma once

#include "engine/steps/step.h"

#define GV_MAX_OPERATIONS 2048
#define GV_MAX_BRACKETS 64

/* Gives @step its nodes and operands. The first of @arguments has the formulas,
 * and starts at @column of op; the others bind names. */
gboolean gv_expression_parse (
    GvStep *step, const gchar *const *arguments, guint column, GError **error);
