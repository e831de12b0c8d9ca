/* When integer steps can be computed in 32 bits, which is several times faster
 * on a GPU. The text may only depend on types, so the types say where to try,
 * and the values say whether a program may use that code. */
#pragma once

#include "engine/plan.h"

typedef struct {
  gint64 min, max;
} GvBounds;

GvBounds gv_array_bounds (const GvArray *array);

/* These look at the ops from @first up to the next cast, which meet a value of
 * the integer @type. */
gboolean gv_ops_may_be_narrow (const GArray *ops, guint first, GvType type);
gboolean gv_ops_are_narrow (const GArray *ops, guint first, GvType type);
