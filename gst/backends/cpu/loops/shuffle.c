/* From interleaved vectors to a plane for each element, and back. */
#include "backends/cpu/loops/tier.h"

#define LOOP(name, T, planes, statement) \
  static void name##_##T##_##planes (void *const *at, gsize n) \
  { \
    T *vectors = at[0]; \
    T *plane[planes]; \
\
    EACH_UNROLLED (c, planes) \
      plane[c] = at[1 + c]; \
    EACH (i, n) { \
      EACH_UNROLLED (c, planes) \
        statement; \
    } \
  }

/* clang-format off */
#define LOOPS(T, size, planes) \
  LOOP (split, T, planes, plane[c][i] = vectors[i * (planes) + c]) \
  LOOP (merge, T, planes, vectors[i * (planes) + c] = plane[c][i])

#define ROWS(T, size, planes) \
  .split[size][planes] = split_##T##_##planes, \
  .merge[size][planes] = merge_##T##_##planes,

#define ALL_PLANES(X, T, size) \
  X (T, size, 2) X (T, size, 3) X (T, size, 4) X (T, size, 5) X (T, size, 6) \
  X (T, size, 7) X (T, size, 8)
#define ALL_SHAPES(X) \
  ALL_PLANES (X, U8, 0) ALL_PLANES (X, U16, 1) ALL_PLANES (X, U32, 2) \
  ALL_PLANES (X, U64, 3)

ALL_SHAPES (LOOPS)

const GvShuffleLoops EXPORTED (gv_shuffle_loops) = {ALL_SHAPES (ROWS)};
/* clang-format on */
