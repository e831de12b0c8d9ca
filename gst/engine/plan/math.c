#include "engine/plan/math.h"

#include <math.h>

const GvMathInfo gv_maths[GV_N_MATHS] = {
#define MATH(id, name, n_args, cost, range, real) \
  {name, n_args, cost, GV_RANGE_##range, #real},
#define EXACT_MATH(id, name, n_args, cost, range, real, integer) \
  {name, n_args, cost, GV_RANGE_##range, #real, #integer},
#define INTEGER_MATH(id, name, n_args, cost, range, integer) \
  {name, n_args, cost, GV_RANGE_##range, NULL, #integer},
#include "engine/plan/math.def"
};

#define divide(a, b) ((a) / (b))
#define root sqrt
#define multiply_add fma
#define min MIN
#define max MAX

static gdouble
evaluate_integers (GvMath math, gint64 a, gint64 b)
{
  typedef gint64 T;
  typedef guint64 U;

  switch (math) {
#define MATH(...)
#define EXACT_MATH(...)
#define INTEGER_MATH(id, name, n_args, cost, range, integer) \
  case GV_MATH_##id: { \
    integer; \
  }
#include "engine/plan/math.def"
    default:
      return NAN;
  }
}

gdouble
gv_math_evaluate (GvMath math, const gdouble args[GV_MAX_ARGS])
{
  typedef gdouble T;
  const T a = args[0], b = args[1], c = args[2];

  switch (math) {
#define MATH(id, name, n_args, cost, range, real) \
  case GV_MATH_##id: { \
    real; \
  }
#define EXACT_MATH(id, name, n_args, cost, range, real, integer) \
  MATH (id, name, n_args, cost, range, real)
#define INTEGER_MATH(...)
#include "engine/plan/math.def"
    default:
      return fabs (a) + fabs (b) < 0x1p52
          ? evaluate_integers (math, (gint64) a, (gint64) b)
          : NAN;
  }
}

void
gv_interval_include (GvInterval *range, gdouble value)
{
  if (value < range->low || isnan (value))
    range->low = value;
  if (value > range->high || isnan (value))
    range->high = value;
}

gdouble
gv_interval_peak (GvInterval range)
{
  return MAX (fabs (range.low), fabs (range.high));
}

static GvInterval
corners (GvMath math, const GvInterval *args)
{
  GvInterval result = {INFINITY, -INFINITY};
  guint count = 1;

  for (guint i = 0; i < gv_maths[math].n_args; i++)
    count *= 3;
  for (guint corner = 0; corner < count; corner++) {
    gdouble at[GV_MAX_ARGS] = {0};

    for (guint i = 0, rest = corner; i < gv_maths[math].n_args;
         i++, rest /= 3) {
      const GvInterval arg = args[i];

      at[i] = (gdouble[]){
          arg.low, arg.high, CLAMP (0, arg.low, arg.high)}[rest % 3];
    }
    gv_interval_include (&result, gv_math_evaluate (math, at));
  }
  return result;
}

static GvInterval
within (gdouble peak)
{
  return (GvInterval){-peak, peak};
}

GvInterval
gv_math_range (GvMath math, const GvInterval args[GV_MAX_ARGS])
{
  GvInterval either = args[1];

  switch (gv_maths[math].range) {
    case GV_RANGE_TRUTH:
      return (GvInterval){0, 1};
    case GV_RANGE_CHOICE:
      gv_interval_include (&either, args[2].low);
      gv_interval_include (&either, args[2].high);
      return either;
    case GV_RANGE_MIRRORED:
      if (!(gv_interval_peak (args[0]) <= 2 * args[1].low))
        return within (INFINITY);
      G_GNUC_FALLTHROUGH;
    case GV_RANGE_MASKED:
      return (GvInterval){0, args[1].high};
    case GV_RANGE_REMAINDER:
      return within (gv_interval_peak (args[1]));
    case GV_RANGE_QUOTIENT:
      return within (gv_interval_peak (args[0]));
    default:
      return corners (math, args);
  }
}
