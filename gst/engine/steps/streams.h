/* The implied stages at a chain's ends, which keep the order of a pixel's bytes
 * and the stride of its rows from the steps. */
#pragma once

#include "engine/plan/build.h"

/* The slot that has an input tight. A stage may be open. */
guint gv_streams_unpack (GvBuilder *builder, guint input);

/* Makes input 0 the builder's value. */
void gv_streams_begin (GvBuilder *builder);
/* Stores the value as the plan's output. */
void gv_streams_end (GvBuilder *builder);
