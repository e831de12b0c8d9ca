/* A chain as the reference sees it: steps with their operands' values, and what
 * each step does to the stream's type and shape. */
#pragma once

#include "numbers.h"

#define REF_MAX_RANK 4

typedef enum {
  REF_ADD,
  REF_SUB,
  REF_MUL,
  REF_MIN,
  REF_MAX,
  REF_INC,
  REF_ADDINC,
  REF_NEG,
  REF_ABS,
  REF_CLAMP,
  REF_DIV, /* from here to sigmoid, never in integers */
  REF_POW,
  REF_SQRT,
  REF_EXP,
  REF_LOG,
  REF_TANH,
  REF_SIGMOID,
  REF_CAST,
  REF_SGEMV,
  REF_TENSOR,
  REF_PLANAR,
  REF_FLATTEN,
  REF_KERNEL, /* reverses each vector; with an operand, also scales to f32 */
  REF_N_OPS,
} RefOp;

extern const gchar *const ref_op_names[REF_N_OPS];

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

/* A stream between two steps. One item is a vector, a frame or a tensor. */
typedef struct {
  RefMedia media;
  RefShape shape; /* of an item; video is C, W, H */
  RefType type; /* what it would leave as */
  RefType working; /* what the value is: i64, f32 or f64 */
} RefStream;

/* A number has rank 0 and a list rank 1. */
typedef struct {
  RefShape shape;
  gboolean integer;
  RefNumber *values; /* NULL if there is no operand */
} RefOperand;

typedef struct {
  RefOp op;
  RefOperand operand; /* also clamp's LO, and sgemv's A */
  RefOperand second; /* clamp's HI, or sgemv's y */
  RefNumber alpha, beta;
  RefType type; /* of a cast */
} RefStep;

RefShape ref_shape (guint rank, const gsize *axes);
gsize ref_shape_count (const RefShape *shape);

/* Makes @stream a stream of @type, as it is on arrival or after a cast. */
void ref_stream_set_type (RefStream *stream, RefType type);
RefStream ref_stream_after (const RefStream *stream, const RefStep *step);

/* Whether @step is element-wise arithmetic that turns integers into f32. */
gboolean ref_step_needs_floats (const RefStep *step);
