/* Tells the values in a chain, which can fade, from all else, which cannot. */
#pragma once

#include "engine/language/chain.h"

/* Whether it has numbers or arrays that can fade, or be followed as pN. */
gboolean gv_step_is_tunable (const GvStep *step);

/* Whether two loaded chains differ in no more than such values. */
gboolean gv_chains_are_alike (const GvChain *a, const GvChain *b);
