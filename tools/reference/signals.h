/* delay, fir, frame and rfft, each on a whole stream at once. The last three
 * take values in f32. */
#pragma once

#include "chain.h"
#include "values.h"

void ref_delay (RefValues *values, const RefStep *step);
void ref_filter (RefValues *values, const RefStep *step, const RefStream *next);
void ref_frame (RefValues *values, const RefStep *step, const RefStream *next,
    const RefDevice *device);
void ref_transform (
    RefValues *values, const RefStep *step, const RefStream *next);
