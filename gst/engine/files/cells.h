/* Cuts UTF-8 text into rows and cells, and reads the number in a cell. Nothing
 * here allocates, needs a NUL or depends on the locale. */
#pragma once

#include <glib.h>

typedef struct {
  const gchar *start, *end;
} GvSpan;

static inline gsize
gv_span_size (GvSpan span)
{
  return (gsize) (span.end - span.start);
}

gboolean gv_span_has_prefix (GvSpan span, const gchar *prefix);

/* Takes a line, however it ends, off the front of @text. */
gboolean gv_take_line (GvSpan *text, GvSpan *line);

/* @line without its comment. */
GvSpan gv_line_row (GvSpan line);

/* What separates the cells of @row: ';', '\t', ',' or ' ' for any blanks. */
gchar gv_row_separator (GvSpan row);

typedef struct {
  GvSpan rest;
  gchar separator;
  gboolean finished;
} GvCells;

typedef struct {
  GvSpan text; /* without quotes and surrounding blanks */
  gboolean quoted;
} GvCell;

gboolean gv_take_cell (GvCells *cells, GvCell *cell);

typedef enum {
  GV_CELL_EMPTY,
  GV_CELL_WORDS,
  /* Not a number, but it stands for one: "5%", "1.5f", "NA", "#DIV/0!". */
  GV_CELL_LIKE_NUMBER,
  GV_CELL_INTEGER,
  GV_CELL_REAL,
} GvCellKind;

typedef struct {
  GvCellKind kind;
  gchar decimal_mark; /* '.', ',' or 0 */
  gboolean may_be_grouped; /* the mark could separate thousands: "1,234" */
  /* Of a number: as C spells it. The longest is DBL_MAX printed with %f. */
  gchar spelling[512];
} GvCellValue;

void gv_cell_read (GvSpan text, GvCellValue *value);
