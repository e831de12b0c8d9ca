/* What loops/x86.h provides, one lane at a time. With it the loops are built in
 * the shapes of AVX-512 for any processor. */
#pragma once

#define GV_PICKS_BYTES 1
#define EMULATED static __attribute__ ((noinline, unused))
#define FOR_LANES(Type, count, expression) \
  Type result = {0}; \
  for (size_t i = 0; i < (count); i++) \
    result[i] = (expression); \
  return result

EMULATED Floats
lesser (Floats a, Floats b)
{
  FOR_LANES (Floats, LANES, a[i] < b[i] ? a[i] : b[i]);
}

EMULATED Floats
greater (Floats a, Floats b)
{
  FOR_LANES (Floats, LANES, a[i] > b[i] ? a[i] : b[i]);
}

EMULATED Floats
multiply_add (Floats a, Floats b, Floats c)
{
  FOR_LANES (Floats, LANES, fmaf (a[i], b[i], c[i]));
}

EMULATED Ints
nearest (Floats x)
{
  FOR_LANES (
      Ints, LANES, fabsf (x[i]) < 0x1p31F ? (int32_t) rintf (x[i]) : INT32_MIN);
}

EMULATED Ints
widen (const void *from, size_t size, gboolean is_signed)
{
  FOR_LANES (Ints, LANES,
      size == 1
          ? (is_signed ? ((const I8 *) from)[i] : ((const U8 *) from)[i])
          : (is_signed ? ((const I16 *) from)[i] : ((const U16 *) from)[i]));
}

EMULATED Ints
narrow (Ints a, Ints b, size_t size, gboolean is_signed)
{
  const union {
    Ints whole[2];
    I16 shorts[4 * LANES];
    I32 ints[2 * LANES];
  } in = {{a, b}};
  const int32_t low = is_signed ? -(1 << (8 * size - 1)) : 0;
  const int32_t high = low + (1 << 8 * size) - 1;
  Ints result;

  for (size_t i = 0; i < sizeof result / size; i++) {
    if (size == 1)
      ((U8 *) &result)[i] = CLAMP (in.shorts[i], low, high);
    else
      ((U16 *) &result)[i] = CLAMP (in.ints[i], low, high);
  }
  return result;
}

EMULATED Ints
narrow_parts (Ints a, Ints b, size_t size, gboolean is_signed)
{
  const Ints x = narrow (a, b, size, is_signed);

  FOR_LANES (Ints, LANES, x[i / 2 % 2 * LANES / 2 + i / 4 * 2 + i % 2]);
}

EMULATED Ints
narrow_twice (const Ints *x, gboolean is_signed)
{
  return narrow (
      narrow (x[0], x[1], 2, TRUE), narrow (x[2], x[3], 2, TRUE), 1, is_signed);
}

EMULATED Shorts
widen_bytes (const void *from)
{
  FOR_LANES (Shorts, 2 * LANES, ((const U8 *) from)[i]);
}

EMULATED Bytes
pick (Bytes x, Bytes index)
{
  FOR_LANES (
      Bytes, sizeof x, index[i] & 0x80 ? 0 : x[i / 16 * 16 + index[i] % 16]);
}

EMULATED Bytes
load_parts (const U8 *from, size_t stride)
{
  FOR_LANES (Bytes, sizeof result, from[i / 16 * stride + i % 16]);
}

EMULATED Bytes
load_windows (const U8 *from, const uint32_t *starts)
{
  FOR_LANES (Bytes, sizeof result, from[starts[i / 16] + i % 16]);
}

EMULATED void
store_parts (U8 *to, size_t stride, Bytes bytes)
{
  for (size_t i = 0; i < sizeof bytes; i++)
    to[i / 16 * stride + i % 16] = bytes[i];
}
