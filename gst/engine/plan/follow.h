/* Variants of a plan for audio, in which numbers move from sample to sample.
 *
 * A variant has the plan's streams and states, so either takes over from the
 * other, though its states may hold floats for the plan's integers. It also
 * reads GV_SLOT_CURVES, in which the host gives each item one value for each
 * curve, in the order of their bits. */
#pragma once

#include "engine/plan/plan.h"

/* Curve N is pN. This one is the part of the gaps that is left, from 1 to 0. */
#define GV_CURVE_OF_GAPS GV_N_PARAMS
#define GV_N_CURVES (GV_CURVE_OF_GAPS + 1)

/* A bit for each pN that a variant can follow. */
guint gv_plan_followable_params (const GvPlan *plan);

/* The fused variant that has a curve for each bit of @curves. @gaps is as in
 * gaps.h with GV_CURVE_OF_GAPS, and else NULL. In @written, which is not fused,
 * all that has a gap is a float: gv_plan_variant () sees to that. */
GvPlan *gv_plan_follow (
    const GvPlan *written, guint curves, const GPtrArray *gaps, GError **error);
