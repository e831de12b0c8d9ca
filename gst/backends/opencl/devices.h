/* Walks the platforms and describes their devices. */
#pragma once

#include "backends/opencl/session.h"

gboolean gv_cl_enumerate (GArray *devices, GError **error);
cl_int gv_cl_find_extension (
    cl_device_id device, const gchar *name, gboolean *found);
/* The year and week of Intel's GPU driver, such as 22.43; 0 for another. */
gdouble gv_cl_intel_release (const GvDeviceInfo *info);
