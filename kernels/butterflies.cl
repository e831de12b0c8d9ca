/* Fourier transforms of 1, 2, 3, 4, 5 and 8 complex points, in place. */

INLINE float2
times (float2 a, float2 b)
{
  return (float2) (multiply_add (a.x, b.x, -a.y * b.y),
      multiply_add (a.x, b.y, a.y * b.x));
}

INLINE float2
add_scaled (float2 a, float2 b, float factor)
{
  return (float2) (multiply_add (b.x, factor, a.x),
      multiply_add (b.y, factor, a.y));
}

/* Clockwise. */
INLINE float2
quarter_turn (float2 a)
{
  return (float2) (a.y, -a.x);
}

/* Sets @low to a + b * factor, and @high to a - b * factor. */
INLINE void
fork_scaled (float2 *low, float2 *high, float2 a, float2 b, float factor)
{
  *low = add_scaled (a, b, factor);
  *high = add_scaled (a, b, -factor);
}

INLINE void
fork (float2 *low, float2 *high, float2 a, float2 b)
{
  *low = a + b;
  *high = a - b;
}

INLINE void
butterfly_1 (float2 *x)
{
}

INLINE void
butterfly_2 (float2 *x)
{
  fork (x, x + 1, x[0], x[1]);
}

INLINE void
butterfly_3 (float2 *x)
{
  const float2 sum = x[1] + x[2];

  fork_scaled (x + 1, x + 2, add_scaled (x[0], sum, -0.5f),
      quarter_turn (x[1] - x[2]), 0.866025403784f);
  x[0] += sum;
}

INLINE void
butterfly_4 (float2 *x)
{
  const float2 even = x[0] - x[2], odd = x[1] - x[3];

  fork (x, x + 2, x[0] + x[2], x[1] + x[3]);
  fork (x + 1, x + 3, even, quarter_turn (odd));
}

INLINE void
butterfly_5 (float2 *x)
{
  const float sine = 0.951056516295f, ratio_of_sines = 0.61803398875f;
  const float2 outer = x[1] + x[4], inner = x[2] + x[3], sum = outer + inner;
  const float2 wide = quarter_turn (x[1] - x[4]);
  const float2 narrow = quarter_turn (x[2] - x[3]);
  float2 first, second;

  /* The two cosines are -1/4 plus and minus the root of 5/16. */
  fork_scaled (&first, &second, add_scaled (x[0], sum, -0.25f), outer - inner,
      0.559016994375f);
  x[0] += sum;
  fork_scaled (x + 1, x + 4, first, add_scaled (wide, narrow, ratio_of_sines),
      sine);
  fork_scaled (x + 3, x + 2, second, add_scaled (narrow, wide, -ratio_of_sines),
      sine);
}

INLINE void
butterfly_8 (float2 *x)
{
  const float root = 0.707106781187f;
  float2 even[] = {x[0], x[2], x[4], x[6]}, odd[] = {x[1], x[3], x[5], x[7]};

  butterfly_4 (even);
  butterfly_4 (odd);
  fork (x, x + 4, even[0], odd[0]);
  fork_scaled (x + 1, x + 5, even[1], quarter_turn (odd[1]) + odd[1], root);
  fork (x + 2, x + 6, even[2], quarter_turn (odd[2]));
  fork_scaled (x + 3, x + 7, even[3], quarter_turn (odd[3]) - odd[3], root);
}
