/* One operation on single numbers. Unary ones ignore @b. */
#pragma once

#include "ops.h"
#include "ranges.h"

/* Sets *@wrapped if the true result needs more than 64 bits. */
gint64 ref_integer_result (RefOp op, gint64 x, gint64 b, gboolean *wrapped);
/* In f32 or f64. It is a range where OpenCL allows an error. */
RefRange ref_float_result (RefOp op, RefType type, gdouble x, gdouble b);
gboolean ref_comparison_holds (RefOp op, RefNumber x, RefNumber b);
