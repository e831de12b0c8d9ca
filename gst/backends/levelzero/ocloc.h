/* OpenCL C to SPIR-V, in this process, with Intel's libocloc. Safe from any
 * thread. The caller guards the signal handlers. */
#pragma once

#include "engine/backend.h"

#define GV_OCLOC_ADVICE \
  "install Intel's libocloc (package intel-ocloc, or intel-opencl-icd where " \
  "there is no such package)"

gboolean gv_ocloc_load (GError **error);
/* Fills in @info's compiler. */
void gv_ocloc_identify (GvDeviceInfo *info);

/* Faulty @text is GV_ERROR_BUILD, with the log. A compiler that is missing or
 * does not work is GV_ERROR_NO_DEVICE. */
GBytes *gv_ocloc_compile (const GvDeviceInfo *info, const gchar *text,
    const gchar *options, GError **error);
