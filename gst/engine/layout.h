/* How a stream's values lie in memory.
 *
 * A stream is a sequence of items: vectors, audio frames, video frames or
 * tensors. An item's elements are numbered in C order over its shape. All but
 * video are tight: element e of item i is at index i * elements + e. */
#pragma once

#include "engine/types.h"

typedef enum {
  GV_MEDIA_VECTORS,
  GV_MEDIA_AUDIO,
  GV_MEDIA_VIDEO,
  GV_MEDIA_TENSOR,
} GvMedia;

typedef struct {
  GvMedia media;
  GvType type;
  guint rank;
  /* Outermost first; the last axis is the vector. Video is (H, W, C), where C
   * is 1 or 3. */
  gsize shape[GV_MAX_RANK];

  /* Video only. Component c of pixel (y, x) is element
   * x * pixel_length + order[c] of row y. If pixel_length is 4, order[3] places
   * the alpha or filler byte. The row stride comes with each buffer. */
  guint pixel_length;
  guint8 order[4];
} GvLayout;

GvLayout gv_layout_vectors (GvType type, gsize length);

static inline gsize
gv_layout_length (const GvLayout *layout)
{
  return layout->shape[layout->rank - 1];
}

/* Counts axes from the vector's outwards; beyond the rank they are 1. */
gsize gv_layout_side (const GvLayout *layout, guint depth);

/* Whether items are frames or tensors, of which a buffer holds exactly one. */
static inline gboolean
gv_layout_is_framed (const GvLayout *layout)
{
  return layout->media == GV_MEDIA_VIDEO || layout->media == GV_MEDIA_TENSOR;
}

/* Samples and pixels keep their type through sgemv, and may turn to float. */
static inline gboolean
gv_layout_is_plain_data (const GvLayout *layout)
{
  return layout->media == GV_MEDIA_VECTORS || layout->media == GV_MEDIA_TENSOR;
}

/* How a chain's last @value leaves, if it came from @input. Video that has been
 * something else in between has a pixel_length of 0. */
GvLayout gv_layout_leaving (const GvLayout *value, const GvLayout *input);

/* The elements of one item, without alpha and filler. */
gsize gv_layout_elements (const GvLayout *layout);

/* Video: the bytes of a row's pixels, and GStreamer's default stride. */
gsize gv_layout_row_size (const GvLayout *layout);
gsize gv_layout_default_stride (const GvLayout *layout);

/* The bytes of one item; for video, at the default stride. */
gsize gv_layout_item_size (const GvLayout *layout);

/* Leading axes of 1 do not count. */
gboolean gv_layout_same_shape (const GvLayout *a, const GvLayout *b);
gboolean gv_layout_equal (const GvLayout *a, const GvLayout *b);

/* "(1080, 1920, 3)" */
gchar *gv_shape_to_string (guint rank, const gsize *shape);
/* "u8 video (1080, 1920, 3)" */
gchar *gv_layout_to_string (const GvLayout *layout);
