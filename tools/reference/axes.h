/* Draws the steps on rows that take axes or a K. */
#pragma once

#include "case.h"

/* Returns a step that suits @stream, and appends its arguments to @text. */
RefStep ref_draw_row_step (
    RefCase *self, RefOp op, const RefStream *stream, GString *text);
