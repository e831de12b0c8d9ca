#include "engine/language/files/survey.h"

#include <math.h>

#include "engine/language/files/raw.h"

static gboolean
check_decimal_mark (GvSurvey *survey, const GvCell *cell,
    const GvCellValue *value, GvPlace place, GError **error)
{
  const gchar separator = survey->table->separator;

  if (value->decimal_mark == ',' && separator == ' ' && !cell->quoted)
    return gv_fail_at (error, place,
        "has a comma, but other rows are not separated by commas; use a "
        "decimal point and one kind of separator");
  if (!survey->decimal_mark) {
    survey->decimal_mark = value->decimal_mark;
    survey->first_mark = place;
  }
  if (value->decimal_mark != survey->decimal_mark)
    return gv_fail_at (error, place,
        "mixes decimal points and commas with the cells before it; use one "
        "kind, and no thousands separators");

  /* Semicolons come from the locales that write decimal commas. */
  const gchar usual_mark = separator == ';' ? ',' : '.';
  survey->mark_is_certain |=
      !value->may_be_grouped || value->decimal_mark == usual_mark;
  return TRUE;
}

/* "1,05" and "12 000" are single numbers, unlike the padded "01,05". */
static gboolean
continues_number (GvSpan before, GvSpan text)
{
  return before.end && before.end + 1 == text.start &&
      (*before.end == ',' || *before.end == ' ') && gv_span_size (text) > 1 &&
      text.start[0] == '0' && g_ascii_isdigit (text.start[1]) &&
      gv_span_size (before) != gv_span_size (text);
}

static gboolean
fail_not_number (const GvSurvey *survey, const GvCellValue *value,
    GvPlace place, GError **error)
{
  const gboolean may_name_row = place.column == 1 && survey->rows == 0 &&
      value->kind != GV_CELL_MISSING &&
      survey->table->model.first < GV_CELL_INTEGER &&
      survey->table->model.cells > 1;

  return gv_fail_at (error, place,
      may_name_row
          ? "is not a number; write plain numbers such as -1234.5, or, if the "
            "column names the rows, give it an empty cell in a header or save "
            "without it"
          : "is not a number; write plain numbers such as -1234.5, and start "
            "other lines with #");
}

static void
count_cell (GvSurvey *survey, const GvCellValue *value)
{
  const gboolean is_integer = value->kind == GV_CELL_INTEGER;

  survey->reals += !is_integer;
  survey->switches_only &=
      is_integer && value->integer >= -1 && value->integer <= 1;
  if (survey->rows == 0) {
    survey->first_row_counts &=
        is_integer && value->integer == (gint64) survey->values;
    survey->first_row_rises &= is_integer &&
        (survey->values == 0 || value->integer > survey->last_integer);
    survey->last_integer = value->integer;
  }
  survey->values++;
}

static gboolean
check_cell (GvSurvey *survey, const GvCell *cell, GvPlace place, GError **error)
{
  GvCellValue value;

  gv_cell_read (cell->text, &value);
  if (value.kind < GV_CELL_INTEGER)
    return fail_not_number (survey, &value, place, error);
  if (value.decimal_mark &&
      !check_decimal_mark (survey, cell, &value, place, error))
    return FALSE;
  if (value.is_huge && !survey->huge_integer.line)
    survey->huge_integer = place;
  if (value.may_overflow && isinf (gv_cell_real (&value)))
    return gv_fail_at (
        error, place, "is too large for f64; write inf if meant");

  count_cell (survey, &value);
  return survey->values <= survey->max_values ||
      gv_check_value_count (survey->values, survey->max_values, error);
}

/* @end is the cell after the row's last number. Empty cells from there on are
 * only separators at the end of the line, unless the table is wider. */
static gboolean
check_width (GvSurvey *survey, GvPlace end, gboolean has_tail, GError **error)
{
  const GvTable *table = survey->table;
  const gsize cells = end.column - 1;

  if (survey->rows == 0) {
    if (cells <= table->index_columns ||
        (has_tail && cells < table->header.cells))
      return gv_fail_empty (error, end);
    survey->columns = cells - table->index_columns;
    survey->first_row = end;
    survey->first_row_has_tail = has_tail;
  }

  const gsize expected = survey->first_row.column - 1;
  if (cells == expected)
    return TRUE;
  if (cells < expected && has_tail)
    return gv_fail_empty (error, end);
  if (cells > expected && survey->first_row_has_tail)
    return gv_fail_empty (error, survey->first_row);

  g_autofree gchar *cause = g_strdup_printf (
      "the row has %zu cell%s, but line %zu has %zu; give every row the same "
      "number",
      cells, cells == 1 ? "" : "s", survey->first_row.line, expected);
  return gv_fail_at (
      error, (GvPlace){end.line, MIN (cells, expected) + 1}, cause);
}

/* Sets @end's column, which stays 1 if the row holds nothing. */
static gboolean
check_cells (GvSurvey *survey, GvSpan row, GvPlace *end, gboolean *has_tail,
    GError **error)
{
  const gsize index_columns = survey->table->index_columns;
  GvCells cells = {row, survey->table->separator};
  GvSpan before = {NULL};
  gsize column = 0;
  GvCell cell;

  while (gv_take_cell (&cells, &cell)) {
    const GvPlace place = {end->line, ++column, cell.text};
    const gsize expected = MAX (end->column, index_columns + 1);

    if (gv_span_size (cell.text) == 0)
      continue;
    if (survey->empty_row.line)
      return gv_fail_empty (error, survey->empty_row);
    if (column > expected)
      return gv_fail_empty (error, (GvPlace){end->line, expected});
    end->column = column + 1;
    if (column <= index_columns) {
      survey->last_name = place;
      continue;
    }
    if (!check_cell (survey, &cell, place, error))
      return FALSE;
    if (continues_number (before, cell.text))
      return gv_fail_at (error,
          (GvPlace){end->line, column - 1, {before.start, cell.text.end}},
          "is ambiguous: it may be one number or two; use a decimal point, "
          "and no thousands separators or leading zeros");
    before = cell.text;
  }
  *has_tail = column >= end->column;
  return TRUE;
}

/* A line without a number is an empty cell in a table of one column, and an
 * empty row if it has as many tabs as a row. */
static gboolean
check_other_line (GvSurvey *survey, GvSpan line, gsize number, GError **error)
{
  const GvSpan row = gv_line_row (line);
  const gsize width = survey->columns + survey->table->index_columns;
  const GvPlace place = {number, 1};

  gv_remarks_skip_line (survey->remarks, number, line);
  if (gv_span_size (gv_span_trim (row)) > 0) {
    if (survey->columns <= 1 && gv_span_has_prefix (row, "\"\""))
      return gv_fail_empty (error, place);
    if (!survey->empty_row.line)
      survey->empty_row = place;
  } else if (row.end != line.end) {
    survey->after_comment = TRUE;
  } else if (!survey->blank_line.line &&
      gv_row_summarize (row, survey->table->separator).empty_tail +
              (width == 1) >=
          width) {
    survey->blank_line = place;
  }
  return TRUE;
}

static gboolean
check_line (GvSurvey *survey, GvSpan line, gsize number, GError **error)
{
  GvPlace end = {number, 1};
  gboolean has_tail = FALSE;

  if (!check_cells (survey, gv_line_row (line), &end, &has_tail, error))
    return FALSE;
  if (end.column == 1)
    return check_other_line (survey, line, number, error);
  if (!check_width (survey, end, has_tail, error))
    return FALSE;

  /* Beside a comment, a blank line sets a group of rows apart. */
  if (survey->rows++ > 0 && survey->blank_line.line && !survey->after_comment &&
      survey->gaps++ == 0)
    survey->first_gap = survey->blank_line;
  survey->blank_line.line = 0;
  survey->after_comment = FALSE;
  return TRUE;
}

gboolean
gv_survey_table (const GvTable *table, gsize max_values, GvSurvey *survey,
    GvRemarks *remarks, GError **error)
{
  GvSpan text = table->text;
  GvSpan line;

  *survey = (GvSurvey){table, remarks, max_values, .first_row_counts = TRUE,
      .first_row_rises = TRUE, .switches_only = TRUE};
  for (gsize number = table->first_line; gv_take_line (&text, &line);
       number++) {
    if (!check_line (survey, line, number, error))
      return FALSE;
  }
  return gv_check_value_count (survey->values, max_values, error);
}
