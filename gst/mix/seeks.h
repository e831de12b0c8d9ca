/* Sends a seek to every input. */
#pragma once

#include "mix/mix.h"

gboolean gst_gpuvec_mix_seek (GstGpuvecMix *self, GstEvent *event);
