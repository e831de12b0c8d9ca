/* What the reader of a text file tells its user: errors, doubts, and what it
 * skipped. */
#pragma once

#include "engine/array.h"
#include "engine/language/files/cells.h"

/* Both count from 1, and columns count cells, as in a spreadsheet. A line of 0
 * means none. The text, if there is any, is quoted in messages. */
typedef struct {
  gsize line, column;
  GvSpan text;
} GvPlace;

/* Starts as zeros. */
typedef struct {
  GPtrArray *doubts;
  GString *skipped;
  gsize skipped_lines;
} GvRemarks;

/* These return FALSE. */
gboolean gv_fail_at (GError **error, GvPlace place, const gchar *cause);
gboolean gv_fail_empty (GError **error, GvPlace place);

/* For a file that is read in one way although it allows another. */
void gv_remarks_doubt (GvRemarks *remarks, GvPlace place, const gchar *cause);
void gv_remarks_doubt_empty_row (GvRemarks *remarks, GvPlace place);

/* Blank lines are not worth a word, and are ignored. */
void gv_remarks_skip_line (GvRemarks *remarks, gsize number, GvSpan line);

/* Moves the remarks to @array. */
void gv_remarks_attach (
    GvRemarks *remarks, gsize index_columns, GvArray *array);

void gv_remarks_clear (GvRemarks *remarks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GvRemarks, gv_remarks_clear)
