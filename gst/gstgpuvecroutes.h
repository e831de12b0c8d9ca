/* Answers caps queries: which inputs suit a chain, and what they become. */
#pragma once

#include "engine/chain.h"
#include "gstgpuvecformats.h"

/* What can be on the other pad, given @caps on the pad of @direction. It may
 * hold more than will work, since shapes are only checked by the planner. */
GstCaps *gst_gpuvec_routes_transform (
    const GvChain *chain, GstPadDirection direction, const GstCaps *caps);
