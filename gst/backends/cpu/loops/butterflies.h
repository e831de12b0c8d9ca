/* Fourier transforms of 2, 3, 4, 5 and 8 points, in place, one in each lane. */
#pragma once

#include "backends/cpu/loops/tier.h"

#define MAX_RADIX 8

typedef struct {
  Floats re, im;
} Points;

INLINE Points
plus (Points a, Points b)
{
  return (Points){a.re + b.re, a.im + b.im};
}

INLINE Points
minus (Points a, Points b)
{
  return (Points){a.re - b.re, a.im - b.im};
}

INLINE Points
scaled (Points a, float factor)
{
  return (Points){a.re * factor, a.im * factor};
}

INLINE Points
times (Points a, Points b)
{
  return (Points){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* Sets a - i b and a + i b. */
INLINE void
cross (Points *low, Points *high, Points a, Points b)
{
  *low = (Points){a.re + b.im, a.im - b.re};
  *high = (Points){a.re - b.im, a.im + b.re};
}

INLINE void
butterfly_2 (Points *low, Points *high, Points a, Points b)
{
  *low = plus (a, b);
  *high = minus (a, b);
}

INLINE void
butterfly_3 (Points *x)
{
  const Points sum = plus (x[1], x[2]);

  cross (&x[1], &x[2], minus (x[0], scaled (sum, 0.5F)),
      scaled (minus (x[1], x[2]), 0.866025403784F));
  x[0] = plus (x[0], sum);
}

INLINE void
butterfly_4 (Points *x)
{
  const Points even = minus (x[0], x[2]), odd = minus (x[1], x[3]);

  butterfly_2 (&x[0], &x[2], plus (x[0], x[2]), plus (x[1], x[3]));
  cross (&x[1], &x[3], even, odd);
}

INLINE void
butterfly_5 (Points *x)
{
  const float sine_1 = 0.951056516295F, sine_2 = 0.587785252292F;
  const Points outer = plus (x[1], x[4]), inner = plus (x[2], x[3]);
  const Points far = minus (x[1], x[4]), near = minus (x[2], x[3]);
  const Points sum = plus (outer, inner);
  /* The two cosines are -1/4 plus and minus the root of 5/16. */
  const Points middle = minus (x[0], scaled (sum, 0.25F));
  const Points offset = scaled (minus (outer, inner), 0.559016994375F);

  x[0] = plus (x[0], sum);
  cross (&x[1], &x[4], plus (middle, offset),
      plus (scaled (far, sine_1), scaled (near, sine_2)));
  cross (&x[2], &x[3], minus (middle, offset),
      minus (scaled (far, sine_2), scaled (near, sine_1)));
}

INLINE Points
eighth_turn (Points a)
{
  return scaled ((Points){a.re + a.im, a.im - a.re}, 0.707106781187F);
}

INLINE void
butterfly_8 (Points *x)
{
  Points even[] = {x[0], x[2], x[4], x[6]}, odd[] = {x[1], x[3], x[5], x[7]};

  butterfly_4 (even);
  butterfly_4 (odd);
  butterfly_2 (&x[0], &x[4], even[0], odd[0]);
  butterfly_2 (&x[1], &x[5], even[1], eighth_turn (odd[1]));
  cross (&x[2], &x[6], even[2], odd[2]);
  cross (&x[3], &x[7], even[3], eighth_turn (odd[3]));
}

INLINE void
butterfly (Points *x, size_t radix)
{
  if (radix == 2)
    butterfly_2 (&x[0], &x[1], x[0], x[1]);
  else if (radix == 3)
    butterfly_3 (x);
  else if (radix == 4)
    butterfly_4 (x);
  else if (radix == 5)
    butterfly_5 (x);
  else
    butterfly_8 (x);
}
