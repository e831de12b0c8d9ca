/* Inputs whose samples have another scale than sink_0's. */
#pragma once

#include "mix/mix.h"

/* A gain has no scale in common with the value: as an integer, 0.5 would be
 * 16384. So an input that is one may stay float. */
gboolean gst_gpuvec_mix_is_gain (
    GstGpuvecMix *self, const GstGpuvecMixPad *pad);

/* How many steps come before the first that reads input @slot. @chain may be
 * NULL. */
guint gst_gpuvec_mix_steps_before (const GvChain *chain, guint slot);

/* The kinds of step that @pad's input goes through before it meets the value.
 */
GvStepFlags gst_gpuvec_mix_shared_steps (
    GstGpuvecMix *self, const GstGpuvecMixPad *pad);

/* Sets @other's converted_caps, or warns. For the aggregator's thread. */
void gst_gpuvec_mix_match_scale (
    GstGpuvecMix *self, const GstGpuvecMixPad *first, GstGpuvecMixPad *other);
/* Warns if a step before `stack` sets sink_0 apart from the rest of the batch.
 */
void gst_gpuvec_mix_check_batch (GstGpuvecMix *self);
/* Takes @buffer, which came to @pad, and gives it in its converted_caps. NULL,
 * with an error posted, if it fails. */
GstBuffer *gst_gpuvec_mix_convert_input (
    GstGpuvecMix *self, const GstGpuvecMixPad *pad, GstBuffer *buffer);
/* The same for samples that are interleaved, whatever the caps say. */
GstBuffer *gst_gpuvec_mix_convert_samples (
    GstGpuvecMix *self, GstBuffer *buffer, GstCaps *from, GstCaps *to);
