/* Loops that only move elements: from interleaved vectors to a plane for each
 * element and back, from one to all, from a table, and from known places. */
#include "backends/cpu/loops/planes.h"

INLINE Shuffle
shuffle_at (void *const *at, size_t size, size_t planes, gboolean splits)
{
  Shuffle shuffle = {at[0], .size = size, .planes = planes, .splits = splits};

  EACH_UNROLLED (c, planes)
    shuffle.plane[c] = at[1 + c];
  return shuffle;
}

INLINE void
move_vector (const Shuffle *shuffle, size_t i)
{
  const size_t size = shuffle->size;

  EACH_UNROLLED (c, shuffle->planes) {
    U8 *joined = shuffle->vectors + (i * shuffle->planes + c) * size;
    U8 *apart = shuffle->plane[c] + i * size;

    if (shuffle->splits)
      memcpy (apart, joined, size);
    else
      memcpy (joined, apart, size);
  }
}

#ifdef GV_PICKS_BYTES
static void __attribute__ ((noinline)) move_few (
    void *const *at, size_t n, size_t size, size_t planes, gboolean splits)
{
  const Shuffle shuffle = shuffle_at (at, size, planes, splits);

  for (size_t i = 0; i < n; i++)
    move_vector (&shuffle, i);
}
#endif

INLINE void
move (void *const *at, size_t n, size_t size, size_t planes, gboolean splits)
{
  const Shuffle shuffle = shuffle_at (at, size, planes, splits);

#ifdef GV_PICKS_BYTES
  /* Compilers do well on pairs and on merging 4 or 8 narrow planes, and poorly
   * on the rest. */
  if (planes > 2 && size < 8 && (splits || size > 2 || planes % 4 != 0)) {
    const size_t block = GV_VECTOR_BYTES / size;

    /* The last block may overlap the one before. */
    for (size_t first = 0; n >= block && first < n; first += block)
      move_block (&shuffle, MIN (first, n - block));
    if (n < block)
      move_few (at, n, size, planes, splits);
    return;
  }
#endif
  EACH (i, n)
    move_vector (&shuffle, i);
}

INLINE void
pick_each (
    const uint32_t *offsets, U8 *to, const U8 *from, size_t n, size_t size)
{
  ONE_BY_ONE (i, n)
  memcpy (to + i * size, from + offsets[i], size);
}

#ifdef GV_PICKS_BYTES
INLINE void
pick_windows (const GvPicks *picks, U8 *to, const U8 *from, size_t ahead,
    size_t first, size_t bytes, size_t n_windows)
{
  const uint32_t *starts = picks->starts + first * n_windows / GV_WINDOW;
  const LooseBytes *choices =
      (const LooseBytes *) (picks->choices + first * n_windows);

  for (const U8 *end = to + bytes; to < end; to += GV_VECTOR_BYTES) {
    Bytes out = {0};

    prefetch (from + *starts, ahead, n_windows * GV_VECTOR_BYTES);
    EACH_UNROLLED (w, n_windows) {
      out |= pick (load_windows (from, starts), *choices++);
      starts += GV_VECTOR_BYTES / GV_WINDOW;
    }
    *(LooseBytes *) to = out;
  }
}
#endif

static void
pick_line (const GvPicks *picks, guint8 *to, const guint8 *from, gsize ahead,
    gsize first, gsize n)
{
  const size_t size = picks->size;

#ifdef GV_PICKS_BYTES
  if (picks->n_windows > 0 && first * size % GV_VECTOR_BYTES == 0) {
    EACH_UNROLLED (i, GV_MAX_WINDOWS) {
      if (picks->n_windows == i + 1)
        pick_windows (picks, to, from, ahead, first * size, n * size, i + 1);
    }
    return;
  }
#endif
  /* With a constant size, memcpy is one instruction. */
  EACH_UNROLLED (index, GV_N_SIZES) {
    if (size == 1U << index)
      pick_each (picks->offsets + first, to, from, n, 1U << index);
  }
}

#ifdef GV_PICKS_BYTES
/* Of a table of 256 bytes, in each half. */
#define TABLE_PARTS 8

/* A pick gives 0 once a key has been lowered past 0. So each part holds its
 * difference from the one before, and the picks add up to the key's own part.
 * The two halves share the lowered keys. */
INLINE Bytes
look_up_register (Bytes differences[2][TABLE_PARTS], Bytes keys)
{
  const Bytes is_upper = (Bytes) (keys > INT8_MAX);
  Bytes index = keys & INT8_MAX, lower = {0}, upper = {0};

  EACH_UNROLLED (part, TABLE_PARTS) {
    lower ^= pick (differences[0][part], index);
    upper ^= pick (differences[1][part], index);
    index -= PART;
  }
  return (lower & ~is_upper) | (upper & is_upper);
}
#endif

/* It may read all 256 entries, whatever the keys are. */
static void
look_up_bytes (U8 *out, const U8 *keys, const U8 *table, size_t n)
{
#ifdef GV_PICKS_BYTES
  Bytes differences[2][TABLE_PARTS];

  EACH_UNROLLED (half, 2) {
    Bytes before = {0};

    EACH_UNROLLED (part, TABLE_PARTS) {
      const Bytes entries =
          load_parts (table + (half * TABLE_PARTS + part) * PART, 0);

      differences[half][part] = entries ^ before;
      before = entries;
    }
  }
  for (; n >= GV_VECTOR_BYTES; n -= GV_VECTOR_BYTES) {
    *(LooseBytes *) out =
        look_up_register (differences, *(const LooseBytes *) keys);
    out += GV_VECTOR_BYTES;
    keys += GV_VECTOR_BYTES;
  }
#endif
  ONE_BY_ONE (i, n)
  out[i] = table[keys[i]];
}

/* clang-format off */
#define LOOPS(size, planes) \
  static void split_##size##_##planes (void *const *at, gsize n) \
  { \
    move (at, n, 1U << (size), planes, TRUE); \
  } \
  static void merge_##size##_##planes (void *const *at, gsize n) \
  { \
    move (at, n, 1U << (size), planes, FALSE); \
  }

#define ROWS(size, planes) \
  .split[size][planes] = split_##size##_##planes, \
  .merge[size][planes] = merge_##size##_##planes,

#define ALL_PLANES(X, size) \
  X (size, 2) X (size, 3) X (size, 4) X (size, 5) X (size, 6) X (size, 7) \
  X (size, 8)
#define ALL_SHAPES(X) \
  ALL_PLANES (X, 0) ALL_PLANES (X, 1) ALL_PLANES (X, 2) ALL_PLANES (X, 3)

/* NOLINTBEGIN(bugprone-macro-parentheses): types */
#define LOOK_UP(Key, size, T) \
  static void look_up_##Key##_##size (void *const *at, gsize n) \
  { \
    const GvLookup lookup = *(const GvLookup *) at[2]; \
    const T *table = (const T *) lookup.table; \
    const Key *keys = at[1]; \
    T *out = at[0]; \
\
    if (GV_TYPE_##Key == GV_TYPE_U8 && (size) == 0 && lookup.scale == 1) \
      look_up_bytes (at[0], at[1], lookup.table, n); \
    else \
      ONE_BY_ONE (i, n) \
        out[i] = table[keys[i] * lookup.scale]; \
  }
#define LOOK_UP_ROW(Key, size, T) \
  .look_up[GV_TYPE_##Key][size] = look_up_##Key##_##size,

#define FILL(size, T) \
  static void fill_##size (void *const *at, gsize n) \
  { \
    const T value = *(const T *) at[1]; \
    T *out = at[0]; \
\
    EACH (i, n) \
      out[i] = value; \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#define ALL_SIZES(X, Key) \
  X (Key, 0, U8) X (Key, 1, U16) X (Key, 2, U32) X (Key, 3, U64)
#define ALL_KEYS(X) \
  ALL_SIZES (X, I8) ALL_SIZES (X, U8) ALL_SIZES (X, I16) ALL_SIZES (X, U16) \
  ALL_SIZES (X, I32)

ALL_SHAPES (LOOPS)
ALL_KEYS (LOOK_UP)
FILL (0, U8) FILL (1, U16) FILL (2, U32) FILL (3, U64)

const GvShuffleLoops EXPORTED (gv_shuffle_loops) = {
    ALL_SHAPES (ROWS)
    ALL_KEYS (LOOK_UP_ROW)
    .fill = {fill_0, fill_1, fill_2, fill_3},
    .pick = pick_line,
    .register_bytes = GV_VECTOR_BYTES,
};
/* clang-format on */
