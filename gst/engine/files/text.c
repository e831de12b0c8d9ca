/* A table of numbers in text. One pass checks and counts the cells, and a
 * second stores them. What can be read in two ways is an error. */
#include "engine/files/formats.h"
#include "engine/files/table.h"

#include <errno.h>
#include <math.h>

/* Columns count cells, as in a spreadsheet. A line of 0 means none. */
typedef struct {
  gsize line, column;
  GvSpan text;
} Place;

typedef struct {
  GvTable table;
  gsize max_values;
  gsize rows, columns, reals;

  Place first_row_end; /* the cell after the first row's last number */
  gsize empty_tail; /* of the first row */
  gboolean first_row_counts; /* it is 0, 1, 2, ... */
  Place empty_row; /* separators alone; harmless unless numbers follow */

  gchar decimal_mark;
  Place first_mark;
  gboolean mark_is_certain;
  Place huge_integer;
} Survey;

static gboolean
fail_at (GError **error, Place place, const gchar *cause)
{
  const gsize size = gv_span_size (place.text);

  if (size == 0)
    return gv_fail (error, GV_ERROR_FILE, "line %zu, column %zu: %s",
        place.line, place.column, cause);
  return gv_fail (error, GV_ERROR_FILE, "line %zu, column %zu: \"%.*s%s\" %s",
      place.line, place.column, (gint) MIN (size, 40), place.text.start,
      size > 40 ? "..." : "", cause);
}

static gboolean
fail_empty (GError **error, Place place)
{
  return fail_at (error, (Place){place.line, place.column},
      "the cell is empty; write a number in it, or remove it");
}

static gboolean
check_decimal_mark (Survey *survey, const GvCell *cell,
    const GvCellValue *value, Place place, GError **error)
{
  const gchar separator = survey->table.separator;

  if (value->decimal_mark == ',' && separator == ' ' && !cell->quoted)
    return fail_at (error, place,
        "has a comma, but other rows are not separated by commas; use a "
        "decimal point and one kind of separator");
  if (!survey->decimal_mark) {
    survey->decimal_mark = value->decimal_mark;
    survey->first_mark = place;
  }
  if (value->decimal_mark != survey->decimal_mark)
    return fail_at (error, place,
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
check_cell (Survey *survey, const GvCell *cell, Place place, GError **error)
{
  GvCellValue value;
  gint64 integer = -1;

  gv_cell_read (cell->text, &value);
  if (value.kind == GV_CELL_EMPTY)
    return fail_empty (error, place);
  if (value.kind < GV_CELL_INTEGER)
    return fail_at (error, place,
        "is not a number; write plain numbers such as -1234.5, and start "
        "other lines with #");
  if (value.decimal_mark &&
      !check_decimal_mark (survey, cell, &value, place, error))
    return FALSE;

  errno = 0;
  if (value.kind == GV_CELL_INTEGER)
    integer = g_ascii_strtoll (value.spelling, NULL, 10);
  if (errno == ERANGE && !survey->huge_integer.line)
    survey->huge_integer = place;
  if (isinf (g_ascii_strtod (value.spelling, NULL)) && errno == ERANGE)
    return fail_at (error, place, "is too large for f64; write inf if meant");

  survey->reals += value.kind == GV_CELL_REAL;
  if (survey->rows == 0)
    survey->first_row_counts &= integer == (gint64) place.column - 1;
  return TRUE;
}

static gboolean
check_width (Survey *survey, GvRowSummary row, gsize line, GError **error)
{
  const Place end = {line, MIN (row.cells, survey->columns) + 1};

  /* Tabs at the end of a line are only blanks; MATLAB writes them. */
  if (row.empty_tail > 0 && survey->table.separator != '\t')
    return fail_empty (error, (Place){line, row.cells + 1});
  if (row.cells == survey->columns)
    return TRUE;
  if (row.cells < survey->columns && row.empty_tail > 0)
    return fail_empty (error, end);
  if (row.cells > survey->columns && survey->empty_tail > 0)
    return fail_empty (error, survey->first_row_end);

  g_autofree gchar *cause = g_strdup_printf (
      "the row has %zu cell%s, but line %zu has %zu; give every row the same "
      "number",
      row.cells, row.cells == 1 ? "" : "s", survey->first_row_end.line,
      survey->columns);
  return fail_at (error, end, cause);
}

static gboolean
check_row (Survey *survey, GvSpan row, gsize line, GError **error)
{
  const GvRowSummary summary = gv_row_summarize (row, survey->table.separator);
  GvCells cells = {row, survey->table.separator};
  GvSpan before = {NULL};
  GvCell cell;

  if (summary.cells == 0) {
    /* A line of blanks has no separator of its own; ",," and "" have cells. */
    if (!survey->empty_row.line &&
        gv_row_summarize (row, gv_row_separator (row)).empty_tail > 0)
      survey->empty_row = (Place){line, 1};
    return TRUE;
  }
  if (survey->empty_row.line)
    return fail_empty (error, survey->empty_row);
  if (survey->rows == 0) {
    survey->columns = summary.cells;
    survey->empty_tail = summary.empty_tail;
    survey->first_row_end = (Place){line, summary.cells + 1};
  }

  for (gsize column = 1;
       column <= summary.cells && gv_take_cell (&cells, &cell); column++) {
    const Place place = {line, column, cell.text};

    if (!check_cell (survey, &cell, place, error))
      return FALSE;
    if (continues_number (before, cell.text))
      return fail_at (error,
          (Place){line, column - 1, {before.start, cell.text.end}},
          "is ambiguous: it may be one number or two; use a decimal point, "
          "and no thousands separators or leading zeros");
    before = cell.text;
  }
  return check_width (survey, summary, line, error) &&
      gv_check_value_count (
          ++survey->rows * survey->columns, survey->max_values, error);
}

/* What only the whole table can settle. */
static gboolean
check_doubts (const Survey *survey, GError **error)
{
  const gsize below_first_row = (survey->rows - 1) * survey->columns;

  if (survey->decimal_mark && !survey->mark_is_certain)
    return fail_at (error, survey->first_mark,
        "is ambiguous: the mark may be decimal or separate thousands; write "
        "one more decimal, or remove the thousands separators");
  if (survey->huge_integer.line && survey->reals == 0)
    return fail_at (error, survey->huge_integer,
        "does not fit in 64 bits; add a decimal point to make it a float");
  if (survey->first_row_counts && survey->columns > 1 && below_first_row > 2 &&
      survey->reals == below_first_row)
    return fail_at (error, (Place){survey->first_row_end.line, 1},
        "the row 0, 1, ... above floats is ambiguous: it may be the column "
        "numbers that pandas writes; save with header=False, or write its 0 "
        "as 0.0");
  return TRUE;
}

static gboolean
check_table (Survey *survey, GError **error)
{
  GvSpan text = survey->table.text;
  GvSpan line;

  for (gsize number = survey->table.first_line; gv_take_line (&text, &line);
       number++) {
    if (!check_row (survey, gv_line_row (line), number, error))
      return FALSE;
  }
  return gv_check_value_count (survey->rows, survey->max_values, error) &&
      check_doubts (survey, error);
}

static void
store_table (const GvTable *table, GvArray *array)
{
  GvSpan text = table->text;
  gsize index = 0;
  GvCellValue value;
  GvSpan line;
  GvCell cell;

  while (gv_take_line (&text, &line)) {
    GvCells cells = {gv_line_row (line), table->separator};

    while (gv_take_cell (&cells, &cell)) {
      gv_cell_read (cell.text, &value);
      if (value.kind == GV_CELL_EMPTY)
        break;
      if (array->type == GV_TYPE_I64)
        ((gint64 *) array->data)[index++] =
            g_ascii_strtoll (value.spelling, NULL, 10);
      else
        ((gdouble *) array->data)[index++] =
            g_ascii_strtod (value.spelling, NULL);
    }
  }
}

GvArray *
gv_text_parse (const gchar *bytes, gsize size, gsize max_values, GError **error)
{
  Survey survey = {.max_values = max_values, .first_row_counts = TRUE};
  GvArray *array = NULL;

  if (gv_table_find (bytes, size, &survey.table, error) &&
      check_table (&survey, error)) {
    const gsize shape[] = {survey.rows, survey.columns};

    array = gv_array_new (
        survey.reals > 0 ? GV_TYPE_F64 : GV_TYPE_I64, 2, shape, error);
  }
  if (array) {
    array->origin = GV_ARRAY_TEXT;
    store_table (&survey.table, array);
  }
  g_free (survey.table.decoded);
  return array;
}
