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
  GvBlock *block;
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
  g_clear_pointer (&constant->block, gv_block_free);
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

GvNumber
gv_table_entry (const GvArray *array, const guint8 *params, gsize index)
{
  if (params && params[index])
    return (GvNumber){.kind = GV_NUMBER_PARAM, .param = params[index] - 1U};
  if (gv_type_is_integer (array->type))
    return gv_number_from_integer (gv_array_integer (array, index));
  return (GvNumber){
      .kind = GV_NUMBER_REAL, .real = gv_array_real (array, index)};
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
  static const gdouble unset[GV_N_PARAMS];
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
    const GvNumber entry = gv_table_entry (array, params, i);

    gv_constant_append_number (constant, &entry, type);
  }
  return offset;
}

/* Returns whether any byte has changed. */
static gboolean
apply_patches (GvConstant *constant, const gdouble *params)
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

/* Stream blocks are recycled and travel with the job, so that a property may
 * change with every buffer without a driver allocation or a wait. */
static GvBlock *
new_stream_block (GvDevice *device, const GString *bytes, GError **error)
{
  g_autoptr (GvBlock) block =
      gv_block_new (device, bytes->len, GV_USE_STREAM, error);

  if (!block)
    return NULL;
  /* The submit that follows reports a device that has failed. */
  memcpy (gv_block_map (block, TRUE, NULL), bytes->str, bytes->len);
  gv_block_unmap (block, TRUE);
  return g_steal_pointer (&block);
}

GvBlock *
gv_constant_block (GvConstant *constant, GvDevice *device,
    const gdouble *params, GError **error)
{
  const GvArray *array = constant->array;

  if (apply_patches (constant, params))
    g_clear_pointer (&constant->block, gv_block_free);
  if (constant->block)
    return constant->block;

  if (array) {
    constant->block = gv_block_new_constant (
        device, array->data, array->count * gv_types[array->type].size, error);
  } else if (constant->patches->len == 0) {
    constant->block = gv_block_new_constant (
        device, constant->bytes->str, constant->bytes->len, error);
  } else {
    constant->block = new_stream_block (device, constant->bytes, error);
  }
  return constant->block;
}
