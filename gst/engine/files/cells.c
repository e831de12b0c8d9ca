#include "engine/files/cells.h"

#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define MINUS_SIGN "\xe2\x88\x92"

gboolean
gv_span_has_prefix (GvSpan span, const gchar *prefix)
{
  const gsize size = strlen (prefix);

  return gv_span_size (span) >= size && memcmp (span.start, prefix, size) == 0;
}

static gboolean
take (GvSpan *span, const gchar *prefix)
{
  if (!gv_span_has_prefix (*span, prefix))
    return FALSE;
  span->start += strlen (prefix);
  return TRUE;
}

static gboolean
is_one_of (GvSpan span, const gchar *const *words)
{
  for (; *words; words++) {
    if (gv_span_size (span) == strlen (*words) &&
        g_ascii_strncasecmp (span.start, *words, gv_span_size (span)) == 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_blank (gchar character)
{
  return character == ' ' || character == '\t';
}

static GvSpan
trim (GvSpan span)
{
  while (
      take (&span, " ") || take (&span, "\t") || take (&span, NO_BREAK_SPACE))
    continue;
  while (span.start < span.end) {
    if (is_blank (span.end[-1]))
      span.end--;
    else if (gv_span_size (span) >= 2 &&
        memcmp (span.end - 2, NO_BREAK_SPACE, 2) == 0)
      span.end -= 2;
    else
      break;
  }
  return span;
}

gboolean
gv_take_line (GvSpan *text, GvSpan *line)
{
  if (text->start == text->end)
    return FALSE;

  line->start = text->start;
  while (
      text->start < text->end && *text->start != '\n' && *text->start != '\r')
    text->start++;
  line->end = text->start;
  take (text, "\r");
  take (text, "\n");
  return TRUE;
}

/* A failed formula is saved as "#N/A", "#DIV/0!" or "#NAME?", translated. To
 * take it for a comment would drop a row of the matrix. */
static gboolean
starts_with_formula_error (GvSpan span)
{
  static const gchar *const not_available[] = {
      "N/A", "NV", "N/D", "N/B", "N/V", NULL};

  if (!take (&span, "#"))
    return FALSE;

  GvSpan name = {span.start, span.start};
  for (; name.end < span.end && !strchr (",; \t\"", *name.end); name.end++) {
    if (g_ascii_islower (*name.end) || *name.end == '#')
      return FALSE;
  }
  return is_one_of (name, not_available) ||
      (gv_span_size (name) > 2 && strchr ("!?", name.end[-1]));
}

GvSpan
gv_line_row (GvSpan line)
{
  gboolean quoted = FALSE;

  /* Octave's other comment sign. */
  if (gv_span_has_prefix (trim (line), "%"))
    return (GvSpan){line.start, line.start};

  for (const gchar *at = line.start; at < line.end; at++) {
    quoted ^= *at == '"';
    if (*at == '#' && !quoted && (at == line.start || is_blank (at[-1])) &&
        !starts_with_formula_error ((GvSpan){at, line.end}))
      return (GvSpan){line.start, at};
  }
  return line;
}

gchar
gv_row_separator (GvSpan row)
{
  gchar separator = ' ';
  gboolean quoted = FALSE;

  row = trim (row);
  for (const gchar *at = row.start; at < row.end; at++) {
    quoted ^= *at == '"';
    if (quoted)
      continue;
    if (*at == ';')
      return ';';
    /* A tab after a comma only lines the columns up. */
    if (*at == '\t' && at[-1] != ',')
      separator = '\t';
    else if (*at == ',' && separator == ' ')
      separator = ',';
  }
  return separator;
}

gboolean
gv_take_cell (GvCells *cells, GvCell *cell)
{
  const gboolean by_blanks = cells->separator == ' ';
  gboolean quoted = FALSE;

  if (by_blanks) {
    cells->rest = trim (cells->rest);
    cells->finished |= gv_span_size (cells->rest) == 0;
  }
  if (cells->finished)
    return FALSE;

  const gchar *at = cells->rest.start;
  for (; at < cells->rest.end; at++) {
    quoted ^= *at == '"';
    if (!quoted && (by_blanks ? is_blank (*at) : *at == cells->separator))
      break;
  }

  const GvSpan text = trim ((GvSpan){cells->rest.start, at});
  cell->quoted = gv_span_size (text) >= 2 && text.start[0] == text.end[-1] &&
      (text.start[0] == '"' || text.start[0] == '\'');
  cell->text =
      cell->quoted ? trim ((GvSpan){text.start + 1, text.end - 1}) : text;
  cells->finished = at == cells->rest.end;
  cells->rest.start = cells->finished ? at : at + 1;
  return TRUE;
}

static gsize
take_digits (GvSpan *span)
{
  const gchar *start = span->start;

  while (span->start < span->end && g_ascii_isdigit (*span->start))
    span->start++;
  return (gsize) (span->start - start);
}

/* The kind of the number without a sign in @text, or GV_CELL_WORDS. */
static GvCellKind
scan_magnitude (GvSpan text, GvCellValue *value)
{
  static const gchar *const not_finite[] = {"nan", "inf", "infinity", NULL};
  const gboolean starts_with_zero = gv_span_has_prefix (text, "0");
  const gsize whole = take_digits (&text);
  gsize fraction = 0;

  if (whole == 0 && is_one_of (text, not_finite))
    return GV_CELL_REAL;
  if (take (&text, ".") || take (&text, ",")) {
    value->decimal_mark = text.start[-1];
    fraction = take_digits (&text);
  }
  if (whole + fraction == 0 || (value->decimal_mark == ',' && fraction == 0))
    return GV_CELL_WORDS;

  if (gv_span_size (text) == 0) {
    value->may_be_grouped =
        fraction == 3 && whole >= 1 && whole <= 3 && !starts_with_zero;
    return value->decimal_mark ? GV_CELL_REAL : GV_CELL_INTEGER;
  }
  if (!take (&text, "e") && !take (&text, "E"))
    return GV_CELL_WORDS;
  if (!take (&text, "+"))
    take (&text, "-");
  return take_digits (&text) > 0 && gv_span_size (text) == 0 ? GV_CELL_REAL
                                                             : GV_CELL_WORDS;
}

static gboolean
is_like_number (GvSpan text)
{
  static const gchar *const values[] = {
      "NA", "N/A", "null", "None", "true", "false", "-", "--", "?", NULL};

  if (is_one_of (text, values) || starts_with_formula_error (text))
    return TRUE;
  /* Signs, brackets and currency symbols may come before the first digit. */
  for (const gchar *at = text.start; at < text.end; at++) {
    if (g_ascii_isalnum (*at))
      return g_ascii_isdigit (*at) && at - text.start <= 4;
  }
  return FALSE;
}

void
gv_cell_read (GvSpan text, GvCellValue *value)
{
  GvSpan magnitude = text;
  const gboolean negative =
      take (&magnitude, "-") || take (&magnitude, MINUS_SIGN);

  if (!negative)
    take (&magnitude, "+");

  const gsize size = gv_span_size (magnitude);
  value->decimal_mark = 0;
  value->may_be_grouped = FALSE;
  value->kind = size + 2 > sizeof value->spelling
      ? GV_CELL_WORDS
      : scan_magnitude (magnitude, value);

  if (value->kind != GV_CELL_WORDS) {
    value->spelling[0] = negative ? '-' : '+';
    for (gsize i = 0; i < size; i++) {
      value->spelling[i + 1] = magnitude.start[i];
      if (magnitude.start[i] == ',')
        value->spelling[i + 1] = '.';
    }
    value->spelling[size + 1] = '\0';
  } else if (gv_span_size (text) == 0) {
    value->kind = GV_CELL_EMPTY;
  } else if (is_like_number (text)) {
    value->kind = GV_CELL_LIKE_NUMBER;
  }
}
