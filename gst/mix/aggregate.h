/* Makes one output buffer from what the pads have. */
#pragma once

#include "mix/mix.h"

GstFlowReturn gst_gpuvec_mix_aggregate (GstAggregator *base, gboolean timeout);
GstClockTime gst_gpuvec_mix_next_time (GstAggregator *base);
