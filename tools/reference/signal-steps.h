/* Draws the arguments of delay, fir, frame and rfft. */
#pragma once

#include "case.h"

/* For @items items of @stream, which must suit @op. Appends to @text what a
 * user would write after the step's name. */
RefStep ref_draw_signal_step (RefCase *self, RefOp op, const RefStream *stream,
    gsize items, GString *text);

/* The greatest length up to @length that rfft takes, and the reference does in
 * good time. */
gsize ref_transform_length (gsize length);
