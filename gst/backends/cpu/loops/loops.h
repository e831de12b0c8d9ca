/* The inner loops. This folder is compiled once for each tier, and calls
 * nothing but the C library. Data may have any alignment. */
#pragma once

#include "engine/plan.h"

/* Runs over @n elements. Unless a table below says otherwise, @at[0] is the
 * result, @at[1] the value and @at[2] the operand. The result may be the value
 * itself if their elements have one size; nothing else overlaps. */
typedef void (*GvLoop) (void *const *at, gsize n);

#define GV_MAX_PLANES GV_SMALL_MATRIX
#define GV_MAX_ADDRESSES (GV_MAX_PLANES + 2)
#define GV_N_SIZES 4 /* elements of 1, 2, 4 and 8 bytes */

/* By [from][to]. f16 converts only to f32, and from f32 and f64. */
typedef struct {
  GvLoop saturate[GV_N_TYPES][GV_N_TYPES];
  GvLoop wrap[GV_N_TYPES][GV_N_TYPES]; /* between integers */
} GvConvertLoops;

/* By [step][type], for i16, i32 and i64, which wrap, and for f32 and f64. */
typedef struct {
  GvLoop with_array[GV_STEP_CAST][GV_N_TYPES];
  GvLoop with_number[GV_STEP_CAST][GV_N_TYPES]; /* or with no operand */
  /* f32 times a number; if that is 0, a result that adds nothing to a sum. */
  GvLoop weigh;
} GvStepLoops;

/* By [log2 of the element size][planes], from 2 planes. @n counts vectors,
 * @at[0] has them interleaved, and the planes follow. */
typedef struct {
  GvLoop split[GV_N_SIZES][GV_MAX_PLANES + 1];
  GvLoop merge[GV_N_SIZES][GV_MAX_PLANES + 1];
} GvShuffleLoops;

typedef struct {
  gsize rows, columns;
  const gfloat *values; /* row by row, or packed */
} GvMatrix;

typedef struct {
  /* By columns: one row of a small matrix, @at[1], times the planes after it.
   */
  GvLoop mix[GV_MAX_PLANES + 1];

  /* The floats that packing needs; 0 if the matrix is best left as it is. */
  gsize (*packed_count) (const GvMatrix *matrix);
  void (*pack) (const GvMatrix *matrix, gfloat *packed);
  /* @n tight f32 vectors. The matrix is packed if that is needed. */
  void (*multiply) (const GvMatrix *matrix, void *out, const void *in, gsize n);
} GvProductLoops;

typedef struct {
  const GvConvertLoops *convert;
  const GvStepLoops *steps;
  const GvShuffleLoops *shuffle;
  const GvProductLoops *product;
} GvLoops;

#define GV_PASTE_(a, b) a##_##b
#define GV_PASTE(a, b) GV_PASTE_ (a, b)

#define GV_DECLARE_LOOPS(tier) \
  extern const GvConvertLoops GV_PASTE (gv_convert_loops, tier); \
  extern const GvStepLoops GV_PASTE (gv_step_loops, tier); \
  extern const GvShuffleLoops GV_PASTE (gv_shuffle_loops, tier); \
  extern const GvProductLoops GV_PASTE (gv_product_loops, tier)

#define GV_LOOPS(tier) \
  { \
    &GV_PASTE (gv_convert_loops, tier), &GV_PASTE (gv_step_loops, tier), \
        &GV_PASTE (gv_shuffle_loops, tier), &GV_PASTE (gv_product_loops, tier) \
  }
