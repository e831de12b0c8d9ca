#include "engine/language/files/npy.h"

#include <string.h>

#include "engine/language/files/npyheader.h"
#include "engine/language/files/raw.h"

static gboolean
read_header (FILE *stream, gsize file_size, GvNpyHeader *header, GError **error)
{
  guint8 start[GV_NPY_START_SIZE];
  gsize size = MIN (sizeof start, file_size);

  if (!gv_read_bytes (stream, start, size, error) ||
      !gv_npy_header_measure (start, size, &size, error))
    return FALSE;

  g_autofree guint8 *bytes = g_malloc (size);
  memcpy (bytes, start, sizeof start);
  return gv_read_bytes (
             stream, bytes + sizeof start, size - sizeof start, error) &&
      gv_npy_header_parse (bytes, size, header, error);
}

static GvArray *
from_fortran_order (const GvArray *source, GError **error)
{
  GvArray *array =
      gv_array_new (source->type, source->rank, source->shape, error);
  const gsize size = gv_types[source->type].size;

  for (gsize from = 0; array && from < source->count; from++) {
    gsize to = 0;
    gsize rest = from;

    for (guint axis = 0; axis < source->rank; axis++) {
      to = to * source->shape[axis] + rest % source->shape[axis];
      rest /= source->shape[axis];
    }
    memcpy ((guint8 *) array->data + to * size,
        (const guint8 *) source->data + from * size, size);
  }
  return array;
}

GvArray *
gv_npy_read (FILE *stream, gsize size, gsize max_values, GError **error)
{
  GvNpyHeader header;

  if (!read_header (stream, size, &header, error) ||
      !gv_check_value_count (
          gv_npy_header_count (&header), max_values, error) ||
      !gv_npy_header_check_size (&header, size, error))
    return NULL;

  g_autoptr (GvArray) array =
      gv_array_new (header.type, header.rank, header.shape, error);
  if (!array || !gv_read_bytes (stream, array->data, size - header.size, error))
    return NULL;
  gv_npy_make_native (&header, array->data, array->count);
  if (header.fortran_order && header.rank > 1)
    return from_fortran_order (array, error);
  return g_steal_pointer (&array);
}
