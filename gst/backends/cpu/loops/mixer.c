/* A whole small matrix in one loop, for the usual shapes of pixels and of audio
 * frames. Their planes never leave the registers. */
#include "backends/cpu/loops/planes.h"

#ifdef GV_PICKS_BYTES

typedef uint32_t Words __attribute__ ((vector_size (GV_VECTOR_BYTES)));

/* A block is a vector for each lane. The elements are u8, i16 or f32, by their
 * @size. */
typedef struct {
  size_t size, rows, columns;
} Shape;

INLINE void
move_words (U8 *vectors, Ints *planes, size_t count, gboolean splits)
{
  Shuffle shuffle = {vectors, .size = 4, .planes = count, .splits = splits};

  EACH_UNROLLED (c, count)
    shuffle.plane[c] = (U8 *) &planes[c];
  if (count > 1)
    move_block (&shuffle, 0);
  else if (splits)
    *planes = *(const LooseInts *) vectors;
  else
    *(LooseInts *) vectors = *planes;
}

/* Of three bytes, it reads a word past the block. */
INLINE void
load_columns (Floats *x, U8 *from, Shape shape)
{
  const uint8_t columns = shape.columns;
  const Bytes index = {INDICES};
  Ints words[GV_MAX_LANES];

  if (shape.size * columns == 3)
    words[0] = (Ints) load_parts (from, 12);
  else
    move_words (from, words, shape.size * columns / 4, TRUE);
  EACH_UNROLLED (c, columns) {
    const Ints word = words[c * shape.size / 4];
    const Bytes choice =
        (index / 4 * columns + (uint8_t) c) | (Bytes) (index % 4 != 0);

    if (shape.size == 4)
      x[c] = (Floats) word;
    else if (shape.size == 2)
      x[c] = __builtin_convertvector(
          (c % 2 ? word : (Ints) ((Words) word << 16)) >> 16, Floats);
    else
      x[c] =
          __builtin_convertvector((Ints) pick ((Bytes) word, choice), Floats);
  }
}

/* For narrowing to finish. NaN and all that is far too low come as INT32_MIN,
 * which only u8 turns into 0. */
INLINE Ints
round_row (Floats x, size_t size)
{
  const Ints rounded = nearest (lesser (0x1p16F - (Floats){0}, x));

  return size == 1 ? rounded : rounded & (x >= -INFINITY);
}

/* The first @size bytes of each part. */
INLINE void
store_starts (U8 *to, Bytes x, size_t size)
{
  typedef uint8_t Part __attribute__ ((vector_size (PART)));
  const union {
    Bytes whole;
    Part parts[sizeof x / PART];
  } in = {x};

  if (size == PART) {
    *(LooseBytes *) to = x;
    return;
  }
  EACH_UNROLLED (i, G_N_ELEMENTS (in.parts)) {
    const Part part = in.parts[i];

    memcpy (to + i * size, &part,
        i + 1 < G_N_ELEMENTS (in.parts) && size > 8 ? PART : size);
  }
}

INLINE void
store_rows (U8 *to, Ints *sums, Shape shape)
{
  const uint8_t size = shape.size, rows = shape.rows;
  const Bytes index = {INDICES}, element = index / size;
  Ints x[4];

  if (size == 4) {
    move_words (to, sums, rows, FALSE);
    return;
  }
  EACH_UNROLLED (row, 4)
    x[row] = round_row ((Floats) sums[MIN (row, rows - 1U)], size);

  Ints planes = narrow_parts (x[0], x[1], 2, TRUE);
  if (size == 1)
    planes =
        narrow_parts (planes, narrow_parts (x[2], x[3], 2, TRUE), 1, FALSE);
  store_starts (to,
      pick ((Bytes) planes,
          (element % rows * 4 + element / rows) * size + index % size),
      4 * shape.rows * size);
}

INLINE void
mix_block (U8 *to, U8 *from, const GvMixer *mixer, Shape shape)
{
  Floats x[GV_MAX_LANES];
  Ints sums[GV_MAX_MIXER_ROWS];

  load_columns (x, from, shape);
  EACH_UNROLLED (row, shape.rows) {
    Floats sum = mixer->addends[row] - (Floats){0};

    EACH_UNROLLED (c, shape.columns)
      sum = multiply_add (x[c], mixer->weights[row][c] - (Floats){0}, sum);
    sums[row] = (Ints) sum;
  }
  store_rows (to, sums, shape);
}

INLINE void
mix (void *const *at, size_t n, Shape shape)
{
  const size_t from = shape.columns * shape.size, to = shape.rows * shape.size;
  const size_t spare = from == 3 ? 2 : 0;
  const GvMixer mixer = *(const GvMixer *) at[2];
  U8 *out = at[0], *in = at[1];

  for (; n >= LANES + spare; n -= LANES, in += LANES * from, out += LANES * to)
    mix_block (out, in, &mixer, shape);
  /* The last few go by way of a copy with room to spare. */
  for (size_t count; (count = MIN (n, LANES)) > 0;
       n -= count, in += LANES * from, out += LANES * to) {
    U8 copy[GV_MAX_LANES * GV_VECTOR_BYTES] = {0};

    memcpy (copy, in, count * from);
    mix_block (copy, copy, &mixer, shape);
    memcpy (out, copy, count * to);
  }
}

/* clang-format off */
#define EVEN(X, T, rows) X (T, rows, 2) X (T, rows, 4) X (T, rows, 6) X (T, rows, 8)
#define ALL_SHAPES(X) \
  X (U8, 1, 3) X (U8, 3, 3) X (U8, 1, 4) X (U8, 4, 4) X (F32, 3, 3) X (F32, 4, 4) \
  EVEN (X, I16, 1) EVEN (X, I16, 2) EVEN (X, F32, 1) EVEN (X, F32, 2)

#define LOOP(T, rows, columns) \
  static void mix_##T##_##rows##_##columns (void *const *at, gsize n) \
  { \
    mix (at, n, (Shape){sizeof (T), rows, columns}); \
  }
#define ROW(T, rows, columns) \
  .mix[GV_TYPE_##T][rows][columns] = mix_##T##_##rows##_##columns,

ALL_SHAPES (LOOP)

const GvMixerLoops EXPORTED (gv_mixer_loops) = {ALL_SHAPES (ROW)};
/* clang-format on */
#else
const GvMixerLoops EXPORTED (gv_mixer_loops) = {0};
#endif
