/* Functions of f32 that vectorise, since they have no branches and no tables.
 * Each is a Taylor series on a reduced range, and within 3 ulp; exp and log are
 * within 2. */
#pragma once

#include "backends/cpu/loops/tier.h"

/* The first part is short enough that its product with an exponent is exact. */
#define LN2_HIGH 0x1.62e4p-1F
#define LN2_LOW 0x1.7f7d1cp-20F

INLINE float
power_of_two (int32_t exponent)
{
  return float_of ((uint32_t) (exponent + 127) << 23);
}

/* exp (x) is 2 to the power *@exponent, times 1 plus the result. A NaN gives
 * any exponent from -512 to 511. */
INLINE float
reduce_exp (float x, int32_t *exponent)
{
  const float shifted = x * (float) M_LOG2E + 0x1.8p23F;
  const float k = shifted - 0x1.8p23F;
  const float r = x - k * LN2_HIGH - k * LN2_LOW;
  float series = 1.0F / 5040;

  series = series * r + 1.0F / 720;
  series = series * r + 1.0F / 120;
  series = series * r + 1.0F / 24;
  series = series * r + 1.0F / 6;
  series = series * r + 1.0F / 2;
  *exponent = (int32_t) (bits_of (shifted) << 22) >> 22;
  return r + r * r * series;
}

INLINE float
exp_F32 (float x)
{
  int32_t exponent;

  x = x < -110 ? -110 : x;
  x = x > 110 ? 110 : x;

  const float fraction = 1 + reduce_exp (x, &exponent);
  const int32_t half = exponent >> 1;
  /* In two parts, since the whole power may be out of range. */
  return fraction * power_of_two (half) * power_of_two (exponent - half);
}

INLINE float
tanh_F32 (float x)
{
  const float size = fabsf (x) > 10 ? 10 : fabsf (x);
  int32_t exponent;
  const float fraction = reduce_exp (2 * size, &exponent);
  const float scale = power_of_two (exponent);
  const float exp_less_one = scale * fraction + (scale - 1);

  return copysignf (exp_less_one / (exp_less_one + 2), x);
}

/* With m near 1 and s = (m - 1) / (m + 1), log (m) is 2 atanh (s). */
INLINE float
log_F32 (float x)
{
  const gboolean subnormal = x < 0x1p-126F;
  const uint32_t bits = bits_of (subnormal ? x * 0x1p24F : x);
  const int32_t exponent = (int32_t) (bits - bits_of ((float) M_SQRT1_2)) >> 23;
  const float k = (float) (exponent - (subnormal ? 24 : 0));
  const float f = float_of (bits - ((uint32_t) exponent << 23)) - 1;
  const float s = f / (f + 2);
  const float z = s * s;
  const float series =
      z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));
  float result = k * LN2_HIGH + (f - (s * (f - series) - k * LN2_LOW));

  result = x < INFINITY ? result : x;
  result = x == 0 ? -INFINITY : result;
  return x < 0 ? NAN : result;
}
