/* Fits a fused plan to a kind of device. No result depends on what it decides.
 */
#pragma once

#include "engine/plan/plan.h"

/* The CPU writes out in advance a constant that repeats within so many points.
 */
#define GV_MAX_PATTERN 4096

/* A copy of @fused in which short axes are unrolled where that makes accesses
 * wide, costly functions of 8 or 16 bits are tables, scratch slots share
 * memory, and integers have their bounds. */
GvPlan *gv_plan_place (const GvPlan *fused, gboolean on_host);
