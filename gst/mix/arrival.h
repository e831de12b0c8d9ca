/* Makes inputs choose their formats in one order, however they arrive: first
 * those that have no choice, then sink_0, then the rest. A converter chooses
 * from the answer to its caps query, so that is where its thread waits. */
#pragma once

#include "mix/mix.h"

/* Whether it has caps, or has shown that it will have none. */
gboolean gst_gpuvec_mix_pad_has_arrived (GstGpuvecMixPad *pad);
/* Blocks the thread that is about to choose @pad's format. */
void gst_gpuvec_mix_await_turn (GstGpuvecMix *self, GstGpuvecMixPad *pad);
/* Lets inputs that could not wait choose again, before their first buffer. */
void gst_gpuvec_mix_ask_again (GstGpuvecMix *self);
/* sink_0 is asked to accept its caps by the thread that sends them, which may
 * go on to another input before they are through a queue. */
void gst_gpuvec_mix_note_accept_caps (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstQuery *query);
