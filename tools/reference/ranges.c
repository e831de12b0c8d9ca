#include "ranges.h"

/* The OpenCL specification's bounds, in ulp. */
#define EXP_ULP 3
#define LOG_ULP 3
#define TANH_ULP 5
#define POW_ULP 16

static gboolean
comes_before (RefNumber a, RefNumber b)
{
  return a < b || (a == b && signbit (a) && !signbit (b));
}

static gboolean
has_numbers (const RefRange *range)
{
  return range->low <= range->high;
}

void
ref_range_include (RefRange *range, RefNumber value)
{
  if (isnan (value)) {
    range->nan = TRUE;
    return;
  }
  if (comes_before (value, range->low))
    range->low = value;
  if (comes_before (range->high, value))
    range->high = value;
}

RefRange
ref_range_of (RefNumber value)
{
  return isnan (value) ? (RefRange){INFINITY, -INFINITY, TRUE}
                       : (RefRange){value, value, FALSE};
}

gboolean
ref_range_contains (const RefRange *range, RefNumber value)
{
  if (isnan (value))
    return range->nan;
  return !comes_before (value, range->low) &&
      !comes_before (range->high, value);
}

static void
include_range (RefRange *range, RefRange other)
{
  range->nan |= other.nan;
  if (has_numbers (&other)) {
    ref_range_include (range, other.low);
    ref_range_include (range, other.high);
  }
}

static void
include_zeros (RefRange *range)
{
  ref_range_include (range, -0.0L);
  ref_range_include (range, 0.0L);
}

static RefRange
allow_flush (RefRange x, RefType type, const RefDevice *device)
{
  if (device->flushes_subnormals && type == REF_F32 && x.low < FLT_MIN &&
      x.high > -FLT_MIN && (x.low != 0 || x.high != 0))
    include_zeros (&x);
  return x;
}

static RefRange
whole_type (RefType type)
{
  return (RefRange){ref_types[type].min, ref_types[type].max};
}

RefRange
ref_range_convert (RefRange x, RefType from, RefType to, gboolean wrap,
    const RefDevice *device)
{
  RefRange result = REF_NOTHING;

  if (from == to)
    return x;
  if (wrap && !ref_is_float (from) && !ref_is_float (to)) {
    result = (RefRange){ref_wrap (to, x.low), ref_wrap (to, x.high)};
    return result.high - result.low == x.high - x.low ? result
                                                      : whole_type (to);
  }

  x = allow_flush (x, from, device);
  if (x.nan)
    ref_range_include (&result, ref_round (to, NAN));
  if (has_numbers (&x)) {
    ref_range_include (&result, ref_round (to, x.low));
    ref_range_include (&result, ref_round (to, x.high));
  }
  return allow_flush (result, to, device);
}

/* Sets *@wrapped if the true result needs more than 64 bits. */
static RefNumber
integer_result (RefOp op, gint64 x, gint64 b, gboolean *wrapped)
{
  gint64 result = x;

  if (op == REF_ADD)
    *wrapped |= __builtin_add_overflow (x, b, &result);
  else if (op == REF_SUB)
    *wrapped |= __builtin_sub_overflow (x, b, &result);
  else if (op == REF_MUL)
    *wrapped |= __builtin_mul_overflow (x, b, &result);
  else if (op == REF_NEG || (op == REF_ABS && x < 0))
    *wrapped |= __builtin_sub_overflow (0, x, &result);
  else if ((op == REF_MIN && b < x) || (op == REF_MAX && b > x))
    result = b;
  return result;
}

static RefRange
apply_to_integers (RefOp op, RefRange x, gint64 b)
{
  const RefNumber points[] = {x.low, x.high, CLAMP (0, x.low, x.high)};
  RefRange result = REF_NOTHING;
  gboolean wrapped = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (points); i++)
    ref_range_include (
        &result, integer_result (op, (gint64) points[i], b, &wrapped));
  return wrapped && x.low != x.high ? whole_type (REF_I64) : result;
}

/* The floats of @type that are at most @ulps from @exact. */
static RefRange
within (RefType type, RefNumber exact, gdouble ulps)
{
  RefNumber error, low, high;

  if (!isfinite (exact))
    return ref_range_of (exact);
  error = ulps * ref_ulp (type, exact);
  low = ref_round (type, exact - error);
  high = ref_round (type, exact + error);
  if (isfinite (low) && low < exact - error)
    low = ref_round (type, low + ref_ulp (type, exact - error));
  if (isfinite (high) && high > exact + error)
    high = ref_round (type, high - ref_ulp (type, exact + error));
  return (RefRange){low == 0 ? -0.0L : low, high == 0 ? 0.0L : high};
}

/* A double holds more than twice a float's digits, so rounding twice does no
 * harm to the basic operations. */
static RefRange
rounded (RefType type, gdouble value)
{
  return ref_range_of (ref_round (type, value));
}

static RefRange
float_result (RefOp op, RefType type, gdouble x, gdouble b)
{
  RefRange result;

  switch (op) {
    case REF_ADD:
      return rounded (type, x + b);
    case REF_SUB:
      return rounded (type, x - b);
    case REF_MUL:
      return rounded (type, x * b);
    case REF_NEG:
      return ref_range_of (-x);
    case REF_ABS:
      return ref_range_of (fabs (x));
    case REF_DIV:
      return rounded (type, x / b);
    case REF_SQRT:
      return rounded (type, sqrt (x));
    case REF_POW:
      /* glibc's powl (-inf, -2^63) is inf on x86. */
      return within (type, isinf (x) ? pow (x, b) : powl (x, b), POW_ULP);
    case REF_EXP:
      return within (type, expl (x), EXP_ULP);
    case REF_LOG:
      return within (type, logl (x), LOG_ULP);
    case REF_TANH:
      return within (type, tanhl (x), TANH_ULP);
    default:
      result = ref_range_of (op == REF_MIN ? fmin (x, b) : fmax (x, b));
      if (x == 0 && b == 0)
        include_zeros (&result);
      return result;
  }
}

/* OpenCL has no sigmoid, so its bound is that of its formula. */
static RefRange
sigmoid_result (RefType type, gdouble x, const RefDevice *device)
{
  RefRange sum = ref_range_apply (
      REF_ADD, type, float_result (REF_EXP, type, -x, 0), 1, device);
  RefRange result = ref_range_of (ref_round (type, 1 / (1 + expl (-x))));

  if (has_numbers (&sum)) {
    include_range (&result, float_result (REF_DIV, type, 1, (gdouble) sum.low));
    include_range (
        &result, float_result (REF_DIV, type, 1, (gdouble) sum.high));
  }
  return result;
}

static RefRange
apply_to_floats (
    RefOp op, RefType type, RefRange x, gdouble b, const RefDevice *device)
{
  /* Between these points every operation is monotonic, or NaN throughout. */
  const RefNumber points[] = {x.low, x.high, NAN, -1, -0.0L, 0.0L, 1,
      ref_types[type].min, ref_types[type].max};
  gboolean single = !x.nan && !comes_before (x.low, x.high);
  RefRange result = REF_NOTHING;

  for (gsize i = 0; i < (single ? 1 : G_N_ELEMENTS (points)); i++) {
    gdouble point = (gdouble) points[i];

    if (!ref_range_contains (&x, point))
      continue;
    include_range (&result,
        op == REF_SIGMOID ? sigmoid_result (type, point, device)
                          : float_result (op, type, point, b));
  }
  return result;
}

RefRange
ref_range_apply (
    RefOp op, RefType type, RefRange x, RefNumber b, const RefDevice *device)
{
  RefRange result;

  if (type == REF_I64)
    return apply_to_integers (op, x, (gint64) b);

  x = allow_flush (x, type, device);
  result = apply_to_floats (op, type, x, (gdouble) b, device);
  if (device->flushes_subnormals && type == REF_F32 && b != 0 &&
      fabsl (b) < FLT_MIN) {
    include_range (&result, apply_to_floats (op, type, x, -0.0, device));
    include_range (&result, apply_to_floats (op, type, x, 0.0, device));
  }
  return allow_flush (result, type, device);
}
