/* Lets a GPU's Fourier transform compute its input as it loads that, so that
 * overlapping, windowed frames never pass through memory. */
#pragma once

#include "engine/plan/plan.h"

/* A transform takes over the grid and the ops of the loop before it. Its first
 * source, which they store, becomes terms. */
void gv_plan_feed_transforms (GvPlan *plan);
