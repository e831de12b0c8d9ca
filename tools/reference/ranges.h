/* Arithmetic on the set of values that a correct device may hold.
 *
 * A set is one number until a step leaves the device a choice. Later steps map
 * the whole set, so no tolerance is ever guessed at the end of a chain. */
#pragma once

#include "chain.h"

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

RefRange ref_range_of (RefNumber value);
void ref_range_include (RefRange *range, RefNumber value);
gboolean ref_range_contains (const RefRange *range, RefNumber value);

/* Converts values that are in @from. @wrap is for integer to integer. */
RefRange ref_range_convert (RefRange x, RefType from, RefType to, gboolean wrap,
    const RefDevice *device);

/* One operation in i64, f32 or f64, other than inc, addinc and clamp. @x and @b
 * are already in that type. */
RefRange ref_range_apply (
    RefOp op, RefType type, RefRange x, RefNumber b, const RefDevice *device);
