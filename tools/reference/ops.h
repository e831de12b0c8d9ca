/* The steps, and the operations that only formulas have. Seeded cases depend on
 * their numbers, so new ones go at the end. */
#pragma once

#include <glib.h>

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
  REF_FLOOR,
  REF_CEIL,
  REF_TRUNC,
  REF_ROUND,
  REF_SQUARE,
  REF_FLOORDIV,
  REF_MOD,
  REF_TRUNCDIV,
  REF_GT,
  REF_GE,
  REF_LT,
  REF_LE,
  REF_EQ,
  REF_NE,
  REF_DIV, /* from here to sigmoid, never in integers */
  REF_POW,
  REF_SQRT,
  REF_EXP,
  REF_LOG,
  REF_LOG2,
  REF_LOG10,
  REF_SIN,
  REF_COS,
  REF_TANH,
  REF_SIGMOID,
  REF_CAST,
  REF_SGEMV,
  REF_LUT,
  REF_EXPR,
  REF_RESHAPE, /* from here to video, values only move */
  REF_SLICE,
  REF_TENSOR, /* from here to video, only on frames and tensors */
  REF_PLANAR,
  REF_FLATTEN,
  REF_TRANSPOSE,
  REF_VIDEO_STEP,
  REF_KERNEL, /* reverses each vector, or `prev`; a number scales it to f32 */
  REF_UNIT,
  REF_RGB, /* from here to conv, only on pictures */
  REF_BGR,
  REF_LUMA,
  REF_DEMOSAIC,
  REF_RESIZE,
  REF_LETTERBOX,
  REF_CROP,
  REF_FLIP,
  REF_ROTATE,
  REF_REMAP,
  REF_BLUR,
  REF_CONV,
  REF_ATAN2, /* from here to not, only in formulas */
  REF_WHERE,
  REF_AND,
  REF_OR,
  REF_NOT,
  REF_SUM, /* from here to autorange, of a row of values */
  REF_MEAN,
  REF_RMS,
  REF_NORM,
  REF_STD,
  REF_AMIN,
  REF_AMAX,
  REF_ARGMIN,
  REF_ARGMAX,
  REF_TOPK,
  REF_ARGTOPK,
  REF_SOFTMAX,
  REF_NORMALIZE,
  REF_STANDARDIZE,
  REF_AUTORANGE,
  REF_EMA,
  REF_DELAY, /* from here to rfft, of signals */
  REF_FIR,
  REF_FRAME,
  REF_RFFT,
  REF_N_OPS,
} RefOp;

extern const gchar *const ref_op_names[REF_N_OPS];

static inline gboolean
ref_op_is_arithmetic (RefOp op)
{
  return op <= REF_SIGMOID;
}

static inline gboolean
ref_op_compares (RefOp op)
{
  return op >= REF_GT && op <= REF_NE;
}

static inline gboolean
ref_op_is_logic (RefOp op)
{
  return op >= REF_AND && op <= REF_NOT;
}

static inline gboolean
ref_op_is_always_float (RefOp op)
{
  return (op >= REF_DIV && op <= REF_SIGMOID) || op == REF_ATAN2;
}

static inline gboolean
ref_op_needs_pictures (RefOp op)
{
  return op >= REF_RGB && op <= REF_CONV;
}

static inline gboolean
ref_op_needs_frames (RefOp op)
{
  return (op >= REF_TENSOR && op <= REF_VIDEO_STEP) ||
      ref_op_needs_pictures (op);
}

static inline gboolean
ref_op_is_colour (RefOp op)
{
  return op >= REF_RGB && op <= REF_DEMOSAIC;
}

static inline gboolean
ref_op_is_geometry (RefOp op)
{
  return op >= REF_RESIZE && op <= REF_REMAP;
}

static inline gboolean
ref_op_takes_rows (RefOp op)
{
  return op >= REF_SUM && op <= REF_AUTORANGE;
}

static inline gboolean
ref_op_drops_axes (RefOp op)
{
  return op >= REF_SUM && op <= REF_ARGMAX;
}

static inline gboolean
ref_op_takes_the_best (RefOp op)
{
  return op == REF_TOPK || op == REF_ARGTOPK;
}

static inline gboolean
ref_op_ranks (RefOp op)
{
  return op >= REF_AMIN && op <= REF_ARGTOPK;
}

static inline gboolean
ref_op_gives_indices (RefOp op)
{
  return op == REF_ARGMIN || op == REF_ARGMAX || op == REF_ARGTOPK;
}

static inline gboolean
ref_op_takes_signals (RefOp op)
{
  return op >= REF_DELAY && op <= REF_RFFT;
}

/* As a function in a formula, so with the value. */
guint ref_op_count_arguments (RefOp op);
