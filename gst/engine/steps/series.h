/* The value as rows along some of its axes, for steps that read like NumPy:
 *
 *   e = exp (x - max (x)); e / sum (e)
 *
 * Each call writes a plain stage or a fold. Short rows are unrolled instead,
 * and then the whole step is one stage. */
#pragma once

#include "engine/steps/axes.h"

typedef struct {
  GvBuilder *builder;
  GvAxes axes;
  gsize outer, length, inner; /* a row runs along the middle one */
  gsize lanes; /* of a pixel; else 1 */
  gboolean is_unrolled;
} GvReduction;

typedef enum {
  GV_ONE_IN_ALL,
  GV_ONE_PER_ROW,
  GV_ONE_PER_TERM,
} GvExtent;

/* It broadcasts against one of a larger extent. */
typedef struct {
  GvExtent extent;
  GvType type;
  guint slot;
  GvValue values[GV_MAX_LANES]; /* instead, if the rows are unrolled */
} GvSeries;

/* Sets up @self, and returns the builder's value. */
GvSeries gv_series_begin (GvReduction *self, GvBuilder *builder, GvAxes axes);
/* Makes @result the builder's value. One per term has the shape from before. */
void gv_series_end (GvReduction *self, GvSeries result);

/* Whether the rows are so long that it pays to work on @pieces of them, which
 * stay in a GPU's cache. One per row of those is one per term of @joins. */
gboolean gv_series_cut (
    const GvReduction *self, GvReduction *pieces, GvReduction *joins);

GvSeries gv_series_number (GvReduction *self, GvNumber number, GvType domain);
/* The arguments are all f32, all f64, or all integers. */
GvSeries gv_series_math (GvReduction *self, GvMath math, const GvSeries *args);
GvSeries gv_series_pair (
    GvReduction *self, GvMath math, GvSeries a, GvSeries b);

/* Whether they are integers that f32 may round. */
static inline gboolean
gv_series_is_wide (GvSeries x)
{
  return gv_type_is_integer (x.type) && gv_types[x.type].size > 2;
}

/* These give what the step computes floats in. */

GvSeries gv_series_real (GvReduction *self, gdouble real);
GvSeries gv_series_as_float (GvReduction *self, GvSeries x);
/* Of two floats, @a unless @truth is 0. */
GvSeries gv_series_choose (
    GvReduction *self, GvSeries truth, GvSeries a, GvSeries b);
/* @a - @b, both integers of one type or both floats. Integers are rounded only
 * afterwards. */
GvSeries gv_series_distance (GvReduction *self, GvSeries a, GvSeries b);

/* These take one per term, and give one per row. */

GvSeries gv_series_first (GvReduction *self, GvSeries terms);
/* An integer sum is i64, and an extreme has the terms' type. */
GvSeries gv_series_fold (GvReduction *self, GvCombine combine, GvSeries terms);
/* The least and the greatest, in one pass. Each item is one row. */
void gv_series_extremes (GvReduction *self, GvSeries terms, GvSeries ends[2]);
