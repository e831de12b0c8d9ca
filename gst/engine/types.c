#include "engine/types.h"

#include <math.h>

const GvTypeInfo gv_types[GV_N_TYPES] = {
    [GV_TYPE_NONE] = {"auto", "auto"},
    [GV_TYPE_I8] = {"i8", "int8", "char", 1, GV_TYPE_I64, G_MININT8, G_MAXINT8},
    [GV_TYPE_U8] = {"u8", "uint8", "uchar", 1, GV_TYPE_I64, 0, G_MAXUINT8},
    [GV_TYPE_I16] = {"i16", "int16", "short", 2, GV_TYPE_I64, G_MININT16,
        G_MAXINT16},
    [GV_TYPE_U16] = {"u16", "uint16", "ushort", 2, GV_TYPE_I64, 0, G_MAXUINT16},
    [GV_TYPE_I32] = {"i32", "int32", "int", 4, GV_TYPE_I64, G_MININT32,
        G_MAXINT32},
    [GV_TYPE_U32] = {"u32", "uint32", "uint", 4, GV_TYPE_I64, 0, G_MAXUINT32},
    [GV_TYPE_I64] = {"i64", "int64", "long", 8, GV_TYPE_I64, G_MININT64,
        G_MAXINT64},
    [GV_TYPE_F16] = {"f16", "float16", "half", 2, GV_TYPE_F32},
    [GV_TYPE_F32] = {"f32", "float32", "float", 4, GV_TYPE_F32},
    [GV_TYPE_F64] = {"f64", "float64", "double", 8, GV_TYPE_F64},
};

GvType
gv_type_from_name (const gchar *name)
{
  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++) {
    if (g_ascii_strcasecmp (name, gv_types[type].name) == 0 ||
        g_ascii_strcasecmp (name, gv_types[type].long_name) == 0)
      return type;
  }
  return GV_TYPE_NONE;
}

gfloat
gv_half_to_float (guint16 bits)
{
  const gint exponent = (bits >> 10) & 0x1f;
  const gint fraction = bits & 0x3ff;
  gfloat magnitude;

  if (exponent == 0x1f)
    magnitude = fraction ? NAN : INFINITY;
  else if (exponent == 0)
    magnitude = ldexpf ((gfloat) fraction, -24);
  else
    magnitude = ldexpf ((gfloat) (fraction | 0x400), exponent - 25);
  return bits & 0x8000 ? -magnitude : magnitude;
}
