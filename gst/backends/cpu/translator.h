/* What is known of a stage's ops while they are translated, and how a reader
 * gets the value of one. */
#pragma once

#include "backends/cpu/access.h"
#include "backends/cpu/columns.h"

typedef struct GvMotif GvMotif;

/* Most ops are translated in their turn. A pattern, a sum with an integer and a
 * part of a mix wait until a reader says how. */
typedef struct {
  gboolean is_made;
  GvTileValue value;
  GvBundle bundle;
  guint n_readers;
  gboolean is_in_mix;
  const GvMotif *motif; /* of which it is a result; or NULL */
  gboolean is_needed; /* as a value in the sweep */
} GvNode;

typedef struct {
  GvLowering *lowering;
  const GvPlan *plan;
  const GvStage *stage;
  GvNode *nodes; /* by op */
  GvColumnCache *columns;
  const GvOp *condition; /* that is taken to be @holds; or NULL */
  gboolean holds;
  gboolean has_loop; /* of which it needs a sum */
} GvTranslator;

static inline const GvOp *
gv_op_at (const GvTranslator *self, guint index)
{
  return gv_stage_op (self->stage, index);
}

/* Of those that integers are computed in. */
GvType gv_narrowest_type (GvBounds bounds);

/* @type holds the op's values. */
GvTileValue gv_value_as (GvTranslator *self, guint index, GvType type);
/* In whatever type it has. */
GvTileValue gv_value_of (GvTranslator *self, guint index);
/* Of an op's variables, those that it takes from the sweep. */
void gv_value_take_variables (
    GvTranslator *self, const GvOp *op, GvTileValue *values);

/* Whether @op adds or subtracts an integer number, and so waits. */
gboolean gv_value_adds_integer (const GvTranslator *self, const GvOp *op);
