#include "scalars.h"

/* The OpenCL specification's bounds, in ulp. */
#define EXP_ULP 3
#define LOG_ULP 3
#define SIN_ULP 4
#define TANH_ULP 5
#define ATAN2_ULP 6
#define POW_ULP 16

static gint64
divide_integers (RefOp op, gint64 x, gint64 b, gboolean *wrapped)
{
  gboolean rounded_up;

  if (b == 0)
    return 0;
  if (b == -1)
    return op == REF_MOD ? 0 : ref_integer_result (REF_NEG, x, 0, wrapped);
  rounded_up = x % b != 0 && (x < 0) != (b < 0);
  if (op == REF_MOD)
    return x % b + (rounded_up ? b : 0);
  return x / b - (op == REF_FLOORDIV && rounded_up);
}

gint64
ref_integer_result (RefOp op, gint64 x, gint64 b, gboolean *wrapped)
{
  gint64 result = x;

  if (op == REF_ADD)
    *wrapped |= __builtin_add_overflow (x, b, &result);
  else if (op == REF_SUB)
    *wrapped |= __builtin_sub_overflow (x, b, &result);
  else if (op == REF_MUL || op == REF_SQUARE)
    *wrapped |= __builtin_mul_overflow (x, op == REF_MUL ? b : x, &result);
  else if (op == REF_NEG || (op == REF_ABS && x < 0))
    *wrapped |= __builtin_sub_overflow (0, x, &result);
  else if ((op == REF_MIN && b < x) || (op == REF_MAX && b > x))
    result = b;
  else if (op == REF_FLOORDIV || op == REF_MOD || op == REF_TRUNCDIV)
    result = divide_integers (op, x, b, wrapped);
  return result;
}

/* A double holds more than twice a float's digits, so rounding twice does no
 * harm to the basic operations. */
static gdouble
in_type (RefType type, gdouble value)
{
  return (gdouble) ref_round (type, value);
}

static gboolean
has_other_sign (gdouble rest, gdouble b)
{
  return rest != 0 && (rest < 0) != (b < 0);
}

static gdouble
floored_remainder (RefType type, gdouble x, gdouble b)
{
  gdouble rest = fmod (x, b);

  if (has_other_sign (rest, b))
    return in_type (type, rest + b);
  return rest == 0 ? copysign (0, b) : rest;
}

/* NumPy's bits come from dividing what the remainder leaves, not from x / b. */
static gdouble
floored_quotient (RefType type, gdouble x, gdouble b)
{
  gdouble rest = fmod (x, b), whole;
  gdouble quotient = in_type (type, in_type (type, x - rest) / b);

  if (b == 0)
    return x / b;
  if (has_other_sign (rest, b))
    quotient = in_type (type, quotient - 1);
  if (quotient == 0)
    return copysign (0, x / b);
  whole = floor (quotient);
  return quotient - whole > 0.5 ? whole + 1 : whole;
}

static gdouble
exact_result (RefOp op, RefType type, gdouble x, gdouble b)
{
  switch (op) {
    case REF_ADD:
      return x + b;
    case REF_SUB:
      return x - b;
    case REF_MUL:
      return x * b;
    case REF_DIV:
      return x / b;
    case REF_NEG:
      return -x;
    case REF_ABS:
      return fabs (x);
    case REF_SQRT:
      return sqrt (x);
    case REF_SQUARE:
      return x * x;
    case REF_FLOOR:
      return floor (x);
    case REF_CEIL:
      return ceil (x);
    case REF_TRUNC:
      return trunc (x);
    case REF_ROUND:
      return rint (x);
    case REF_FLOORDIV:
      return floored_quotient (type, x, b);
    case REF_MOD:
      return floored_remainder (type, x, b);
    case REF_TRUNCDIV:
      return trunc (in_type (type, x / b));
    default:
      g_assert_not_reached ();
  }
}

/* OpenCL has no sigmoid, so its bound is that of its formula. */
static RefRange
sigmoid_result (RefType type, gdouble x)
{
  RefRange power = ref_float_result (REF_EXP, type, -x, 0);
  RefRange result = ref_range_of (ref_round (type, 1 / (1 + expl (-x))));
  const gdouble ends[] = {(gdouble) power.low, (gdouble) power.high};

  for (gsize i = 0; i < G_N_ELEMENTS (ends) && !power.nan; i++)
    ref_range_include (
        &result, in_type (type, 1 / in_type (type, 1 + ends[i])));
  return result;
}

RefRange
ref_float_result (RefOp op, RefType type, gdouble x, gdouble b)
{
  RefRange result;

  switch (op) {
    case REF_POW:
      if (b == 2)
        return ref_float_result (REF_SQUARE, type, x, 0);
      /* glibc's powl (-inf, -2^63) is inf on x86. */
      return ref_range_within (
          type, isinf (x) ? pow (x, b) : powl (x, b), POW_ULP);
    case REF_EXP:
      return ref_range_within (type, expl (x), EXP_ULP);
    case REF_LOG:
      return ref_range_within (type, logl (x), LOG_ULP);
    case REF_LOG2:
      return ref_range_within (type, log2l (x), LOG_ULP);
    case REF_LOG10:
      return ref_range_within (type, log10l (x), LOG_ULP);
    case REF_SIN:
      return ref_range_within (type, sinl (x), SIN_ULP);
    case REF_COS:
      return ref_range_within (type, cosl (x), SIN_ULP);
    case REF_TANH:
      return ref_range_within (type, tanhl (x), TANH_ULP);
    case REF_ATAN2:
      return ref_range_within (type, atan2l (x, b), ATAN2_ULP);
    case REF_SIGMOID:
      return sigmoid_result (type, x);
    case REF_MIN:
    case REF_MAX:
      result = ref_range_of (op == REF_MIN ? fmin (x, b) : fmax (x, b));
      if (x == 0 && b == 0)
        ref_range_include_zeros (&result);
      return result;
    default:
      return ref_range_of (in_type (type, exact_result (op, type, x, b)));
  }
}

gboolean
ref_comparison_holds (RefOp op, RefNumber x, RefNumber b)
{
  switch (op) {
    case REF_GT:
      return x > b;
    case REF_GE:
      return x >= b;
    case REF_LT:
      return x < b;
    case REF_LE:
      return x <= b;
    case REF_EQ:
      return x == b;
    default:
      return x != b;
  }
}
