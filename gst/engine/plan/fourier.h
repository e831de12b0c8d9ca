/* The Fourier transform of real vectors, as all back ends compute it.
 *
 * A vector of even length is taken as half as many complex points, whose
 * transform is untangled afterwards. One of odd length is the real parts.
 *
 * Before a pass, each of the points' n_points / span subsequences has been
 * transformed. The pass joins as many of those as its radix into one, after it
 * has turned bin k of the j-th by twiddle j * span + k. The first span is 1. */
#pragma once

#include "engine/array.h"

#define GV_MAX_FOURIER_LENGTH ((gsize) 65536)
#define GV_MAX_FOURIER_PASSES 10 /* of 3^10 */

typedef enum {
  GV_SPECTRUM_COMPLEX,
  GV_SPECTRUM_POWER,
  GV_SPECTRUM_MAGNITUDE,
} GvSpectrum;

typedef struct {
  GvSpectrum spectrum;
  gsize length, n_points;
  guint n_passes;
  guint8 radices[GV_MAX_FOURIER_PASSES]; /* 2, 3, 4, 5 or 8 */
} GvFourier;

gboolean gv_fourier_takes (gsize length);
/* For a @length that it takes. */
GvFourier gv_fourier_plan (gsize length, GvSpectrum spectrum);

/* The floats that one vector gives. */
static inline gsize
gv_fourier_n_results (const GvFourier *fourier)
{
  return (fourier->length / 2 + 1) *
      (fourier->spectrum == GV_SPECTRUM_COMPLEX ? 2 : 1);
}

/* Bins k and n_points - k are untangled together, for each k below this, by
 * twiddle n_points + k. */
static inline gsize
gv_fourier_n_pairs (const GvFourier *fourier)
{
  return fourier->length % 2 ? 0 : (fourier->n_points + 1) / 2;
}

static inline gsize
gv_fourier_n_twiddles (const GvFourier *fourier)
{
  return fourier->n_points + gv_fourier_n_pairs (fourier);
}

/* f32: all real parts, and then all imaginary ones. */
GvArray *gv_fourier_twiddles (const GvFourier *fourier, GError **error);
