/* The step ema. */
#pragma once

#include "chain.h"
#include "values.h"

/* @values are floats, and start with the stream's first item. */
void ref_smooth (
    RefValues *values, const RefStep *step, const RefDevice *device);
