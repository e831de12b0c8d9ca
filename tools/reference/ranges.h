/* The set of values that a correct device may hold.
 *
 * A set is one number until a step leaves the device a choice. Later steps map
 * the whole set, so no tolerance is ever guessed at the end of a chain. */
#pragma once

#include "stream.h"

/* What a device is excused from. All FALSE is the strictest. */
typedef struct {
  gboolean flushes_subnormals; /* in f32 */
  gboolean lacks_fp64;
  gboolean lacks_kernels;
} RefDevice;

/* The numbers from @low to @high, where -0 comes before 0, and perhaps NaN. */
typedef struct {
  RefNumber low, high;
  gboolean nan;
} RefRange;

#define REF_NOTHING ((RefRange){INFINITY, -INFINITY, FALSE})
#define REF_ANYTHING ((RefRange){-INFINITY, INFINITY, TRUE})

/* Inline, since passing long doubles would be most of the random tests' time.
 */

static inline gboolean
ref_comes_before (RefNumber a, RefNumber b)
{
  return a < b || (a == b && signbit (a) && !signbit (b));
}

static inline gboolean
ref_range_has_numbers (const RefRange *range)
{
  return range->low <= range->high;
}

/* Whether it is just one number, or just NaN. */
static inline gboolean
ref_range_is_certain (const RefRange *range)
{
  return range->nan ? !ref_range_has_numbers (range)
                    : !ref_comes_before (range->low, range->high);
}

static inline void
ref_range_include (RefRange *range, RefNumber value)
{
  if (isnan (value)) {
    range->nan = TRUE;
    return;
  }
  if (ref_comes_before (value, range->low))
    range->low = value;
  if (ref_comes_before (range->high, value))
    range->high = value;
}

static inline RefRange
ref_range_of (RefNumber value)
{
  return isnan (value) ? (RefRange){INFINITY, -INFINITY, TRUE}
                       : (RefRange){value, value, FALSE};
}

static inline gboolean
ref_range_contains (const RefRange *range, RefNumber value)
{
  if (isnan (value))
    return range->nan;
  return !ref_comes_before (value, range->low) &&
      !ref_comes_before (range->high, value);
}

static inline void
ref_range_join (RefRange *range, RefRange other)
{
  range->nan |= other.nan;
  if (ref_range_has_numbers (&other)) {
    ref_range_include (range, other.low);
    ref_range_include (range, other.high);
  }
}

void ref_range_include_zeros (RefRange *range);
RefRange ref_range_of_type (RefType integer_type);
/* The floats of @type that are at most @ulps from @exact. */
RefRange ref_range_within (RefType type, RefNumber exact, gdouble ulps);
RefRange ref_range_allow_flush (
    RefRange x, RefType type, const RefDevice *device);

/* The most that underflow can take from a result in the float @type. */
RefNumber ref_underflow (RefType type, const RefDevice *device);
/* The largest magnitude among its numbers. */
RefNumber ref_range_size (const RefRange *range);
/* The floats of @type from @low to @high, with both zeros if with one. */
RefRange ref_range_between (RefType type, RefNumber low, RefNumber high);

/* Converts values that are in @from. @wrap is for integer to integer. */
RefRange ref_range_convert (RefRange x, RefType from, RefType to, gboolean wrap,
    const RefDevice *device);

/* The entries of @table that @x may choose, in @type. @column is 0 unless the
 * table has two axes. */
RefRange ref_range_look_up (
    RefRange x, const RefOperand *table, gsize column, RefType type);
