/* Answers caps queries on the inputs, so that their converters make them fit
 * each other. */
#pragma once

#include "mix/mix.h"

void gst_gpuvec_mix_answer_caps (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstQuery *query);
