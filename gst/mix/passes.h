/* Seeks that do not flush, and segments that end without EOS, as in a loop.
 *
 * Each such seek starts a pass. It reaches the inputs at different places, so
 * data pairs only within a pass, and a pass ends with sink_0's. */
#pragma once

#include "mix/mix.h"

void gst_gpuvec_mix_note_seek (GstGpuvecMix *self, GstEvent *seek);
/* A copy, without the passes. */
GstGpuvecSeeks gst_gpuvec_mix_seeks (GstGpuvecMix *self);
gint gst_gpuvec_mix_pass_of (GstGpuvecMix *self, GstEvent *event);
/* For @pad's upstream thread. FALSE if the event must go no further. */
void gst_gpuvec_mix_note_segment (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event);
gboolean gst_gpuvec_mix_note_segment_done (GstGpuvecMixPad *pad);
/* For the aggregator's thread. */
void gst_gpuvec_mix_begin_segment (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event);
void gst_gpuvec_mix_end_segment (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event);
/* Takes sink_0's SEGMENT_DONE, and sends it on. */
void gst_gpuvec_mix_finish_pass (
    GstGpuvecMix *self, GstGpuvecMixPad *first, GstEvent *event);
