#include "engine/language/files/raw.h"

#include <errno.h>
#include <string.h>

#include "engine/language/files/magic.h"

gboolean
gv_check_value_count (gsize count, gsize max_values, GError **error)
{
  if (count == 0)
    return gv_fail (
        error, GV_ERROR_FILE, "it holds no numbers; save the array again");
  if (count > max_values)
    return gv_fail (error, GV_ERROR_FILE,
        "it holds more than the limit of %zu values; use a smaller operand",
        max_values);
  return TRUE;
}

gboolean
gv_fail_truncated (GError **error)
{
  return gv_fail (error, GV_ERROR_FILE,
      "it is truncated or is still being written; save it again");
}

gboolean
gv_read_bytes (FILE *stream, gpointer bytes, gsize size, GError **error)
{
  if (fread (bytes, 1, size, stream) == size)
    return TRUE;
  if (ferror (stream))
    return gv_fail (
        error, GV_ERROR_FILE, "it cannot be read: %s", g_strerror (errno));
  return gv_fail_truncated (error);
}

#define SWAP_ALL(type, swap) \
  for (gsize i = 0; i < count; i++) { \
    type value; \
    memcpy (&value, values + i * sizeof value, sizeof value); \
    value = swap (value); \
    memcpy (values + i * sizeof value, &value, sizeof value); \
  }

void
gv_swap_bytes (guint8 *values, gsize count, gsize size)
{
  if (size == 2) {
    SWAP_ALL (guint16, GUINT16_SWAP_LE_BE)
  } else if (size == 4) {
    SWAP_ALL (guint32, GUINT32_SWAP_LE_BE)
  } else if (size == 8) {
    SWAP_ALL (guint64, GUINT64_SWAP_LE_BE)
  }
}

GvArray *
gv_raw_read (
    FILE *stream, gsize size, GvType type, gsize max_values, GError **error)
{
  const gsize count = size / gv_types[type].size;

  if (size % gv_types[type].size != 0) {
    gv_fail (error, GV_ERROR_FILE,
        "its %zu bytes are not a whole number of %s values of %zu bytes each; "
        "check that the name ends in the right type",
        size, gv_types[type].name, gv_types[type].size);
    return NULL;
  }
  if (!gv_check_value_count (count, max_values, error))
    return NULL;

  g_autoptr (GvArray) array = gv_array_new (type, 1, &count, error);
  if (!array || !gv_read_bytes (stream, array->data, size, error))
    return NULL;
  if (size >= GV_NPY_MAGIC_SIZE &&
      memcmp (array->data, GV_NPY_MAGIC, GV_NPY_MAGIC_SIZE) == 0) {
    gv_fail (error, GV_ERROR_FILE,
        "it is a NumPy file, not raw values; end its name in .npy");
    return NULL;
  }
  array->origin = GV_ARRAY_RAW;
  return g_steal_pointer (&array);
}
