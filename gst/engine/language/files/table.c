#include "engine/language/files/table.h"

/* Titles are fewer than this, so the search for a typical row may stop. */
#define MAX_SAMPLED_ROWS 1000

gboolean
gv_take_row (GvSpan *text, GvSpan *row)
{
  while (gv_take_line (text, row)) {
    *row = gv_line_row (*row);
    if (gv_span_size (gv_span_trim (*row)) > 0)
      return TRUE;
  }
  return FALSE;
}

/* Excel reads a first line such as "sep=;". Returns 0 without one. */
static gchar
declared_separator (GvSpan text)
{
  text.start += gv_span_has_prefix (text, "\"");
  if (gv_span_size (text) > 4 &&
      g_ascii_strncasecmp (text.start, "sep=", 4) == 0 &&
      strchr (",;|\t", text.start[4]))
    return text.start[4];
  return 0;
}

/* A title may have any punctuation, so the first row of several numbers and
 * nothing else decides, or failing that the last with any number. */
static void
find_model (GvTable *table)
{
  const gchar declared = declared_separator (table->text);
  GvSpan text = table->text;
  GvSpan row;

  table->separator = ',';
  table->separator_is_declared = declared != 0;
  for (guint sampled = 0;
       sampled < MAX_SAMPLED_ROWS && gv_take_row (&text, &row);) {
    const gchar separator =
        (gchar) (declared ? declared : gv_row_separator (row));
    const GvRowSummary summary = gv_row_summarize (row, separator);

    if (summary.numbers == 0)
      continue;
    table->separator = separator;
    table->model = summary;
    if (summary.numbers > 1 && summary.numbers == summary.cells)
      break;
    sampled++;
  }
}

/* As wide as the rows, or one cell short, as over an index. */
static gboolean
is_wide_enough (const GvTable *table, GvRowSummary row)
{
  return row.cells >= table->model.cells ||
      (row.cells > 0 && row.cells + 1 == table->model.cells &&
          row.empty_tail <= table->model.empty_tail);
}

/* As wide as the rows, with at most a name in it. */
static gboolean
is_hollow (const GvTable *table, GvRowSummary row)
{
  if (table->model.cells == 1)
    return row.cells == 0;
  return row.cells + row.empty_tail >= table->model.cells &&
      row.cells <= row.missing + 1;
}

/* Between blanks, the digits of "Mic 1" or "100 Hz" are a cell of their own. */
static gboolean
is_blank_separated_title (const GvTable *table, GvRowSummary row)
{
  return table->separator == ' ' && table->model.first >= GV_CELL_INTEGER &&
      row.words >= row.numbers && !row.has_adjacent_numbers &&
      row.cells != table->model.cells;
}

/* A first row whose numbers are all misspelt must not pass for a header. */
static gboolean
starts_table (const GvTable *table, GvSpan row, GvRowSummary summary)
{
  const gsize columns = table->model.cells;
  const GvRowSummary alone = gv_row_summarize (row, gv_row_separator (row));

  if (summary.numbers > 0)
    return !is_blank_separated_title (table, summary);
  if (summary.quantities > 0 &&
      summary.empty_head + summary.quantities == summary.cells &&
      table->header.quantities == 0 &&
      (columns == 1 || table->header.cells != columns))
    return FALSE;
  return (alone.numbers > 0 && alone.words == 0) ||
      (summary.cells > 0 && summary.words == 0 && summary.cells >= columns) ||
      (alone.cells > 1 && alone.words == 0 && alone.cells == columns);
}

/* Nor must a row whose numbers are all missing pass for a title. Under several
 * header lines, pandas gives the name of the index a row like that. */
static gboolean
lacks_its_numbers (const GvTable *table, GvRowSummary summary, guint headers)
{
  /* Between blanks, empty cells leave no trace. */
  if (table->separator == ' ' && table->model.first == GV_CELL_WORDS &&
      summary.cells == 1 && headers == 1 &&
      table->header.cells + 1 == table->model.cells)
    return TRUE;
  return is_hollow (table, summary) && table->model.first == GV_CELL_WORDS &&
      summary.cells > 0 && (summary.missing > 0 || headers == 1);
}

static void
skip_line (GvTable *table, GvRemarks *remarks)
{
  GvSpan line;

  if (gv_take_line (&table->text, &line))
    gv_remarks_skip_line (remarks, table->first_line++, line);
}

void
gv_table_take_header (GvTable *table, GvRemarks *remarks)
{
  GvSpan line;

  for (GvSpan rest = table->text; gv_take_line (&rest, &line);) {
    table->header = gv_row_summarize (gv_line_row (line), table->separator);
    table->header_place = (GvPlace){table->first_line, 1, gv_span_trim (line)};
    skip_line (table, remarks);
    if (table->header.cells > 0)
      break;
  }
}

/* @hollow_row is the last line above the rows that may be one of them. */
static gboolean
check_header (const GvTable *table, guint headers, GvPlace hollow_row,
    GvRemarks *remarks, GError **error)
{
  const GvRowSummary header = table->header;
  const gboolean like_value = header.first == GV_CELL_QUANTITY ||
      header.first >= GV_CELL_INTEGER || (header.numbers > 0 && headers > 1);

  if (hollow_row.line > table->header_place.line) {
    if (table->model.cells == 1 && gv_span_has_prefix (hollow_row.text, "\"\""))
      return gv_fail_empty (error, hollow_row);
    if (headers > 0)
      gv_remarks_doubt_empty_row (remarks, hollow_row);
  }
  if (table->model.cells == 1 && like_value)
    gv_remarks_doubt (remarks, table->header_place,
        "is skipped as a header, but it may be the first value; write a plain "
        "number, or start the line with #");
  return TRUE;
}

gboolean
gv_table_find (GvSpan text, GvTable *table, GvRemarks *remarks, GError **error)
{
  GvPlace hollow_row = {0};
  guint headers = 0;
  GvSpan line;

  *table = (GvTable){.text = text, .first_line = 1};
  find_model (table);
  if (table->separator_is_declared)
    skip_line (table, remarks);

  for (text = table->text; gv_take_line (&text, &line);) {
    const GvSpan row = gv_line_row (line);
    const GvRowSummary summary = gv_row_summarize (row, table->separator);
    const gboolean hollow = is_hollow (table, summary);

    if (starts_table (table, row, summary) ||
        lacks_its_numbers (table, summary, headers))
      break;
    if (!hollow && is_wide_enough (table, summary)) {
      gv_table_take_header (table, remarks);
      headers++;
      continue;
    }
    if (hollow && row.end == line.end && (headers < 2 || summary.cells == 0))
      hollow_row = (GvPlace){table->first_line, 1, row};
    skip_line (table, remarks);
  }
  return check_header (table, headers, hollow_row, remarks, error);
}
