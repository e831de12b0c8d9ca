/* Draws pictures, and the steps on them. */
#pragma once

#include "case.h"

/* (H, W, C), or in tensors also with frames outside. */
RefShape ref_draw_picture_shape (RefCase *self, gsize budget);

/* A colour step, geometry step or filter that suits @stream. Appends its
 * arguments to @text. */
RefStep ref_draw_picture_step (
    RefCase *self, RefOp op, const RefStream *stream, GString *text);
