/* Compares ops with a form, such as "add(mul(float(a),w),b)". A name is a
 * primitive's, or "cast"; or "float", for a cast to f32 that may be missing. A
 * letter stands for any op, but for the same one wherever it appears. */
#pragma once

#include "engine/plan/stage.h"

/* It starts with only @stage set. */
typedef struct {
  const GvStage *stage;
  guint ops['z' - 'a' + 1]; /* by letter, plus 1 */
} GvMatch;

/* Whether op @index has @form. Only then does @self learn the new letters. */
gboolean gv_match (GvMatch *self, guint index, const gchar *form);
/* The same for the first op that has it, which it returns; or -1. */
gint gv_match_any (GvMatch *self, const gchar *form);

static inline guint
gv_matched (const GvMatch *self, gchar letter)
{
  return self->ops[letter - 'a'] - 1;
}

static inline const GvOp *
gv_matched_op (const GvMatch *self, gchar letter)
{
  return gv_stage_op (self->stage, gv_matched (self, letter));
}
