#include "engine/files/table.h"

#include "engine/files/formats.h"

#include <string.h>

static gboolean
fail_binary (GError **error)
{
  return gv_fail (error, GV_ERROR_FILE,
      "it is not text; save it as CSV, or end its name in .npy or in the type "
      "of its raw values, such as .f32");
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
decode (const gchar *bytes, gsize size, GvTable *table, GError **error)
{
  guint high_byte;

  if (is_utf16 ((const guint8 *) bytes, size, &high_byte)) {
    bytes = table->decoded = g_convert (bytes, (gssize) size, "UTF-8",
        high_byte ? "UTF-16LE" : "UTF-16BE", NULL, &size, NULL);
    if (!bytes)
      return fail_binary (error);
  }

  GvSpan text = {bytes, bytes + size};
  if (memchr (bytes, '\0', size) || gv_span_has_prefix (text, GV_NPY_MAGIC))
    return fail_binary (error);
  while (gv_span_has_prefix (text, "\xef\xbb\xbf"))
    text.start += 3;
  /* Windows' `copy` ends text with Ctrl-Z. */
  if (text.start < text.end && text.end[-1] == '\x1a')
    text.end--;
  table->text = text;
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

GvRowSummary
gv_row_summarize (GvSpan row, gchar separator)
{
  GvRowSummary summary = {0};
  GvCells cells = {row, separator};
  GvCellValue value;
  GvCell cell;

  while (gv_take_cell (&cells, &cell)) {
    gv_cell_read (cell.text, &value);
    summary.empty_tail++;
    if (value.kind == GV_CELL_EMPTY)
      continue;
    summary.cells += summary.empty_tail;
    summary.empty_tail = 0;
    summary.numbers += value.kind >= GV_CELL_INTEGER;
    summary.words += value.kind == GV_CELL_WORDS;
  }
  return summary;
}

/* A title may have any punctuation, so the first row of several numbers and
 * nothing else decides, or failing that the first with any number. */
static gchar
find_separator (GvSpan text, gsize *columns)
{
  gchar found = 0;
  GvSpan line;

  while (gv_take_line (&text, &line)) {
    const GvSpan row = gv_line_row (line);
    const gchar separator = gv_row_separator (row);
    const GvRowSummary summary = gv_row_summarize (row, separator);
    const gboolean decides =
        summary.numbers > 1 && summary.numbers == summary.cells;

    if (decides || (summary.numbers > 0 && !found)) {
      found = separator;
      *columns = summary.cells;
    }
    if (decides)
      break;
  }
  return (gchar) (found ? found : ',');
}

/* A first row whose numbers are all misspelt must not pass for a header. */
static gboolean
starts_table (GvSpan row, gchar separator, gsize columns)
{
  const GvRowSummary summary = gv_row_summarize (row, separator);
  const GvRowSummary alone = gv_row_summarize (row, gv_row_separator (row));

  return summary.numbers > 0 || (alone.numbers > 0 && alone.words == 0) ||
      (summary.cells > 0 && summary.words == 0 && summary.cells >= columns) ||
      (alone.cells > 1 && alone.words == 0 && alone.cells == columns);
}

gboolean
gv_table_find (const gchar *bytes, gsize size, GvTable *table, GError **error)
{
  gsize columns = 0;
  GvSpan line;

  *table = (GvTable){.first_line = 1};
  if (!decode (bytes, size, table, error) ||
      !check_plain_rows (table->text, error))
    return FALSE;

  table->separator = find_separator (table->text, &columns);
  for (GvSpan rest = table->text; gv_take_line (&rest, &line) &&
       !starts_table (gv_line_row (line), table->separator, columns);) {
    table->text = rest;
    table->first_line++;
  }
  return TRUE;
}
