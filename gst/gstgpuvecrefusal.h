/* Where negotiation fails, upstream says no more than "not-negotiated". These
 * post the reason first, as a warning: the asker may yet find another way. If
 * it does not, gst_gpuvec_runner_end() makes an error of it. The
 * caller does not hold the setup lock. */
#pragma once

#include "gstgpuvecrunner.h"

/* For a caps @query on the chain's input, where @suitable is all that suits the
 * chain and the next element, which takes @accepted. */
void gst_gpuvec_explain_answer (GstGpuvecRunner *runner, GstQuery *query,
    GstCaps *suitable, GstCaps *accepted);

/* For an answered accept-caps @query on @sinkpad. */
void gst_gpuvec_explain_acceptance (
    GstGpuvecRunner *runner, GstPad *sinkpad, GstQuery *query);

/* Streaming. For a push that gave GST_FLOW_NOT_NEGOTIATED. */
void gst_gpuvec_explain_output (GstGpuvecRunner *runner);
