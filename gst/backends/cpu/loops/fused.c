/* Runs several simple passes on a block of elements that stays in registers.
 * Choosing the next instruction is paid for once per block. */
#include "backends/cpu/loops/tier.h"

#ifdef GV_PRIMITIVES

#define REGISTERS 8
#define BLOCK_BYTES ((size_t) REGISTERS * GV_VECTOR_BYTES)
#define EACH_REGISTER(r) EACH_UNROLLED (r, REGISTERS)

/* Sums and products wrap in these. */
typedef uint32_t Words __attribute__ ((vector_size (GV_VECTOR_BYTES)));
typedef uint16_t HalfWords __attribute__ ((vector_size (GV_VECTOR_BYTES)));

/* Else GCC works out each register's offset in advance, and spills those. */
INLINE U8 *
opaque (U8 *address)
{
  __asm__("" : "+r"(address));
  return address;
}

INLINE U8 *
find_block (
    U8 *array, size_t first, size_t lane, size_t size, gboolean prefetches)
{
  array = opaque (array + first * size);
  if (prefetches)
    prefetch (array, GV_PREFETCH_DISTANCE, BLOCK_BYTES / lane * size);
  return array;
}

INLINE Ints
load (const U8 *array, size_t r, size_t size, gboolean is_signed)
{
  if (size == 4)
    return ((const LooseInts *) array)[r];
  return widen (array + r * LANES * size, size, is_signed);
}

INLINE Floats
load_float (const U8 *array, size_t r, size_t size)
{
  const Ints x = load (array, r, size, FALSE);

  return size == 4 ? (Floats) x : __builtin_convertvector(x, Floats);
}

INLINE HalfWords
load_short (const U8 *array, size_t r, size_t size)
{
  if (size == 2)
    return (HalfWords) ((const LooseInts *) array)[r];
  return (HalfWords) widen_bytes (array + r * GV_VECTOR_BYTES / 2);
}

INLINE void
store (U8 *array, const Ints *x, size_t lane, size_t size, gboolean is_signed)
{
  LooseInts *out = (LooseInts *) array;

  EACH_UNROLLED (r, REGISTERS * size / lane) {
    if (size == lane)
      out[r] = x[r];
    else if (2 * size == lane)
      out[r] = narrow (x[2 * r], x[2 * r + 1], size, is_signed);
    else
      out[r] = narrow_twice (x + 4 * r, is_signed);
  }
}

INLINE Ints
choose (Ints condition, Ints yes, Ints no)
{
  return (condition & yes) | (~condition & no);
}

/* Flipping every bit turns INT32_MIN into INT32_MAX. */
INLINE Ints
round_and_saturate (Floats x)
{
  return (nearest (x) ^ (x >= 0x1p31F)) & (x >= -INFINITY);
}

#define SPLAT(Type, value) ((value) - (Type){0})

INLINE void
mix (void *const *at, size_t first, Ints *x, size_t columns)
{
  const F32 *weights = at[0];
  const LooseFloats *plane = (LooseFloats *) opaque ((U8 *) at[1] + 4 * first);

  EACH_REGISTER (r)
    x[r] = (Ints) (plane[r] * weights[0]);
  for (size_t c = 1; c < columns; c++) {
    const Floats weight = SPLAT (Floats, weights[c]);

    plane = (LooseFloats *) opaque ((U8 *) at[1 + c] + 4 * first);
    EACH_REGISTER (r)
      x[r] = (Ints) multiply_add (plane[r], weight, (Floats) x[r]);
  }
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and statements */
#define ARRAY(lane, size) \
  (at++, find_block (at[-1], first, lane, size, \
      fusion->prefetches[at - 1 - addresses]))
#define NUMBER(Type, Element) SPLAT (Type, *(const Element *) *at++)

/* Sets each register, a, to an expression. */
#define UPDATE(Type, ...) \
  EACH_REGISTER (r) { \
    const Type a G_GNUC_UNUSED = (Type) x[r]; \
\
    x[r] = (Ints) (__VA_ARGS__); \
  }
#define WITH_NUMBER(name, Type, Element, expression) \
  CODE (name, const Type b = NUMBER (Type, Element); UPDATE (Type, expression))
#define WITH_ARRAY(name, Type, size, expression) \
  CODE (name, const U8 *b = ARRAY (sizeof ((Type){0}[0]), size); \
      UPDATE (Type, expression))
#define STORE(lane, size, is_signed) \
  store (ARRAY (lane, size), x, lane, size, is_signed); \
  continue

#define INTEGER_CODES(T, size, is_signed) \
  WITH_ARRAY (LOAD_##T, Ints, size, load (b, r, size, is_signed)) \
  WITH_ARRAY (ADD_##T, Words, size, a + (Words) load (b, r, size, is_signed)) \
  WITH_ARRAY (SUB_##T, Words, size, a - (Words) load (b, r, size, is_signed)) \
  CODE (STORE_##T, STORE (4, size, is_signed))

#define FLOAT_CODES(name, operator) \
  WITH_NUMBER (name##_NUMBER, Floats, F32, a operator b) \
  WITH_ARRAY (name##_F32, Floats, 4, a operator load_float (b, r, 4))

/* fmin and fmax ignore a NaN. */
#define BOUND_CODE(name, function) \
  CODE (name, const Floats b = NUMBER (Floats, F32); \
      if (!isnan (b[0])) UPDATE (Floats, function (a, b)))

/* They round twice, as all back ends do. */
#define WEIGH_CODES(T, size) \
  CODE (WEIGH_##T, const U8 *b = ARRAY (4, size); \
      const Floats weight = NUMBER (Floats, F32); \
      UPDATE (Floats, a + load_float (b, r, size) * weight)) \
  CODE (WEIGH_EACH_##T, const U8 *b = ARRAY (4, size); \
      const U8 *weights = ARRAY (4, 4); \
      UPDATE (Floats, a + load_float (b, r, size) * load_float (weights, r, 4)))

/* NaN and all that is negative end as 0 in the store. */
#define ROUND_CODE(T, size) \
  CODE (ROUND_TO_##T, \
      UPDATE (Floats, nearest (lesser (SPLAT (Floats, 0x1p16F), a))) \
      STORE (4, size, FALSE))

#define SHORT_CODES(suffix, size) \
  WITH_ARRAY (SHORT_LOAD##suffix, HalfWords, size, load_short (b, r, size)) \
  WITH_ARRAY (SHORT_ADD##suffix, HalfWords, size, a + load_short (b, r, size)) \
  WITH_ARRAY (SHORT_SUB##suffix, HalfWords, size, a - load_short (b, r, size)) \
  CODE (SHORT_WEIGH##suffix, const U8 *b = ARRAY (2, size); \
      const HalfWords weight = NUMBER (HalfWords, U16); \
      UPDATE (HalfWords, a + load_short (b, r, size) * weight)) \
  CODE (SHORT_STORE##suffix, STORE (2, size, FALSE))

#define ALL_CODES \
  INTEGER_CODES (I8, 1, TRUE) \
  INTEGER_CODES (U8, 1, FALSE) \
  INTEGER_CODES (I16, 2, TRUE) \
  INTEGER_CODES (U16, 2, FALSE) \
  INTEGER_CODES (I32, 4, TRUE) \
  WITH_NUMBER (ADD_INTEGER, Words, U32, a + b) \
  WITH_NUMBER (SUB_INTEGER, Words, U32, a - b) \
  WITH_NUMBER (MUL_INTEGER, Words, U32, a * b) \
  WITH_NUMBER (MIN_INTEGER, Ints, I32, choose (b < a, b, a)) \
  WITH_NUMBER (MAX_INTEGER, Ints, I32, choose (b > a, b, a)) \
\
  CODE (TO_FLOAT, UPDATE (Ints, __builtin_convertvector (a, Floats))) \
  WITH_ARRAY (LOAD_U8_AS_FLOAT, Floats, 1, load_float (b, r, 1)) \
  CODE (MIX, mix (at, first, x, *code); at += 1 + *code++) \
  FLOAT_CODES (ADD, +) \
  FLOAT_CODES (SUB, -) \
  FLOAT_CODES (MUL, *) \
  FLOAT_CODES (DIV, /) \
  BOUND_CODE (MIN_NUMBER, lesser) \
  BOUND_CODE (MAX_NUMBER, greater) \
  WEIGH_CODES (U8, 1) \
  WEIGH_CODES (F32, 4) \
  CODE (ROUND, UPDATE (Floats, round_and_saturate (a))) \
  ROUND_CODE (U8, 1) \
  ROUND_CODE (U16, 2) \
\
  SHORT_CODES (_U8, 1) \
  SHORT_CODES (, 2) \
  WITH_NUMBER (SHORT_ADD_NUMBER, HalfWords, U16, a + b) \
  WITH_NUMBER (SHORT_SUB_NUMBER, HalfWords, U16, a - b) \
  WITH_NUMBER (SHORT_MUL_NUMBER, HalfWords, U16, a * b) \
  WITH_NUMBER (SHORT_MIN_NUMBER, Shorts, I16, \
      choose ((Ints) (b < a), (Ints) b, (Ints) a)) \
  WITH_NUMBER (SHORT_MAX_NUMBER, Shorts, I16, \
      choose ((Ints) (b > a), (Ints) b, (Ints) a)) \
  CODE (SHORT_ROUND_SHIFT, const int bits = *(const I16 *) *at++; \
      const HalfWords bias = SPLAT (HalfWords, (U16) ((1 << bits) / 2 - 1)); \
      UPDATE (HalfWords, (a + bias + (a >> bits & 1)) >> bits)) \
  CODE (SHORT_SELECT, const U8 *condition = ARRAY (2, 2); \
      const U8 *b = ARRAY (2, 2); \
      UPDATE (Ints, choose ((Ints) (load_short (condition, r, 2) == 0), \
          (Ints) load_short (b, r, 2), a)))

/* Each code jumps to the next by itself. A switch takes a third longer. */
static void __attribute__ ((noinline))
run_blocks (const GvFusion *fusion, void *const *addresses, size_t n)
{
#define CODE(name, ...) [GV_FUSED_##name] = &&name,
  static const void *const labels[GV_N_FUSED_CODES] = {ALL_CODES};
#undef CODE
  const size_t block = BLOCK_BYTES >> fusion->lane_size / 2;
  Ints x[REGISTERS];

  EACH_REGISTER (r)
    x[r] = (Ints){0};
  for (size_t first = 0; first < n; first += block) {
    const guint8 *code = fusion->code;
    void *const *at = addresses;

    goto *labels[*code++];
#define CODE(name, ...) name: { __VA_ARGS__; } goto *labels[*code++];
    ALL_CODES
#undef CODE
  }
}
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

/* Less than a block, by way of copies that are whole blocks. */
static void __attribute__ ((noinline)) run_tail (
    const GvFusion *fusion, void *const *addresses, size_t first, size_t n)
{
  Ints copies[GV_MAX_ADDRESSES][REGISTERS];
  void *padded[GV_MAX_ADDRESSES];
  const guint last = fusion->n_addresses - 1;
  const size_t out_size = fusion->sizes[last];

  for (guint i = 0; i < last; i++) {
    const size_t size = fusion->sizes[i];

    padded[i] = size ? copies[i] : addresses[i];
    if (size) {
      EACH_REGISTER (r)
        copies[i][r] = (Ints){0};
      memcpy (copies[i], (const U8 *) addresses[i] + first * size, n * size);
    }
  }
  padded[last] = copies[last];
  run_blocks (fusion, padded, 1);
  memcpy (
      (U8 *) addresses[last] + first * out_size, copies[last], n * out_size);
}

static void
run (void *const *at, gsize n)
{
  const GvFusion *fusion = at[0];
  const size_t whole = n & -(BLOCK_BYTES >> fusion->lane_size / 2);

  run_blocks (fusion, at + 1, whole);
  if (whole < n)
    run_tail (fusion, at + 1, whole, n - whole);
}

const GvFusedLoops EXPORTED (gv_fused_loops) = {run};
#else
const GvFusedLoops EXPORTED (gv_fused_loops) = {NULL};
#endif
