/* Fits a fused plan to a kind of device. No result depends on what it decides.
 */
#pragma once

#include "engine/plan/plan.h"

/* What the placer knows of the device. */
typedef struct {
  gboolean on_host;
  gboolean corrects_division; /* and square roots, at many times the cost */
} GvPlacing;

/* A copy of @fused in which short axes are unrolled where that makes accesses
 * wide, filters take in their inputs or get them by rows, a fold's readers join
 * its kernel, costly functions of 8 or 16 bits are tables, scratch slots share
 * memory, and integers have their bounds. */
GvPlan *gv_plan_place (const GvPlan *fused, GvPlacing placing);
