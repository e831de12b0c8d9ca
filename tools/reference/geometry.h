/* The geometry steps and filters, on values shaped (..., H, W, C). Those that
 * weigh pixels take values in f32. */
#pragma once

#include "chain.h"
#include "values.h"

/* Where a letterbox puts its picture, or what a crop takes. */
typedef struct {
  gsize left, top, width, height;
} RefWindow;

RefWindow ref_letterbox_window (const RefStep *step, const RefShape *input);
RefWindow ref_crop_window (const RefStep *step, const RefShape *input);

void ref_resize (RefValues *values, RefFilter filter, gsize width, gsize height,
    const RefDevice *device);
/* Puts the values into the @window of a frame of that size. */
void ref_pad (RefValues *values, RefWindow window, gsize width, gsize height,
    RefNumber padding);
/* A crop, flip or rotate. */
void ref_move_pixels (RefValues *values, const RefStep *step);
/* @outside has the first component's value, and then that of the others. */
void ref_remap (RefValues *values, const RefOperand *map,
    const RefNumber outside[2], const RefDevice *device);
void ref_blur (
    RefValues *values, gsize count, gdouble sigma, const RefDevice *device);
void ref_correlate (
    RefValues *values, const RefOperand *kernel, const RefDevice *device);
