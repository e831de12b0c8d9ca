/* The steps that take a row of values at once. */
#pragma once

#include "chain.h"
#include "values.h"

/* Leaves @values with the shape and working type of @next. */
void ref_reduce (RefValues *values, const RefStep *step, const RefStream *next,
    const RefDevice *device);
