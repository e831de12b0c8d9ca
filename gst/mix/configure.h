/* Keeps the program and the framers in step with the pads and their caps.
 * For the aggregator's thread. */
#pragma once

#include "mix/mix.h"

void gst_gpuvec_mix_take_caps (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event);
void gst_gpuvec_mix_apply_due_caps (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads);
gboolean gst_gpuvec_mix_has_plan_for (
    const GstGpuvecMix *self, const GstGpuvecMixPads *pads);
/* Does nothing unless pads or caps have changed. */
GstFlowReturn gst_gpuvec_mix_configure (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads);
/* Sets the framers and the pairing for a plan that has come into force. */
GstFlowReturn gst_gpuvec_mix_follow_plan (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads);
GstGpuvecPairing gst_gpuvec_mix_pairing (
    const GstGpuvecMix *self, const GstGpuvecMixPads *pads, guint slot);
