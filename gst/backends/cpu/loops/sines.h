/* sin and cos of f32 that vectorise. They are computed in f64, and so are
 * within 0.51 ulp and never pass 1. */
#pragma once

#include "backends/cpu/loops/tier.h"

/* The high part has 29 bits, so its product with any count of quarter turns up
 * to MAX_ANGLE is exact. */
#define HALF_PI_HIGH 0x1.921fb54p0
#define HALF_PI_LOW 0x1.10b4611a62633p-30
#define MAX_ANGLE 0x1p23F

/* sin (x + @quarters * pi / 2), where that is 0 or 1. */
INLINE float
turned_sine (float x, double quarters)
{
  const double shifted = (x * M_1_PI + quarters / 2) + 0x1.8p52;
  const double turns = 2 * (shifted - 0x1.8p52) - quarters;
  const double r = x - turns * HALF_PI_HIGH - turns * HALF_PI_LOW;
  const double z = r * r, square = z * z;
  /* Taylor's series up to r^15, in pairs that do not wait for each other. */
  double series = 1.0 / 6227020800 - z * (1.0 / 1307674368000);
  uint64_t bits, half_turns;

  series = series * square + (1.0 / 362880 - z * (1.0 / 39916800));
  series = series * square + (1.0 / 120 - z * (1.0 / 5040));
  series = r * (series * square + (1 - z * (1.0 / 6)));
  memcpy (&bits, &series, sizeof bits);
  memcpy (&half_turns, &shifted, sizeof half_turns);
  bits ^= half_turns << 63;
  memcpy (&series, &bits, sizeof series);
  return (float) series;
}

/* Larger angles are the C library's, whatever their neighbours are. */
INLINE void
sine_all (void *const *at, size_t n, gboolean is_cosine)
{
  const F32 *in = at[1];
  F32 *out = at[0];
  int has_large = 0;

  EACH (i, n)
    has_large |= fabsf (in[i]) > MAX_ANGLE;
  if (!has_large) {
    EACH (i, n)
      out[i] = turned_sine (in[i], is_cosine);
    return;
  }
  for (size_t i = 0; i < n; i++) {
    const float x = in[i];

    out[i] = fabsf (x) > MAX_ANGLE ? (is_cosine ? cosf (x) : sinf (x))
                                   : turned_sine (x, is_cosine);
  }
}
