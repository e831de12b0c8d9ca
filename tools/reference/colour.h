/* The arithmetic of the colour steps, on frames in f32. */
#pragma once

#include "chain.h"
#include "values.h"

/* Puts Y, U and V on the luma grid, or for `luma` keeps Y alone. */
void ref_gather_yuv (RefValues *values, const RefStep *step);
/* The Y of black, and its U and V. @input is the stream that @step met. */
void ref_find_yuv_black (
    const RefStream *input, const RefStep *step, RefNumber black[2]);
/* From what ref_gather_yuv () gave to the step's result, but unclipped. */
void ref_apply_matrix (RefValues *values, const RefStream *input,
    const RefStep *step, const RefDevice *device);
void ref_clip (RefValues *values, const RefDevice *device);

/* rgb, bgr or luma on RGB or gray. */
void ref_recolour (RefValues *values, RefOp op, const RefDevice *device);
void ref_demosaic (
    RefValues *values, const gchar *pattern, const RefDevice *device);

/* Changes B, G, R into R, G, B, and back. */
void ref_swap_red_and_blue (RefValues *values);
/* From R, G, B in u8 to 4:2:0 in u8, laid out as RefCoding says. */
void ref_encode_yuv (
    RefValues *values, RefColorimetry colorimetry, const RefDevice *device);
