/* Loads and coordinates whose variables may be anything at each point. */
#pragma once

#include "backends/cpu/value.h"

/* @variables has a value for each of the op's arguments. */
GvTileValue gv_gather (
    GvLowering *self, const GvOp *op, const GvTileValue *variables);
