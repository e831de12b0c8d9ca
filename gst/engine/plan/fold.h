/* A fold combines the terms along the middle axis of (outer, length, inner).
 *
 * All of it follows from shapes, and back ends order a sum by it alone. So
 * neither fusion nor the size of a job changes a bit. */
#pragma once

#include "engine/types.h"

/* MIN and MAX pass over NaN. The last two rank the terms, with the first of
 * equals before the others and NaN last, and give i32 places on the axis. */
typedef enum {
  GV_FOLD_SUM,
  GV_FOLD_MIN,
  GV_FOLD_MAX,
  GV_FOLD_ARGMIN,
  GV_FOLD_ARGMAX,
  GV_N_COMBINES,
} GvCombine;

/* Terms are i32, i64, f32 or f64, and integer sums wrap in their type. The
 * results are (outer, n_spans, inner, n_ranks). */
typedef struct {
  GvCombine combine;
  gsize outer, length, inner;
  gsize n_ranks; /* the best so many; more than 1 only if @inner is 1 */

  /* A long axis is cut, for a later fold to finish. The last span also takes
   * what is left over. */
  gsize span, n_spans;
  /* Neighbouring terms that a work-item takes at once. They divide @inner, or
   * are whole rows of it that divide each span. */
  gsize grain;

  /* Of a MIN with two columns: the second holds -1 - x, or for floats -x, of
   * the first. A back end may find the greatest x instead. */
  gboolean has_mirrors;
} GvFold;

/* Sets the span and grain. The terms come in pixels of @lanes, which a grain
 * keeps whole. */
void gv_fold_cut (GvFold *fold, GvType type, gsize lanes);

static inline gboolean
gv_fold_ranks (const GvFold *fold)
{
  return fold->combine == GV_FOLD_ARGMIN || fold->combine == GV_FOLD_ARGMAX;
}

static inline gsize
gv_fold_longest_span (const GvFold *fold)
{
  return fold->length - (fold->n_spans - 1) * fold->span;
}

/* A part is the work of one team on a GPU: a span of this many columns. */
static inline gsize
gv_fold_width (const GvFold *fold)
{
  return MIN (fold->inner, fold->grain);
}

/* Of an item. */
static inline gsize
gv_fold_n_parts (const GvFold *fold)
{
  return fold->outer * fold->n_spans * fold->inner / gv_fold_width (fold);
}

/* Whether a part's terms lie side by side. */
static inline gboolean
gv_fold_has_whole_rows (const GvFold *fold)
{
  return gv_fold_width (fold) == fold->inner;
}
