/* Conversions between element types, written without branches or library calls
 * so that they vectorise. */
#include "backends/cpu/loops/tier.h"

#define MIN_I8 INT8_MIN
#define MAX_I8 INT8_MAX
#define MIN_U8 0
#define MAX_U8 UINT8_MAX
#define MIN_I16 INT16_MIN
#define MAX_I16 INT16_MAX
#define MIN_U16 0
#define MAX_U16 UINT16_MAX
#define MIN_I32 INT32_MIN
#define MAX_I32 INT32_MAX
#define MIN_U32 0
#define MAX_U32 ((int64_t) UINT32_MAX)
#define MIN_I64 INT64_MIN
#define MAX_I64 INT64_MAX

/* A sum with 2^23, or 2^52, has no bits left for a fraction. */
INLINE float
round_F32 (float x)
{
  const float size = fabsf (x);

  return size < 0x1p23F ? copysignf (size + 0x1p23F - 0x1p23F, x) : x;
}

INLINE double
round_F64 (double x)
{
  const double size = fabs (x);

  return size < 0x1p52 ? copysign (size + 0x1p52 - 0x1p52, x) : x;
}

INLINE float
half_to_float (uint16_t half)
{
  const uint32_t size = half & 0x7fffU;
  const uint32_t rebias = size >= 0x7c00 ? 224U << 23 : 112U << 23;
  const uint32_t subnormal = bits_of ((float) (int32_t) size * 0x1p-24F);

  return float_of ((size < 0x400 ? subnormal : (size << 13) + rebias) |
      (half & 0x8000U) << 16);
}

INLINE uint16_t
float_to_half (float x)
{
  const uint32_t size = bits_of (x) & 0x7fffffff;
  /* Next to 0.5, floats are as far apart as subnormal halves. */
  const uint32_t subnormal = bits_of (float_of (size) + 0.5F) - bits_of (0.5F);
  const uint32_t normal =
      (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
  uint32_t half = size < bits_of (0x1p-14F) ? subnormal : normal;

  half = size >= bits_of (0x1p16F) ? 0x7c00 : half;
  half = size > bits_of (INFINITY) ? 0x7e00 : half;
  return (uint16_t) (half | (bits_of (x) >> 16 & 0x8000));
}

/* Rounding to odd first keeps the second rounding from seeing a false tie. */
INLINE uint16_t
double_to_half (double x)
{
  const float near = (float) x;
  const uint32_t toward_zero = bits_of (near) - (fabsf (near) > fabs (x));

  return float_to_half (float_of (toward_zero | (near != x)));
}

#define LOOP(name, From, To, ...) \
  static void name##_##From##_##To (void *const *at, gsize n) \
  { \
    To *out = at[0]; \
    const From *in = at[1]; \
\
    EACH (i, n) { \
      From x = in[i]; \
      __VA_ARGS__; \
    } \
  }

static void
saturate_F32_F16 (void *const *at, gsize n)
{
  const F32 *in = at[1];
  F16 *out = at[0];

#ifdef GV_STORES_HALVES
  for (; n >= LANES; n -= LANES, in += LANES, out += LANES) {
    const Ints x = *(const LooseInts *) in;
    const Ints is_nan = (x & INT32_MAX) > (int32_t) bits_of (INFINITY);

    store_halves (
        out, (Floats) ((x & ~(is_nan & 0x3fffff)) | (is_nan & 0x400000)));
  }
#endif
  EACH (i, n)
    out[i] = float_to_half (in[i]);
}

static void
round_shift (void *const *at, gsize n)
{
  const int bits = *(const I16 *) at[2] & 15, bias = (1 << bits) / 2 - 1;
  const U16 *in = at[1];
  U16 *out = at[0];

  EACH (i, n)
    out[i] = (U16) (in[i] + bias + (in[i] >> bits & 1)) >> bits;
}

#define PLAIN(From, To) LOOP (saturate, From, To, out[i] = (To) x)

#define BETWEEN_INTEGERS(From, To) \
  LOOP (wrap, From, To, out[i] = (To) x) \
  LOOP (saturate, From, To, const From low = MAX (MIN_##From, MIN_##To); \
        const From high = MIN (MAX_##From, MAX_##To); x = x < low ? low : x; \
        out[i] = (To) (x > high ? high : x))

/* Where 16 bits are enough, a sum with 1.5 * 2^23 ends in the rounded value.
 * Elsewhere the highest value may round up as a float, but never down. */
#define TO_INTEGER(From, To) \
  LOOP (saturate, From, To, { \
    const From low = (From) MIN_##To; \
    const From high = (From) MAX_##To; \
\
    x = x == x ? x : 0; \
    x = x > low ? x : low; \
    if (sizeof (From) == 4 && sizeof (To) <= 2) { \
      out[i] = (To) bits_of ((float) (x < high ? x : high) + 0x1.8p23F); \
    } else { \
      x = round_##From (x); \
      out[i] = x >= high ? MAX_##To : (To) (x < high ? x : 0); \
    } \
  })

#define TO_INTEGERS(X, From) \
  X (From, I8) \
  X (From, U8) \
  X (From, I16) X (From, U16) X (From, I32) X (From, U32) X (From, I64)
#define TO_FLOATS(X, From) X (From, F32) X (From, F64)
#define FROM_INTEGERS(TO, X) \
  TO (X, I8) \
  TO (X, U8) TO (X, I16) TO (X, U16) TO (X, I32) TO (X, U32) TO (X, I64)
#define FROM_FLOATS(TO, X) TO (X, F32) TO (X, F64)

/* NOLINTBEGIN(bugprone-macro-parentheses): types */
#define SHIFT(T) \
  static void shift_##T (void *const *at, gsize n) \
  { \
    const GvShift *shift = at[2]; \
    const T low = (T) shift->low, high = (T) shift->high; \
    const uint32_t addend = (uint32_t) shift->addend; \
    const T *in = at[1]; \
    T *out = at[0]; \
\
    EACH (i, n) { \
      const T x = MAX (in[i], low); \
\
      out[i] = (T) ((uint32_t) MIN (x, high) + addend); \
    } \
  }

/* a is first kept to where the result, a @sign b, is in range. */
#define COMBINE(name, T, sign, opposite, lowers, raises) \
  static void name##_##T (void *const *at, gsize n) \
  { \
    const T *a = at[1], *b = at[2]; \
    T *out = at[0]; \
\
    EACH (i, n) { \
      const T term = b[i]; \
      const T positive = MAX (term, (T) 0), negative = (T) (term - positive); \
      const T low = (T) (MIN_##T opposite lowers), \
              high = (T) (MAX_##T opposite raises); \
      const T x = MAX (a[i], low); \
\
      out[i] = (T) (MIN (x, high) sign term); \
    } \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#define NARROW_LOOPS(T) \
  SHIFT (T) \
  COMBINE (add, T, +, -, negative, positive) \
  COMBINE (subtract, T, -, +, positive, negative)
#define NARROW_TYPES(X) X (I8) X (U8) X (I16) X (U16) X (I32) X (U32)

/* clang-format off */
NARROW_TYPES (NARROW_LOOPS)
/* NOLINTNEXTLINE(bugprone-branch-clone): two types can have the same bound */
FROM_INTEGERS (TO_INTEGERS, BETWEEN_INTEGERS)
FROM_INTEGERS (TO_FLOATS, PLAIN)
FROM_FLOATS (TO_INTEGERS, TO_INTEGER)
FROM_FLOATS (TO_FLOATS, PLAIN)
LOOP (saturate, F16, F32, out[i] = half_to_float (x))
LOOP (saturate, F64, F16, out[i] = double_to_half (x))

#define SATURATE(From, To) \
  .saturate[GV_TYPE_##From][GV_TYPE_##To] = saturate_##From##_##To,
#define WRAP(From, To) .wrap[GV_TYPE_##From][GV_TYPE_##To] = wrap_##From##_##To,
#define NARROW_ROWS(T) .shift[GV_TYPE_##T] = shift_##T, \
  .add[GV_TYPE_##T] = add_##T, .subtract[GV_TYPE_##T] = subtract_##T,

const GvConvertLoops EXPORTED (gv_convert_loops) = {
    FROM_INTEGERS (TO_INTEGERS, WRAP)
    FROM_INTEGERS (TO_INTEGERS, SATURATE)
    FROM_INTEGERS (TO_FLOATS, SATURATE)
    FROM_FLOATS (TO_INTEGERS, SATURATE)
    FROM_FLOATS (TO_FLOATS, SATURATE)
    SATURATE (F16, F32)
    SATURATE (F32, F16)
    SATURATE (F64, F16)
    NARROW_TYPES (NARROW_ROWS)
    .round_shift = round_shift,
};
/* clang-format on */
