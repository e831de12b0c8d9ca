#include "data.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define NPY_MAGIC "\x93NUMPY\x01\x00"
#define NPY_HEADER_SIZE 128

/* From 0 up to 1. GRand would take seconds for a large matrix. */
static inline gdouble
next_fraction (guint64 *state)
{
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (gdouble) (guint32) (*state >> 32) * 0x1p-32;
}

GvArray *
gv_data_random (
    GvType type, const gsize *shape, gdouble low, gdouble high, GError **error)
{
  guint64 state = (guint64) g_random_int () << 32 | g_random_int ();
  guint rank = 0;

  while (shape[rank])
    rank++;

  GvArray *array = gv_array_new (type, rank, shape, error);

  for (gsize i = 0; array && i < array->count; i++) {
    gdouble value = low + (high - low) * next_fraction (&state);

    if (type == GV_TYPE_F32)
      ((gfloat *) array->data)[i] = (gfloat) value;
    else if (type == GV_TYPE_I32)
      ((gint32 *) array->data)[i] = (gint32) value;
    else if (type == GV_TYPE_U8)
      ((guint8 *) array->data)[i] = (guint8) value;
    else
      ((guint16 *) array->data)[i] = (guint16) (gint32) value;
  }
  return array;
}

GvArray *
gv_data_random_bytes (gsize size, GError **error)
{
  const gsize shape[] = {(size + 3) / 4, 0};

  return gv_data_random (GV_TYPE_I32, shape, G_MININT32, G_MAXINT32, error);
}

static GString *
npy_header (const GvArray *array)
{
  GString *header = g_string_new_len (NPY_MAGIC, sizeof NPY_MAGIC - 1);

  g_string_append_c (header, (gchar) (NPY_HEADER_SIZE - header->len - 2));
  g_string_append_c (header, 0);
  g_string_append_printf (header,
      "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (",
      gv_types[array->type].name[0], gv_types[array->type].size);
  for (guint axis = 0; axis < array->rank; axis++)
    g_string_append_printf (header, "%zu,", array->shape[axis]);
  g_string_append (header, ")}");
  while (header->len < NPY_HEADER_SIZE - 1)
    g_string_append_c (header, ' ');
  return g_string_append_c (header, '\n');
}

gboolean
gv_data_save_npy (const GvArray *array, const gchar *path, GError **error)
{
  g_autoptr (GString) header = npy_header (array);
  FILE *file = fopen (path, "wb");
  gboolean written = file && fwrite (header->str, header->len, 1, file) == 1 &&
      fwrite (array->data, gv_data_size (array), 1, file) == 1;

  if (!file || fclose (file) != 0 || !written)
    return gv_fail (error, GV_ERROR_FILE,
        "cannot write %s: %s; set TMPDIR to a folder with room", path,
        g_strerror (errno));
  return TRUE;
}

gsize
gv_data_check_copy (
    const GvArray *original, gconstpointer copy, gsize size, GError **error)
{
  if (memcmp (original->data, copy, size) == 0)
    return size;
  gv_fail (
      error, GV_ERROR_DEVICE, "wrong result: a copy differs from its source");
  return 0;
}

GvBlock *
gv_data_to_block (
    GvDevice *device, const GvArray *array, gsize size, GError **error)
{
  GvBlock *block = gv_block_new (device, size, GV_USE_STREAM, error);

  if (!block)
    return NULL;

  /* If the device has failed, the next submit says so. */
  guint8 *bytes = gv_block_map (block, TRUE, NULL);

  if (array)
    memcpy (bytes, array->data, size);
  else
    memset (bytes, 0xff, size);
  gv_block_unmap (block, TRUE);
  return block;
}
