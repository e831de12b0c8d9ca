/* Translates a stage's ops into a sweep. Integers are computed in the narrowest
 * type that is sure to give what 64 bits would. */
#pragma once

#include "backends/cpu/value.h"

/* A product's results go round @results. */
GvSweep *gv_lower_stage (GvLowering *lowering, const GvCursor *results);
