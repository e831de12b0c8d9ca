/* Modules and their kernels: from a native binary, from libocloc's SPIR-V, or
 * by the driver's own OpenCL C compiler. */
#pragma once

#include "backends/levelzero/session.h"

GvCode *gv_ze_compile (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error);
void gv_ze_code_destroy (GvZeCode *code);
/* Fails if nothing here can compile OpenCL C for the device. */
gboolean gv_ze_find_compiler (const GvDeviceInfo *info, GError **error);
