/* Checks and counts the cells of a table. */
#pragma once

#include "engine/language/files/table.h"

/* Columns are counted without the index. */
typedef struct {
  const GvTable *table;
  GvRemarks *remarks;
  gsize max_values;
  gsize values, rows, columns, reals;

  GvPlace last_name; /* the last row's, if there is an index */
  GvPlace first_row; /* the cell after its last number */
  gboolean first_row_has_tail; /* of empty cells */
  gboolean first_row_counts; /* it is 0, 1, 2, ... */
  gboolean first_row_rises; /* integers, each above the one before */
  gint64 last_integer;
  gboolean switches_only; /* every cell is 0, 1 or -1 */

  /* Since the last row. */
  GvPlace empty_row; /* separators alone */
  GvPlace blank_line;
  gboolean after_comment;

  /* Blank lines between rows, where they may stand for a row. */
  GvPlace first_gap;
  gsize gaps;

  gchar decimal_mark;
  GvPlace first_mark;
  gboolean mark_is_certain;
  GvPlace huge_integer;
} GvSurvey;

gboolean gv_survey_table (const GvTable *table, gsize max_values,
    GvSurvey *survey, GvRemarks *remarks, GError **error);
