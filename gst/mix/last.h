/* An input's last frame, which repeats after a seek beyond its end. */
#pragma once

#include "mix/mix.h"

/* For @pad's upstream thread, as its stream or segment ends. */
void gst_gpuvec_mix_keep_last_frame (GstGpuvecMix *self, GstGpuvecMixPad *pad);
/* Whether it is video of one frame. It may wait to see. */
gboolean gst_gpuvec_mix_pad_is_picture (GstGpuvecMixPad *pad);
/* For the aggregator's thread, when @pad is spent without a frame. Makes it
 * hold its last one if that is to be had; NEED_DATA while it is fetched. */
GstFlowReturn gst_gpuvec_mix_recall_last_frame (
    GstGpuvecMix *self, GstGpuvecMixPad *first, GstGpuvecMixPad *pad);
