/* Loads, stores and conversions of single elements. */

#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__ ((always_inline))
#define UNROLL _Pragma ("unroll")
#define KERNEL(group) \
  kernel __attribute__ ((reqd_work_group_size (group, 1, 1))) void

/* Inlining a function with restrict leaves markers that not all drivers know. */
#define KERNEL_PARAMETERS PARAMETERS_WITH (restrict)
#define PARAMETERS PARAMETERS_WITH ()

/* Memory is passed as bytes; @i counts elements. */
#define DEFINE_ACCESS(name, type) \
  INLINE type load_##name (global const uchar *p, uint i) \
  { \
    return ((global const type *) p)[i]; \
  } \
  INLINE void store_##name (global uchar *p, uint i, type value) \
  { \
    ((global type *) p)[i] = value; \
  }

DEFINE_ACCESS (i8, char)
DEFINE_ACCESS (u8, uchar)
DEFINE_ACCESS (i16, short)
DEFINE_ACCESS (u16, ushort)
DEFINE_ACCESS (i32, int)
DEFINE_ACCESS (u32, uint)
DEFINE_ACCESS (i64, long)
DEFINE_ACCESS (f32, float)

INLINE float
f16_from_bits (ushort bits)
{
  return vload_half (0, (const half *) &bits);
}

INLINE ushort
f16_to_bits (float value)
{
  ushort bits;

  vstore_half_rte (value, 0, (half *) &bits);
  return bits;
}

INLINE float
load_f16 (global const uchar *p, uint i)
{
  return vload_half (i, (global const half *) p);
}

INLINE void
store_f16 (global uchar *p, uint i, float value)
{
  vstore_half_rte (value, i, (global half *) p);
}

/* Clears @size bytes in each of @rows rows. Of a frame's @units, the caller has
 * @run from @unit on. */
INLINE void
pad_rows (global uchar *p, uint size, uint stride, uint rows, uint unit,
    uint run, uint units)
{
  for (uint first = unit; first < rows; first += units) {
    for (uint row = first; row < min (first + run, rows); row++) {
      for (uint i = 0; i < size; i++)
        p[(size_t) row * stride + i] = 0;
    }
  }
}

/* Adding 1.5 * 2^23 rounds to nearest even and leaves the integer in the low
 * bits, faster than most devices' conversion instructions. */
#define DEFINE_SHORT_ROUNDING(name, low, high) \
  INLINE int float_to_##name (float x) \
  { \
    x = x > low ? x : x == x ? low : 0.0f; \
    return as_int (fmin (x, high) + 12582912.0f) - 0x4b400000; \
  }

DEFINE_SHORT_ROUNDING (i8, -128.0f, 127.0f)
DEFINE_SHORT_ROUNDING (i16, -32768.0f, 32767.0f)
#if IS_INTEL_GPU
/* Two instructions. NaN gives 0 even if it is only clamped from below. */
#define float_to_u8(x) ((int) convert_uchar_sat_rte (x))
#define float_to_u16(x) ((int) convert_ushort_sat_rte (x))
#else
DEFINE_SHORT_ROUNDING (u8, 0.0f, 255.0f)
DEFINE_SHORT_ROUNDING (u16, 0.0f, 65535.0f)
#endif

/* Spelt out, since drivers disagree about convert_int_sat (NAN). */
#define DEFINE_ROUNDING(real, name, type, low, high) \
  INLINE type real##_to_##name (real x) \
  { \
    if (x >= (real) high) \
      return high; \
    return x > (real) low ? (type) rint (x) : x == x ? low : 0; \
  }

DEFINE_ROUNDING (float, i32, int, INT_MIN, INT_MAX)
DEFINE_ROUNDING (float, u32, uint, 0, UINT_MAX)
DEFINE_ROUNDING (float, i64, long, LONG_MIN, LONG_MAX)

/* Only matrix products may round once. A CPU without the instruction would
 * emulate fma (), so there the compiler decides. */
INLINE float
multiply_add (float a, float b, float c)
{
#if HAS_FMA
  return fma (a, b, c);
#else
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
#endif
}
