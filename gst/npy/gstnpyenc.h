#pragma once

#include <gst/gst.h>

GType gst_gpuvec_npy_enc_get_type (void);
