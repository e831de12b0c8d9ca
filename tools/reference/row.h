/* The values that a reduction takes together, in C order over its axes. */
#pragma once

#include "ops.h"
#include "ranges.h"

typedef struct {
  RefRange *terms;
  gsize length;
  RefType type; /* of the terms: i64, or the float type */
  RefType float_type;
  const RefDevice *device;
} RefRow;
