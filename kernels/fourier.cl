/* The spectra of real vectors of LENGTH; plan/fourier.h has the method.
 *
 * A work-group takes VECTORS of them through all PASSES, from one half of its
 * buffer to the other and back. The buffer is in local memory if it fits, and
 * else the group's part of @scratch. A half has ROOM, and its points are in
 * the order of their vector, subsequence and bin. */

#if IS_LOCAL
#define BUFFER local
#define FENCE CLK_LOCAL_MEM_FENCE
#else
#define BUFFER global
#define FENCE CLK_GLOBAL_MEM_FENCE
#endif

/* Gaps spread an even stride over the banks. */
#if GAP_AFTER
#define PLACE(point) ((point) + (point) / GAP_AFTER)
#else
#define PLACE(point) (point)
#endif

#define TWIDDLE(i) \
  (float2) (load_f32 (TWIDDLES, i), load_f32 (TWIDDLES, N_TWIDDLES + (i)))

/* A loop that the work-items share: over @count parts of each vector. */
#define EACH_PART(count) \
  _Pragma ("unroll 1") for (uint task = get_local_id (0), vector, part; \
      vector = task / (count), part = task % (count), vector < n_own; \
      task += GROUP)

#define PASS(radix, span) \
  EACH_PART (POINTS / radix) { \
    const uint bin = part % span; \
    float2 x[radix]; \
\
    UNROLL for (uint j = 0; j < radix; j++) { \
      const uint point = vector * POINTS + j * (POINTS / radix) + part; \
\
      x[j] = span == 1 ? load_point (ARGUMENTS, first * POINTS + point) \
                       : from[PLACE (point)]; \
      if (span > 1 && j > 0) \
        x[j] = times (x[j], TWIDDLE (j * span + bin)); \
    } \
    butterfly_##radix (x); \
    UNROLL for (uint j = 0; j < radix; j++) \
      to[PLACE ((task - bin) * radix + j * span + bin)] = x[j]; \
  } \
  barrier (FENCE); \
  from = to; \
  to = buffer + (to == buffer ? ROOM : 0);

INLINE float2
load_point (PARAMETERS, uint point)
{
  float re, im = 0.0f;

  feed (ARGUMENTS, &re, LENGTH % 2 ? point : 2 * point);
  if (LENGTH % 2 == 0)
    feed (ARGUMENTS, &im, 2 * point + 1);
  return (float2) (re, im);
}

/* Scaled, since the squares may be out of range where the result is not. */
INLINE float
magnitude (float2 z)
{
  const float size = fabs (z.x) + fabs (z.y);

  z *= size > 0x1p40f ? 0x1p-80f : size < 0x1p-40f ? 0x1p100f : 1.0f;
  return sqrt (z.x * z.x + z.y * z.y) *
      (size > 0x1p40f ? 0x1p80f : size < 0x1p-40f ? 0x1p-100f : 1.0f);
}

INLINE void
put_bin (PARAMETERS, uint vector, uint bin, float2 z)
{
  const uint place = vector * (LENGTH / 2 + 1) + bin;

#if IS_COMPLEX
  ((global float2 *) (OUTPUT))[place] = z;
#else
  store_f32 (OUTPUT, place, IS_POWER ? z.x * z.x + z.y * z.y : magnitude (z));
#endif
}

KERNEL (GROUP)
fourier (KERNEL_PARAMETERS, global float2 *scratch, uint first_vector,
    uint end_vector, uint first_group)
{
  const uint group = first_group + get_group_id (0);
  const uint first = first_vector + group * VECTORS;
  const uint n_own = min (end_vector - first, (uint) VECTORS);
#if IS_LOCAL
  local float2 buffer[2 * ROOM];
#else
  global float2 *buffer = scratch + group * (2 * ROOM);
#endif
  BUFFER float2 *from = buffer + ROOM, *to = buffer;

  PASSES

  EACH_PART (POINTS / 2 + 1) {
    const float2 low = from[PLACE (vector * POINTS + part)];

    if (LENGTH % 2) {
      put_bin (ARGUMENTS, first + vector, part, low);
    } else if (2 * part == POINTS) {
      put_bin (ARGUMENTS, first + vector, part, (float2) (low.x, 0 - low.y));
    } else {
      const float2 high =
          from[PLACE (vector * POINTS + (part ? POINTS - part : 0))];
      const float2 even = (float2) (low.x + high.x, low.y - high.y);
      const float2 odd = times ((float2) (low.y + high.y, high.x - low.x),
          TWIDDLE (POINTS + part));

      put_bin (ARGUMENTS, first + vector, part, (even + odd) * 0.5f);
      put_bin (ARGUMENTS, first + vector, POINTS - part,
          (float2) (even.x - odd.x, odd.y - even.y) * 0.5f);
    }
  }
}
