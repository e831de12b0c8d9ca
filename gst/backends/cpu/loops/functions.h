/* Functions of f32 that vectorise, since they have no branches and no tables.
 * Each is a polynomial on a reduced range, and within 3 ulp; exp and log are
 * within 2. */
#pragma once

#include "backends/cpu/loops/tier.h"

/* A high part is short enough that its product with an exponent is exact. */
#define LN2_HIGH 0x1.62e4p-1F
#define LN2_LOW 0x1.7f7d1cp-20F
#define LOG10_2_HIGH 0x1.344p-2F
#define EXPONENT_BIAS 127

/* In one rounding, where that is one instruction on every such processor. */
INLINE float
times_plus (float a, float b, float c)
{
#ifdef __FMA__
  return __builtin_fmaf (a, b, c);
#else
  return a * b + c;
#endif
}

/* exp (x) is a power of 2 times 1 plus the result. *@field gets that exponent
 * plus @bias, where a float has it; for a NaN, anything. */
INLINE float
reduce_exp (float x, float bias, uint32_t *field)
{
  const float shifted = times_plus (x, (float) M_LOG2E, 0x1.8p23F + bias);
  const float k = shifted - (0x1.8p23F + bias);
  const float r = times_plus (k, -LN2_LOW, times_plus (k, -LN2_HIGH, x));
  const float square = r * r;
  /* Fitted to the least relative error of the result. Taken in pairs, which do
   * not wait for each other. */
  float series = times_plus (
      square, 0x1.6bebf2p-10F, times_plus (r, 0x1.1227f6p-7F, 0x1.555674p-5F));

  series = times_plus (
      series, square, times_plus (r, 0x1.5554bp-3F, 0x1.fffffep-2F));
  *field = bits_of (shifted) << 23;
  return times_plus (series, square, r);
}

/* @power, or 0 or infinity if its @exponent is too large. Limiting that
 * beforehand would make all the rest wait. */
INLINE float
limit_power (float exponent, float limit, float power)
{
  const uint32_t is_negative = (uint32_t) ((int32_t) bits_of (exponent) >> 31);

  return fabsf (exponent) > limit ? float_of (bits_of (INFINITY) & ~is_negative)
                                  : power;
}

INLINE float
exp_F32 (float x)
{
  uint32_t field;
  const float fraction = reduce_exp (x, 2 * EXPONENT_BIAS, &field);
  /* In two parts, since the whole power may be out of range. */
  const uint32_t half = field >> 24 << 23;

  return limit_power (x, 110,
      times_plus (fraction, float_of (half), float_of (half)) *
          float_of (field - half));
}

INLINE float
tanh_F32 (float x)
{
  const float size = fabsf (x) > 10 ? 10 : fabsf (x);
  uint32_t field;
  const float fraction = reduce_exp (2 * size, EXPONENT_BIAS, &field);
  const float scale = float_of (field);
  const float exp_less_one = times_plus (scale, fraction, scale - 1);

  return copysignf (exp_less_one / (exp_less_one + 2), x);
}

/* x is 2^*@k (1 + the result), of which the latter is near 1. */
INLINE float
split_exponent (float x, float *k)
{
  const gboolean subnormal = x < 0x1p-126F;
  const uint32_t bits = bits_of (subnormal ? x * 0x1p24F : x);
  const int32_t exponent = (int32_t) (bits - bits_of ((float) M_SQRT1_2)) >> 23;

  *k = (float) (exponent - (subnormal ? 24 : 0));
  return float_of (bits - ((uint32_t) exponent << 23)) - 1;
}

/* x is 2^k (1 + f), and log (1 + f) is f - rest. */
typedef struct {
  float k, f, rest;
} LogParts;

/* With s = f / (f + 2), log (1 + f) is 2 atanh (s). @per_k is added to the
 * logarithm k times. */
INLINE LogParts
reduce_log (float x, float per_k)
{
  float k;
  const float f = split_exponent (x, &k);
  const float s = f / (f + 2);
  const float z = s * s;
  const float series =
      z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));

  return (LogParts){k, f, s * (f - series) - k * per_k};
}

INLINE float
log_at_edges (float x, float result)
{
  result = x < INFINITY ? result : x;
  result = x == 0 ? -INFINITY : result;
  return x < 0 ? NAN : result;
}

INLINE float
log_F32 (float x)
{
  const LogParts parts = reduce_log (x, LN2_LOW);

  return log_at_edges (x, parts.k * LN2_HIGH + (parts.f - parts.rest));
}

/* These two are exact at the powers of their base. */
INLINE float
log2_F32 (float x)
{
  const LogParts parts = reduce_log (x, 0);

  return log_at_edges (x, parts.k + (parts.f - parts.rest) * (float) M_LOG2E);
}

INLINE float
log10_F32 (float x)
{
  const LogParts parts =
      reduce_log (x, (float) (M_LN2 - LOG10_2_HIGH * M_LN10));

  return log_at_edges (
      x, parts.k * LOG10_2_HIGH + (parts.f - parts.rest) * (float) M_LOG10E);
}
