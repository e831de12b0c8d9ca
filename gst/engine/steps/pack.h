/* The implied stages at a chain's end, which give the value the output's scale,
 * byte order and stride. */
#pragma once

#include "engine/plan/build.h"

/* Stores the value as the plan's output: as @wanted if that has a rank, which
 * is as in GvPlanSpec. */
void gv_pack_output (GvBuilder *builder, const GvLayout *wanted);
