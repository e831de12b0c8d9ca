/* Takes the sides of frames and tensors through a chain, in caps queries. Those
 * that give FALSE have found that no size suits. */
#pragma once

#include <gst/gst.h>

#include "engine/forecast.h"

/* Of video, at a @depth of 1 or 2. */
const gchar *gst_gpuvec_size_field (guint depth);
/* Unless @field is NULL, or @side is not known. */
void gst_gpuvec_set_side (
    GstStructure *structure, const gchar *field, gsize side);

/* From video to video; @forward is from the input to the output. */
gboolean gst_gpuvec_carry_frame_size (const GvForecast *forecast,
    gboolean forward, const GstStructure *from, GstStructure *to);

/* Lets a scaler make the frame that a network asks for, and a converter its
 * pixels. */
gboolean gst_gpuvec_size_frame_for_tensor (const GvForecast *forecast,
    const GstStructure *tensor, GstStructure *video);

/* Caps can only give all the sides of a tensor, or none. */
void gst_gpuvec_size_tensor_for_tensor (const GvForecast *forecast,
    const GstStructure *output, GstStructure *input);
