/* Makes an output buffer from the chain's input: runs the job, and carries over
 * the timestamps, flags and metas that are still true. For the streaming
 * thread. */
#pragma once

#include "stream/framer.h"
#include "stream/runner.h"

/* Takes @items from @framer, which is input 0's. @slices has the others, which
 * stay the caller's. @items is 0 for the runner's backlog. *@output is NULL if
 * they complete no frame. */
GstFlowReturn gst_gpuvec_output_make (GstGpuvecRunner *runner,
    GstGpuvecFramer *framer, GstGpuvecSlice slices[GV_MAX_INPUTS], gsize items,
    GstBuffer **output);
