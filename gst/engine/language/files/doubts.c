#include "engine/language/files/doubts.h"

static gboolean
settle_numbers (const GvSurvey *survey, GError **error)
{
  const GvTable *table = survey->table;

  if (survey->decimal_mark && !survey->mark_is_certain)
    return gv_fail_at (error, survey->first_mark,
        "is ambiguous: the mark may be decimal or separate thousands; write "
        "one more decimal, or remove the thousands separators");
  if (survey->huge_integer.line && survey->reals == 0)
    return gv_fail_at (error, survey->huge_integer,
        "does not fit in 64 bits; add a decimal point to make it a float");
  if (survey->decimal_mark == ',' && table->separator == ';' &&
      !table->separator_is_declared && survey->first_row.column == 2)
    gv_remarks_doubt (survey->remarks, survey->first_mark,
        "is read with a decimal comma, but it may be two numbers in a row that "
        "a semicolon ends; for one number put the line sep=; first in the "
        "file, and for two remove the semicolons");
  return TRUE;
}

static gboolean
settle_gaps (const GvSurvey *survey, GError **error)
{
  const gboolean double_spaced =
      survey->gaps > 1 && survey->gaps + 1 == survey->rows;

  if (survey->gaps > 0 && survey->first_row.column == 2 && !double_spaced)
    return gv_fail_empty (error, survey->first_gap);
  if (survey->gaps > 0)
    gv_remarks_doubt_empty_row (survey->remarks, survey->first_gap);
  if (survey->empty_row.line)
    gv_remarks_doubt_empty_row (survey->remarks, survey->empty_row);
  return TRUE;
}

static GvPlace
first_cell (const GvSurvey *survey)
{
  return (GvPlace){survey->first_row.line, survey->table->index_columns + 1};
}

static gboolean
has_header (const GvSurvey *survey)
{
  return survey->table->header.cells >= survey->columns;
}

/* Without an index, nothing marks a header of numbers. */
static gboolean
settle_first_row (const GvSurvey *survey, GError **error)
{
  const GvPlace place = first_cell (survey);
  const gsize below = survey->values - survey->columns;
  const gboolean over_floats = survey->reals == below;

  if (below == 0 || has_header (survey))
    return TRUE;
  if (survey->first_row_counts && survey->columns > 1 && below > 2 &&
      over_floats)
    return gv_fail_at (error, place,
        "the row 0, 1, ... above floats is ambiguous: it may be the column "
        "numbers that pandas writes; save with header=False, or write its 0 "
        "as 0.0");

  /* Many a column starts with 0, and many a 2 x 2 matrix swaps or turns. */
  const gboolean suspect = survey->columns == 1
      ? survey->first_row_counts && over_floats
      : (survey->first_row_counts &&
            !(survey->values == 4 && survey->switches_only)) ||
          (survey->first_row_rises && over_floats && below > 2);
  if (suspect)
    gv_remarks_doubt (survey->remarks, place,
        "the row is read as numbers, but it may be a header, such as the 0, 1, "
        "... that pandas writes; if so save with header=False, and if not put "
        "a header of words above it");
  return TRUE;
}

/* Nothing marks an index that has a name, or that has no header above it. */
static void
doubt_first_column (const GvSurvey *survey)
{
  const GvColumnSummary column = survey->table->first_column;
  const gboolean beside_floats = survey->reals == survey->values - survey->rows;
  const gboolean like_index = survey->rows == 1
      ? column.counts && column.from_zero && beside_floats
      : (column.counts && (survey->rows > 2 || beside_floats)) ||
          (column.rises && beside_floats && !has_header (survey));

  if (like_index && survey->columns > 1)
    gv_remarks_doubt (survey->remarks, first_cell (survey),
        "the column is read as numbers, but it may be an index; if so save "
        "with index=False or row.names=FALSE, and if not write its first "
        "number with a point");
}

/* "Sum" is left out, being a usual name for an output. */
static void
doubt_last_row (const GvSurvey *survey)
{
  static const gchar *const totals[] = {
      "total", "totals", "grand total", "all", NULL};

  if (survey->rows > 1 && gv_span_is_one_of (survey->last_name.text, totals))
    gv_remarks_doubt (survey->remarks, survey->last_name,
        "is read as a row, but it may only add up the others; remove the "
        "line, or give it another name");
}

gboolean
gv_survey_settle (const GvSurvey *survey, GError **error)
{
  if (!settle_numbers (survey, error) || !settle_gaps (survey, error) ||
      !settle_first_row (survey, error))
    return FALSE;
  doubt_first_column (survey);
  doubt_last_row (survey);
  return TRUE;
}
