/* Finds the table in a text file: its encoding, its separator, and the line
 * on which titles and headers end and the numbers begin. */
#pragma once

#include "engine/error.h"
#include "engine/files/cells.h"

typedef struct {
  GvSpan text; /* from the first row of numbers to the end */
  gsize first_line; /* counted from 1 */
  gchar separator;
  gchar *decoded; /* holds @text if the file is not UTF-8; for g_free() */
} GvTable;

/* @table may point into @bytes. Its @decoded is set on failure too. */
gboolean gv_table_find (
    const gchar *bytes, gsize size, GvTable *table, GError **error);

typedef struct {
  gsize cells; /* up to the last one that is not empty */
  gsize empty_tail; /* the empty ones after that */
  gsize numbers;
  gsize words;
} GvRowSummary;

GvRowSummary gv_row_summarize (GvSpan row, gchar separator);
