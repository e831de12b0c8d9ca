#include "ranges.h"

void
ref_range_include_zeros (RefRange *range)
{
  ref_range_include (range, -0.0L);
  ref_range_include (range, 0.0L);
}

RefRange
ref_range_allow_flush (RefRange x, RefType type, const RefDevice *device)
{
  if (device->flushes_subnormals && type == REF_F32 && x.low < FLT_MIN &&
      x.high > -FLT_MIN && (x.low != 0 || x.high != 0))
    ref_range_include_zeros (&x);
  return x;
}

RefNumber
ref_underflow (RefType type, const RefDevice *device)
{
  return device->flushes_subnormals && type == REF_F32 ? FLT_MIN
                                                       : ref_ulp (type, 0);
}

RefNumber
ref_range_size (const RefRange *range)
{
  return MAX (fabsl (range->low), fabsl (range->high));
}

RefRange
ref_range_between (RefType type, RefNumber low, RefNumber high)
{
  low = ref_round (type, low);
  high = ref_round (type, high);
  return (RefRange){low == 0 ? -0.0L : low, high == 0 ? 0.0L : high};
}

RefRange
ref_range_of_type (RefType integer_type)
{
  return (RefRange){ref_types[integer_type].min, ref_types[integer_type].max};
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
                                                      : ref_range_of_type (to);
  }

  x = ref_range_allow_flush (x, from, device);
  if (x.nan)
    ref_range_include (&result, ref_round (to, NAN));
  if (ref_range_has_numbers (&x)) {
    ref_range_include (&result, ref_round (to, x.low));
    ref_range_include (&result, ref_round (to, x.high));
  }
  return ref_range_allow_flush (result, to, device);
}

RefRange
ref_range_within (RefType type, RefNumber exact, gdouble ulps)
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
  return ref_range_between (type, low, high);
}

RefRange
ref_range_look_up (
    RefRange x, const RefOperand *table, gsize column, RefType type)
{
  gsize width = table->shape.rank == 2 ? table->shape.axes[0] : 1;
  gsize last_row = ref_shape_count (&table->shape) / width - 1;
  RefRange result = REF_NOTHING;

  if (x.nan)
    ref_range_include (&result, ref_read_as (type, table->values[column]));
  if (ref_range_has_numbers (&x)) {
    gsize first = (gsize) rintl (CLAMP (x.low, 0, last_row));
    gsize last = (gsize) rintl (CLAMP (x.high, 0, last_row));

    for (gsize row = first; row <= last; row++)
      ref_range_include (
          &result, ref_read_as (type, table->values[row * width + column]));
  }
  return result;
}
