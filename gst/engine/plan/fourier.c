#include "engine/plan/fourier.h"

#include <math.h>

gboolean
gv_fourier_takes (gsize length)
{
  if (length == 0 || length > GV_MAX_FOURIER_LENGTH)
    return FALSE;
  for (gsize factor = 2; factor <= 5; factor++) {
    while (length % factor == 0)
      length /= factor;
  }
  return length == 1;
}

GvFourier
gv_fourier_plan (gsize length, GvSpectrum spectrum)
{
  /* An odd stride in the first pass spreads a GPU's stores over its banks. */
  static const guint8 radices[] = {5, 3, 8, 4, 2};
  GvFourier fourier = {spectrum, length, length % 2 ? length : length / 2};
  gsize left = fourier.n_points;

  for (guint i = 0; i < G_N_ELEMENTS (radices); i++) {
    /* 4 x 4 is less work than 8 x 2. */
    for (; left % radices[i] == 0 && (radices[i] != 8 || left != 16);
         left /= radices[i])
      fourier.radices[fourier.n_passes++] = radices[i];
  }
  return fourier;
}

/* Clockwise by @part / @whole of a turn. Quarter turns are exact. */
static void
set_twiddle (GvArray *twiddles, gsize index, gsize part, gsize whole)
{
  const gdouble rest = G_PI_2 * (gdouble) (4 * part % whole) / (gdouble) whole;
  const gdouble cosines[] = {cos (rest), -sin (rest), -cos (rest), sin (rest)};
  const gsize quarters = 4 * part / whole;
  gfloat *values = twiddles->data;

  values[index] = (gfloat) cosines[quarters];
  values[twiddles->count / 2 + index] = (gfloat) cosines[(quarters + 1) % 4];
}

GvArray *
gv_fourier_twiddles (const GvFourier *fourier, GError **error)
{
  const gsize shape[] = {2, gv_fourier_n_twiddles (fourier)};
  GvArray *twiddles = gv_array_new (GV_TYPE_F32, 2, shape, error);
  gsize span = 1;

  if (!twiddles)
    return NULL;
  set_twiddle (twiddles, 0, 0, 1);
  for (guint pass = 0; pass < fourier->n_passes; pass++) {
    const gsize joined = span * fourier->radices[pass];

    for (gsize i = span; i < joined; i++)
      set_twiddle (twiddles, i, i / span * (i % span), joined);
    span = joined;
  }
  for (gsize k = 0; k < gv_fourier_n_pairs (fourier); k++)
    set_twiddle (twiddles, fourier->n_points + k, k, fourier->length);
  return twiddles;
}
