/* Integer arithmetic that ends in a cast to the type that it started from. It
 * is done in that type, with one loop, instead of in a wider one. */
#pragma once

#include "backends/cpu/translator.h"

typedef struct {
  /* The ops that it takes: 1 for a value that numbers shift and limit, 2 for
   * the terms of a sum or difference, or 0 if it is neither. */
  guint n_inputs, inputs[2];
  gint64 addend;
  GvBounds limits; /* after the addend */
} GvNarrow;

GvNarrow gv_narrow_find (const GvTranslator *self, const GvOp *op);
GvTileValue gv_narrow_make (
    GvTranslator *self, const GvOp *cast, const GvNarrow *narrow);
