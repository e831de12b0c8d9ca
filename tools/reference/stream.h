/* Streams and operands: their types and shapes, and how they meet. */
#pragma once

#include "coding.h"
#include "numbers.h"

#define REF_MAX_RANK 4

typedef enum {
  REF_UNTYPED,
  REF_VECTORS,
  REF_AUDIO,
  REF_VIDEO,
  REF_TENSORS,
} RefMedia;

/* Axes are innermost first, and 1 from @rank on. */
typedef struct {
  guint rank;
  gsize axes[REF_MAX_RANK];
} RefShape;

/* A set of axes has a bit for each, and the lowest is the vector's. */
#define REF_VECTOR_AXIS 1U
#define REF_ALL_AXES ((1U << REF_MAX_RANK) - 1)

/* A stream between two steps. One item is a vector, a frame or a tensor. */
typedef struct {
  RefMedia media;
  RefShape shape; /* of an item; video is C, W, H */
  RefType type; /* what it would leave as */
  RefType working; /* what the value is: i64, f32 or f64 */
  gboolean was_tensor; /* so the input's pixel format is forgotten */
  guint bits; /* that the samples use of an integer type */

  RefCoding coding;
  gboolean mosaic; /* a demosaic follows, so 2 x 2 files repeat */
  gboolean blue_first; /* after `bgr`, whenever there are three components */

  gboolean was_cast;
  gboolean scales_back; /* after `unit`, if it leaves as audio or video */
  RefType home_type; /* which it then gets, unless it has three components */
  guint home_bits;
} RefStream;

/* A number has rank 0 and a list rank 1. */
typedef struct {
  RefShape shape;
  gboolean integer;
  RefNumber *values; /* NULL if there is no operand, or it is `prev` */
  gboolean previous;
} RefOperand;

RefShape ref_shape (guint rank, const gsize *axes);
gsize ref_shape_count (const RefShape *shape);
RefShape ref_shape_without_leading_ones (const RefShape *shape);

/* Makes @stream a stream of @type, as it is on arrival or after a cast. */
void ref_stream_set_type (RefStream *stream, RefType type);
/* What an integer becomes when it meets a float. */
RefType ref_stream_float_type (const RefStream *stream);

/* The element one item before @index. The first item is its own. */
gsize ref_stream_previous (const RefStream *stream, gsize index);

/* The value of @operand that meets element @index of @stream. */
RefNumber ref_operand_at (
    const RefOperand *operand, const RefStream *stream, gsize index);
/* An operand's value as a computation in i64, f32 or f64 reads it. */
RefNumber ref_read_as (RefType type, RefNumber value);
