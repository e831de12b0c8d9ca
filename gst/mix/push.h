/* Hands results on. For the output's thread; @first is sink_0. */
#pragma once

#include "mix/mix.h"

/* Takes @output, which may be NULL. */
GstFlowReturn gst_gpuvec_mix_push (
    GstGpuvecMix *self, GstGpuvecMixPad *first, GstBuffer *output);
/* The frames that the latest job has left for later ones. */
GstFlowReturn gst_gpuvec_mix_push_backlog (
    GstGpuvecMix *self, GstGpuvecMixPad *first);
/* Those that waited to know where the items end. */
GstFlowReturn gst_gpuvec_mix_finish_frames (
    GstGpuvecMix *self, GstGpuvecMixPad *first);
