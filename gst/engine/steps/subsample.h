/* Video that leaves as YUV 4:2:0. */
#pragma once

#include "engine/plan/build.h"

/* An implied stage, left open, that stores the value as the plan's output. */
void gv_subsample (GvBuilder *builder);
