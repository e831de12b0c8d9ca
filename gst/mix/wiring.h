/* Makes pads, and sees that they are linked. */
#pragma once

#include "mix/mix.h"

GstAggregatorPad *gst_gpuvec_mix_create_pad (GstAggregator *base,
    GstPadTemplate *template, const gchar *name, const GstCaps *caps);
/* An unlinked pad would stall the aggregator for ever. If there is one, this
 * posts an error after the grace, unless it has been linked by then. */
void gst_gpuvec_mix_watch_wiring (GstGpuvecMix *self);
void gst_gpuvec_mix_stop_watching (GstGpuvecMix *self);
