/* The matrices between YUV and RGB. A colour step leaves its own pending in the
 * builder, and each of these does nothing if it is not. */
#pragma once

#include "engine/plan/build.h"

/* Of the value at @slot, whatever its size is by now. Returns the result's. */
guint gv_yuv_apply_matrix (GvBuilder *builder, guint slot);
/* Applies that and the clip to the builder's value. */
void gv_yuv_finish (GvBuilder *builder);

/* In an open stage: the value that black has for the component on @axis. */
GvValue gv_yuv_black (GvBuilder *builder, guint axis);

/* In an open stage: Y of one pixel, or U or V of the sum of four, as f32. */
GvValue gv_yuv_encode (GvBuilder *builder, const GvEncoding *encoding,
    guint component, const GvValue rgb[3]);
/* The f32 @values times their @weights, added in that order. */
GvValue gv_yuv_weigh (
    GvBuilder *builder, const GvValue values[3], const gdouble weights[3]);
