/* A case's values as caps and buffers. */
#pragma once

#include "case.h"

/* Sets the input, items and samples from the recipe. */
void ref_draw_input (RefCase *self);
/* NULL for no caps. */
gchar *ref_input_caps (const RefCase *self);
/* The input in buffers of random sizes, strides and kinds of memory, some of
 * them from @allocator. */
GPtrArray *ref_input_buffers (RefCase *self, GstAllocator *allocator);

/* The fields that the caps of @output must have. */
gchar *ref_output_caps (const RefCase *self, const RefStream *output);

/* Unknown if @output does not leave as video. */
GstVideoFormat ref_output_video_format (
    const RefCase *self, const RefStream *output);

/* What downstream takes; NULL for anything. */
gchar *ref_downstream_caps (const RefCase *self);
