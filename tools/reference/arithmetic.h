/* Element-wise operations on the sets of values that a device may hold. */
#pragma once

#include "ops.h"
#include "ranges.h"

/* Any arithmetic step, or atan2, in i64, f32 or f64. @arguments start with the
 * value, and are already in that type. A comparison gives integers. */
RefRange ref_range_apply (
    RefOp op, RefType type, const RefRange *arguments, const RefDevice *device);
/* The same for an operation that has two arguments. */
RefRange ref_range_combine (
    RefOp op, RefType type, RefRange x, RefRange b, const RefDevice *device);
