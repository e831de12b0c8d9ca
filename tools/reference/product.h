/* The sums of products that sgemv and fir share a bound for. */
#pragma once

#include "ranges.h"

/* alpha * row * x + beta * y, in f32 and in any order. */
RefRange ref_dot_product (const RefRange *x, const gdouble *row, gsize columns,
    gdouble alpha, gdouble beta, RefRange y);
