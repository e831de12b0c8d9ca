/* The steps that scale each row by what a reduction finds of it. */
#include "engine/steps/reduce.h"

#include <float.h>
#include <math.h>

#define LEAST_DIVISOR 1e-12
/* f32 holds the difference of any two whole numbers up to this size. */
#define MAX_EXACT_BOUND (1 << 23)

static gboolean
shape_rescale (const GvStep *step, GvForecast *forecast, GError **error)
{
  gv_reduce_note_use (step, forecast);
  gv_forecast_set_type (forecast, gv_layout_float_type (&forecast->layout));
  return gv_axes_check (step, &forecast->layout, error);
}

static GvSeries
exp_below (GvReduction *rows, GvSeries x, GvSeries top)
{
  x = gv_series_distance (rows, x, top);
  return gv_series_math (rows, GV_MATH_EXP, &x);
}

/* Sets *@top to each row's greatest, and returns the sum of the exponentials
 * below that. One pass over memory does both, since each piece has a top of its
 * own. That must be finite even if all of the piece is masked. */
static GvSeries
sum_in_pieces (
    GvReduction *pieces, GvReduction *joins, GvSeries x, GvSeries *top)
{
  GvSeries tops = gv_series_fold (pieces, GV_FOLD_MAX, x);

  if (!gv_type_is_integer (x.type)) {
    tops = gv_series_as_float (pieces, tops);
    tops = gv_series_pair (pieces, GV_MATH_MAX, tops,
        gv_series_real (
            pieces, tops.type == GV_TYPE_F64 ? -DBL_MAX : -FLT_MAX));
  }

  GvSeries sums =
      gv_series_fold (pieces, GV_FOLD_SUM, exp_below (pieces, x, tops));
  tops.extent = sums.extent = GV_ONE_PER_TERM;
  *top = gv_series_fold (joins, GV_FOLD_MAX, tops);
  return gv_series_fold (joins, GV_FOLD_SUM,
      gv_series_pair (joins, GV_MATH_MUL, sums, exp_below (joins, tops, *top)));
}

/* The sum is at least 1, so its inverse is safe. */
static void
write_softmax (const GvStep *step, GvBuilder *builder)
{
  GvReduction rows, pieces, joins;
  GvSeries x = gv_reduce_begin (step, builder, &rows);
  GvSeries top, sum;

  if (gv_series_cut (&rows, &pieces, &joins)) {
    sum = sum_in_pieces (&pieces, &joins, x, &top);
    x = exp_below (&rows, x, top);
  } else {
    x = exp_below (&rows, x, gv_series_fold (&rows, GV_FOLD_MAX, x));
    sum = gv_series_fold (&rows, GV_FOLD_SUM, x);
  }
  sum = gv_series_pair (&rows, GV_MATH_DIV, gv_series_real (&rows, 1), sum);
  gv_series_end (&rows, gv_series_pair (&rows, GV_MATH_MUL, x, sum));
}

/* `max` would pass over a NaN, and make huge numbers of the row. */
static void
end_divided (GvReduction *rows, GvSeries x, GvSeries divisor)
{
  const GvSeries least = gv_series_real (rows, LEAST_DIVISOR);
  const GvSeries is_small = gv_series_pair (rows, GV_MATH_LT, divisor, least);

  gv_series_end (rows,
      gv_series_pair (rows, GV_MATH_DIV, x,
          gv_series_choose (rows, is_small, least, divisor)));
}

static void
write_normalize (const GvStep *step, GvBuilder *builder)
{
  GvReduction rows;
  GvSeries x = gv_reduce_begin (step, builder, &rows);

  x = gv_series_as_float (&rows, x);
  end_divided (&rows, x, gv_reduce_norm (&rows, x));
}

static void
write_standardize (const GvStep *step, GvBuilder *builder)
{
  GvReduction rows;
  GvSeries x = gv_reduce_begin (step, builder, &rows);

  x = gv_reduce_centre (&rows, x);
  end_divided (&rows, x, gv_reduce_rms (&rows, x));
}

static gboolean
shape_autorange (const GvStep *step, GvForecast *forecast, GError **error)
{
  gv_reduce_note_use (step, forecast);
  return TRUE;
}

/* Of the finite terms, or 0 if there are none. Where their range overflows,
 * that of their halves does not, so those and *@x are then halved. */
static void
find_finite_ends (GvReduction *rows, GvSeries *x, GvSeries ends[2])
{
  *x = gv_series_as_float (rows, *x);
  gv_series_extremes (rows,
      gv_series_pair (
          rows, GV_MATH_ADD, *x, gv_series_pair (rows, GV_MATH_SUB, *x, *x)),
      ends);

  const GvSeries has_ends = gv_series_pair (rows, GV_MATH_EQ, ends[0], ends[0]);
  const GvSeries overflows = gv_series_pair (rows, GV_MATH_EQ,
      gv_series_distance (rows, ends[1], ends[0]),
      gv_series_real (rows, INFINITY));
  const GvSeries scale = gv_series_choose (
      rows, overflows, gv_series_real (rows, 0.5), gv_series_real (rows, 1));
  for (guint i = 0; i < 2; i++) {
    ends[i] = gv_series_choose (rows, has_ends,
        gv_series_pair (rows, GV_MATH_MUL, ends[i], scale),
        gv_series_real (rows, 0));
  }
  *x = gv_series_pair (rows, GV_MATH_MUL, *x, scale);
}

static GvSeries
bound (const GvStep *step, GvReduction *rows, guint parameter)
{
  return gv_series_number (rows,
      gv_operand_number (gv_step_operand (step, parameter), 0),
      gv_build_float_type (rows->builder));
}

/* Whether no part passes 1, and LO + (HI - LO) is HI. */
static gboolean
ends_at_high (const GvStep *step, GvSeries x)
{
  gboolean is_exact = gv_type_is_integer (x.type) && !gv_series_is_wide (x);

  for (guint i = 0; i < 2; i++) {
    const GvNumber number = gv_operand_number (gv_step_operand (step, i), 0);

    is_exact &= number.kind == GV_NUMBER_INTEGER &&
        fabs (number.real) <= MAX_EXACT_BOUND;
  }
  return is_exact;
}

static void
write_autorange (const GvStep *step, GvBuilder *builder)
{
  GvReduction rows;
  GvSeries x = gv_reduce_begin (step, builder, &rows), ends[2];
  const GvSeries low = bound (step, &rows, 0), high = bound (step, &rows, 1);
  const GvSeries one = gv_series_real (&rows, 1);

  if (gv_type_is_integer (x.type))
    gv_series_extremes (&rows, x, ends);
  else
    find_finite_ends (&rows, &x, ends);

  GvSeries range = gv_series_distance (&rows, ends[1], ends[0]);
  range = gv_series_choose (&rows, range, range, one);

  GvSeries part = gv_series_pair (
      &rows, GV_MATH_DIV, gv_series_distance (&rows, x, ends[0]), range);
  if (!gv_type_is_integer (x.type)) {
    const GvSeries zero = gv_series_real (&rows, 0);

    part = gv_series_choose (
        &rows, gv_series_pair (&rows, GV_MATH_LT, part, zero), zero, part);
  }

  const GvSeries rise = gv_series_pair (
      &rows, GV_MATH_MUL, part, gv_series_pair (&rows, GV_MATH_SUB, high, low));
  GvSeries result = gv_series_pair (&rows, GV_MATH_ADD, rise, low);
  if (!ends_at_high (step, x)) {
    result = gv_series_choose (
        &rows, gv_series_pair (&rows, GV_MATH_GE, part, one), high, result);
  }
  gv_series_end (&rows, result);
}

static const GvParameter bounds[] = {
    {"LO", GV_TAKES_NUMBER}, {"HI", GV_TAKES_NUMBER}, {NULL}};

#define RESCALES (GV_STEP_NEEDS_SEVERAL | GV_STEP_SETS_RANGE)

const GvStepInfo gv_rescale_steps[] = {
    {"softmax", gv_reduce_axes, RESCALES, shape_rescale, write_softmax,
        .check = gv_axes_check_step},
    {"normalize", gv_reduce_axes, RESCALES, shape_rescale, write_normalize,
        .check = gv_axes_check_step},
    {"standardize", gv_reduce_axes, RESCALES, shape_rescale, write_standardize,
        .check = gv_axes_check_step},
    {"autorange", bounds, RESCALES, shape_autorange, write_autorange},
    {NULL},
};
