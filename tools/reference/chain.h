/* A chain as the reference sees it: steps with their operands' values, and what
 * each step does to the stream's type and shape. */
#pragma once

#include "formula.h"

typedef struct {
  RefOp op;
  RefOperand operand; /* also clamp's LO, sgemv's A, and lut's table */
  RefOperand second; /* clamp's HI, or sgemv's y */
  RefNumber alpha, beta;
  RefType type; /* of a cast */
  RefFormulas *formulas;
  RefShape shape; /* of a reshape */
  /* Of transpose and planar: the input's axis that each of the result's is. */
  RefShape order;
  guint axis; /* of a slice, from the innermost */
  gsize from, to;
} RefStep;

RefStream ref_stream_after (const RefStream *stream, const RefStep *step);

/* Whether @step is element-wise arithmetic that turns integers into floats. */
gboolean ref_step_needs_floats (const RefStep *step);
