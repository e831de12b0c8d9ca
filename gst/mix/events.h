/* Events of gpuvecmix, in both directions. */
#pragma once

#include "mix/mix.h"

void gst_gpuvec_mix_install_events (GstAggregatorClass *klass);
