/* The table of primitives, from math.def. */
#pragma once

#include <glib.h>

#define GV_MAX_ARGS 3

typedef enum {
#define MATH(id, ...) GV_MATH_##id,
#define EXACT_MATH MATH
#define INTEGER_MATH MATH
#include "engine/plan/math.def"
  GV_N_MATHS,
} GvMath;

/* How an integer result's range follows from its arguments'. */
typedef enum {
  GV_RANGE_CORNERS, /* its extremes are at theirs, or at 0 */
  GV_RANGE_BOUND, /* the same, and it cannot overflow */
  GV_RANGE_WHOLE, /* a rounding, which leaves an integer as it is */
  GV_RANGE_QUOTIENT,
  GV_RANGE_REMAINDER,
  GV_RANGE_TRUTH, /* the integer 1 or 0, whatever the arguments' type */
  GV_RANGE_CHOICE, /* b or c */
  GV_RANGE_MASKED, /* from 0 to b */
  GV_RANGE_MIRRORED, /* the same, if a is at most 2b from 0 */
} GvRangeRule;

typedef struct {
  const gchar *name;
  guint n_args;
  guint cost;
  GvRangeRule range;
  const gchar *float_code; /* NULL if it needs integers */
  const gchar *integer_code; /* NULL if it needs floats */
} GvMathInfo;

extern const GvMathInfo gv_maths[GV_N_MATHS];

/* NaN where nothing can be said. */
typedef struct {
  gdouble low, high;
} GvInterval;

/* Widens @range to hold @value. A NaN stays. */
void gv_interval_include (GvInterval *range, gdouble value);
/* The largest magnitude. */
gdouble gv_interval_peak (GvInterval range);

/* In doubles, whatever the types. */
gdouble gv_math_evaluate (GvMath math, const gdouble args[GV_MAX_ARGS]);
/* Holds every result for integers, short of overflow. */
GvInterval gv_math_range (GvMath math, const GvInterval args[GV_MAX_ARGS]);
