/* rfft: the spectrum of each vector. */
#include "engine/steps/reduce.h"

enum {
  OUT
};

static GvFourier
plan_transform (const GvStep *step, gsize length)
{
  return gv_fourier_plan (
      length, (GvSpectrum) gv_step_whole (step, OUT, GV_SPECTRUM_COMPLEX));
}

static gboolean
refuse_length (gsize length, GError **error)
{
  gsize below = length, above = length;

  if (length > GV_MAX_FOURIER_LENGTH)
    return gv_fail (error, GV_ERROR_STREAM,
        "the vector has %zu elements, but its length must be at most %zu and "
        "have no prime factor above 5; the nearest such length is %zu",
        length, GV_MAX_FOURIER_LENGTH, GV_MAX_FOURIER_LENGTH);
  while (!gv_fourier_takes (below))
    below--;
  while (!gv_fourier_takes (above))
    above++;
  return gv_fail (error, GV_ERROR_STREAM,
      "the vector has %zu elements, but its length must be at most %zu and "
      "have no prime factor above 5; the nearest such lengths are %zu and %zu",
      length, GV_MAX_FOURIER_LENGTH, below, above);
}

static gboolean
shape_rfft (const GvStep *step, GvForecast *forecast, GError **error)
{
  const gsize length = gv_layout_length (&forecast->layout);
  gsize n_results = GV_SIDE_UNKNOWN;

  if (gv_side_is_known (length)) {
    if (!gv_fourier_takes (length))
      return refuse_length (length, error);

    const GvFourier fourier = plan_transform (step, length);
    n_results = gv_fourier_n_results (&fourier);
  }
  gv_reduce_note_use (step, forecast);
  gv_forecast_set_length (forecast, n_results);
  gv_forecast_set_type (forecast, GV_TYPE_F32);
  return TRUE;
}

static const gchar *
find_doubt (const GvLayout *layout)
{
  const gsize length = gv_layout_length (layout);

  if (layout->media == GV_MEDIA_VIDEO)
    return "rfft transforms the components of each pixel; for the rows of gray "
           "video put reshape:HEIGHT:WIDTH before it, and for those of colour "
           "video planar";
  if (layout->media == GV_MEDIA_AUDIO ? length <= 2 : length == 1)
    return "rfft transforms each vector, which here is a single number or the "
           "channels of one sample; for a spectrum along time, put frame:N "
           "before it";
  return NULL;
}

static void
write_rfft (const GvStep *step, GvBuilder *builder)
{
  const GvFourier fourier =
      plan_transform (step, gv_layout_length (&builder->before));
  const gchar *doubt = find_doubt (&builder->before);
  const guint sources[] = {
      gv_build_convert (builder, builder->value, GV_TYPE_F32),
      gv_build_constant (builder,
          gv_fourier_twiddles (&fourier, gv_build_error (builder)), NULL)};

  if (doubt)
    builder->plan->doubt = doubt;
  builder->value = gv_build_scratch (
      builder, GV_TYPE_F32, gv_layout_elements (&builder->after));
  gv_build_open (
      builder, GV_STAGE_FOURIER, gv_grid_over (&builder->before, FALSE));
  g_array_append_vals (
      builder->stage->sources, sources, G_N_ELEMENTS (sources));
  builder->stage->fourier = fourier;
  builder->stage->result = builder->value;
  gv_build_close (builder);
}

static const GvParameter parameters[] = {
    [OUT] = {"out", GV_TAKES_CHOICE, GV_KEY,
        .choices =
            (const gchar *const[]){"complex", "power", "magnitude", NULL}},
    {NULL},
};

const GvStepInfo gv_rfft_steps[] = {
    {"rfft", parameters, 0, shape_rfft, write_rfft},
    {NULL},
};
