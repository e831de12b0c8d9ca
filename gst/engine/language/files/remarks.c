#include "engine/language/files/remarks.h"

#define MAX_QUOTE_SIZE 40
#define MAX_LISTED_LINES 10

static gchar *
quote (GvSpan text)
{
  const gsize size = gv_span_size (text);
  g_autofree gchar *valid =
      g_utf8_make_valid (text.start, (gssize) MIN (size, MAX_QUOTE_SIZE));

  return g_strdup_printf (
      "\"%s%s\"", valid, size > MAX_QUOTE_SIZE ? "..." : "");
}

static gchar *
describe (GvPlace place, const gchar *cause)
{
  g_autofree gchar *text =
      gv_span_size (place.text) > 0 ? quote (place.text) : NULL;

  return g_strdup_printf ("line %zu, column %zu: %s%s%s", place.line,
      place.column, text ? text : "", text ? " " : "", cause);
}

gboolean
gv_fail_at (GError **error, GvPlace place, const gchar *cause)
{
  g_autofree gchar *message = describe (place, cause);

  return gv_fail (error, GV_ERROR_FILE, "%s", message);
}

gboolean
gv_fail_empty (GError **error, GvPlace place)
{
  return gv_fail_at (error, (GvPlace){place.line, place.column},
      "the cell is empty; write a number in it, or remove it");
}

void
gv_remarks_doubt (GvRemarks *remarks, GvPlace place, const gchar *cause)
{
  if (!remarks->doubts)
    remarks->doubts = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (remarks->doubts, describe (place, cause));
}

void
gv_remarks_doubt_empty_row (GvRemarks *remarks, GvPlace place)
{
  gv_remarks_doubt (remarks, (GvPlace){place.line, place.column},
      "the line is skipped, but it may be a row that lacks its numbers; write "
      "them, or remove the line");
}

static GString *
next_skipped (GvRemarks *remarks)
{
  if (remarks->skipped)
    return g_string_append (remarks->skipped, ", ");
  return remarks->skipped = g_string_new (NULL);
}

void
gv_remarks_skip_line (GvRemarks *remarks, gsize number, GvSpan line)
{
  line = gv_span_trim (line);
  if (gv_span_size (line) == 0 || ++remarks->skipped_lines > MAX_LISTED_LINES)
    return;

  g_autofree gchar *text = quote (line);
  g_string_append_printf (
      next_skipped (remarks), "line %zu (%s)", number, text);
}

void
gv_remarks_attach (GvRemarks *remarks, gsize index_columns, GvArray *array)
{
  if (remarks->skipped_lines > MAX_LISTED_LINES)
    g_string_append_printf (next_skipped (remarks), "%zu more",
        remarks->skipped_lines - MAX_LISTED_LINES);
  if (index_columns == 1)
    g_string_append (next_skipped (remarks), "column 1 (an index)");
  else if (index_columns > 1)
    g_string_append_printf (
        next_skipped (remarks), "columns 1 to %zu (an index)", index_columns);

  if (remarks->skipped)
    array->skipped = g_string_free (g_steal_pointer (&remarks->skipped), FALSE);
  if (remarks->doubts) {
    g_ptr_array_add (remarks->doubts, NULL);
    array->doubts =
        (GStrv) g_ptr_array_free (g_steal_pointer (&remarks->doubts), FALSE);
  }
}

void
gv_remarks_clear (GvRemarks *remarks)
{
  g_clear_pointer (&remarks->doubts, g_ptr_array_unref);
  if (remarks->skipped)
    g_string_free (g_steal_pointer (&remarks->skipped), TRUE);
}
