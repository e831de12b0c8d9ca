#include "spelling.h"

#include "draw.h"

/* From the loosest to the tightest. */
typedef enum {
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_NOT,
  LEVEL_COMPARISON,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_SIGN,
  LEVEL_POWER,
  LEVEL_ATOM,
} Level;

/* Each operator's level, and the least that may stand on its two sides. */
static const struct {
  const gchar *symbol;
  Level level, left, right;
} operators[REF_N_OPS] = {
    [REF_OR] = {"||", LEVEL_OR, LEVEL_OR, LEVEL_AND},
    [REF_AND] = {"&&", LEVEL_AND, LEVEL_AND, LEVEL_NOT},
    [REF_NOT] = {"!", LEVEL_NOT, .right = LEVEL_NOT},
    [REF_GT] = {">", LEVEL_COMPARISON, LEVEL_SUM, LEVEL_SUM},
    [REF_GE] = {">=", LEVEL_COMPARISON, LEVEL_SUM, LEVEL_SUM},
    [REF_LT] = {"<", LEVEL_COMPARISON, LEVEL_SUM, LEVEL_SUM},
    [REF_LE] = {"<=", LEVEL_COMPARISON, LEVEL_SUM, LEVEL_SUM},
    [REF_EQ] = {"==", LEVEL_COMPARISON, LEVEL_SUM, LEVEL_SUM},
    [REF_NE] = {"!=", LEVEL_COMPARISON, LEVEL_SUM, LEVEL_SUM},
    [REF_ADD] = {"+", LEVEL_SUM, LEVEL_SUM, LEVEL_PRODUCT},
    [REF_SUB] = {"-", LEVEL_SUM, LEVEL_SUM, LEVEL_PRODUCT},
    [REF_MUL] = {"*", LEVEL_PRODUCT, LEVEL_PRODUCT, LEVEL_SIGN},
    [REF_DIV] = {"/", LEVEL_PRODUCT, LEVEL_PRODUCT, LEVEL_SIGN},
    [REF_FLOORDIV] = {"//", LEVEL_PRODUCT, LEVEL_PRODUCT, LEVEL_SIGN},
    [REF_MOD] = {"%", LEVEL_PRODUCT, LEVEL_PRODUCT, LEVEL_SIGN},
    [REF_NEG] = {"-", LEVEL_SIGN, .right = LEVEL_SIGN},
    [REF_POW] = {"**", LEVEL_POWER, LEVEL_ATOM, LEVEL_SIGN},
};

static void spell (
    const RefNode *node, Level least, GRand *rand, GString *text);

static void
enclose (GString *text, gsize start)
{
  g_string_insert_c (text, (gssize) start, '(');
  g_string_append_c (text, ')');
}

static gboolean
starts_with_decibels (const gchar *text)
{
  gchar *end;

  g_ascii_strtod (text, &end);
  return end != text && g_ascii_strncasecmp (end, "dB", 2) == 0;
}

static void
append_word (const gchar *word, GRand *rand, GString *text)
{
  g_autofree gchar *upper = g_ascii_strup (word, -1);

  g_string_append (text, ref_draw_chance (rand, 16) ? upper : word);
}

/* A minus is a part of a number in dB, and an operator before any other. */
static Level
spell_leaf (const RefNode *node, GRand *rand, GString *text)
{
  append_word (node->text, rand, text);
  return node->text[0] == '-' && !starts_with_decibels (node->text)
      ? LEVEL_SIGN
      : LEVEL_ATOM;
}

static Level
spell_function (const RefNode *node, GRand *rand, GString *text)
{
  append_word (ref_op_names[node->op], rand, text);
  for (guint i = 0; i < node->n_arguments; i++) {
    g_string_append (text,
        i == 0                          ? "("
            : ref_draw_chance (rand, 4) ? ", "
                                        : ",");
    spell (node->arguments[i], LEVEL_OR, rand, text);
  }
  g_string_append_c (text, ')');
  return LEVEL_ATOM;
}

static Level
spell_prefix (const RefNode *node, GRand *rand, GString *text)
{
  gsize start = g_string_append (text, operators[node->op].symbol)->len;

  spell (node->arguments[0], operators[node->op].right, rand, text);
  if (node->op == REF_NEG && text->str[start] != '-' &&
      starts_with_decibels (text->str + start))
    enclose (text, start);
  return operators[node->op].level;
}

static Level
spell_infix (const RefNode *node, GRand *rand, GString *text)
{
  spell (node->arguments[0], operators[node->op].left, rand, text);
  for (guint i = 1; i < node->n_arguments; i++) {
    RefOp op = i == 1 ? node->op : node->second_op;

    g_string_append_printf (
        text, ref_draw_chance (rand, 6) ? " %s " : "%s", operators[op].symbol);
    spell (node->arguments[i], operators[op].right, rand, text);
  }
  return operators[node->op].level;
}

static void
spell (const RefNode *node, Level least, GRand *rand, GString *text)
{
  gboolean has_name =
      node->kind == REF_NODE_CALL && !ref_op_is_logic (node->op);
  gsize start = text->len;
  Level level;

  if (node->n_arguments == 0)
    level = spell_leaf (node, rand, text);
  else if (!operators[node->op].symbol ||
      (has_name && ref_draw_chance (rand, 8)))
    level = spell_function (node, rand, text);
  else if (node->n_arguments == 1)
    level = spell_prefix (node, rand, text);
  else
    level = spell_infix (node, rand, text);
  if (level < least)
    enclose (text, start);
}

void
ref_spell_formula (const RefNode *root, GRand *rand, GString *text)
{
  spell (root, LEVEL_OR, rand, text);
}
