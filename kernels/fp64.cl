/* What numbers.cl and words.cl have, for f64. */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

DEFINE_ACCESS (f64, double)

DEFINE_ROUNDING (double, i8, char, CHAR_MIN, CHAR_MAX)
DEFINE_ROUNDING (double, u8, uchar, 0, UCHAR_MAX)
DEFINE_ROUNDING (double, i16, short, SHRT_MIN, SHRT_MAX)
DEFINE_ROUNDING (double, u16, ushort, 0, USHRT_MAX)
DEFINE_ROUNDING (double, i32, int, INT_MIN, INT_MAX)
DEFINE_ROUNDING (double, u32, uint, 0, UINT_MAX)
DEFINE_ROUNDING (double, i64, long, LONG_MIN, LONG_MAX)

/* Rounds to odd, so that rounding on to f16 is as good as rounding once. */
INLINE float
double_to_f16 (double x)
{
  const float nearest = (float) x;

  if (nearest == x || x != x)
    return nearest;
  return as_float ((as_uint (nearest) - (fabs (nearest) > fabs (x))) | 1);
}

#define unpack_f64(words, i) as_double (unpack_i64 (words, i))
#define pack_f64(words, i, value) pack_i64 (words, i, as_long (value))
