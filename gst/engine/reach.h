/* How far a chain takes a full-scale signal. It is an estimate, for warnings
 * about scale: no result depends on it. */
#pragma once

#include "engine/language/chain.h"
#include "engine/layout.h"

/* NaN where nothing can be said. */
typedef struct {
  gdouble low, high;
} GvReach;

/* An integer type's limits, or -1 to 1 for floats. */
GvReach gv_full_scale (GvType type);

/* The result before it is stored, for full scale on all @inputs. */
GvReach gv_chain_reach (const GvChain *chain,
    const GvLayout inputs[GV_MAX_INPUTS], const gdouble *params);
