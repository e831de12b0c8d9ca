/* Between LANES rows of floats, and registers that have a lane for each. */
#pragma once

#include "backends/cpu/loops/tier.h"

/* Indices below 4 are of the first register's quad, and others the second's. */
#define LANE_OF(quad, i) (4 * (quad) + (i) % 4 + (i) / 4 * LANES)
#define QUAD(quad, a, b, c, d) \
  LANE_OF (quad, a), LANE_OF (quad, b), LANE_OF (quad, c), LANE_OF (quad, d)
#if GV_VECTOR_BYTES == 16
#define QUADS(...) QUAD (0, __VA_ARGS__)
#elif GV_VECTOR_BYTES == 32
#define QUADS(...) QUAD (0, __VA_ARGS__), QUAD (1, __VA_ARGS__)
#else
#define QUADS(...) \
  QUAD (0, __VA_ARGS__), QUAD (1, __VA_ARGS__), QUAD (2, __VA_ARGS__), \
      QUAD (3, __VA_ARGS__)
#endif
#ifdef __clang__
#define SHUFFLE(x, y, ...) __builtin_shufflevector (x, y, QUADS (__VA_ARGS__))
#else
#define SHUFFLE(x, y, ...) __builtin_shuffle (x, y, (Ints){QUADS (__VA_ARGS__)})
#endif

/* Each 4 x 4 block on its own. */
INLINE void
transpose_quads (Floats *x)
{
  const Floats a = SHUFFLE (x[0], x[1], 0, 4, 1, 5);
  const Floats b = SHUFFLE (x[0], x[1], 2, 6, 3, 7);
  const Floats c = SHUFFLE (x[2], x[3], 0, 4, 1, 5);
  const Floats d = SHUFFLE (x[2], x[3], 2, 6, 3, 7);

  x[0] = SHUFFLE (a, c, 0, 1, 4, 5);
  x[1] = SHUFFLE (a, c, 2, 3, 6, 7);
  x[2] = SHUFFLE (b, d, 0, 1, 4, 5);
  x[3] = SHUFFLE (b, d, 2, 3, 6, 7);
}

/* A quad from every fourth row. */
INLINE Floats
load_quads (const F32 *from, size_t stride)
{
#if GV_VECTOR_BYTES == 16
  return *(const LooseFloats *) from;
#else
  return (Floats) load_parts ((const U8 *) from, 4 * stride * sizeof (float));
#endif
}

INLINE void
store_quads (F32 *to, size_t stride, Floats quads)
{
#if GV_VECTOR_BYTES == 16
  *(LooseFloats *) to = quads;
#else
  store_parts ((U8 *) to, 4 * stride * sizeof (float), (Bytes) quads);
#endif
}

/* The rows have @count floats and lie @stride apart; the registers @step. */
static void G_GNUC_UNUSED
rows_to_lanes (
    F32 *to, size_t step, const F32 *rows, size_t stride, size_t count)
{
  size_t done = 0;

  for (; done + 4 <= count; done += 4) {
    Floats x[4];

    EACH_UNROLLED (i, 4)
      x[i] = load_quads (rows + i * stride + done, stride);
    transpose_quads (x);
    EACH_UNROLLED (i, 4)
      *(LooseFloats *) (to + (done + i) * step) = x[i];
  }
  for (; done < count; done++) {
    EACH_UNROLLED (lane, LANES)
      to[done * step + lane] = rows[lane * stride + done];
  }
}

/* Both are tight. */
static void G_GNUC_UNUSED
lanes_to_rows (F32 *rows, const F32 *from, size_t count)
{
  size_t done = 0;

  for (; done + 4 <= count; done += 4) {
    Floats x[4];

    EACH_UNROLLED (i, 4)
      x[i] = *(const LooseFloats *) (from + (done + i) * LANES);
    transpose_quads (x);
    EACH_UNROLLED (i, 4)
      store_quads (rows + i * count + done, count, x[i]);
  }
  for (; done < count; done++) {
    EACH_UNROLLED (lane, LANES)
      rows[lane * count + done] = from[done * LANES + lane];
  }
}
