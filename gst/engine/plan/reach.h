/* How far a plan takes a full-scale signal. It is an estimate, for warnings
 * about scale: no result depends on it. */
#pragma once

#include "engine/plan/plan.h"

typedef struct {
  GvInterval range; /* as if no cast rounded or saturated */
  gboolean has_fractions;
} GvReach;

/* An integer type's limits, or -1 to 1 for floats. */
GvInterval gv_full_scale (GvType type);

/* Of the output, for full scale on all inputs. */
GvReach gv_plan_reach (const GvPlan *plan, const gdouble *params);
