#pragma once

#include <gst/gst.h>

GType gst_gpuvec_op_get_type (void);
