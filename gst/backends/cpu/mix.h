/* A mix is a row of a small matrix times a vector, as one pass. */
#pragma once

#include "backends/cpu/translator.h"

/* The terms of the mix that ends in op @index, last first; or 0. */
guint gv_mix_find (
    const GvTranslator *self, guint index, guint terms[GV_MAX_LANES]);
GvTileValue gv_mix_make (GvTranslator *self, const guint *terms, guint count);
