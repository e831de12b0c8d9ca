/* Runs of elements, moved as 32-bit words in chunks of 1, 2 or 4. GPU compilers
 * split vectors of smaller types into narrow accesses. Every index is a
 * constant after unrolling, so the words stay in registers. */

/* @p is the address of word w. */
#define LOAD_WORDS(words, count, chunk, p) \
  uint words[count]; \
  UNROLL for (uint w = 0; w < count; w += chunk) \
    load_chunk##chunk (words + w, (global const uint *) (p))

#define STORE_WORDS(words, count, chunk, p) \
  UNROLL for (uint w = 0; w < count; w += chunk) \
    store_chunk##chunk (words + w, (global uint *) (p))

INLINE void
load_chunk1 (uint *words, global const uint *p)
{
  words[0] = *p;
}

INLINE void
load_chunk2 (uint *words, global const uint *p)
{
  const uint2 chunk = *(global const uint2 *) p;

  words[0] = chunk.x, words[1] = chunk.y;
}

INLINE void
load_chunk4 (uint *words, global const uint *p)
{
  const uint4 chunk = *(global const uint4 *) p;

  words[0] = chunk.x, words[1] = chunk.y;
  words[2] = chunk.z, words[3] = chunk.w;
}

INLINE void
store_chunk1 (const uint *words, global uint *p)
{
  *p = words[0];
}

INLINE void
store_chunk2 (const uint *words, global uint *p)
{
  *(global uint2 *) p = (uint2) (words[0], words[1]);
}

INLINE void
store_chunk4 (const uint *words, global uint *p)
{
  *(global uint4 *) p = (uint4) (words[0], words[1], words[2], words[3]);
}

/* Packing needs words that start as zeros. */
#define DEFINE_PACKING(name, type, bits_type, per_word) \
  INLINE type unpack_##name (const uint *words, uint i) \
  { \
    return (type) (words[i / per_word] >> i % per_word * (32 / per_word)); \
  } \
  INLINE void pack_##name (uint *words, uint i, type value) \
  { \
    words[i / per_word] |= (uint) (bits_type) value \
        << i % per_word * (32 / per_word); \
  }

DEFINE_PACKING (i8, char, uchar, 4)
DEFINE_PACKING (u8, uchar, uchar, 4)
DEFINE_PACKING (i16, short, ushort, 2)
DEFINE_PACKING (u16, ushort, ushort, 2)
DEFINE_PACKING (i32, int, uint, 1)
DEFINE_PACKING (u32, uint, uint, 1)

INLINE long
unpack_i64 (const uint *words, uint i)
{
  return (long) ((ulong) words[2 * i + 1] << 32 | words[2 * i]);
}

INLINE void
pack_i64 (uint *words, uint i, long value)
{
  words[2 * i] = (uint) value;
  words[2 * i + 1] = (uint) ((ulong) value >> 32);
}

#define unpack_f16(words, i) f16_from_bits (unpack_u16 (words, i))
#define pack_f16(words, i, value) pack_u16 (words, i, f16_to_bits (value))
#define unpack_f32(words, i) as_float (unpack_u32 (words, i))
#define pack_f32(words, i, value) pack_u32 (words, i, as_uint (value))
