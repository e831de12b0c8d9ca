#include "numbers.h"

#define HALF_SIGN 0x8000
#define HALF_INFINITY 0x7c00
#define HALF_NAN 0x7e00
#define HALF_FRACTIONS 1024

const RefTypeInfo ref_types[REF_N_TYPES] = {
    {"i8", "int8", "char", "i1", "S8", 1, G_MININT8, G_MAXINT8},
    {"u8", "uint8", "uchar", "u1", NULL, 1, 0, G_MAXUINT8},
    {"i16", "int16", "short", "i2", "S16LE", 2, G_MININT16, G_MAXINT16},
    {"u16", "uint16", "ushort", "u2", NULL, 2, 0, G_MAXUINT16},
    {"i32", "int32", "int", "i4", "S32LE", 4, G_MININT32, G_MAXINT32},
    {"u32", "uint32", "uint", "u4", NULL, 4, 0, G_MAXUINT32},
    {"i64", "int64", "long", "i8", NULL, 8, G_MININT64, G_MAXINT64},
    {"f16", "float16", "half", "f2", NULL, 2, -65504, 65504, 11, -24},
    {"f32", "float32", "float", "f4", "F32LE", 4, -FLT_MAX, FLT_MAX, 24, -149},
    {"f64", "float64", "double", "f8", "F64LE", 8, -DBL_MAX, DBL_MAX, 53,
        -1074},
};

typedef union {
  guint64 bits64;
  gdouble f64;
  guint32 bits32;
  gfloat f32;
} Bits;

gdouble
ref_full_scale (RefType type, guint bits)
{
  return ref_is_unsigned (type) ? ldexp (1, (gint) bits) - 1
                                : ldexp (1, (gint) bits - 1);
}

RefNumber
ref_rounding (RefType type)
{
  return ldexpl (1, -ref_types[type].digits);
}

RefNumber
ref_ulp (RefType type, RefNumber value)
{
  const RefTypeInfo *info = &ref_types[type];
  gint exponent =
      value == 0 ? info->least_exponent : ilogbl (value) + 1 - info->digits;

  return ldexpl (1, MAX (exponent, info->least_exponent));
}

static RefNumber
round_to_half (RefNumber value)
{
  RefNumber ulp;

  if (!isfinite (value))
    return value;
  ulp = ref_ulp (REF_F16, value);
  value = rintl (value / ulp) * ulp;
  return fabsl (value) > ref_types[REF_F16].max ? value * INFINITY : value;
}

RefNumber
ref_round (RefType type, RefNumber value)
{
  switch (type) {
    case REF_F16:
      return round_to_half (value);
    case REF_F32:
      return (gfloat) value;
    case REF_F64:
      return (gdouble) value;
    default:
      if (isnan (value))
        return 0;
      /* Through an integer, which has no negative zero. */
      return (gint64) rintl (
          CLAMP (value, ref_types[type].min, ref_types[type].max));
  }
}

static RefNumber
integer_from_bits (RefType type, guint64 bits)
{
  const RefTypeInfo *info = &ref_types[type];
  RefNumber value = bits & (guint64) (info->max - info->min);

  return value > info->max ? value - (info->max - info->min + 1) : value;
}

RefNumber
ref_wrap (RefType type, RefNumber value)
{
  return integer_from_bits (type, (guint64) (gint64) value);
}

static RefNumber
half_from_bits (guint64 bits)
{
  gint exponent = (gint) (bits & HALF_INFINITY) / HALF_FRACTIONS;
  RefNumber size = bits % HALF_FRACTIONS;

  if ((bits & HALF_INFINITY) == HALF_INFINITY)
    size = size == 0 ? INFINITY : NAN;
  else if (exponent == 0)
    size = ldexpl (size, -24);
  else
    size = ldexpl (size + HALF_FRACTIONS, exponent - 25);
  return bits & HALF_SIGN ? -size : size;
}

static guint64
half_to_bits (RefNumber value)
{
  guint64 sign = signbit (value) ? HALF_SIGN : 0;
  RefNumber ulp;

  if (!isfinite (value))
    return sign | (isnan (value) ? HALF_NAN : HALF_INFINITY);
  /* A normal number's leading bit carries into the exponent. */
  ulp = ref_ulp (REF_F16, value);
  return sign |
      ((guint64) (ilogbl (ulp) + 24) * HALF_FRACTIONS +
          (guint64) (fabsl (value) / ulp));
}

RefNumber
ref_load (RefType type, const guint8 *bytes)
{
  guint64 bits = 0;

  for (gsize i = 0; i < ref_types[type].size; i++)
    bits |= (guint64) bytes[i] << (8 * i);

  switch (type) {
    case REF_F16:
      return half_from_bits (bits);
    case REF_F32:
      return (Bits){.bits32 = (guint32) bits}.f32;
    case REF_F64:
      return (Bits){.bits64 = bits}.f64;
    default:
      return integer_from_bits (type, bits);
  }
}

void
ref_store (RefType type, RefNumber value, guint8 *bytes)
{
  guint64 bits;

  if (type == REF_F16)
    bits = half_to_bits (value);
  else if (type == REF_F32)
    bits = (Bits){.f32 = (gfloat) value}.bits32;
  else if (type == REF_F64)
    bits = (Bits){.f64 = (gdouble) value}.bits64;
  else
    bits = (guint64) (gint64) value;

  for (gsize i = 0; i < ref_types[type].size; i++)
    bytes[i] = (guint8) (bits >> (8 * i));
}
