#pragma once

#include <gst/gst.h>

GType gst_gpuvec_mix_get_type (void);
