#include "engine/language/files/index.h"

static gboolean
is_same (GvSpan a, GvSpan b)
{
  return gv_span_size (a) == gv_span_size (b) &&
      memcmp (a.start, b.start, gv_span_size (a)) == 0;
}

static gboolean
take_cell_after (GvCells *cells, gsize skipped, GvCell *cell)
{
  for (gsize i = 0; i <= skipped; i++) {
    if (!gv_take_cell (cells, cell))
      return FALSE;
  }
  return gv_span_size (cell->text) > 0;
}

static GvColumnSummary
summarize_column (const GvTable *table, GvSpan text)
{
  GvColumnSummary column = {
      .words = TRUE, .quoted = TRUE, .rises = TRUE, .counts = TRUE};
  GvSpan row, first = {NULL}, previous = {NULL};
  gint64 last = 0;
  GvCellValue value;
  GvCell cell;

  while ((column.words || column.quoted || column.rises) &&
      gv_take_row (&text, &row)) {
    GvCells cells = {row, table->separator};

    /* A row without that cell is empty or wrong, which is found later. */
    if (!take_cell_after (&cells, table->index_columns, &cell))
      continue;
    gv_cell_read (cell.text, &value);
    column.words &= value.kind == GV_CELL_WORDS && *cell.text.start != '"';
    column.quoted &= cell.quoted && value.decimal_mark != ',';
    column.rises &= value.kind == GV_CELL_INTEGER &&
        (column.rows == 0 || value.integer > last);
    if (column.rows++ == 0) {
      first = cell.text;
      column.from_zero = value.integer == 0;
      last = column.from_zero ? -1 : 0;
    } else {
      column.repeats |=
          is_same (cell.text, first) || is_same (cell.text, previous);
    }
    column.counts = column.counts && column.rises && value.integer == last + 1;
    last = value.integer;
    previous = cell.text;
  }
  return column;
}

static GvRowSummary
summarize_next_row (GvSpan *text, gchar separator)
{
  GvSpan row;

  return gv_take_row (text, &row) ? gv_row_summarize (row, separator)
                                  : (GvRowSummary){0};
}

/* Columns may be named by numbers: pandas counts them, and R quotes them. */
static void
take_header_of_numbers (GvTable *table, GvRemarks *remarks)
{
  GvSpan below = table->text;
  const GvRowSummary top = summarize_next_row (&below, table->separator);
  GvSpan rest = below;
  const GvRowSummary next = summarize_next_row (&rest, table->separator);
  const gboolean is_short = top.cells + 1 == next.cells;

  if (top.missing > 0 || top.empty_tail > next.empty_tail ||
      next.empty_head > 0 || !(is_short || top.cells == next.cells))
    return;
  if (top.quoted == top.cells - top.empty_head && next.bare_numbers > 0 &&
      (top.reals == 0 || top.empty_head > 0 || is_short)) {
    gv_table_take_header (table, remarks);
    return;
  }
  /* Under a header, an empty first cell is a missing number. */
  if ((top.empty_head > 0) == is_short ||
      (table->header.cells >= top.cells &&
          !(table->header.empty_head > 0 && top.counts)))
    return;

  const GvColumnSummary column = summarize_column (table, below);
  const gboolean over_count =
      column.counts && (column.from_zero || column.rows > 1);
  const gboolean over_index = over_count || column.words;
  if (is_short ? !(top.counts && over_index) : !(top.counts || over_index))
    return;

  gv_table_take_header (table, remarks);
  if (top.numbers > 0 && next.first >= GV_CELL_INTEGER &&
      !(top.counts && over_count))
    gv_remarks_doubt (remarks, table->header_place,
        "is skipped as a header over an index, but it may be a row that lacks "
        "its first number; write that, or save with header=False and "
        "index=False");
}

/* Whether every row is one number if commas are decimal. */
static gboolean
is_decimal_column (GvSpan text)
{
  GvCellValue value;
  GvSpan row;

  while (gv_take_row (&text, &row)) {
    gv_cell_read (gv_span_trim (row), &value);
    if (value.kind < GV_CELL_INTEGER || value.decimal_mark == '.')
      return FALSE;
  }
  return TRUE;
}

/* Only 0 and 1, as in a matrix that routes channels. */
static gboolean
is_routing (GvSpan text, gchar separator)
{
  GvCellValue value;
  GvSpan row;
  GvCell cell;

  while (gv_take_row (&text, &row)) {
    for (GvCells cells = {row, separator}; gv_take_cell (&cells, &cell);) {
      gv_cell_read (cell.text, &value);
      if (value.kind != GV_CELL_INTEGER ||
          gv_span_has_prefix (cell.text, "00") ||
          gv_span_has_prefix (cell.text, "01") || value.integer < -1 ||
          value.integer > 1)
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
is_under_header (const GvTable *table)
{
  return table->header_place.line + 1 == table->first_line;
}

static gchar *
describe_decimal_column (const GvTable *table, const gchar *outcome)
{
  return g_strdup_printf (
      "is ambiguous: it may be the header of one column with decimal commas, "
      "or a title over "
      "two columns%s; for one column put the line sep=; first in the file, and "
      "for two start line %zu with #",
      outcome, table->header_place.line);
}

/* Such a header does not show which separator the file has. */
static gboolean
may_head_decimal_column (const GvTable *table)
{
  return table->header.cells == 1 && table->header.empty_tail == 0 &&
      table->separator == ',' && !table->separator_is_declared &&
      table->model.cells == 2 && is_decimal_column (table->text);
}

/* A name that repeats is only one level of an index. */
static gboolean
are_names (GvColumnSummary column)
{
  return column.words && !column.repeats;
}

/* A header that is one cell short has the same form as many a title. */
static gboolean
short_header_marks_index (const GvTable *table, GvRemarks *remarks)
{
  const GvColumnSummary column = table->first_column;
  const gboolean one_cell = table->header.cells == 1;

  if (are_names (column) || (column.quoted && table->model.bare_numbers > 0))
    return TRUE;
  if (!is_under_header (table))
    return FALSE;
  if (column.counts && (table->header.quoted > 0 || table->header.counts))
    return TRUE;
  /* R keeps the numbers of rows that were picked or sorted. */
  if (!column.counts &&
      (one_cell || table->model.first != GV_CELL_INTEGER ||
          table->model.reals == 0))
    return FALSE;

  const gboolean is_title = !column.counts ||
      (one_cell &&
          (column.rows == 1 ||
              (column.rows == 2 &&
                  is_routing (table->text, table->separator))));
  gv_remarks_doubt (remarks, table->header_place,
      is_title
          ? "is skipped as a title, but it may be a header that makes column 1 "
            "an index; start the line with #, or save without the index"
          : "is taken for a header that makes column 1 an index, but it may "
            "be a title; start the line with #, or save without the index");
  return !is_title;
}

static void
find_index_columns (GvTable *table, GvRemarks *remarks)
{
  GvSpan text = table->text;
  const gsize first_width = summarize_next_row (&text, table->separator).cells;
  const gsize columns = MAX (first_width, table->model.cells);
  const GvColumnSummary column = table->first_column;
  const GvRowSummary header = table->header;

  if (columns < 2)
    return;
  if (header.cells == columns && header.empty_head == 0 && are_names (column)) {
    table->index_columns = 1;
    /* Such a header does not show how many levels the index has. */
    table->first_column = summarize_column (table, table->text);
    return;
  }

  if (header.cells == columns)
    table->index_columns = header.empty_head;
  else if (header.cells + 1 == columns)
    table->index_columns =
        header.empty_head == 0 && short_header_marks_index (table, remarks);
  else
    table->index_columns = column.quoted && table->model.quoted == 1 &&
        table->model.bare_numbers > 0 && (are_names (column) || column.counts);
  if (table->index_columns > 0)
    table->first_column = (GvColumnSummary){0};
}

gboolean
gv_table_find_index (GvTable *table, GvRemarks *remarks, GError **error)
{
  take_header_of_numbers (table, remarks);
  table->first_column = summarize_column (table, table->text);

  if (may_head_decimal_column (table)) {
    const gboolean is_title =
        !is_under_header (table) || is_routing (table->text, ',');
    g_autofree gchar *cause =
        describe_decimal_column (table, is_title ? ", as it is taken" : "");

    if (!is_title)
      return gv_fail_at (error, table->header_place, cause);
    gv_remarks_doubt (remarks, table->header_place, cause);
    return TRUE;
  }
  find_index_columns (table, remarks);
  return TRUE;
}
