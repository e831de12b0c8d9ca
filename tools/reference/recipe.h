/* What the recipes share. */
#pragma once

#include "case.h"

#define REF_PACKED_FORMATS 12

/* Fields of a RefRecipe. */
#define OPS(...) \
  .ops = {__VA_ARGS__}, \
  .n_ops = sizeof ((RefOp[]){__VA_ARGS__}) / sizeof (RefOp)
#define VIDEO(name) .media = REF_VIDEO, .video = GST_VIDEO_FORMAT_##name

/* The video that any chain takes. */
extern const GstVideoFormat ref_packed_formats[REF_PACKED_FORMATS];

RefOp ref_draw_op_between (GRand *rand, RefOp first, RefOp last);
/* A step that comes before `unit` among the RefOps. */
RefOp ref_draw_plain_op (GRand *rand, RefMedia media, const RefDevice *device);
