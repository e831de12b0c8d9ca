#include "engine/steps/series.h"

#include "engine/steps/folds.h"

#define MIN_PIECE_TERMS 256
#define MAX_PIECE_TERMS 4096

/* The layout's axes, with the kept ones first that lie outside any reduced. */
static void
sort_axes (const GvReduction *self, guint depths[GV_MAX_RANK])
{
  const GvLayout *layout = &self->builder->before;
  guint count = 0, n_inner = 0;

  while (n_inner < layout->rank &&
      (!(self->axes & 1U << n_inner) || gv_layout_side (layout, n_inner) == 1))
    n_inner++;
  for (guint reduced = 0; reduced < 2; reduced++) {
    for (guint depth = layout->rank; depth-- > n_inner;) {
      if ((self->axes >> depth & 1) == reduced)
        depths[count++] = depth;
    }
  }
  for (guint depth = n_inner; depth-- > 0;)
    depths[count++] = depth;
}

/* Copies @slot so that the reduced axes are neighbours, or @back again. */
static guint
rearrange (const GvReduction *self, guint slot, gboolean back)
{
  GvBuilder *builder = self->builder;
  const GvGrid plain = gv_grid_over (&builder->before, FALSE);
  GvGrid sorted = plain;
  guint depths[GV_MAX_RANK] = {0};

  sort_axes (self, depths);
  for (guint axis = 1; axis < plain.rank; axis++)
    sorted.sides[axis] = gv_layout_side (&builder->before, depths[axis - 1]);

  const GvIndex tight = gv_index_flat (back ? &sorted : &plain);
  GvIndex index = tight;
  for (guint axis = 1; axis < plain.rank; axis++) {
    const guint own = plain.rank - 1 - depths[axis - 1];

    index.steps[back ? own : axis] = tight.steps[back ? axis : own];
  }
  gv_build_open (builder, GV_STAGE_LOOP, back ? plain : sorted);
  return gv_build_copy (builder, slot, index);
}

static void
measure (GvReduction *self)
{
  const GvLayout *layout = &self->builder->before;

  for (guint depth = 0; depth < layout->rank; depth++) {
    const gsize side = gv_layout_side (layout, depth);

    if (self->length * self->inner == 1 && side <= GV_MAX_LANES)
      self->lanes = side;
    if (self->axes & 1U << depth)
      self->length *= side;
    else
      *(self->length > 1 ? &self->outer : &self->inner) *= side;
  }
  self->is_unrolled = self->length <= GV_MAX_LANES;
}

static gsize
count_terms (const GvReduction *self, GvExtent extent)
{
  return extent == GV_ONE_PER_TERM ? self->length : 1;
}

/* Where term @k is, or with GV_EACH the point's, on a grid from open_stage ().
 */
static GvIndex
index_of (const GvReduction *self, GvExtent extent, gssize k)
{
  const gint64 inner = (gint64) self->inner;
  const gint64 row = inner * (gint64) count_terms (self, extent);
  const gint64 step = extent == GV_ONE_PER_TERM ? inner : 0;

  if (extent == GV_ONE_IN_ALL)
    return (GvIndex){0};
  return (GvIndex){MAX (k, 0) * step,
      {(gint64) self->outer * row, row, k == GV_EACH ? step : 0, 1}};
}

static void
open_stage (GvReduction *self, GvExtent extent)
{
  gv_build_open (self->builder, GV_STAGE_LOOP,
      (GvGrid){4, {1, self->outer, count_terms (self, extent), self->inner}});
}

static GvValue
term_of (GvReduction *self, const GvSeries *series, gssize k)
{
  if (self->is_unrolled)
    return series->values[series->extent == GV_ONE_PER_TERM ? k : 0];
  return gv_build_load (
      self->builder, series->slot, index_of (self, series->extent, k));
}

static GvSeries
in_slot (GvReduction *self, GvExtent extent, guint slot)
{
  return (GvSeries){extent, gv_build_slot_type (self->builder, slot), slot};
}

static GvSeries
of_value (GvExtent extent, GvValue value)
{
  return (GvSeries){extent, value.type, .values = {value}};
}

GvSeries
gv_series_begin (GvReduction *self, GvBuilder *builder, GvAxes axes)
{
  *self = (GvReduction){builder, axes, 1, 1, 1, 1};
  measure (self);

  GvSeries x =
      in_slot (self, GV_ONE_PER_TERM, rearrange (self, builder->value, FALSE));
  if (self->is_unrolled) {
    open_stage (self, GV_ONE_PER_ROW);
    for (gssize k = 0; k < (gssize) self->length; k++)
      x.values[k] =
          gv_build_load (builder, x.slot, index_of (self, x.extent, k));
  }
  return x;
}

void
gv_series_end (GvReduction *self, GvSeries result)
{
  GvBuilder *builder = self->builder;
  const gsize count = count_terms (self, result.extent);

  if (self->is_unrolled) {
    result.slot = gv_build_scratch (
        builder, result.type, self->outer * count * self->inner);
    for (gssize k = 0; k < (gssize) count; k++) {
      gv_build_store (builder, result.slot, index_of (self, result.extent, k),
          result.values[k]);
    }
    gv_build_close (builder);
  }
  builder->value = result.extent == GV_ONE_PER_TERM
      ? rearrange (self, result.slot, TRUE)
      : result.slot;
}

gboolean
gv_series_cut (const GvReduction *self, GvReduction *pieces, GvReduction *joins)
{
  GvFold fold = {.length = self->length, .inner = self->inner};
  gsize length = MAX_PIECE_TERMS / self->inner;

  gv_fold_cut (&fold, GV_TYPE_F32, self->lanes);
  if (fold.n_spans == 1 || !gv_fold_has_whole_rows (&fold))
    return FALSE;
  while (
      self->length % length != 0 || length * self->inner % self->lanes != 0) {
    if (--length * self->inner < MIN_PIECE_TERMS)
      return FALSE;
  }
  *pieces = *joins = *self;
  pieces->length = length;
  pieces->outer *= joins->length = self->length / length;
  joins->lanes = 1;
  return TRUE;
}

GvSeries
gv_series_number (GvReduction *self, GvNumber number, GvType domain)
{
  if (self->is_unrolled)
    return of_value (
        GV_ONE_IN_ALL, gv_build_number (self->builder, number, domain));
  return in_slot (
      self, GV_ONE_IN_ALL, gv_build_list (self->builder, &number, 1, domain));
}

/* A cast to @type if that is not GV_TYPE_NONE, else @math. */
static GvSeries
compute (GvReduction *self, GvType type, GvMath math, const GvSeries *args)
{
  GvBuilder *builder = self->builder;
  const guint n_args = type ? 1 : gv_maths[math].n_args;
  GvSeries result = {GV_ONE_PER_ROW};

  for (guint i = 0; i < n_args; i++)
    result.extent = MAX (result.extent, args[i].extent);
  if (!self->is_unrolled)
    open_stage (self, result.extent);

  const gsize count = self->is_unrolled ? count_terms (self, result.extent) : 1;
  for (gssize k = 0; k < (gssize) count; k++) {
    GvValue values[GV_MAX_ARGS];

    for (guint i = 0; i < n_args; i++)
      values[i] = term_of (self, &args[i], self->is_unrolled ? k : GV_EACH);
    result.values[k] = type ? gv_build_cast (builder, values[0], type)
                            : gv_build_math (builder, math, values);
  }
  result.type = result.values[0].type;
  if (!self->is_unrolled)
    result.slot = gv_build_finish (builder, result.values, 1);
  return result;
}

static GvSeries
cast (GvReduction *self, GvSeries series, GvType type)
{
  return series.type == type ? series : compute (self, type, 0, &series);
}

GvSeries
gv_series_math (GvReduction *self, GvMath math, const GvSeries *args)
{
  return compute (self, GV_TYPE_NONE, math, args);
}

GvSeries
gv_series_pair (GvReduction *self, GvMath math, GvSeries a, GvSeries b)
{
  return gv_series_math (self, math, (GvSeries[]){a, b});
}

GvSeries
gv_series_real (GvReduction *self, gdouble real)
{
  return gv_series_number (self, (GvNumber){GV_NUMBER_REAL, .real = real},
      gv_build_float_type (self->builder));
}

GvSeries
gv_series_as_float (GvReduction *self, GvSeries x)
{
  return cast (self, x, gv_build_float_type (self->builder));
}

GvSeries
gv_series_choose (GvReduction *self, GvSeries truth, GvSeries a, GvSeries b)
{
  return gv_series_math (self, GV_MATH_SELECT,
      (GvSeries[]){gv_series_as_float (self, truth), a, b});
}

GvSeries
gv_series_distance (GvReduction *self, GvSeries a, GvSeries b)
{
  const GvSeries rough = gv_series_pair (self, GV_MATH_SUB,
      gv_series_as_float (self, a), gv_series_as_float (self, b));

  if (!gv_series_is_wide (a))
    return rough;

  const GvSeries whole = gv_series_pair (self, GV_MATH_SUB, a, b);
  const GvSeries exact = gv_series_as_float (self, whole);
  if (a.type != GV_TYPE_I64)
    return exact;

  /* One that has wrapped has the wrong sign. */
  const GvSeries zero =
      gv_series_number (self, gv_number_from_integer (0), GV_TYPE_I64);
  const GvSeries is_less = gv_series_pair (self, GV_MATH_LT, a, b);
  const GvSeries fits = gv_series_pair (self, GV_MATH_EQ, is_less,
      gv_series_pair (self, GV_MATH_LT, whole, zero));
  return gv_series_choose (self, fits, exact, rough);
}

GvSeries
gv_series_first (GvReduction *self, GvSeries terms)
{
  if (self->is_unrolled)
    return of_value (GV_ONE_PER_ROW, terms.values[0]);
  open_stage (self, GV_ONE_PER_ROW);
  return in_slot (self, GV_ONE_PER_ROW,
      gv_build_copy (
          self->builder, terms.slot, index_of (self, terms.extent, 0)));
}

/* The place of an extreme is that of the first term that equals it. */
static GvSeries
fold_unrolled (GvReduction *self, GvCombine combine, GvSeries terms)
{
  static const GvMath maths[GV_N_COMBINES] = {
      GV_MATH_ADD, GV_MATH_MIN, GV_MATH_MAX, GV_MATH_MIN, GV_MATH_MAX};
  GvBuilder *builder = self->builder;
  GvValue total = terms.values[0];

  for (gsize k = 1; k < self->length; k++)
    total = gv_build_pair (builder, maths[combine], total, terms.values[k]);
  if (!gv_fold_ranks (&(GvFold){combine}))
    return of_value (GV_ONE_PER_ROW, total);

  GvValue place = gv_build_whole (builder, 0);
  for (gsize k = self->length; k-- > 0;) {
    const GvValue is_it =
        gv_build_pair (builder, GV_MATH_EQ, terms.values[k], total);

    place = gv_build_math (builder, GV_MATH_SELECT,
        (GvValue[]){is_it, gv_build_whole (builder, (gint64) k), place});
  }
  return of_value (GV_ONE_PER_ROW, place);
}

GvSeries
gv_series_fold (GvReduction *self, GvCombine combine, GvSeries terms)
{
  const GvFold fold = {combine, self->outer, self->length, self->inner, 1};
  const GvType domain = gv_types[terms.type].domain;
  const GvSeries total = self->is_unrolled
      ? fold_unrolled (self, combine,
            domain == GV_TYPE_I64 ? terms : cast (self, terms, domain))
      : in_slot (self, GV_ONE_PER_ROW,
            gv_folds_write (self->builder, fold, terms.slot, self->lanes));

  return cast (self, total,
      gv_fold_ranks (&fold)        ? GV_TYPE_I32
          : combine == GV_FOLD_SUM ? domain
                                   : terms.type);
}

/* Turns the order round, and cannot overflow. */
static GvValue
mirror (GvBuilder *builder, GvValue value)
{
  if (!gv_type_is_integer (value.type))
    return gv_build_math (builder, GV_MATH_NEG, &value);
  return gv_build_pair (
      builder, GV_MATH_SUB, gv_build_whole (builder, -1), value);
}

void
gv_series_extremes (GvReduction *self, GvSeries terms, GvSeries ends[2])
{
  GvBuilder *builder = self->builder;
  const GvType type = gv_folds_term_type (GV_FOLD_MIN, terms.type);

  if (self->is_unrolled || 2 * self->length > GV_MAX_JOB_ELEMENTS) {
    ends[0] = gv_series_fold (self, GV_FOLD_MIN, terms);
    ends[1] = gv_series_fold (self, GV_FOLD_MAX, terms);
    return;
  }

  gv_folds_open (builder,
      (GvFold){GV_FOLD_MIN, 1, self->length, 2, 1, .has_mirrors = TRUE}, type,
      2 * self->lanes <= GV_MAX_LANES ? 2 * self->lanes : 2, 2);

  GvValue pair[2] = {gv_build_load (
      builder, terms.slot, gv_index_flat (&builder->stage->grid))};
  if (!gv_type_is_integer (type))
    pair[0] = gv_build_cast (builder, pair[0], type);
  pair[1] = mirror (builder, pair[0]);

  const guint both = gv_folds_finish (builder, pair, type);
  for (gint64 end = 0; end < 2; end++) {
    open_stage (self, GV_ONE_PER_ROW);

    GvValue value = gv_build_load (builder, both, (GvIndex){end, {2}});
    value = gv_build_cast (
        builder, end ? mirror (builder, value) : value, terms.type);
    ends[end] =
        in_slot (self, GV_ONE_PER_ROW, gv_build_finish (builder, &value, 1));
  }
}
