/* The operations on whole registers that plain C does not express well, for
 * SSE2, AVX2 and AVX-512. Only tier.h includes this. */
#pragma once

#include <immintrin.h>

#if GV_VECTOR_BYTES == 64
#define MM(name) _mm512_##name
typedef __m512i Register;
#elif GV_VECTOR_BYTES == 32
#define MM(name) _mm256_##name
typedef __m256i Register;
#else
#define MM(name) _mm_##name
typedef __m128i Register;
#endif

/* a < b ? a : b and a > b ? a : b, also with NaN. */
INLINE Floats
lesser (Floats a, Floats b)
{
  return MM (min_ps) (a, b);
}

INLINE Floats
greater (Floats a, Floats b)
{
  return MM (max_ps) (a, b);
}

INLINE Floats
multiply_add (Floats a, Floats b, Floats c)
{
#if GV_VECTOR_BYTES == 16
  return a * b + c;
#else
  return MM (fmadd_ps) (a, b, c);
#endif
}

/* To nearest even. NaN and what is out of range give INT32_MIN. */
INLINE Ints
nearest (Floats x)
{
  return (Ints) MM (cvtps_epi32) (x);
}

/* LANES integers of 1 or 2 bytes from memory. */
INLINE Ints
widen (const void *from, size_t size, gboolean is_signed)
{
#if GV_VECTOR_BYTES == 16
  Register x = size == 1 ? _mm_cvtsi32_si128 (*(const I32 *) from)
                         : _mm_set_epi64x (0, *(const I64 *) from);

  if (size == 1)
    x = _mm_unpacklo_epi8 (x, x);
  x = _mm_unpacklo_epi16 (x, x);
  return (Ints) (is_signed ? _mm_srai_epi32 (x, size == 1 ? 24 : 16)
                           : _mm_srli_epi32 (x, size == 1 ? 24 : 16));
#else
  if (size == 1) {
    __m128i x = {0};

    if (LANES == 8)
      x = _mm_loadl_epi64 (from);
    else
      x = _mm_loadu_si128 (from);
    return (Ints) (is_signed ? MM (cvtepi8_epi32) (x) : MM (cvtepu8_epi32) (x));
  }

  typedef long long Half __attribute__ ((vector_size (GV_VECTOR_BYTES / 2)));
  Half x;

  memcpy (&x, from, sizeof x);
  return (Ints) (is_signed ? MM (cvtepi16_epi32) (x) : MM (cvtepu16_epi32) (x));
#endif
}

/* Twice as many bytes, to 16 bits each. */
INLINE Shorts
widen_bytes (const void *from)
{
#if GV_VECTOR_BYTES == 16
  return (Shorts) _mm_unpacklo_epi8 (_mm_loadl_epi64 (from), (Register){0});
#elif GV_VECTOR_BYTES == 32
  return (Shorts) _mm256_cvtepu8_epi16 (_mm_loadu_si128 (from));
#else
  return (Shorts) _mm512_cvtepu8_epi16 (_mm256_loadu_si256 (from));
#endif
}

/* Packing works on each 16 bytes alone; this restores the order. */
INLINE Ints
join_halves (Register x)
{
#if GV_VECTOR_BYTES == 64
  x = _mm512_permutexvar_epi64 (_mm512_setr_epi64 (0, 2, 4, 6, 1, 3, 5, 7), x);
#elif GV_VECTOR_BYTES == 32
  x = _mm256_permute4x64_epi64 (x, 0xd8);
#endif
  return (Ints) x;
}

/* Within each 16 bytes, saturates the signed elements of @a, then those of @b,
 * to half their size: to @size, which is 1 or 2. */
INLINE Ints
narrow_parts (Ints a, Ints b, size_t size, gboolean is_signed)
{
  const Register x = (Register) a;
  const Register y = (Register) b;

  if (size == 1)
    return (
        Ints) (is_signed ? MM (packs_epi16) (x, y) : MM (packus_epi16) (x, y));
  if (is_signed)
    return (Ints) MM (packs_epi32) (x, y);
#if GV_VECTOR_BYTES == 16
  return (Ints) (_mm_packs_epi32 ((Register) ((a & (a > 0)) - 32768),
                     (Register) ((b & (b > 0)) - 32768)) ^
      _mm_set1_epi16 (INT16_MIN));
#else
  return (Ints) MM (packus_epi32) (x, y);
#endif
}

/* The same for all of @a, and then all of @b. */
INLINE Ints
narrow (Ints a, Ints b, size_t size, gboolean is_signed)
{
  return join_halves ((Register) narrow_parts (a, b, size, is_signed));
}

/* The same from four registers of 32 bits to one of bytes. */
INLINE Ints
narrow_twice (const Ints *x, gboolean is_signed)
{
  const Register low = MM (packs_epi32) ((Register) x[0], (Register) x[1]);
  const Register high = MM (packs_epi32) ((Register) x[2], (Register) x[3]);
  Register bytes =
      is_signed ? MM (packs_epi16) (low, high) : MM (packus_epi16) (low, high);

#if GV_VECTOR_BYTES == 64
  bytes = _mm512_permutexvar_epi32 (
      _mm512_setr_epi32 (0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15),
      bytes);
#elif GV_VECTOR_BYTES == 32
  bytes = _mm256_permutevar8x32_epi32 (
      bytes, _mm256_setr_epi32 (0, 4, 1, 5, 2, 6, 3, 7));
#endif
  return (Ints) bytes;
}

#if GV_VECTOR_BYTES > 16
#define GV_PICKS_BYTES 1
#define GV_STORES_HALVES 1

/* It rounds to nearest even, and keeps some of a NaN's bits. */
INLINE void
store_halves (void *to, Floats x)
{
  const __auto_type halves = MM (cvtps_ph) (x, _MM_FROUND_TO_NEAREST_INT);

  memcpy (to, &halves, sizeof halves);
}

/* Within each 16 bytes, the byte that @index names, or 0 if its top bit is set.
 */
INLINE Bytes
pick (Bytes x, Bytes index)
{
  return (Bytes) MM (shuffle_epi8) ((Register) x, (Register) index);
}

#if GV_VECTOR_BYTES == 64
#define ADD_PART(x, i, part) \
  _mm512_mask_broadcast_i32x4 (x, 0xf << 4 * (i), part (i))
#define JOIN_PARTS(part) \
  (Bytes) ADD_PART ( \
      ADD_PART ( \
          ADD_PART (_mm512_broadcast_i32x4 (part (0)), 1, part), 2, part), \
      3, part)
#else
#define JOIN_PARTS(part) (Bytes) _mm256_set_m128i (part (1), part (0))
#endif

/* A register's parts of 16 bytes lie @stride apart in memory. */
INLINE Bytes
load_parts (const U8 *from, size_t stride)
{
#define PART(i) _mm_loadu_si128 ((const void *) (from + stride * (i)))
  return JOIN_PARTS (PART);
#undef PART
}

/* The same for parts that lie anywhere. */
INLINE Bytes
load_windows (const U8 *from, const uint32_t *starts)
{
#define PART(i) _mm_loadu_si128 ((const void *) (from + starts[i]))
  return JOIN_PARTS (PART);
#undef PART
}

INLINE void
store_parts (U8 *to, size_t stride, Bytes bytes)
{
  const Register x = (Register) bytes;

#define PART(i, part) _mm_storeu_si128 ((void *) (to + stride * (i)), part)
#if GV_VECTOR_BYTES == 64
  PART (0, _mm512_castsi512_si128 (x));
  PART (1, _mm512_extracti32x4_epi32 (x, 1));
  PART (2, _mm512_extracti32x4_epi32 (x, 2));
  PART (3, _mm512_extracti32x4_epi32 (x, 3));
#else
  PART (0, _mm256_castsi256_si128 (x));
  PART (1, _mm256_extracti128_si256 (x, 1));
#endif
#undef PART
}
#endif
