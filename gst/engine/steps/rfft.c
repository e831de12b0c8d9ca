/* rfft: the spectrum of each vector. */
#include "engine/steps/reduce.h"

enum {
  OUT
};

static GvSpectrum
spectrum_of (const GvStep *step)
{
  return (GvSpectrum) gv_step_whole (step, OUT, GV_SPECTRUM_COMPLEX);
}

/* Any length passes here. A caps query that offered nothing would leave the
 * user with no word of why. */
static gboolean
shape_rfft (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvFourier fourier = {
      spectrum_of (step), gv_layout_length (&forecast->layout)};

  gv_reduce_note_use (step, forecast);
  gv_forecast_set_length (forecast,
      gv_side_is_known (fourier.length) ? gv_fourier_n_results (&fourier)
                                        : GV_SIDE_UNKNOWN);
  gv_forecast_set_type (forecast, GV_TYPE_F32);
  return TRUE;
}

static void
refuse_length (GvBuilder *builder, gsize length)
{
  gsize below = MIN (length, GV_MAX_FOURIER_LENGTH), above = below;

  while (!gv_fourier_takes (below))
    below--;
  while (!gv_fourier_takes (above))
    above++;

  g_autofree gchar *nearest = below == above
      ? g_strdup_printf ("length is %zu", below)
      : g_strdup_printf ("lengths are %zu and %zu", below, above);
  gv_build_fail (builder,
      "the vector has %zu elements, but its length must be at most %zu and "
      "have no prime factor above 5; the nearest such %s",
      length, GV_MAX_FOURIER_LENGTH, nearest);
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
  const gsize length = gv_layout_length (&builder->before);

  if (!gv_fourier_takes (length)) {
    refuse_length (builder, length);
    return;
  }

  const GvFourier fourier = gv_fourier_plan (length, spectrum_of (step));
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
