/* The implied stages at a chain's start, which keep the order of a pixel's
 * bytes and the stride of its rows from the steps. */
#pragma once

#include "engine/plan/build.h"

/* Makes the builder's input its value. Planar and YUV video are left for the
 * colour step to read. */
void gv_unpack_input (GvBuilder *builder);
