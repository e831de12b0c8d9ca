#include "engine/generator/constant.h"

#include <string.h>

/* A place that holds a property. */
typedef struct {
  gsize offset;
  GvType type;
  GvNumber number;
} Patch;

struct GvConstant {
  GvArray *array; /* or, if NULL: */
  GString *bytes;
  GArray *patches;
};

GvConstant *
gv_constant_new (void)
{
  GvConstant *constant = g_new0 (GvConstant, 1);

  constant->bytes = g_string_new (NULL);
  constant->patches = g_array_new (FALSE, FALSE, sizeof (Patch));
  return constant;
}

GvConstant *
gv_constant_new_array (GvArray *array, const guint8 *params)
{
  GvConstant *constant = gv_constant_new ();

  if (params)
    gv_constant_append_array (constant, array, params, array->type);
  else
    constant->array = gv_array_ref (array);
  return constant;
}

void
gv_constant_free (GvConstant *constant)
{
  g_clear_pointer (&constant->array, gv_array_unref);
  g_string_free (constant->bytes, TRUE);
  g_array_unref (constant->patches);
  g_free (constant);
}

gsize
gv_number_write (
    const GvNumber *number, GvType type, const gdouble *params, guint8 *to)
{
  union {
    guint32 u32;
    gint64 i64;
    gfloat f32;
    gdouble f64;
  } value;

  if (type == GV_TYPE_U32)
    value.u32 = (guint32) number->integer;
  else if (type == GV_TYPE_I64)
    value.i64 = number->integer;
  else if (type == GV_TYPE_F32)
    value.f32 = (gfloat) gv_number_real (number, params);
  else
    value.f64 = gv_number_real (number, params);
  memcpy (to, &value, gv_types[type].size);
  return gv_types[type].size;
}

static gsize
align (GvConstant *constant, gsize alignment)
{
  while (constant->bytes->len % alignment != 0)
    g_string_append_c (constant->bytes, 0);
  return constant->bytes->len;
}

gsize
gv_constant_append_number (
    GvConstant *constant, const GvNumber *number, GvType type)
{
  static const gdouble unset[GV_N_JOB_PARAMS];
  const Patch place = {align (constant, gv_types[type].size), type, *number};
  guint8 bytes[8];
  const gsize size = gv_number_write (number, type, unset, bytes);

  g_string_append_len (constant->bytes, (const gchar *) bytes, (gssize) size);
  if (number->kind == GV_NUMBER_PARAM)
    g_array_append_val (constant->patches, place);
  return place.offset;
}

gsize
gv_constant_append_array (GvConstant *constant, const GvArray *array,
    const guint8 *params, GvType type)
{
  const gsize offset = align (constant, 16);

  if (!params && type == array->type) {
    g_string_append_len (constant->bytes, array->data,
        (gssize) (array->count * gv_types[type].size));
    return offset;
  }
  for (gsize i = 0; i < array->count; i++) {
    const GvNumber entry = gv_array_entry (array, params, i);

    gv_constant_append_number (constant, &entry, type);
  }
  return offset;
}

gboolean
gv_constant_varies (const GvConstant *constant)
{
  return constant->patches->len > 0;
}

gboolean
gv_constant_update (GvConstant *constant, const gdouble *params)
{
  gboolean changed = FALSE;

  for (guint i = 0; i < constant->patches->len; i++) {
    const Patch *patch = &g_array_index (constant->patches, Patch, i);
    gchar *place = constant->bytes->str + patch->offset;
    guint8 bytes[8];
    const gsize size =
        gv_number_write (&patch->number, patch->type, params, bytes);

    changed |= memcmp (place, bytes, size) != 0;
    memcpy (place, bytes, size);
  }
  return changed;
}

gconstpointer
gv_constant_bytes (const GvConstant *constant, gsize *size)
{
  const GvArray *array = constant->array;

  *size =
      array ? array->count * gv_types[array->type].size : constant->bytes->len;
  return array ? array->data : constant->bytes->str;
}
