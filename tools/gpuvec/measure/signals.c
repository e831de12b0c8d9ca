#include "signals.h"

#include "data.h"

#include <math.h>

#define FLOATS(array) ((const gfloat *) (array)->data)

/* The documented bound on rfft, as a share of the spectrum's norm. */
#define RFFT_ERROR 0x1p-19

/* Slaney's scale is linear up to 1 kHz, which is 15 mels. */
#define KNEE_HERTZ 1000
#define KNEE_MELS 15
#define MELS_PER_NEPER (27 / log (6.4))

/* The totals are the window, then the cosines and the sines of one turn. */
#define WINDOW(self) ((self)->totals)
#define COSINES(self) (WINDOW (self) + GV_MEL_FRAME)
#define SINES(self) (COSINES (self) + GV_MEL_FRAME)

gfloat
gv_mel_sample (const GvWorkload *self, gsize index)
{
  const gsize period = self->items;

  return FLOATS (
      self->inputs[0])[(index + period - GV_MEL_LEAD % period) % period];
}

gdouble
gv_mel_window (gsize index)
{
  return 0.5 - 0.5 * cos (2 * G_PI * (gdouble) index / GV_MEL_FRAME);
}

/* Band N rises from edge N to the next, and falls to the one after. */
static gdouble
band_edge (guint edge)
{
  const gdouble top =
      KNEE_MELS + MELS_PER_NEPER * log (GV_MEL_RATE / 2.0 / KNEE_HERTZ);
  const gdouble mels = top * edge / (GV_MEL_BANDS + 1);

  return KNEE_HERTZ *
      (mels < KNEE_MELS ? mels / KNEE_MELS
                        : exp ((mels - KNEE_MELS) / MELS_PER_NEPER));
}

static void
fill_bands (gfloat *weight)
{
  for (guint band = 0; band < GV_MEL_BANDS; band++) {
    const gdouble low = band_edge (band), peak = band_edge (band + 1),
                  high = band_edge (band + 2);

    for (guint bin = 0; bin < GV_MEL_BINS; bin++) {
      const gdouble hertz = (gdouble) bin * GV_MEL_RATE / GV_MEL_FRAME;
      const gdouble height =
          fmin ((hertz - low) / (peak - low), (high - hertz) / (high - peak));

      *weight++ = (gfloat) (fmax (height, 0) * 2 / (high - low));
    }
  }
}

gboolean
gv_define_logmel (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  const gsize shape[] = {GV_MEL_BANDS, GV_MEL_BINS, 0};

  if (!gv_kind_add_audio (
          self, type, GV_MEL_RATE, sizes[0] * GV_MEL_HOP, 1, error) ||
      !gv_kind_add_operand (self, GV_TYPE_F32, shape, 0, 0, error))
    return FALSE;
  fill_bands (self->operands[0]->data);
  self->matrix = self->operands[0];
  self->output_count = sizes[0] * GV_MEL_BANDS;
  self->totals = g_new (gdouble, (gsize) 3 * GV_MEL_FRAME);
  for (guint i = 0; i < GV_MEL_FRAME; i++) {
    WINDOW (self)[i] = gv_mel_window (i);
    COSINES (self)[i] = cos (2 * G_PI * i / GV_MEL_FRAME);
    SINES (self)[i] = sin (2 * G_PI * i / GV_MEL_FRAME);
  }
  return TRUE;
}

static gdouble
magnitude_at (const GvWorkload *self, const gdouble *frame, guint bin)
{
  gdouble real = 0, imaginary = 0;

  for (guint i = 0; i < GV_MEL_FRAME; i++) {
    real += frame[i] * COSINES (self)[i * bin % GV_MEL_FRAME];
    imaginary += frame[i] * SINES (self)[i * bin % GV_MEL_FRAME];
  }
  return hypot (real, imaginary);
}

gdouble
gv_expect_logmel (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gfloat *weights =
      FLOATS (self->matrix) + index % GV_MEL_BANDS * GV_MEL_BINS;
  gdouble frame[GV_MEL_FRAME], energy = 0, sum = 0, doubt = 0;

  for (gsize i = 0; i < GV_MEL_FRAME; i++) {
    frame[i] = WINDOW (self)[i] *
        gv_mel_sample (self, index / GV_MEL_BANDS * GV_MEL_HOP + i);
    energy += frame[i] * frame[i];
  }

  const gdouble error = RFFT_ERROR * sqrt ((GV_MEL_FRAME / 2.0 + 1) * energy);

  for (guint bin = 0; bin < GV_MEL_BINS; bin++) {
    if (weights[bin] == 0)
      continue;

    const gdouble magnitude = magnitude_at (self, frame, bin);

    sum += weights[bin] * magnitude * magnitude;
    doubt += weights[bin] * error * (2 * magnitude + error);
  }

  const gdouble value = log10 (fmax (sum, GV_MEL_FLOOR));

  /* The last term is for the sum's roundings and the logarithm's. */
  *tolerance = value - log10 (fmax (sum - doubt, GV_MEL_FLOOR)) + 0x1p-17;
  return value;
}

gboolean
gv_define_beams (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  const gsize shape[] = {GV_BEAMS, sizes[0], sizes[1], 0};
  const gdouble gain = 1 / sqrt ((gdouble) (sizes[0] * sizes[1]));

  if (sizes[2] < sizes[1])
    return gv_fail (
        error, GV_ERROR_SETTINGS, "a buffer must be as long as the filters");
  if (!gv_kind_add_audio (
          self, type, GV_WORKLOAD_AUDIO_RATE, sizes[2], sizes[0], error) ||
      !gv_kind_add_operand (self, GV_TYPE_F32, shape, -gain, gain, error))
    return FALSE;
  self->matrix = self->operands[0];
  self->output_count = sizes[2] * GV_BEAMS;
  return TRUE;
}

gdouble
gv_expect_beams (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gsize channels = self->matrix->shape[1], taps = self->matrix->shape[2];
  const gfloat *filters =
      FLOATS (self->matrix) + index % GV_BEAMS * channels * taps;
  gdouble sum = 0, magnitude = 0;

  for (gsize tap = 0; tap < taps; tap++) {
    const gsize time = (index / GV_BEAMS + self->items - tap) % self->items;
    const gfloat *samples = FLOATS (self->inputs[0]) + time * channels;

    for (gsize channel = 0; channel < channels; channel++) {
      const gdouble term =
          (gdouble) filters[channel * taps + tap] * samples[channel];

      sum += term;
      magnitude += fabs (term);
    }
  }
  *tolerance = gv_kind_product_error (channels * taps) * magnitude;
  return sum;
}
