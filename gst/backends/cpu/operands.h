/* Brings numbers, tables and other streams to the value that they meet. */
#pragma once

#include "backends/cpu/value.h"

/* Of an integer operand. */
GvBounds gv_operand_bounds (const GvSource *source);

/* In the type of @value, and in its arrangement unless it is a number. An
 * integer that does not fit wraps. */
GvValue gv_operand_load (
    GvBuilder *builder, const GvSource *source, const GvValue *value);
