/* How a stream's values lie in memory.
 *
 * A stream is a sequence of items: vectors, audio frames, video frames or
 * tensors. An item's elements are numbered in C order over its shape. All but
 * video are tight: element e of item i is at index i * elements + e. */
#pragma once

#include "engine/error.h"
#include "engine/types.h"

typedef enum {
  GV_MEDIA_VECTORS,
  GV_MEDIA_AUDIO,
  GV_MEDIA_VIDEO,
  GV_MEDIA_TENSOR,
} GvMedia;

#define GV_MAX_PLANES 3
/* Of a frame that a colour or geometry step reads or makes. */
#define GV_MAX_FRAME_SIDE 32768
/* The component after the colours. */
#define GV_ALPHA 3

typedef enum {
  GV_PIXELS_PACKED, /* gray or RGB, which any step can read */
  GV_PIXELS_BAYER, /* lies like gray */
  GV_PIXELS_PLANAR, /* R, G and B */
  GV_PIXELS_YUV,
} GvPixels;

typedef enum {
  GV_FIELDS_NEVER,
  GV_FIELDS_ALWAYS,
  GV_FIELDS_SOMETIMES, /* each job says; see GV_PARAM_HAS_FIELDS */
} GvFields;

/* For pixel (y, x) it is element @first + @step * (x >> @x_shift) of row
 * y >> @y_shift of its plane. */
typedef struct {
  guint plane, first, step, x_shift, y_shift;
} GvComponent;

/* Video that only a colour step can read. It is all zeros for any other, and
 * what does not bear on a format's numbers is zero too. */
typedef struct {
  GvPixels pixels;
  /* In bytes, for a buffer that has no video meta. */
  gsize size, offsets[GV_MAX_PLANES], strides[GV_MAX_PLANES];

  gchar pattern[5]; /* Bayer: such as "rggb" */
  gboolean is_big_endian; /* Bayer */

  GvComponent components[3]; /* planar and YUV */
  guint shift; /* the low bits of an element that are not used */
  gdouble kr, kb; /* YUV: the weights of red and blue in Y */
  gboolean is_full_range;
  gboolean is_cosited_x, is_cosited_y; /* else chroma lies between its pixels */
  GvFields fields; /* for 4:2:0 */
} GvEncoding;

/* How audio lies whose samples steps see as another type. */
typedef enum {
  GV_SAMPLES_PLAIN,
  GV_SAMPLES_U8, /* i8, plus GV_U8_SILENCE */
  GV_SAMPLES_S24, /* the upper three bytes of an i32 */
  GV_SAMPLES_S24_32, /* the same, and a fourth that is not read */
} GvSamples;

#define GV_U8_SILENCE 128

typedef struct {
  GvMedia media;
  GvType type;
  guint rank;
  /* Outermost first; the last axis is the vector. Video is (H, W, C), where C
   * is 1 or 3. */
  gsize shape[GV_MAX_RANK];
  guint bits; /* of the full scale, if that is less than the type's; else 0 */

  /* Video only. Component c of pixel (y, x) is element
   * x * pixel_length + order[c] of row y. If pixel_length is 4, order[GV_ALPHA]
   * places the alpha or filler byte. Planar and YUV video have a pixel_length
   * of 0. The row strides come with each buffer. */
  guint pixel_length;
  guint8 order[4];
  gboolean has_alpha; /* and not filler; equal layouts may differ in this */
  GvEncoding encoding;

  GvSamples samples; /* of a stream; a chain's value is always plain */

  /* Of a chain's value alone. */
  gboolean is_bgr; /* three components are B, G, R */
  gboolean is_cast; /* the type is not the stream's own */
  gboolean is_unit; /* full scale is 1, and audio or video is scaled back */
} GvLayout;

/* One plane of a frame, in bytes, at the default offset and stride. */
typedef struct {
  gsize offset, stride, row_size, n_rows;
} GvPlane;

GvLayout gv_layout_vectors (GvType type, gsize length);

static inline gsize
gv_layout_length (const GvLayout *layout)
{
  return layout->shape[layout->rank - 1];
}

/* What floats are computed in. */
static inline GvType
gv_layout_float_type (const GvLayout *layout)
{
  return layout->type == GV_TYPE_F64 ? GV_TYPE_F64 : GV_TYPE_F32;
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

/* Of the full scale of its integers. */
guint gv_layout_bits (const GvLayout *layout);
/* The integer that `unit` makes 1. */
gdouble gv_layout_full_scale (const GvLayout *layout);

/* Leading 1s mean nothing, so there may be as many as a step needs. */
void gv_layout_extend (GvLayout *layout, guint rank);
/* Fails if it has more elements than a job may. */
gboolean gv_layout_check_size (const GvLayout *layout, GError **error);

/* The elements of one item, without alpha and filler. */
gsize gv_layout_elements (const GvLayout *layout);

/* 1 for all but video. */
guint gv_layout_n_planes (const GvLayout *layout);
GvPlane gv_layout_plane (const GvLayout *video, guint index);

/* Of the first plane: the bytes of a row's pixels, and the default stride. */
gsize gv_layout_row_size (const GvLayout *layout);
gsize gv_layout_default_stride (const GvLayout *layout);

/* The bytes of one element. */
gsize gv_layout_value_size (const GvLayout *layout);
/* The bytes of one item; for video, at the default stride. */
gsize gv_layout_item_size (const GvLayout *layout);

/* Leading axes of 1 do not count. */
gboolean gv_layout_same_shape (const GvLayout *a, const GvLayout *b);
gboolean gv_layout_equal (const GvLayout *a, const GvLayout *b);

/* "(1080, 1920, 3)" */
gchar *gv_shape_to_string (guint rank, const gsize *shape);
/* "u8 video (1080, 1920, 3)" */
gchar *gv_layout_to_string (const GvLayout *layout);
