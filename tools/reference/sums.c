/* The manual bounds the error of a sum. The other bounds follow from that one,
 * and from a count of the roundings on the way. */
#include "sums.h"

#include "arithmetic.h"

#define SUM_ERROR 0x1p-16L
#define LEAST_DIVISOR 1e-12
/* A divisor may be rounded, inverted, and then multiplied by. */
#define DIVISION_ULP 3
/* Twice the 3 ulp that OpenCL allows. */
#define EXP_ROUNDINGS 6

/* As a share of the terms' magnitudes. No order of adding can lose more than a
 * rounding for each term, which is less in a short row, and in f64. */
static RefNumber
sum_error (const RefRow *row)
{
  return MIN (SUM_ERROR, 1.01L * row->length * ref_rounding (row->float_type));
}

static gboolean
is_only (const RefRange *range, RefNumber value)
{
  return range->low == value && range->high == value;
}

/* Of the terms' finite values. Unlike NaN, an infinity in it may come of an
 * overflow on the way, which depends on the order. */
static RefRange
add_finite (const RefRow *row, const RefRange *terms)
{
  const RefTypeInfo *type = &ref_types[row->float_type];
  RefNumber low = 0, high = 0, below = 0, above = 0, error = sum_error (row);
  RefNumber low_size = 0, high_size = 0, flushed = 0;
  gboolean whole = TRUE;

  for (gsize i = 0; i < row->length; i++) {
    RefNumber first = MAX (terms[i].low, type->min);
    RefNumber last = MIN (terms[i].high, type->max);

    if (first > last)
      continue;
    whole = whole && first == last && first == rintl (first);
    low += first;
    high += last;
    low_size += fabsl (first);
    high_size += fabsl (last);
    below += MIN (first, 0);
    above += MAX (last, 0);
  }
  /* Small integers sum exactly in any order. The bound alone would let a long
   * row lose a term. */
  if (whole && high_size <= ldexpl (1, type->digits))
    error = 0;
  else if (row->device->flushes_subnormals)
    flushed = row->length * ref_underflow (row->float_type, row->device);
  return ref_range_between (row->float_type,
      below * (1 + error) < type->min ? -INFINITY
                                      : low - error * low_size - flushed,
      above * (1 + error) > type->max ? INFINITY
                                      : high + error * high_size + flushed);
}

static RefRange
add_floats (const RefRow *row, const RefRange *terms)
{
  RefRange sum = add_finite (row, terms);
  gboolean rises = FALSE, falls = FALSE;

  for (gsize i = 0; i < row->length; i++) {
    if (!ref_range_has_numbers (&terms[i]))
      return ref_range_of (NAN);
    ref_range_join (&sum,
        (RefRange){terms[i].low == -INFINITY ? -INFINITY : sum.low,
            terms[i].high == INFINITY ? INFINITY : sum.high, terms[i].nan});
    rises |= is_only (&terms[i], INFINITY);
    falls |= is_only (&terms[i], -INFINITY);
  }
  sum.nan |= sum.low == -INFINITY && sum.high == INFINITY;
  if (rises)
    sum.low = INFINITY;
  if (falls)
    sum.high = -INFINITY;
  return sum;
}

static RefRange
add_integers (const RefRow *row)
{
  RefRange sum = ref_range_of (0);

  for (gsize i = 0; i < row->length; i++)
    sum = ref_range_combine (REF_ADD, REF_I64, sum, row->terms[i], row->device);
  return sum;
}

static RefRange
as_float (const RefRow *row, RefRange term)
{
  return ref_range_convert (
      term, row->type, row->float_type, FALSE, row->device);
}

static RefRange
operate (const RefRow *row, RefOp op, RefRange x)
{
  return ref_range_apply (op, row->float_type, &x, row->device);
}

static RefRange
divide (const RefRow *row, RefRange x, RefRange divisor)
{
  RefType type = row->float_type;
  RefRange exact = ref_range_combine (REF_DIV, type, x, divisor, row->device);
  RefRange result = exact;

  if (!ref_range_has_numbers (&exact) || is_only (&exact, 0))
    return exact;
  result.low = ref_range_within (type, exact.low, DIVISION_ULP).low;
  result.high = ref_range_within (type, exact.high, DIVISION_ULP).high;
  if (exact.low >= 0 && result.low < 0)
    result.low = -0.0L;
  return ref_range_allow_flush (result, type, row->device);
}

static RefRange
average (const RefRow *row, RefRange sum)
{
  return divide (
      row, sum, ref_range_of (ref_round (row->float_type, row->length)));
}

static RefRange
add_squares (const RefRow *row)
{
  g_autofree RefRange *squares = g_new0 (RefRange, row->length);

  for (gsize i = 0; i < row->length; i++)
    squares[i] = operate (row, REF_SQUARE, as_float (row, row->terms[i]));
  return add_floats (row, squares);
}

/* Only a flush can have put a sum of squares below 0. */
static RefRange
root (const RefRow *row, RefRange squares)
{
  if (squares.low < 0)
    squares.low = -0.0L;
  return operate (row, REF_SQRT, squares);
}

/* Where a row's values lie, measured from its first. The errors of a device are
 * relative to the distances in the row, not to the values. */
typedef struct {
  RefNumber origin, mean;
  RefNumber error; /* of a term's distance from the mean; or infinite */
  RefRange deviation;
} Spread;

static RefNumber
middle (const RefRange *term, RefNumber origin)
{
  return ((term->low - origin) + (term->high - origin)) / 2;
}

static Spread
measure_finite (const RefRow *row)
{
  const RefNumber largest = ref_types[row->float_type].max;
  const RefNumber rounding = ref_rounding (row->float_type);
  const RefNumber error = sum_error (row) + 8 * rounding;
  Spread spread = {row->terms[0].low};
  RefNumber exact = 0, doubt = 0, reach = 0, lost, shift, low, high;

  for (gsize i = 0; i < row->length; i++)
    spread.mean += middle (&row->terms[i], spread.origin);
  spread.mean /= row->length;
  for (gsize i = 0; i < row->length; i++) {
    RefNumber distance = middle (&row->terms[i], spread.origin) - spread.mean;
    RefNumber radius = (row->terms[i].high - row->terms[i].low) / 2;

    exact += distance * distance;
    doubt += radius * radius;
    reach = MAX (reach, fabsl (distance) + radius);
  }
  /* Doubt in the terms moves the mean and the deviation by its rms at most. */
  exact = sqrtl (exact / row->length);
  doubt = sqrtl (doubt / row->length);
  /* This bounds the rms of the distances from any one term. */
  reach += exact + 2 * doubt;
  if (2 * reach * row->length > largest)
    return (Spread){.error = INFINITY, .deviation = REF_ANYTHING};

  lost = reach > 0 ? 3 * ref_underflow (row->float_type, row->device) : 0;
  /* An error in the mean adds only its square to the variance. */
  shift = error * reach + lost;
  low = MAX (exact - doubt - rounding * reach, 0);
  high = exact + doubt + rounding * reach;
  low = MAX (low * low * (1 - error) - lost, 0);
  high = (high * high + shift * shift) * (1 + error) + lost;

  spread.error = doubt + shift;
  spread.deviation = ref_range_between (row->float_type, sqrtl (low),
      high * row->length > largest ? INFINITY : sqrtl (high));
  return spread;
}

static Spread
measure (const RefRow *row)
{
  gboolean finite = TRUE;

  for (gsize i = 0; i < row->length; i++) {
    const RefRange *term = &row->terms[i];

    if (term->low == INFINITY || term->high == -INFINITY)
      return (Spread){.error = INFINITY, .deviation = ref_range_of (NAN)};
    finite = finite && !term->nan && isfinite (ref_range_size (term));
  }
  return finite ? measure_finite (row)
                : (Spread){.error = INFINITY, .deviation = REF_ANYTHING};
}

RefRange
ref_row_total (const RefRow *row, RefOp op, RefType type)
{
  switch (op) {
    case REF_SUM:
      return row->type == REF_I64 ? ref_range_convert (add_integers (row),
                                        REF_I64, type, FALSE, row->device)
                                  : add_floats (row, row->terms);
    case REF_MEAN:
      return average (row, add_floats (row, row->terms));
    case REF_RMS:
      return root (row, average (row, add_squares (row)));
    case REF_NORM:
      return root (row, add_squares (row));
    default:
      return measure (row).deviation;
  }
}

/* Unlike `max`, it keeps a NaN. */
static RefRange
as_divisor (const RefRow *row, RefRange size)
{
  RefNumber least = ref_round (row->float_type, LEAST_DIVISOR);

  if (!ref_range_has_numbers (&size))
    return size;
  return (RefRange){MAX (size.low, least), MAX (size.high, least), size.nan};
}

void
ref_row_normalize (RefRow *row)
{
  RefRange divisor = as_divisor (row, root (row, add_squares (row)));

  for (gsize i = 0; i < row->length; i++)
    row->terms[i] = divide (row, as_float (row, row->terms[i]), divisor);
}

static void
fill (RefRow *row, RefRange result)
{
  for (gsize i = 0; i < row->length; i++)
    row->terms[i] = result;
}

void
ref_row_standardize (RefRow *row)
{
  Spread spread = measure (row);
  RefRange divisor = as_divisor (row, spread.deviation);

  if (isinf (spread.error)) {
    fill (row, spread.deviation);
    return;
  }
  for (gsize i = 0; i < row->length; i++) {
    RefRange *term = &row->terms[i];
    RefRange distance = ref_range_between (row->float_type,
        term->low - spread.origin - spread.mean - spread.error,
        term->high - spread.origin - spread.mean + spread.error);

    *term = divide (row, distance, divisor);
  }
}

/* The greatest term. It has NaN if any term has, and no number if one has none.
 */
static RefRange
find_top (const RefRow *row)
{
  RefRange top = {-INFINITY, -INFINITY};

  for (gsize i = 0; i < row->length; i++) {
    top.low = MAX (top.low, row->terms[i].low);
    top.high = MAX (top.high, row->terms[i].high);
    top.nan |= row->terms[i].nan;
  }
  return top;
}

/* The shift cancels, so the greatest that it may be stands for the device's. */
void
ref_row_softmax (RefRow *row)
{
  const RefNumber rounding = ref_rounding (row->float_type);
  const RefNumber error =
      sum_error (row) + 2 * (EXP_ROUNDINGS + DIVISION_ULP) * rounding;
  const RefNumber lost =
      EXP_ROUNDINGS * ref_underflow (row->float_type, row->device);
  const RefRange top = find_top (row);
  RefNumber least = 0, most = 0;

  if (top.nan || !isfinite (ref_range_size (&top))) {
    fill (row,
        top.low == INFINITY || top.high == -INFINITY ? ref_range_of (NAN)
                                                     : REF_ANYTHING);
    return;
  }
  for (gsize i = 0; i < row->length; i++) {
    RefRange *term = &row->terms[i];

    term->low = expl ((term->low - top.high) * (1 + 1.01L * rounding));
    term->high = expl ((term->high - top.high) * (1 - 1.01L * rounding));
    least += term->low;
    most += term->high;
  }
  for (gsize i = 0; i < row->length; i++) {
    RefRange *term = &row->terms[i];
    RefNumber low = term->low / most * (1 - error) - lost;
    RefNumber high = term->high / least * (1 + error);

    /* Where doubt has left nothing of the sum, fmin passes over 0 / 0. */
    *term = (RefRange){ref_round (row->float_type, MAX (low, 0)),
        ref_round (row->float_type, high == 0 ? 0 : fminl (high + lost, 1))};
  }
}
