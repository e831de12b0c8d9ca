/* The steps that make one number, or a few, of each row. */
#include "engine/steps/reduce.h"

#include "engine/steps/folds.h"

#define MAX_RANKS 1024
/* f32 holds every integer up to here. */
#define EXACT_IN_F32 (1 << 24)

static GvSeries
compute_sum (GvReduction *rows, GvSeries x)
{
  return gv_series_fold (rows, GV_FOLD_SUM,
      gv_type_is_integer (x.type) ? x : gv_series_as_float (rows, x));
}

static GvSeries
per_term (GvReduction *rows, GvSeries total)
{
  return gv_series_pair (rows, GV_MATH_DIV, gv_series_as_float (rows, total),
      gv_series_real (rows, (gdouble) rows->length));
}

/* A sum of i64 could wrap, and one that floats round is divided first, so that
 * the mean of equal pixels is that pixel. */
static GvSeries
compute_mean (GvReduction *rows, GvSeries x)
{
  if (!gv_type_is_integer (x.type) || x.type == GV_TYPE_I64)
    x = gv_series_as_float (rows, x);

  const gint64 length = (gint64) rows->length;
  const GvSeries sum = gv_series_fold (rows, GV_FOLD_SUM, x);
  if (!gv_type_is_integer (x.type) ||
      length * gv_types[x.type].max < EXACT_IN_F32)
    return per_term (rows, sum);

  const GvSeries count =
      gv_series_number (rows, gv_number_from_integer (length), GV_TYPE_I64);
  const GvSeries whole = gv_series_pair (rows, GV_MATH_TRUNCDIV, sum, count);
  const GvSeries rest = gv_series_pair (
      rows, GV_MATH_SUB, sum, gv_series_pair (rows, GV_MATH_MUL, whole, count));
  return gv_series_pair (rows, GV_MATH_ADD, gv_series_as_float (rows, whole),
      per_term (rows, rest));
}

static GvSeries
square (GvReduction *rows, GvSeries x)
{
  x = gv_series_as_float (rows, x);
  return gv_series_pair (rows, GV_MATH_MUL, x, x);
}

GvSeries
gv_reduce_rms (GvReduction *rows, GvSeries x)
{
  const GvSeries mean = compute_mean (rows, square (rows, x));

  return gv_series_math (rows, GV_MATH_SQRT, &mean);
}

GvSeries
gv_reduce_norm (GvReduction *rows, GvSeries x)
{
  const GvSeries sum = gv_series_fold (rows, GV_FOLD_SUM, square (rows, x));

  return gv_series_math (rows, GV_MATH_SQRT, &sum);
}

/* A large mean is rounded by more than a small spread, so what is left of it is
 * taken off again. The first term stands in for a mean that close to it, which
 * leaves exact zeros of a flat row. */
GvSeries
gv_reduce_centre (GvReduction *rows, GvSeries x)
{
  x = gv_series_is_wide (x)
      ? gv_series_distance (rows, x, gv_series_first (rows, x))
      : gv_series_as_float (rows, x);

  const GvSeries mean = compute_mean (rows, x);
  const GvSeries first = gv_series_first (rows, x);
  const GvSeries gap = gv_series_pair (rows, GV_MATH_SUB, first, mean);
  const GvSeries is_close = gv_series_pair (rows, GV_MATH_LT,
      gv_series_math (rows, GV_MATH_ABS, &gap),
      gv_series_pair (rows, GV_MATH_MUL,
          gv_series_math (rows, GV_MATH_ABS, &mean),
          gv_series_real (rows, 0x1p-15)));

  x = gv_series_pair (
      rows, GV_MATH_SUB, x, gv_series_choose (rows, is_close, first, mean));
  return gv_series_pair (rows, GV_MATH_SUB, x, compute_mean (rows, x));
}

static GvSeries
compute_std (GvReduction *rows, GvSeries x)
{
  return gv_reduce_rms (rows, gv_reduce_centre (rows, x));
}

void
gv_reduce_note_use (const GvStep *step, GvForecast *forecast)
{
  if (gv_layout_length (&forecast->layout) == GV_SIDE_OF_INPUT (0))
    forecast->needs_length = step;
  forecast->suits_integers = FALSE;
}

/* It counts as a cast to @type, unless that is GV_TYPE_NONE. */
static gboolean
shape_as (const GvStep *step, GvType type, GvForecast *forecast, GError **error)
{
  if (!gv_axes_check (step, &forecast->layout, error))
    return FALSE;
  gv_reduce_note_use (step, forecast);
  if (type)
    gv_forecast_set_type (forecast, type);
  gv_axes_drop (gv_axes_of_step (step), forecast);
  return TRUE;
}

static gboolean
mixes_channels (const GvStep *step, const GvForecast *forecast)
{
  return gv_axes_are_channels (gv_axes_of_step (step), &forecast->layout);
}

static gboolean
shape_mean (const GvStep *step, GvForecast *forecast, GError **error)
{
  return shape_as (step,
      mixes_channels (step, forecast)
          ? GV_TYPE_NONE
          : gv_layout_float_type (&forecast->layout),
      forecast, error);
}

static gboolean
shape_sum (const GvStep *step, GvForecast *forecast, GError **error)
{
  if (mixes_channels (step, forecast) || forecast->layout.type == GV_TYPE_F64 ||
      !(forecast->value_type ? gv_type_is_integer (forecast->value_type)
                             : gv_forecast_guess (forecast)))
    return shape_mean (step, forecast, error);
  return shape_as (step, GV_TYPE_I64, forecast, error);
}

static gboolean
shape_extreme (const GvStep *step, GvForecast *forecast, GError **error)
{
  return shape_as (step, GV_TYPE_NONE, forecast, error);
}

static gboolean
shape_place (const GvStep *step, GvForecast *forecast, GError **error)
{
  return shape_as (step, GV_TYPE_I32, forecast, error);
}

GvSeries
gv_reduce_begin (const GvStep *step, GvBuilder *builder, GvReduction *rows)
{
  const GvSeries x = gv_series_begin (rows, builder,
      step->info->parameters == gv_reduce_axes ? gv_axes_of_step (step)
                                               : GV_AXES_ALL);

  if (rows->length == 1 && step->info->flags & GV_STEP_NEEDS_SEVERAL)
    builder->plan->doubt =
        "a step of op compares each element with nothing but itself, since its "
        "axis has length 1; for a whole frame write :all after its name, and "
        "for vectors set their length. To reduce along time, put frame:N "
        "before it";
  return x;
}

static void
write_reduction (const GvStep *step, GvBuilder *builder, GvCombine combine,
    GvSeries (*compute) (GvReduction *rows, GvSeries x))
{
  GvReduction rows;
  const GvSeries x = gv_reduce_begin (step, builder, &rows);

  gv_series_end (
      &rows, compute ? compute (&rows, x) : gv_series_fold (&rows, combine, x));
  gv_axes_follow_drop (rows.axes, builder);
}

#define WRITER(name, combine, compute) \
  static void write_##name (const GvStep *step, GvBuilder *builder) \
  { \
    write_reduction (step, builder, combine, compute); \
  }

WRITER (sum, 0, compute_sum)
WRITER (amin, GV_FOLD_MIN, NULL)
WRITER (amax, GV_FOLD_MAX, NULL)
WRITER (argmin, GV_FOLD_ARGMIN, NULL)
WRITER (argmax, GV_FOLD_ARGMAX, NULL)
WRITER (mean, 0, compute_mean)
WRITER (rms, 0, gv_reduce_rms)
WRITER (norm, 0, gv_reduce_norm)
WRITER (std, 0, compute_std)

static gboolean
shape_topk (const GvStep *step, GvForecast *forecast, GError **error)
{
  const gsize length = gv_layout_length (&forecast->layout);
  const gsize count = (gsize) gv_step_whole (step, 0, 1);

  if (gv_side_is_known (length) && count > length)
    return gv_fail (error, GV_ERROR_STREAM,
        "K is %zu, but the vector has %zu element%s; lower K%s", count, length,
        length == 1 ? "" : "s",
        gv_layout_is_framed (&forecast->layout)
            ? ", or put flatten before it to rank all elements"
            : "");
  gv_reduce_note_use (step, forecast);
  gv_forecast_set_length (forecast, count);
  return TRUE;
}

static gboolean
shape_argtopk (const GvStep *step, GvForecast *forecast, GError **error)
{
  gv_forecast_set_type (forecast, GV_TYPE_I32);
  return shape_topk (step, forecast, error);
}

static GvFold
describe_ranking (const GvBuilder *builder)
{
  const gsize length = gv_layout_length (&builder->before);

  return (GvFold){GV_FOLD_ARGMAX,
      gv_layout_elements (&builder->before) / length, length, 1,
      gv_layout_length (&builder->after)};
}

static void
write_argtopk (const GvStep *step, GvBuilder *builder)
{
  const GvFold fold = describe_ranking (builder);

  builder->value = gv_folds_write (builder, fold, builder->value,
      fold.length <= GV_MAX_LANES ? fold.length : 1);
}

static void
write_topk (const GvStep *step, GvBuilder *builder)
{
  const GvFold fold = describe_ranking (builder);
  const guint values = builder->value;

  write_argtopk (step, builder);
  builder->value = gv_folds_pick (builder, &fold, values, builder->value);
}

const GvParameter gv_reduce_axes[] = {
    {"AXIS", GV_TAKES_AXIS, GV_REPEATED, -GV_MAX_RANK, GV_MAX_RANK}, {NULL}};
static const GvParameter count[] = {
    {"K", GV_TAKES_WHOLE, GV_REQUIRED, 1, MAX_RANKS}, {NULL}};

/* clang-format off */
#define REDUCTION(name, shape, flags) \
  {#name, gv_reduce_axes, GV_STEP_TRACKS_AXES | (flags), shape, write_##name, \
      .check = gv_axes_check_step}

const GvStepInfo gv_reduce_steps[] = {
    REDUCTION (sum, shape_sum, 0),
    REDUCTION (mean, shape_mean, 0),
    REDUCTION (rms, shape_mean, GV_STEP_NEEDS_SEVERAL),
    REDUCTION (norm, shape_mean, 0),
    REDUCTION (std, shape_mean, GV_STEP_NEEDS_SEVERAL),
    REDUCTION (amin, shape_extreme, 0),
    REDUCTION (amax, shape_extreme, 0),
    REDUCTION (argmin, shape_place, GV_STEP_NEEDS_SEVERAL),
    REDUCTION (argmax, shape_place, GV_STEP_NEEDS_SEVERAL),
    {"topk", count, 0, shape_topk, write_topk},
    {"argtopk", count, 0, shape_argtopk, write_argtopk},
    {NULL},
};
/* clang-format on */
