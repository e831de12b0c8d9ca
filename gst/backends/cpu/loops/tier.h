/* What all loops share. The build defines GV_TIER, the suffix of the exported
 * names; GV_VECTOR_BYTES; and GV_REGISTERS, the number of vector registers.
 * GV_PRIMITIVES, if defined, names a header with what x86.h has. */
#pragma once

#include "backends/cpu/loops/loops.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

GV_DECLARE_LOOPS (GV_TIER);

#define EXPORTED(name) GV_PASTE (name, GV_TIER)
#define INLINE static inline __attribute__ ((always_inline))
#define UNALIGNED __attribute__ ((aligned (1), may_alias))

/* Elements as they lie in a stream, named after their GvType. */
typedef int8_t I8 UNALIGNED;
typedef uint8_t U8 UNALIGNED;
typedef int16_t I16 UNALIGNED;
typedef uint16_t U16 UNALIGNED;
typedef int32_t I32 UNALIGNED;
typedef uint32_t U32 UNALIGNED;
typedef int64_t I64 UNALIGNED;
typedef uint64_t U64 UNALIGNED;
typedef uint16_t F16 UNALIGNED;
typedef float F32 UNALIGNED;
typedef double F64 UNALIGNED;

/* Whole registers, and the same in memory. */
#define LANES ((size_t) GV_VECTOR_BYTES / 4)
typedef float Floats __attribute__ ((vector_size (GV_VECTOR_BYTES)));
typedef int32_t Ints __attribute__ ((vector_size (GV_VECTOR_BYTES)));
typedef int16_t Shorts __attribute__ ((vector_size (GV_VECTOR_BYTES)));
typedef uint8_t Bytes __attribute__ ((vector_size (GV_VECTOR_BYTES)));
typedef Floats LooseFloats UNALIGNED;
typedef Ints LooseInts UNALIGNED;
typedef Bytes LooseBytes UNALIGNED;

#ifdef __clang__
#define INDEPENDENT _Pragma ("clang loop vectorize(assume_safety)")
#define UNROLLED _Pragma ("unroll")
#else
#define INDEPENDENT _Pragma ("GCC ivdep")
#define UNROLLED _Pragma ("GCC unroll 16")
#endif

/* No iteration depends on another, so the compiler need not check. */
#define EACH(i, n) INDEPENDENT for (size_t i = 0; (i) < (n); (i)++)
/* The same for a few registers' worth, which then need no loop. */
#define EACH_OF_FEW(i, n) \
  INDEPENDENT _Pragma ("GCC unroll 8") for (size_t i = 0; (i) < (n); (i)++)
/* For loops that vectors would only slow down. */
#define ONE_BY_ONE(i, n) \
  _Pragma ("GCC unroll 8") for (size_t i = 0; (i) < (n); (i)++)
/* For counts that are constant once inlined, so that arrays are registers. */
#define EACH_UNROLLED(i, n) UNROLLED for (size_t i = 0; (i) != (n); (i)++)

INLINE uint32_t
bits_of (float value)
{
  uint32_t bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

INLINE float
float_of (uint32_t bits)
{
  float value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* Asks for the @size bytes that lie @distance after @address, which need not
 * exist. Processors do not foresee accesses that are unrolled or scattered. */
INLINE void
prefetch (const void *address, size_t distance, size_t size)
{
  const size_t line = 64;

  EACH_UNROLLED (i, (size + line - 1) / line)
    __builtin_prefetch (
        (const void *) ((uintptr_t) address + distance + i * line));
}

#ifdef GV_PRIMITIVES
#include GV_PRIMITIVES
#endif
