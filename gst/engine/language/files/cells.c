#include "engine/language/files/cells.h"

#include <math.h>

#define NO_BREAK_SPACE "\xc2\xa0"
#define MINUS_SIGN "\xe2\x88\x92"

/* The longest number is DBL_MAX printed with %f. */
#define MAX_NUMBER_SIZE 510

static inline gboolean
take (GvSpan *span, const gchar *prefix)
{
  if (!gv_span_has_prefix (*span, prefix))
    return FALSE;
  span->start += strlen (prefix);
  return TRUE;
}

gboolean
gv_span_is_one_of (GvSpan span, const gchar *const *words)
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

GvSpan
gv_span_trim (GvSpan span)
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
  /* Python's csv module ends lines with both of these on Windows. */
  if (!take (text, "\r\r\n")) {
    take (text, "\r");
    take (text, "\n");
  }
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
  for (; name.end < span.end && !strchr (",;| \t\"", *name.end); name.end++) {
    if (g_ascii_islower (*name.end) || *name.end == '#')
      return FALSE;
  }
  return gv_span_is_one_of (name, not_available) ||
      (gv_span_size (name) > 2 && strchr ("!?", name.end[-1]));
}

GvSpan
gv_line_row (GvSpan line)
{
  gboolean quoted = FALSE;

  /* Octave's other comment sign. */
  if (gv_span_has_prefix (gv_span_trim (line), "%"))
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

  row = gv_span_trim (row);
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

static void
unwrap (GvCell *cell)
{
  const GvSpan text = gv_span_trim (cell->text);

  cell->quoted = gv_span_size (text) >= 2 && text.start[0] == text.end[-1] &&
      (text.start[0] == '"' || text.start[0] == '\'');
  cell->text = cell->quoted
      ? gv_span_trim ((GvSpan){text.start + 1, text.end - 1})
      : text;
}

gboolean
gv_take_cell (GvCells *cells, GvCell *cell)
{
  const gboolean by_blanks = cells->separator == ' ';
  gboolean quoted = FALSE;

  if (by_blanks) {
    cells->rest = gv_span_trim (cells->rest);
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

  cell->quoted = FALSE;
  cell->text = (GvSpan){cells->rest.start, at};
  if (at == cells->rest.start || !g_ascii_isalnum (at[-1]) ||
      !g_ascii_isgraph (*cells->rest.start))
    unwrap (cell);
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

static void
read_integer (GvCellValue *value)
{
  const guint64 most = (guint64) G_MAXINT64 + (value->negative ? 1 : 0);
  guint64 sum = 0;

  for (const gchar *at = value->magnitude.start; at < value->magnitude.end;
       at++) {
    value->is_huge |= sum > G_MAXINT64 / 10;
    sum = sum * 10 + (guint64) (*at - '0');
  }
  value->is_huge |= sum > most;
  value->integer = (gint64) (value->negative ? 0 - sum : sum);
}

/* The kind of the number in @value's magnitude, or GV_CELL_WORDS. */
static GvCellKind
scan_magnitude (GvCellValue *value)
{
  static const gchar *const not_finite[] = {"nan", "inf", "infinity", NULL};
  GvSpan text = value->magnitude;
  const gboolean starts_with_zero = gv_span_has_prefix (text, "0");
  const gsize whole = take_digits (&text);
  gsize fraction = 0;

  if (whole == 0 && gv_span_is_one_of (text, not_finite))
    return GV_CELL_REAL;
  if (take (&text, ".") || take (&text, ",")) {
    value->decimal_mark = text.start[-1];
    fraction = take_digits (&text);
  }
  if (whole + fraction == 0 || (value->decimal_mark == ',' && fraction == 0))
    return GV_CELL_WORDS;

  value->may_overflow = whole > 200;
  if (gv_span_size (text) == 0) {
    value->may_be_grouped =
        fraction == 3 && whole >= 1 && whole <= 3 && !starts_with_zero;
    return value->decimal_mark ? GV_CELL_REAL : GV_CELL_INTEGER;
  }
  if (!take (&text, "e") && !take (&text, "E"))
    return GV_CELL_WORDS;
  if (!take (&text, "+"))
    take (&text, "-");

  const gsize exponent = take_digits (&text);
  value->may_overflow |= exponent > 2;
  return exponent > 0 && gv_span_size (text) == 0 ? GV_CELL_REAL
                                                  : GV_CELL_WORDS;
}

/* "100Hz", "1.5 kHz", "0-100Hz" or "30°". Letters that are part of a number
 * elsewhere, or are typed for a digit, make no unit: "1.5f", "2i", "1O". */
static gboolean
is_quantity (GvSpan text)
{
  if (gv_span_has_prefix (text, "0x") || take_digits (&text) == 0)
    return FALSE;
  while (take (&text, ".") || take (&text, ",") || take (&text, "-"))
    take_digits (&text);
  if (!take (&text, " ") && !take (&text, "_"))
    take (&text, NO_BREAK_SPACE);

  if (gv_span_size (text) == 0)
    return FALSE;
  if (gv_span_size (text) == 1 && strchr ("dDeEfFiIjloO", *text.start))
    return FALSE;

  const gunichar first =
      g_utf8_get_char_validated (text.start, (gssize) gv_span_size (text));
  return (g_unichar_isalpha (first) || first == 0xb0) &&
      !g_ascii_isdigit (text.end[-1]);
}

static GvCellKind
classify_other (GvSpan text, GvSpan magnitude)
{
  static const gchar *const missing[] = {
      "NA", "N/A", "null", "None", "-", "--", "?", NULL};
  static const gchar *const truths[] = {"true", "false", NULL};

  if (gv_span_size (text) == 0)
    return GV_CELL_EMPTY;
  if (gv_span_is_one_of (text, missing) || starts_with_formula_error (text))
    return GV_CELL_MISSING;
  if (gv_span_is_one_of (text, truths))
    return GV_CELL_LIKE_NUMBER;
  if (is_quantity (magnitude))
    return GV_CELL_QUANTITY;
  /* Signs, brackets and currency symbols may come before the first digit. */
  for (const gchar *at = text.start; at < text.end; at++) {
    if (at == magnitude.start &&
        g_unichar_isdigit (g_utf8_get_char_validated (at, text.end - at)))
      return GV_CELL_LIKE_NUMBER;
    if (g_ascii_isalnum (*at))
      return g_ascii_isdigit (*at) && at - text.start <= 4 ? GV_CELL_LIKE_NUMBER
                                                           : GV_CELL_WORDS;
  }
  return GV_CELL_WORDS;
}

G_GNUC_NO_INLINE static void
read_any_cell (GvSpan text, GvCellValue *value)
{
  GvSpan magnitude = text;
  const gboolean negative =
      take (&magnitude, "-") || take (&magnitude, MINUS_SIGN);

  if (!negative)
    take (&magnitude, "+");

  *value = (GvCellValue){.negative = negative, .magnitude = magnitude};
  value->kind = gv_span_size (magnitude) > MAX_NUMBER_SIZE
      ? GV_CELL_WORDS
      : scan_magnitude (value);
  if (value->kind == GV_CELL_INTEGER)
    read_integer (value);
  else if (value->kind == GV_CELL_WORDS)
    value->kind = classify_other (text, magnitude);
}

void
gv_cell_read (GvSpan text, GvCellValue *value)
{
  /* A file has the most cells when they are a few digits and nothing else. */
  const gchar *end = gv_span_size (text) <= 9 ? text.end : text.start;
  const gchar *at = text.start;
  gint64 sum = 0;

  for (; at < end && *at >= '0' && *at <= '9'; at++)
    sum = sum * 10 + (*at - '0');
  if (at > text.start && at == text.end)
    *value = (GvCellValue){GV_CELL_INTEGER, .integer = sum};
  else
    read_any_cell (text, value);
}

gdouble
gv_cell_real (const GvCellValue *value)
{
  if (value->kind == GV_CELL_INTEGER && !value->is_huge)
    return copysign ((gdouble) value->integer, value->negative ? -1 : 1);

  const gsize size = gv_span_size (value->magnitude);
  gchar spelling[MAX_NUMBER_SIZE + 2];

  spelling[0] = value->negative ? '-' : '+';
  memcpy (spelling + 1, value->magnitude.start, size);
  spelling[size + 1] = '\0';
  if (value->decimal_mark == ',')
    g_strdelimit (spelling, ",", '.');
  return g_ascii_strtod (spelling, NULL);
}

GvRowSummary
gv_row_summarize (GvSpan row, gchar separator)
{
  GvRowSummary summary = {.counts = TRUE};
  GvCells cells = {row, separator};
  gboolean after_number = FALSE;
  GvCellValue value;
  GvCell cell;

  while (gv_take_cell (&cells, &cell)) {
    gv_cell_read (cell.text, &value);
    if (value.kind == GV_CELL_EMPTY) {
      summary.empty_tail++;
      continue;
    }
    if (summary.cells == 0)
      summary.empty_head = summary.empty_tail;
    summary.cells += summary.empty_tail + 1;
    summary.empty_tail = 0;
    if (summary.cells == 1)
      summary.first = value.kind;

    const gboolean is_number = value.kind >= GV_CELL_INTEGER;
    summary.counts &= value.kind == GV_CELL_INTEGER &&
        value.integer == (gint64) summary.numbers;
    summary.has_adjacent_numbers |= is_number && after_number;
    after_number = is_number;
    summary.numbers += is_number;
    summary.reals += value.kind == GV_CELL_REAL;
    summary.bare_numbers += is_number && !cell.quoted;
    summary.words += value.kind == GV_CELL_WORDS;
    summary.missing += value.kind == GV_CELL_MISSING;
    summary.quantities += value.kind == GV_CELL_QUANTITY;
    summary.quoted += cell.quoted && value.decimal_mark != ',';
  }
  summary.counts &= summary.empty_head + summary.numbers == summary.cells;
  return summary;
}
