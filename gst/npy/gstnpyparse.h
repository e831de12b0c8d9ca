#pragma once

#include <gst/gst.h>

GType gst_gpuvec_npy_parse_get_type (void);
