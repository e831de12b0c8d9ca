/* Draws formulas. */
#pragma once

#include "case.h"

/* Formulas that suit @stream. Appends to @text what follows "expr:". */
RefFormulas *ref_draw_formulas (
    RefCase *self, const RefStream *stream, GString *text);
