/* Element-wise ops. Integers are computed in the narrowest type that is sure to
 * give what 64 bits would. */
#pragma once

#include "backends/cpu/value.h"

/* @next is the type that the caller converts the value to afterwards. */
void gv_ops_apply (
    GvBuilder *builder, GvValue *value, const GArray *ops, GvType next);

/* Turns A * x, in f32, into alpha * A * x + beta * y. */
void gv_ops_scale_and_add (
    GvBuilder *builder, GvValue *value, const GvProduct *product);
/* Whether that may have anything to do. */
gboolean gv_ops_follow_product (const GvProduct *product);
