/* Finds the table in text: its separator, the line on which titles and headers
 * end and the numbers begin, and the columns that only name the rows. */
#pragma once

#include "engine/language/files/remarks.h"

/* What holds for every cell of a column. */
typedef struct {
  gsize rows; /* at least; the count stops once nothing holds */
  gboolean words, quoted;
  gboolean rises; /* integers, each above the one before */
  gboolean counts; /* 0, 1, 2, ... or 1, 2, 3, ... */
  gboolean from_zero;
  gboolean repeats; /* a name is the same as the first, or the one before */
} GvColumnSummary;

typedef struct {
  GvSpan text; /* from the first row of numbers to the end */
  gsize first_line; /* counted from 1 */
  gchar separator;
  gboolean separator_is_declared; /* by a line such as "sep=;" */
  GvRowSummary model; /* a typical row */

  /* The last skipped line that is about as wide as the rows, if any. */
  GvPlace header_place;
  GvRowSummary header;

  /* Set by gv_table_find_index(). */
  gsize index_columns;
  GvColumnSummary first_column; /* after those; zeros if it is surely data */
} GvTable;

gboolean gv_table_find (
    GvSpan text, GvTable *table, GvRemarks *remarks, GError **error);

/* Moves the table's start down by a line, which is its header. */
void gv_table_take_header (GvTable *table, GvRemarks *remarks);

/* Takes lines off @text, up to and with the next row that is not blank. */
gboolean gv_take_row (GvSpan *text, GvSpan *row);
