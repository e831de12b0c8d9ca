/* An operation is tried on the ends of its arguments, and wherever it may turn
 * between them. Those that turn or jump anywhere get more care. */
#include "arithmetic.h"

#include "scalars.h"

#define MAX_POINTS 9
/* Less than pi, so a sine turns at most once in it. */
#define SHORT_ARC 3

/* Between these points most operations are monotonic, or NaN throughout. */
static guint
list_points (const RefRange *range, RefType type, RefNumber *points)
{
  if (ref_range_is_certain (range)) {
    points[0] = range->nan ? NAN : range->low;
    return 1;
  }

  const RefNumber candidates[MAX_POINTS] = {range->low, range->high, NAN, -1,
      -0.0L, 0.0L, 1, ref_types[type].min, ref_types[type].max};
  guint count = 0;

  for (guint i = 0; i < MAX_POINTS; i++)
    if (ref_range_contains (range, candidates[i]))
      points[count++] = candidates[i];
  return count;
}

static RefRange
try_points (RefOp op, RefType type, const RefRange *x, const RefRange *b)
{
  RefNumber xs[MAX_POINTS], bs[MAX_POINTS];
  guint n_xs = list_points (x, type, xs), n_bs = list_points (b, type, bs);
  RefRange result = REF_NOTHING;
  gboolean wrapped = FALSE;

  for (guint i = 0; i < n_xs; i++)
    for (guint j = 0; j < n_bs; j++)
      if (ref_op_compares (op))
        ref_range_include (&result, ref_comparison_holds (op, xs[i], bs[j]));
      else if (type == REF_I64)
        ref_range_include (&result,
            ref_integer_result (op, (gint64) xs[i], (gint64) bs[j], &wrapped));
      else
        ref_range_join (&result,
            ref_float_result (op, type, (gdouble) xs[i], (gdouble) bs[j]));
  return wrapped && n_xs * n_bs > 1 ? ref_range_of_type (REF_I64) : result;
}

static void
include_turns (RefRange *result, RefOp op, RefType type, const RefRange *x)
{
  RefNumber low = MAX (x->low, ref_types[type].min);
  RefNumber high = MIN (x->high, ref_types[type].max);
  gboolean rises_first, rises_last;
  RefRange top;

  if (low >= high)
    return;
  rises_first = (op == REF_SIN ? cosl (low) : -sinl (low)) > 0;
  rises_last = (op == REF_SIN ? cosl (high) : -sinl (high)) > 0;
  top = ref_float_result (REF_COS, type, 0, 0);
  if (high - low > SHORT_ARC || (rises_first && !rises_last))
    ref_range_include (result, top.high);
  if (high - low > SHORT_ARC || (!rises_first && rises_last))
    ref_range_include (result, -top.high);
}

/* Where a float has few digits left for fractions, the roundings inside
 * floordiv let it step back. */
static RefNumber
quotient_slack (RefType type, RefNumber quotient)
{
  RefNumber error;

  if (type == REF_I64 || !isfinite (quotient))
    return 0;
  error = 4 * ref_ulp (type, quotient);
  return error < 0.5 ? 0 : ceill (error);
}

static RefRange
uncertain_quotient (RefType type, const RefRange *x, const RefRange *b)
{
  RefRange result = try_points (REF_FLOORDIV, type, x, b);
  RefNumber below = quotient_slack (type, result.low);
  RefNumber above = quotient_slack (type, result.high);

  if (below > 0)
    result.low = ref_round (type, result.low - below);
  if (above > 0)
    result.high = ref_round (type, result.high + above);
  return result;
}

/* It is monotonic while the quotient stays. Else it may be all up to b. */
static RefRange
uncertain_remainder (RefType type, const RefRange *x, const RefRange *b)
{
  RefRange result = try_points (REF_MOD, type, x, b);
  RefRange quotient = uncertain_quotient (type, x, b);
  RefNumber gap = type == REF_I64 ? 1 : 0;

  if (!ref_range_has_numbers (&quotient) ||
      (quotient.low == quotient.high && isfinite (quotient.low) &&
          (b->low > 0 || b->high < 0)))
    return result;
  if (b->high > 0)
    ref_range_join (&result, (RefRange){0, b->high - gap});
  if (b->low < 0)
    ref_range_join (&result, (RefRange){b->low + gap, gap > 0 ? 0 : -0.0L});
  return result;
}

static RefRange
apply_to_uncertain (
    RefOp op, RefType type, const RefRange *x, const RefRange *b)
{
  RefRange result;

  if (op == REF_FLOORDIV)
    return uncertain_quotient (type, x, b);
  if (op == REF_MOD)
    return uncertain_remainder (type, x, b);
  /* Each whole exponent on the way gives a negative base another sign. */
  if (op == REF_POW && signbit (x->low) && b->low < b->high)
    return REF_ANYTHING;

  result = try_points (op, type, x, b);
  if (op == REF_SIN || op == REF_COS)
    include_turns (&result, op, type, x);
  if ((op == REF_EQ || op == REF_NE) &&
      MAX (x->low, b->low) <= MIN (x->high, b->high))
    ref_range_include (&result, op == REF_EQ);
  return result;
}

RefRange
ref_range_combine (
    RefOp op, RefType type, RefRange x, RefRange b, const RefDevice *device)
{
  RefRange result;

  x = ref_range_allow_flush (x, type, device);
  b = ref_range_allow_flush (b, type, device);
  result = ref_range_is_certain (&x) && ref_range_is_certain (&b)
      ? try_points (op, type, &x, &b)
      : apply_to_uncertain (op, type, &x, &b);
  return ref_op_compares (op) ? result
                              : ref_range_allow_flush (result, type, device);
}

RefRange
ref_range_apply (
    RefOp op, RefType type, const RefRange *arguments, const RefDevice *device)
{
  const RefRange one = ref_range_of (1), x = arguments[0];
  const RefRange b = ref_op_count_arguments (op) > 1 ? arguments[1] : one;

  switch (op) {
    case REF_INC:
      return ref_range_combine (REF_ADD, type, x, one, device);
    case REF_ADDINC:
      return ref_range_combine (REF_ADD, type,
          ref_range_combine (REF_ADD, type, x, b, device), one, device);
    case REF_CLAMP:
      return ref_range_combine (REF_MIN, type,
          ref_range_combine (REF_MAX, type, x, b, device), arguments[2],
          device);
    default:
      return ref_range_combine (op, type, x, b, device);
  }
}
