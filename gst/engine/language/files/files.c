/* Files are read, never mapped: a mapped file that is overwritten while a
 * pipeline plays would change the operand or raise SIGBUS. */
#include "engine/language/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/language/files/foreign.h"
#include "engine/language/files/npy.h"
#include "engine/language/files/raw.h"
#include "engine/language/files/text.h"

static FILE *
open_regular (const gchar *path, gsize *size, GError **error)
{
  /* Without O_NONBLOCK, opening a FIFO waits for a writer. */
  const gint descriptor =
      open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
  FILE *stream = descriptor < 0 ? NULL : fdopen (descriptor, "rb");
  struct stat status;

  if (!stream || fstat (descriptor, &status) != 0) {
    gv_fail (error, GV_ERROR_FILE,
        "it cannot be opened: %s; check its name and permissions",
        g_strerror (errno));
  } else if (!S_ISREG (status.st_mode)) {
    gv_fail (error, GV_ERROR_FILE, "it is %s; name a regular file",
        S_ISDIR (status.st_mode) ? "a directory" : "a pipe or device");
  } else {
    *size = (gsize) status.st_size;
    return stream;
  }

  if (stream)
    fclose (stream);
  else if (descriptor >= 0)
    close (descriptor);
  return NULL;
}

static gchar *
read_whole (FILE *stream, gsize size, gsize max_size, GError **error)
{
  if (size > max_size) {
    g_autofree gchar *limit =
        g_format_size_full (max_size, G_FORMAT_SIZE_IEC_UNITS);

    gv_fail (error, GV_ERROR_FILE,
        "its %zu bytes are over the limit of %s for this kind of file", size,
        limit);
    return NULL;
  }

  g_autofree gchar *bytes = g_try_malloc (size + 1);
  if (!bytes) {
    gv_fail (error, GV_ERROR_MEMORY, "there is not enough memory to read it");
    return NULL;
  }
  if (!gv_read_bytes (stream, bytes, size, error))
    return NULL;
  bytes[size] = '\0';
  return g_steal_pointer (&bytes);
}

static void
name_file (GError **error, const gchar *path)
{
  g_autofree gchar *name = g_filename_display_name (path);

  g_prefix_error (error, "file \"%s\": ", name);
}

gchar *
gv_file_read (const gchar *path, gsize max_size, gsize *size, GError **error)
{
  gsize file_size = 0;
  FILE *stream = open_regular (path, &file_size, error);
  gchar *bytes = NULL;

  if (stream) {
    bytes = read_whole (stream, file_size, max_size, error);
    fclose (stream);
  }
  if (!bytes)
    name_file (error, path);
  else if (size)
    *size = file_size;
  return bytes;
}

static gboolean
check_signature (FILE *stream, gboolean is_raw, GError **error)
{
  gchar start[GV_SIGNATURE_SIZE];
  const gssize size = pread (fileno (stream), start, sizeof start, 0);

  /* A failure to read is reported by the reader. */
  return size <= 0 || gv_refuse_foreign (start, (gsize) size, is_raw, error);
}

static GvArray *
read_by_name (const gchar *path, FILE *stream, gsize size, gsize max_values,
    GError **error)
{
  const gchar *dot = strrchr (path, '.');
  const gchar *extension = dot ? dot + 1 : "";
  const GvType raw_type = gv_type_from_name (extension);

  if (!check_signature (stream, raw_type != GV_TYPE_NONE, error))
    return NULL;
  if (g_ascii_strcasecmp (extension, "npy") == 0)
    return gv_npy_read (stream, size, max_values, error);
  if (raw_type != GV_TYPE_NONE)
    return gv_raw_read (stream, size, raw_type, max_values, error);

  g_autofree gchar *text =
      read_whole (stream, size, GV_MAX_TEXT_FILE_SIZE, error);
  return text ? gv_text_parse (text, size, max_values, error) : NULL;
}

GvArray *
gv_file_read_array (const gchar *path, gsize max_values, GError **error)
{
  gsize size = 0;
  FILE *stream = open_regular (path, &size, error);
  GvArray *array = NULL;

  if (stream) {
    array = read_by_name (path, stream, size, max_values, error);
    fclose (stream);
  }
  if (!array)
    name_file (error, path);
  return array;
}

GvArray *
gv_bytes_read_array (
    const gchar *name, GBytes *bytes, gsize max_values, GError **error)
{
  gsize size;
  const gchar *data = g_bytes_get_data (bytes, &size);
  FILE *stream = fmemopen ((gpointer) (size ? data : ""), size, "rb");
  GvArray *array = NULL;

  if (stream) {
    array = gv_npy_read (stream, size, max_values, error);
    fclose (stream);
  } else {
    gv_fail (error, GV_ERROR_MEMORY, "there is not enough memory to read it");
  }
  if (!array)
    g_prefix_error (error, "the array \"%s\" from set-array: ", name);
  return array;
}
