/* The kinds of workload that convert colours, resample or filter a frame. Their
 * type is that of the output; every input is of bytes. */
#pragma once

#include "kinds.h"

GV_DECLARE_KIND (letterbox);
GV_DECLARE_KIND (nv12);
GV_DECLARE_KIND (demosaic);
GV_DECLARE_KIND (antialias);
GV_DECLARE_KIND (blur);

gboolean gv_define_blur_gray (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error);
