#include "engine/language/tokens.h"

#include <math.h>
#include <string.h>

#include "engine/steps/table.h"

#define LONGEST_QUOTE 96
#define LONGEST_NAME 16
#define LETTERS_FOR_AN_EDIT 5 /* in both words together */

GStrv
gv_tokens_split (const gchar *text)
{
  GStrv tokens = g_strsplit (text, ":", -1);

  for (guint i = 0; tokens[i]; i++)
    g_strstrip (tokens[i]);
  return tokens;
}

gchar *
gv_token_quote (const gchar *token)
{
  if (strlen (token) <= LONGEST_QUOTE)
    return g_utf8_make_valid (token, -1);

  g_autofree gchar *start = g_utf8_make_valid (token, LONGEST_QUOTE);
  return g_strconcat (start, "...", NULL);
}

static gboolean
refuse (GError **error, const gchar *token, const gchar *complaint)
{
  g_autofree gchar *quoted = gv_token_quote (token);

  return gv_fail (error, GV_ERROR_SETTINGS, "`%s` %s", quoted, complaint);
}

static const gchar *
skip_sign (const gchar *text)
{
  return text + (*text == '+' || *text == '-');
}

static gboolean
is_digits (const gchar *text)
{
  return *text && !text[strspn (text, "0123456789")];
}

/* Decimal only, which g_ascii_strtod alone is not. */
static gboolean
read_real (const gchar *text, gdouble *value)
{
  gchar *end;

  if (!*text || text[strspn (text, "0123456789.eE+-")])
    return FALSE;
  *value = g_ascii_strtod (text, &end);
  return !*end;
}

static gboolean
read_fraction (const gchar *text, gdouble *value)
{
  g_auto (GStrv) parts = g_strsplit (text, "/", 2);
  gdouble divisor = 1;

  if (!parts[0] || !read_real (g_strstrip (parts[0]), value) ||
      (parts[1] && !read_real (g_strstrip (parts[1]), &divisor)))
    return FALSE;
  *value = isfinite (divisor) && divisor != 0 ? *value / divisor : INFINITY;
  return TRUE;
}

gboolean
gv_token_is_level (const gchar *token)
{
  const gsize length = strlen (token);

  return length > 2 && g_ascii_strcasecmp (token + length - 2, "dB") == 0;
}

/* 1/2dB could be read in two ways, so a level has no slash. */
static gboolean
read_level (const gchar *token, gdouble *factor)
{
  g_autofree gchar *text = g_strchomp (g_strndup (token, strlen (token) - 2));
  gdouble level = -INFINITY;

  if (g_ascii_strcasecmp (text, "-inf") != 0 && !read_real (text, &level))
    return FALSE;
  *factor = pow (10, level / 20);
  return TRUE;
}

gboolean
gv_token_number (const gchar *token, GvNumber *number, GError **error)
{
  const gchar *magnitude = skip_sign (token);
  gint64 integer;

  *number = (GvNumber){.kind = GV_NUMBER_REAL};
  if (!*token)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "a number is missing; write it, or remove the colon");

  if (g_ascii_tolower (token[0]) == 'p' && is_digits (token + 1)) {
    if (token[2] || token[1] - '0' >= GV_N_PARAMS)
      return refuse (error, token, "is no property; use p0 to p7");
    *number = (GvNumber){GV_NUMBER_PARAM, (guint) (token[1] - '0')};
  } else if (is_digits (magnitude)) {
    if (!g_ascii_string_to_signed (
            token, 10, G_MININT64, G_MAXINT64, &integer, NULL))
      return refuse (error, token,
          "does not fit 64 bits; write it with a decimal point for a float");
    *number = gv_number_from_integer (integer);
  } else if (g_ascii_strcasecmp (magnitude, "inf") == 0 ||
      g_ascii_strcasecmp (magnitude, "nan") == 0) {
    number->real = g_ascii_strtod (token, NULL);
  } else if (!(gv_token_is_level (token) ? read_level : read_fraction) (
                 token, &number->real)) {
    return refuse (error, token,
        "is not a number; write 2, -0.5, 1e-3, 1/255, -6dB or p0, and @ before "
        "the name of a file");
  } else if (!isfinite (number->real)) {
    return refuse (error, token,
        "is too large or divides by zero; write inf if that is meant");
  }
  return TRUE;
}

gboolean
gv_token_whole (
    const gchar *token, gint64 min, gint64 max, gint64 *whole, GError **error)
{
  g_autofree gchar *complaint = NULL;

  if (g_ascii_string_to_signed (token, 10, min, max, whole, NULL))
    return TRUE;
  complaint = g_strdup_printf ("must be a whole number from %" G_GINT64_FORMAT
                               " to %" G_GINT64_FORMAT,
      min, max);
  return refuse (error, token, complaint);
}

gboolean
gv_token_is_key (const gchar *token)
{
  return token[0] != '@' && strchr (token, '=');
}

gboolean
gv_token_is_name (const gchar *token)
{
  return *token && !g_ascii_isdigit (*token) &&
      !token[strspn (token, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

gboolean
gv_token_type (const gchar *token, GvType *type, GError **error)
{
  const gchar *names[2 * GV_N_TYPES] = {NULL};
  const guint n_types = GV_N_TYPES - GV_TYPE_I8;

  for (guint i = 0; i < n_types; i++) {
    names[i] = gv_types[GV_TYPE_I8 + i].name;
    names[n_types + i] = gv_types[GV_TYPE_I8 + i].long_name;
  }
  *type = gv_type_from_name (token);
  return gv_token_lookup (token, names, "type", error) >= 0;
}

gchar *
gv_token_path (const gchar *token, GError **error)
{
  static const gchar *const escapes[] = {"%2C", "%3A", "%25"};
  static const gchar escaped[] = ",:%";

  if (token[0] != '@' || !token[1]) {
    refuse (error, token, "is not a file; write @ and then its name");
    return NULL;
  }

  GString *path = g_string_new (NULL);
  for (const gchar *c = token + 1; *c; c++) {
    gchar next = *c;

    for (guint i = 0; i < G_N_ELEMENTS (escapes); i++) {
      if (g_ascii_strncasecmp (c, escapes[i], 3) == 0) {
        next = escaped[i];
        c += 2;
        break;
      }
    }
    g_string_append_c (path, next);
  }
  return g_string_free (path, FALSE);
}

static gboolean
read_stream (const gchar *token, GvOperand *operand, GError **error)
{
  const gchar *digit = token + strlen ("sink_");

  if (*digit < '1' || *digit >= '0' + GV_MAX_INPUTS || digit[1])
    return refuse (error, token, "is no other input; use sink_1 to sink_7");
  operand->kind = GV_OPERAND_STREAM;
  operand->input = (guint) (*digit - '0');
  return TRUE;
}

gboolean
gv_tokens_operand (
    const gchar *const *tokens, guint count, GvOperand *operand, GError **error)
{
  const gboolean is_file = tokens[0][0] == '@';

  if (count == 1 && g_ascii_strcasecmp (tokens[0], "prev") == 0) {
    operand->kind = GV_OPERAND_PREV;
    return TRUE;
  }
  if (is_file || g_ascii_strncasecmp (tokens[0], "sink_", 5) == 0) {
    if (count > 1)
      return refuse (error, tokens[1],
          "follows a file or stream, which is the whole operand; in a file "
          "name, write a colon as %3A");
    if (!is_file)
      return read_stream (tokens[0], operand, error);
    operand->kind = GV_OPERAND_ARRAY;
    operand->path = gv_token_path (tokens[0], error);
    return operand->path != NULL;
  }

  operand->kind = GV_OPERAND_NUMBERS;
  operand->numbers = g_array_sized_new (FALSE, FALSE, sizeof (GvNumber), count);
  for (guint i = 0; i < count; i++) {
    GvNumber number;

    if (!gv_token_number (tokens[i], &number, error))
      return FALSE;
    g_array_append_val (operand->numbers, number);
  }
  return TRUE;
}

/* Letters to drop or add, or neighbours to swap, that turn one word into the
 * other. A wrong letter is two edits, since sum is no slip for sub. */
static guint
edit_distance (const gchar *typed, const gchar *name)
{
  const gsize rows = MIN (strlen (typed), LONGEST_NAME);
  const gsize columns = MIN (strlen (name), LONGEST_NAME);
  guint cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};

  for (guint i = 0; i <= rows; i++) {
    for (guint j = 0; j <= columns; j++) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const gchar letter = g_ascii_tolower (typed[i - 1]);
      guint best = cost[i - 1][j - 1] + (letter != name[j - 1] ? 2 : 0);

      best = MIN (best, MIN (cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && letter == name[j - 2] &&
          g_ascii_tolower (typed[i - 2]) == name[j - 1])
        best = MIN (best, cost[i - 2][j - 2] + 1);
      cost[i][j] = best;
    }
  }
  return cost[rows][columns];
}

/* "subtract" means sub, but "minus" does not mean min. */
static gboolean
spells_out (const gchar *token, const gchar *name)
{
  static const gchar *const words[] = {"subtract", "multiply", "divide",
      "minimum", "maximum", "power", "negate", "negative", "absolute", NULL};
  g_autofree gchar *word = g_ascii_strdown (token, -1);

  return g_strv_contains (words, word) && g_str_has_prefix (word, name);
}

/* NULL unless one is a near miss. Two letters more make another word: median is
 * no slip for mean. */
static const gchar *
nearest_name (const gchar *token, const gchar *const *names)
{
  const gchar *nearest = NULL;
  gsize least = G_MAXSIZE;

  for (guint i = 0; names[i]; i++) {
    const gsize length = strlen (names[i]);
    const gsize edits = edit_distance (token, names[i]);

    if (edits < least &&
        (spells_out (token, names[i]) ||
            (strlen (token) <= length + 1 &&
                edits * LETTERS_FOR_AN_EDIT <= strlen (token) + length))) {
      least = edits;
      nearest = names[i];
    }
  }
  return nearest;
}

gint
gv_token_lookup (const gchar *token, const gchar *const *names,
    const gchar *what, GError **error)
{
  for (gint i = 0; names[i]; i++) {
    if (g_ascii_strcasecmp (token, names[i]) == 0)
      return i;
  }

  g_autofree gchar *quoted = gv_token_quote (token);
  g_autofree gchar *all = g_strjoinv (" ", (gchar **) names);
  /* A number that looks alike is another one: 90 for -90. */
  const gchar *nearest =
      g_ascii_isdigit (*names[0]) ? NULL : nearest_name (token, names);

  if (nearest)
    gv_fail (error, GV_ERROR_SETTINGS,
        "unknown %s `%s`; did you mean `%s`? There are: %s", what, quoted,
        nearest, all);
  else
    gv_fail (error, GV_ERROR_SETTINGS, "unknown %s `%s`. There are: %s", what,
        quoted, all);
  return -1;
}

const GvStepInfo *
gv_token_step (const gchar *token, gboolean in_formula, GError **error)
{
  g_autoptr (GPtrArray) steps = gv_steps_list (in_formula);
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  const guint count = steps->len;

  for (guint i = 0; i < count; i++) {
    g_ptr_array_add (
        names, (gpointer) ((const GvStepInfo *) steps->pdata[i])->name);
  }
  for (guint i = 0; i < count; i++) {
    const GvStepInfo *info = steps->pdata[i];

    if (info->alias) {
      g_ptr_array_add (names, (gpointer) info->alias);
      g_ptr_array_add (steps, (gpointer) info);
    }
  }
  g_ptr_array_add (names, NULL);

  const gint found =
      gv_token_lookup (token, (const gchar *const *) names->pdata,
          in_formula ? "function" : "step", error);
  if (found < 0 && in_formula && gv_token_step (token, FALSE, NULL)) {
    g_clear_error (error);
    gv_fail (error, GV_ERROR_SETTINGS,
        "`%s` is no function; write it as a step, after a comma", token);
  }
  return found < 0 ? NULL : steps->pdata[found];
}
