/* Runs of elements, moved as 32-bit words in chunks of 1 to 4. GPU compilers
 * split vectors of smaller types into narrow accesses. Every index is a
 * constant after unrolling, so the words stay in registers.
 *
 * They are held in an array of uint, or of uchar where a device can address the
 * bytes of a register, which spares the shifts and masks. */

/* @p is the address of word w. */
#define LOAD_WORDS(type, words, count, chunk, p) \
  type words[count * 4 / sizeof (type)]; \
  UNROLL for (uint w = 0; w < count; w += chunk) \
    load_##type##chunk (words, w, (global const uint *) (p))

#define STORE_WORDS(type, words, count, chunk, p) \
  UNROLL for (uint w = 0; w < count; w += chunk) \
    store_##type##chunk (words, w, (global uint *) (p))

#define get_uint(words, w) words[w]
#define set_uint(words, w, word) words[w] = word
#define get_uchar(bytes, w) \
  as_uint ((uchar4) (bytes[4 * (w)], bytes[4 * (w) + 1], bytes[4 * (w) + 2], \
      bytes[4 * (w) + 3]))

INLINE void
set_uchar (uchar *bytes, uint w, uint word)
{
  const uchar4 parts = as_uchar4 (word);

  bytes[4 * w] = parts.x, bytes[4 * w + 1] = parts.y;
  bytes[4 * w + 2] = parts.z, bytes[4 * w + 3] = parts.w;
}

/* On an Intel GPU a chunk may start at any word. Only there has it ever 3. */
#if IS_INTEL_GPU
#define READ_CHUNK(n, p) vload##n (0, p)
#define WRITE_CHUNK(n, p, chunk) vstore##n (chunk, 0, p)
#else
#define READ_CHUNK(n, p) *(global const uint##n *) p
#define WRITE_CHUNK(n, p, chunk) *(global uint##n *) p = chunk
#endif

#define DEFINE_CHUNKS(type) \
  INLINE void load_##type##1 (type *to, uint w, global const uint *p) \
  { \
    set_##type (to, w, *p); \
  } \
  INLINE void load_##type##2 (type *to, uint w, global const uint *p) \
  { \
    const uint2 chunk = READ_CHUNK (2, p); \
\
    set_##type (to, w, chunk.x), set_##type (to, w + 1, chunk.y); \
  } \
  INLINE void load_##type##3 (type *to, uint w, global const uint *p) \
  { \
    const uint3 chunk = READ_CHUNK (3, p); \
\
    set_##type (to, w, chunk.x), set_##type (to, w + 1, chunk.y); \
    set_##type (to, w + 2, chunk.z); \
  } \
  INLINE void load_##type##4 (type *to, uint w, global const uint *p) \
  { \
    const uint4 chunk = READ_CHUNK (4, p); \
\
    set_##type (to, w, chunk.x), set_##type (to, w + 1, chunk.y); \
    set_##type (to, w + 2, chunk.z), set_##type (to, w + 3, chunk.w); \
  } \
  INLINE void store_##type##1 (const type *from, uint w, global uint *p) \
  { \
    *p = get_##type (from, w); \
  } \
  INLINE void store_##type##2 (const type *from, uint w, global uint *p) \
  { \
    WRITE_CHUNK (2, p, \
        (uint2) (get_##type (from, w), get_##type (from, w + 1))); \
  } \
  INLINE void store_##type##3 (const type *from, uint w, global uint *p) \
  { \
    WRITE_CHUNK (3, p, (uint3) (get_##type (from, w), \
        get_##type (from, w + 1), get_##type (from, w + 2))); \
  } \
  INLINE void store_##type##4 (const type *from, uint w, global uint *p) \
  { \
    WRITE_CHUNK (4, p, (uint4) (get_##type (from, w), \
        get_##type (from, w + 1), get_##type (from, w + 2), \
        get_##type (from, w + 3))); \
  }

DEFINE_CHUNKS (uint)
DEFINE_CHUNKS (uchar)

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

/* A work-group copies a table whose entries have @size bytes. */
#define STAGE_TABLE(copy, count, name, size, p) \
  UNROLL for (uint first = 0; first < count; first += GROUP) { \
    const uint i = min (first + (uint) get_local_id (0), count - 1u); \
    const uint words[] = {load_u32 (p, i * size / 4) >> i * size % 4 * 8, \
        size > 4 ? load_u32 (p, i * 2 + 1) : 0}; \
\
    if (first + get_local_id (0) < count) \
      copy[i] = unpack_##name (words, 0); \
  }
