/* The kinds of workload that convert colours, resample or filter a frame. Each
 * has a function that defines it, and one that computes it value by value. */
#pragma once

#include "workload.h"

/* @type is that of the output; every input is of bytes. */
#define GV_DECLARE_PICTURE(name) \
  gboolean gv_define_##name ( \
      GvWorkload *self, GvType type, const gsize *sizes, GError **error); \
  gdouble gv_expect_##name ( \
      const GvWorkload *self, gsize index, gdouble *tolerance)

GV_DECLARE_PICTURE (letterbox);
GV_DECLARE_PICTURE (nv12);
GV_DECLARE_PICTURE (demosaic);
GV_DECLARE_PICTURE (antialias);
GV_DECLARE_PICTURE (blur);

gboolean gv_define_blur_gray (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error);
