/* Random choices and numbers. */
#pragma once

#include "numbers.h"

typedef enum {
  REF_EDGE_VALUES, /* often limits, ties, NaN, infinities and subnormals */
  REF_PLAIN_VALUES,
  REF_SMALL_INTEGERS, /* whose sums are exact in any order */
  REF_LARGE_MEAN, /* and a small spread */
  /* Plain, with a few runs of one edge value. They leave some long rows whole.
   */
  REF_RUNS,
} RefFlavour;

#define REF_PICK(rand, array) \
  ((array)[ref_draw_below (rand, G_N_ELEMENTS (array))])

guint ref_draw_below (GRand *rand, gsize limit);
/* TRUE once in @times. */
gboolean ref_draw_chance (GRand *rand, guint times);
/* From 1 to @limit; often 1, a prime, or next to a power of two. */
gsize ref_draw_size (GRand *rand, gsize limit);
RefType ref_draw_type (GRand *rand, gboolean with_f64);

/* Values that @type holds: for a stream, and smaller ones for an operand. */
RefNumber ref_draw_sample (GRand *rand, RefType type, RefFlavour flavour);
RefNumber ref_draw_operand (GRand *rand, RefType type, RefFlavour flavour);
/* Makes @count plain @samples into REF_RUNS. */
void ref_draw_runs (GRand *rand, RefType type, RefNumber *samples, gsize count);
