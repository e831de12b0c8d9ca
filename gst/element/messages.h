/* The `post-messages` property: each result as an element message. */
#pragma once

#include "engine/language/chain.h"
#include "stream/runner.h"

/* Whether the results of @plan can be posted. */
gboolean gst_gpuvec_messages_suit (const GvPlan *plan);
/* The same, with an error that names the last step of the plan's @chain. */
gboolean gst_gpuvec_messages_check (
    const GvChain *chain, const GvPlan *plan, GError **error);

/* For the streaming thread, and a plan that suits. Waits for @output, which the
 * runner has just made, and posts its last item. @rate is that of audio, or 0.
 * @tensor is its number in a bundle, or -1. */
GstFlowReturn gst_gpuvec_messages_post (GstGpuvecRunner *runner,
    GstGpuvecReporter *reporter, const GstSegment *segment, gint rate,
    gint tensor, GstBuffer *output);
