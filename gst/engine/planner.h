/* Binds a chain to its streams: has each step write its stages. */
#pragma once

#include "engine/language/chain.h"
#include "engine/plan/plan.h"

typedef struct {
  /* Those that the chain reads. An input other than 0 with a rank of 0 is
   * untyped: it gets the shape of the value that it meets, and unless it has a
   * type, input 0's. */
  GvLayout inputs[GV_MAX_INPUTS];
  gboolean fuse;
  gboolean wrap;
  /* If it has a rank, the RGB order, NV12 or I420 to leave in. That needs a
   * plan that may_convert: one with a colour step, which gives three u8 of
   * video. Or the samples to leave in, for one that gives audio. */
  GvLayout output;
  guint present; /* a bit for each input that there is, for `stack` */
} GvPlanSpec;

/* @chain is loaded. The plan shares its arrays, but does not need it. */
GvPlan *gv_plan_chain (
    const GvChain *chain, const GvPlanSpec *spec, GError **error);
/* The same before fusion. It is only fit to be printed. */
GvPlan *gv_plan_write (
    const GvChain *chain, const GvPlanSpec *spec, GError **error);

/* The variant of follow.h, for a @plan of this very @chain. A whole number that
 * has a gap counts as if it were written with a point. */
GvPlan *gv_plan_variant (const GvChain *chain, const GvPlan *plan, guint curves,
    const GPtrArray *gaps, GError **error);
