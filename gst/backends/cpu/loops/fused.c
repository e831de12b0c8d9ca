/* Runs several simple passes on a block of elements that stays in registers.
 * Choosing the next instruction is paid for once per block. */
#include "backends/cpu/loops/tier.h"

#ifdef GV_PRIMITIVES

#define REGISTERS 8
#define BLOCK (REGISTERS * LANES)
#define EACH_REGISTER(r) EACH_UNROLLED (r, REGISTERS)

typedef uint32_t Words __attribute__ ((vector_size (GV_VECTOR_BYTES)));

typedef struct {
  const GvFusion *fusion;
  void *const *addresses;
  size_t first; /* the block's first element */
  size_t taken; /* addresses */
} Block;

INLINE const void *
take_address (Block *block)
{
  return block->addresses[block->taken++];
}

INLINE U8 *
take_array (Block *block, size_t size)
{
  U8 *array = (U8 *) block->addresses[block->taken] + block->first * size;

  prefetch (
      array, block->fusion->addresses[block->taken++].prefetch, BLOCK * size);
  return array;
}

INLINE Ints
load (const U8 *array, size_t r, size_t size, gboolean is_signed)
{
  if (size == 4)
    return ((const LooseInts *) array)[r];
  return widen (array + r * LANES * size, size, is_signed);
}

INLINE void
store (U8 *array, const Ints *x, size_t size, gboolean is_signed)
{
  LooseInts *out = (LooseInts *) array;

  EACH_UNROLLED (r, REGISTERS * size / 4) {
    if (size == 4)
      out[r] = x[r];
    else if (size == 2)
      out[r] = narrow (x[2 * r], x[2 * r + 1], 2, is_signed);
    else
      out[r] = narrow (narrow (x[4 * r], x[4 * r + 1], 2, TRUE),
          narrow (x[4 * r + 2], x[4 * r + 3], 2, TRUE), 1, is_signed);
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

/* A case of the switch below, with a as each register and b as its operand. */
#define CASE(name, Type, before, operand, expression) \
  case GV_FUSED_##name: { \
    before; \
    EACH_REGISTER (r) { \
      const Type a G_GNUC_UNUSED = (Type) x[r]; \
      const Type b G_GNUC_UNUSED = (Type) (operand); \
\
      x[r] = (Ints) (expression); \
    } \
    continue; \
  }
#define ALONE(name, Type, expression) CASE (name, Type, , x[r], expression)
#define WITH_NUMBER(name, Type, expression) \
  CASE (name, Type, \
      const Ints number = SPLAT (Ints, *(const I32 *) take_address (block)), \
      number, expression)
#define WITH_ARRAY(name, Type, size, is_signed, expression) \
  CASE (name, Type, const U8 *array = take_array (block, size), \
      load (array, r, size, is_signed), expression)

#define FLOAT_CASES(step, expression) \
  WITH_NUMBER (step##_NUMBER, Floats, expression) \
  WITH_ARRAY (step##_F32, Floats, 4, TRUE, expression)

/* fmin and fmax ignore a NaN. */
#define BOUND_CASE(name, function) \
  CASE ( \
      name, Floats, const float number = *(const F32 *) take_address (block); \
      if (isnan (number)) continue, SPLAT (Floats, number), function (a, b))

#define TYPED_CASES(T, size, is_signed) \
  WITH_ARRAY (LOAD_##T, Ints, size, is_signed, b) \
  WITH_ARRAY (ADD_##T, Words, size, is_signed, a + b) \
  WITH_ARRAY (SUB_##T, Words, size, is_signed, a - b) \
  case GV_FUSED_STORE_##T: \
    store (take_array (block, size), x, size, is_signed); \
    return;

INLINE Floats
load_float (const U8 *array, size_t r, size_t size)
{
  const Ints x = load (array, r, size, FALSE);

  return size == 4 ? (Floats) x : __builtin_convertvector(x, Floats);
}

/* It rounds twice, as all back ends do. */
#define WEIGH_CASES(T, size) \
  CASE (WEIGH_##T, Floats, const U8 *array = take_array (block, size); \
        const Floats weight = \
            SPLAT (Floats, *(const F32 *) take_address (block)), \
        load_float (array, r, size), a + b * weight) \
  CASE (WEIGH_EACH_##T, Floats, const U8 *array = take_array (block, size); \
        const U8 *weights = take_array (block, 4), \
        load_float (array, r, size), a + b * load_float (weights, r, 4))

INLINE void
mix (Block *block, Ints *x, size_t columns)
{
  const F32 *weights = take_address (block);
  const size_t first = block->first / LANES;
  const LooseFloats *plane = (const LooseFloats *) take_address (block) + first;

  EACH_REGISTER (r)
    x[r] = (Ints) (plane[r] * weights[0]);
  for (size_t c = 1; c < columns; c++) {
    const Floats weight = SPLAT (Floats, weights[c]);

    plane = (const LooseFloats *) take_address (block) + first;
    EACH_REGISTER (r)
      x[r] = (Ints) multiply_add (plane[r], weight, (Floats) x[r]);
  }
}

INLINE void
run_block (Block *block)
{
  Ints x[REGISTERS];

  EACH_REGISTER (r)
    x[r] = (Ints){0};
  for (const guint8 *code = block->fusion->code;; code++) {
    switch ((GvFusedCode) *code) {
      case GV_FUSED_MIX:
        mix (block, x, *++code);
        continue;
        /* clang-format off */
      TYPED_CASES (I8, 1, TRUE)
      TYPED_CASES (U8, 1, FALSE)
      TYPED_CASES (I16, 2, TRUE)
      TYPED_CASES (U16, 2, FALSE)
      TYPED_CASES (I32, 4, TRUE)
      WEIGH_CASES (U8, 1)
      WEIGH_CASES (F32, 4)
      WITH_NUMBER (ADD_INTEGER, Words, a + b)
      WITH_NUMBER (SUB_INTEGER, Words, a - b)
      WITH_NUMBER (MUL_INTEGER, Words, a * b)
      WITH_NUMBER (MIN_INTEGER, Ints, choose (b < a, b, a))
      WITH_NUMBER (MAX_INTEGER, Ints, choose (b > a, b, a))
      ALONE (TO_FLOAT, Ints, __builtin_convertvector (a, Floats))
      FLOAT_CASES (ADD, a + b)
      FLOAT_CASES (SUB, a - b)
      FLOAT_CASES (MUL, a * b)
      FLOAT_CASES (DIV, a / b)
      BOUND_CASE (MIN_NUMBER, lesser)
      BOUND_CASE (MAX_NUMBER, greater)
      ALONE (ROUND, Floats, round_and_saturate (a))
      ALONE (ROUND_UNSIGNED, Floats,
          nearest (lesser (SPLAT (Floats, 0x1p16F), a)))
        /* clang-format on */
    }
  }
}

static void __attribute__ ((noinline))
run_blocks (const GvFusion *fusion, void *const *addresses, size_t n)
{
  for (size_t first = 0; first < n; first += BLOCK)
    run_block (&(Block){fusion, addresses, first});
}

/* Less than a block, by way of copies that are whole blocks. */
static void __attribute__ ((noinline)) run_tail (
    const GvFusion *fusion, void *const *addresses, size_t first, size_t n)
{
  Ints copies[GV_MAX_ADDRESSES][REGISTERS];
  void *padded[GV_MAX_ADDRESSES];
  const guint last = fusion->n_addresses - 1;
  const size_t out_size = fusion->addresses[last].size;

  for (guint i = 0; i < last; i++) {
    const size_t size = fusion->addresses[i].size;

    padded[i] = size ? copies[i] : addresses[i];
    if (size) {
      EACH_REGISTER (r)
        copies[i][r] = (Ints){0};
      memcpy (copies[i], (const U8 *) addresses[i] + first * size, n * size);
    }
  }
  padded[last] = copies[last];
  run_blocks (fusion, padded, BLOCK);
  memcpy (
      (U8 *) addresses[last] + first * out_size, copies[last], n * out_size);
}

static void
run (void *const *at, gsize n)
{
  const GvFusion *fusion = at[0];
  const size_t whole = n / BLOCK * BLOCK;

  run_blocks (fusion, at + 1, whole);
  if (whole < n)
    run_tail (fusion, at + 1, whole, n - whole);
}

const GvFusedLoops EXPORTED (gv_fused_loops) = {run};
#else
const GvFusedLoops EXPORTED (gv_fused_loops) = {NULL};
#endif
