/* pow for f32, within 1 ulp and as C's at every edge. It works in f64, so a
 * power that an f32 holds is exact. */
#pragma once

#include "backends/cpu/loops/functions.h"

#define POWER_BLOCK 256

INLINE double
times_plus_F64 (double a, double b, double c)
{
#ifdef __FMA__
  return __builtin_fma (a, b, c);
#else
  return a * b + c;
#endif
}

/* The logarithm to base 2 of 2^@k (1 + @f), within a share of 2^-34. */
INLINE double
fine_log2 (double k, double f)
{
  const double s = f / (f + 2), z = s * s, square = z * z;
  double series = times_plus_F64 (z, 2 * M_LOG2E / 11, 2 * M_LOG2E / 9);

  series = times_plus_F64 (
      series, square, times_plus_F64 (z, 2 * M_LOG2E / 7, 2 * M_LOG2E / 5));
  series = times_plus_F64 (
      series, square, times_plus_F64 (z, 2 * M_LOG2E / 3, 2 * M_LOG2E));
  return times_plus_F64 (s, series, k);
}

/* 2^@t, for a size up to 1000, within a share of 2^-27. */
INLINE double
fine_exp2 (double t)
{
  const double shifted = t + (0x1.8p52 + 1023);
  const double r = (t - (shifted - (0x1.8p52 + 1023))) * M_LN2, square = r * r;
  double series = times_plus_F64 (r, 1.0 / 5040, 1.0 / 720), scale;
  uint64_t field;

  series =
      times_plus_F64 (series, square, times_plus_F64 (r, 1.0 / 120, 1.0 / 24));
  series =
      times_plus_F64 (series, square, times_plus_F64 (r, 1.0 / 6, 1.0 / 2));
  memcpy (&field, &shifted, sizeof field);
  field <<= 52;
  memcpy (&scale, &field, sizeof scale);
  return times_plus_F64 (series, square, r + 1) * scale;
}

/* From the nearest whole number. */
INLINE float
distance_to_whole (float x)
{
  const float size = fabsf (x);

  return size >= 0x1p23F ? 0 : fabsf (size + 0x1p23F - 0x1p23F - size);
}

/* All bits or none. GCC cannot vectorise a truth that is the same for a whole
 * loop together with one that is not. */
INLINE uint32_t
mask_if (gboolean holds)
{
  return 0 - (uint32_t) holds;
}

/* @power is that of x's size. A square is one product, as in math.def. */
INLINE float
power_at_edges (float x, float y, float power)
{
  const uint32_t is_odd = mask_if (distance_to_whole (y / 2) == 0.5F);
  const uint32_t is_one = mask_if (fabsf (x) == 1) | mask_if (y == 0);
  const uint32_t is_nan = mask_if (distance_to_whole (y) != 0) &
      mask_if (x < 0) & mask_if (x > -INFINITY);
  const uint32_t is_square = mask_if (y == 2);

  return float_of ((bits_of (power) & ~(is_one | is_square)) |
      (bits_of (1) & is_one) | (bits_of (x * x) & is_square) |
      (bits_of (x) & bits_of (-0.0F) & is_odd) | (bits_of (NAN) & is_nan));
}

/* In short loops, since a processor overlaps few turns of a long one. @y has
 * one exponent for all if @step is 0. */
INLINE void
raise_block (F32 *out, const F32 *x, const F32 *y, size_t step, size_t n)
{
  const float first = *y;
  float k[POWER_BLOCK], f[POWER_BLOCK];
  double t[POWER_BLOCK];

  EACH (i, n) {
    float whole;

    f[i] = split_exponent (fabsf (x[i]), &whole);
    k[i] = log_at_edges (fabsf (x[i]), whole);
  }
  EACH (i, n)
    t[i] = (step ? y[i] : first) * fine_log2 (k[i], f[i]);
  EACH (i, n)
    f[i] = limit_power ((float) t[i], 160, (float) fine_exp2 (t[i]));
  EACH (i, n)
    out[i] = power_at_edges (x[i], step ? y[i] : first, f[i]);
}

INLINE void
raise_all (void *const *at, size_t n, size_t step)
{
  for (size_t first = 0; first < n; first += POWER_BLOCK)
    raise_block ((F32 *) at[0] + first, (const F32 *) at[1] + first,
        (const F32 *) at[2] + first * step, step, MIN (n - first, POWER_BLOCK));
}
