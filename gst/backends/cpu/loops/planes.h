/* Between interleaved vectors and a plane for each of their elements, one
 * register of each plane at a time. */
#pragma once

#include "backends/cpu/loops/transpose.h"

typedef struct {
  U8 *vectors;
  U8 *plane[GV_MAX_LANES];
  size_t size, planes;
  gboolean splits;
} Shuffle;

#ifdef GV_PICKS_BYTES
#define PART 16

#define PART_INDICES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#if GV_VECTOR_BYTES == 64
#define INDICES PART_INDICES, PART_INDICES, PART_INDICES, PART_INDICES
#else
#define INDICES PART_INDICES, PART_INDICES
#endif

/* As many parts of interleaved vectors as there are planes make one part of
 * each plane. This gives the bytes that @x, which is the @part'th of the former
 * or belongs to plane @c, contributes to the other. All else is constant. */
INLINE Bytes
contribution (const Shuffle *shuffle, Bytes x, uint8_t part, uint8_t c)
{
  const uint8_t size = shuffle->size;
  const uint8_t planes = shuffle->planes;
  const Bytes index = {INDICES};

  if (shuffle->splits) {
    const Bytes from = (index / size * planes + c) * size + index % size;

    return pick (x, from % PART | (Bytes) (from / PART != part));
  }

  const Bytes element = (index + (uint8_t) (part * PART)) / size;
  return pick (x,
      (element / planes * size + index % size) |
          (Bytes) (element % planes != c));
}

INLINE gboolean
part_has_plane (const Shuffle *shuffle, size_t part, size_t c)
{
  const size_t planes = shuffle->planes;
  const size_t elements = PART / shuffle->size;

  return (c + planes - part * elements % planes) % planes < elements;
}

/* Four planes of 32 bits at a time. The last four may overlap those before. */
INLINE void
transpose_block (const Shuffle *shuffle, size_t first)
{
  const size_t planes = shuffle->planes;

  EACH_UNROLLED (quad, (planes + 3) / 4) {
    const size_t c = MIN (4 * quad, planes - 4);
    F32 *joined = (F32 *) shuffle->vectors + first * planes + c;
    Floats x[4];

    EACH_UNROLLED (i, 4) {
      if (shuffle->splits)
        x[i] = load_quads (joined + i * planes, planes);
      else
        x[i] = *(const LooseFloats *) ((F32 *) shuffle->plane[c + i] + first);
    }
    transpose_quads (x);
    EACH_UNROLLED (i, 4) {
      if (!shuffle->splits)
        store_quads (joined + i * planes, planes, x[i]);
      else if (c + i >= 4 * quad)
        *(LooseFloats *) ((F32 *) shuffle->plane[c + i] + first) = x[i];
    }
  }
}

/* Two planes of 32 bits. */
INLINE void
zip_block (const Shuffle *shuffle, size_t first)
{
  U8 *joined = shuffle->vectors + first * 8;
  LooseFloats *left = (LooseFloats *) (shuffle->plane[0] + first * 4);
  LooseFloats *right = (LooseFloats *) (shuffle->plane[1] + first * 4);

  if (shuffle->splits) {
    const Floats x = (Floats) load_parts (joined, 2 * PART);
    const Floats y = (Floats) load_parts (joined + PART, 2 * PART);

    *left = SHUFFLE (x, y, 0, 2, 4, 6);
    *right = SHUFFLE (x, y, 1, 3, 5, 7);
  } else {
    const Floats x = *left, y = *right;

    store_parts (joined, 2 * PART, (Bytes) SHUFFLE (x, y, 0, 4, 1, 5));
    store_parts (joined + PART, 2 * PART, (Bytes) SHUFFLE (x, y, 2, 6, 3, 7));
  }
}

/* Any planes of up to 32 bits. */
INLINE void
pick_block (const Shuffle *shuffle, size_t first)
{
  const size_t planes = shuffle->planes;
  const size_t offset = first * shuffle->size;
  U8 *joined = shuffle->vectors + offset * planes;
  Bytes in[GV_MAX_LANES];

  EACH_UNROLLED (from, planes) {
    if (shuffle->splits)
      in[from] = load_parts (joined + from * PART, planes * PART);
    else
      in[from] = *(const LooseBytes *) (shuffle->plane[from] + offset);
  }
  EACH_UNROLLED (to, planes) {
    Bytes out = {0};

    EACH_UNROLLED (from, planes) {
      const size_t part = shuffle->splits ? from : to;
      const size_t c = shuffle->splits ? to : from;

      if (part_has_plane (shuffle, part, c))
        out |= contribution (shuffle, in[from], part, c);
    }
    if (shuffle->splits)
      *(LooseBytes *) (shuffle->plane[to] + offset) = out;
    else
      store_parts (joined + to * PART, planes * PART, out);
  }
}

/* One register of each plane, from element @first on. */
INLINE void
move_block (const Shuffle *shuffle, size_t first)
{
  const size_t size = shuffle->size, planes = shuffle->planes;

  prefetch (shuffle->vectors + first * size * planes, GV_PREFETCH_DISTANCE,
      planes * GV_VECTOR_BYTES);
  if (size == 4 && planes == 2)
    zip_block (shuffle, first);
  else if (size == 4 && planes >= 4)
    transpose_block (shuffle, first);
  else
    pick_block (shuffle, first);
}
#endif
