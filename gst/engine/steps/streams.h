/* The implied stages at a chain's ends, which keep the order of a pixel's bytes
 * and the stride of its rows from the steps. */
#pragma once

#include "engine/plan/build.h"

/* Makes the builder's input its value. Planar and YUV video are left for the
 * colour step to read. */
void gv_streams_begin (GvBuilder *builder);
/* Stores the value as the plan's output: as @wanted if that has a rank, which
 * is as in GvPlanSpec. */
void gv_streams_end (GvBuilder *builder, const GvLayout *wanted);
