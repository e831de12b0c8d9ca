/* Cuts UTF-8 text into rows and cells, and reads the number in a cell. Nothing
 * here allocates, needs a NUL or depends on the locale. */
#pragma once

#include <glib.h>
#include <string.h>

typedef struct {
  const gchar *start, *end;
} GvSpan;

static inline gsize
gv_span_size (GvSpan span)
{
  return (gsize) (span.end - span.start);
}

static inline gboolean
gv_span_has_prefix (GvSpan span, const gchar *prefix)
{
  const gsize size = strlen (prefix);

  return gv_span_size (span) >= size && memcmp (span.start, prefix, size) == 0;
}

GvSpan gv_span_trim (GvSpan span);

/* Ignores case. @words ends with NULL. */
gboolean gv_span_is_one_of (GvSpan span, const gchar *const *words);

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
  GV_CELL_MISSING, /* "NA", "-", "#DIV/0!" */
  GV_CELL_QUANTITY, /* a number with a unit, which may name a column: "100Hz" */
  GV_CELL_LIKE_NUMBER, /* it stands for one: "5%", "1.5f", "true" */
  GV_CELL_INTEGER,
  GV_CELL_REAL,
} GvCellKind;

typedef struct {
  GvCellKind kind;
  gchar decimal_mark; /* '.', ',' or 0 */
  gboolean may_be_grouped; /* the mark could separate thousands: "1,234" */
  gboolean may_overflow; /* as f64; if not set, it cannot */
  gboolean is_huge; /* an integer that @integer cannot hold */
  gint64 integer;
  gboolean negative;
  GvSpan magnitude; /* of a real or a huge integer: the text after the sign */
} GvCellValue;

void gv_cell_read (GvSpan text, GvCellValue *value);

/* The nearest f64 to an integer or real cell. */
gdouble gv_cell_real (const GvCellValue *value);

typedef struct {
  gsize cells; /* up to the last one that is not empty */
  gsize empty_head; /* the empty ones before the first that is not */
  gsize empty_tail; /* the empty ones after the last */
  gsize numbers, words, missing, quantities;
  gsize reals; /* of the numbers */
  gsize bare_numbers; /* without quotes */
  gsize quoted; /* cells, other than for a decimal comma */
  GvCellKind first;
  gboolean counts; /* after @empty_head it is 0, 1, 2, ... */
  gboolean has_adjacent_numbers;
} GvRowSummary;

GvRowSummary gv_row_summarize (GvSpan row, gchar separator);
