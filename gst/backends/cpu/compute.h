/* Translates casts and primitives. */
#pragma once

#include "backends/cpu/translator.h"

GvTileValue gv_compute_cast (GvTranslator *self, const GvOp *op);
GvTileValue gv_compute_math (GvTranslator *self, guint index);
/* The argument that a choice makes in this branch, or -1. */
gint gv_compute_find_chosen (const GvTranslator *self, const GvOp *op);
