#include "product.h"

/* f32 holds every integer below this. */
#define EXACT_INTEGERS 16777216.0

static gboolean
is_whole (gdouble value)
{
  return value == rint (value);
}

/* Doubles hold the products exactly, and their sums lose next to nothing. */
RefRange
ref_dot_product (const RefRange *x, const gdouble *row, gsize columns,
    gdouble alpha, gdouble beta, RefRange y)
{
  gdouble least = MIN (beta * (gdouble) y.low, beta * (gdouble) y.high);
  gdouble most = MAX (beta * (gdouble) y.low, beta * (gdouble) y.high);
  gdouble addend = fabs (beta) * (gdouble) ref_range_size (&y);
  gdouble low = 0, high = 0, size = 0, error;
  gboolean nan = y.nan;
  gboolean whole = is_whole (alpha) && least == most && is_whole (least);

  for (gsize i = 0; i < columns; i++) {
    gdouble first = row[i] * (gdouble) x[i].low;
    gdouble last = row[i] * (gdouble) x[i].high;

    if (x[i].low > x[i].high)
      return ref_range_of (NAN);
    nan |= x[i].nan;
    whole = whole && first == last && is_whole (first);
    low += MIN (first, last);
    high += MAX (first, last);
    size += MAX (fabs (first), fabs (last));
    nan |= isnan (first) || isnan (last);
  }

  /* Nothing is promised once a partial sum may overflow. */
  if (nan || !(size * MAX (1, fabs (alpha)) + addend < FLT_MAX / 2))
    return REF_ANYTHING;

  size = fabs (alpha) * size + addend;
  /* Small integers sum exactly in any order. The bound alone would let a long
   * row lose a column. The last term allows for underflow. */
  error = whole && size < EXACT_INTEGERS ? 0
                                         : (gdouble) (columns + 4) *
          (FLT_EPSILON * size + FLT_MIN * MAX (1, fabs (alpha)));
  size = MAX (alpha * low, alpha * high) + most + error;
  low = MIN (alpha * low, alpha * high) + least - error;
  high = size;
  return (RefRange){
      low == 0 ? -0.0F : (gfloat) low, high == 0 ? 0.0F : (gfloat) high, FALSE};
}
