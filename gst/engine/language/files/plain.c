#include "engine/language/files/plain.h"

#include "engine/language/files/magic.h"

static gboolean
fail_binary (GError **error)
{
  return gv_fail (error, GV_ERROR_FILE,
      "it is not text; save its numbers as CSV or with numpy.save(). Only if "
      "it holds "
      "bare little-endian values and no header, end its name in their type, "
      "such as .f32");
}

/* Text without a byte order mark starts with ASCII, so a NUL gives it away. */
static gboolean
is_utf16 (const guint8 *bytes, gsize size, guint *high_byte)
{
  if (size < 2 || size % 2 != 0)
    return FALSE;
  *high_byte = bytes[0] != 0xfe && bytes[0] != 0;
  return (bytes[*high_byte] == 0xfe && bytes[!*high_byte] == 0xff) ||
      (bytes[*high_byte] == 0 && size > 2);
}

/* Other encodings matter only in titles, and pass as they are. */
static gboolean
decode (const gchar *bytes, gsize size, GvSpan *result, gchar **decoded,
    GError **error)
{
  guint high_byte;

  if (is_utf16 ((const guint8 *) bytes, size, &high_byte)) {
    bytes = *decoded = g_convert (bytes, (gssize) size, "UTF-8",
        high_byte ? "UTF-16LE" : "UTF-16BE", NULL, &size, NULL);
    if (!bytes)
      return fail_binary (error);
  }

  GvSpan text = {bytes, bytes + size};
  if (gv_span_has_prefix (text, GV_NPY_MAGIC))
    return gv_fail (error, GV_ERROR_FILE,
        "it is a NumPy file, not text; end its name in .npy");
  if (memchr (bytes, '\0', size))
    return fail_binary (error);
  while (gv_span_has_prefix (text, "\xef\xbb\xbf"))
    text.start += 3;
  /* Windows' `copy` ends text with Ctrl-Z. */
  if (text.start < text.end && text.end[-1] == '\x1a')
    text.end--;
  *result = text;
  return TRUE;
}

/* Some formats look like rows of numbers under comments, and are not: Octave
 * saves only the diagonal of eye(3), and only the ends of a range. */
static gboolean
check_plain_rows (GvSpan text, GError **error)
{
  gboolean after_name = FALSE;
  guint variables = 0;
  GvSpan line;

  for (gsize number = 1; gv_take_line (&text, &line); number++) {
    gboolean plain = !gv_span_has_prefix (line, "%%MatrixMarket") &&
        !(variables > 0 && gv_span_has_prefix (line, "# ndims: "));

    if (after_name && gv_span_has_prefix (line, "# type: ")) {
      plain = ++variables == 1 &&
          (gv_span_has_prefix (line, "# type: matrix") ||
              gv_span_has_prefix (line, "# type: scalar") ||
              gv_span_has_prefix (line, "# type: float matrix") ||
              gv_span_has_prefix (line, "# type: float scalar"));
    }
    if (!plain)
      return gv_fail (error, GV_ERROR_FILE,
          "line %zu, column 1: \"%.*s\" shows that the file is not the plain "
          "rows of one matrix; save that with csvwrite() or numpy.savetxt()",
          number, (gint) MIN (gv_span_size (line), 40), line.start);
    after_name = gv_span_has_prefix (line, "# name: ");
  }
  return TRUE;
}

gboolean
gv_plain_text (const gchar *bytes, gsize size, GvSpan *text, gchar **decoded,
    GError **error)
{
  return decode (bytes, size, text, decoded, error) &&
      check_plain_rows (*text, error);
}
