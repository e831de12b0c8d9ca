/* Warnings about pipelines that run as the manual says, but hardly as their
 * author meant. */
#pragma once

#include "engine/planner.h"
#include "stream/reporter.h"

/* Looks at a plan that has just come into force. @sinkpad is input 0's, or
 * NULL. It may send a caps query upstream, so the caller holds no lock. */
void gst_gpuvec_advise (GstGpuvecReporter *reporter, GstPad *sinkpad,
    const GvChain *chain, const GvPlan *plan,
    const gdouble params[GV_N_PARAMS]);
