#include "engine/language/parser.h"

#include <string.h>

#include "engine/language/expression.h"
#include "engine/language/tokens.h"
#include "engine/steps/table.h"

#define SPACES " \t\r\n"

typedef struct {
  const GvChainSpec *spec;
  GvChain *chain;
  gboolean used_operand, used_matrix;
} Parser;

typedef const gchar *const *Arguments;

static gboolean
has_operand_property (const GvChainSpec *spec)
{
  return spec->operand && spec->operand[strspn (spec->operand, " \t\r\n")];
}

static gboolean
refuse_usage (const GvStep *step, GError **error)
{
  g_autofree gchar *usage = gv_step_info_usage (step->info);

  if (!step->info->parameters)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "it takes no argument; remove what follows its name");
  return gv_fail (error, GV_ERROR_SETTINGS, "write it as %s", usage);
}

static gboolean
take_operand_property (
    Parser *parser, const GvStep *step, GvOperand *operand, GError **error)
{
  const GvChainSpec *spec = parser->spec;
  const gchar *text = spec->mixing ? "sink_1" : "0";

  if (has_operand_property (spec)) {
    text = spec->operand;
    parser->used_operand = TRUE;
  } else if (!spec->mixing && !(step->info->flags & GV_STEP_DEFAULTS_TO_ZERO)) {
    return gv_fail (error, GV_ERROR_SETTINGS,
        "it needs an operand; write one, as in %s:2, or set the `operand` "
        "property",
        step->info->name);
  }

  g_auto (GStrv) tokens = gv_tokens_split (text);
  if (gv_tokens_operand (
          (Arguments) tokens, g_strv_length (tokens), operand, error))
    return TRUE;
  g_prefix_error (error, "the `operand` property: ");
  return FALSE;
}

static gboolean
take_matrix_property (
    Parser *parser, const GvStep *step, GvOperand *operand, GError **error)
{
  if (!parser->spec->matrix)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "it needs a matrix; write %s:@FILE, or set the `matrix` property",
        step->info->name);
  operand->kind = GV_OPERAND_ARRAY;
  operand->array = gv_array_ref (parser->spec->matrix);
  parser->used_matrix = TRUE;
  return TRUE;
}

static void
add_number (GvOperand *operand, GvNumber number)
{
  if (!operand->numbers)
    operand->numbers = g_array_new (FALSE, FALSE, sizeof (GvNumber));
  operand->kind = GV_OPERAND_NUMBERS;
  g_array_append_val (operand->numbers, number);
}

static gboolean
parse_whole (const gchar *token, gint64 min, gint64 max, GvOperand *operand,
    GError **error)
{
  gint64 whole;

  if (!gv_token_whole (token, min, max, &whole, error))
    return FALSE;
  add_number (operand, gv_number_from_integer (whole));
  return TRUE;
}

static gboolean
parse_sides (const gchar *token, const GvParameter *parameter,
    GvOperand *operand, GError **error)
{
  g_auto (GStrv) sides = g_strsplit_set (
      *token ? token : " ", "xX", parameter->syntax == GV_TAKES_SIZE ? 2 : 3);

  for (guint i = 0; sides[i]; i++) {
    if (!parse_whole (g_strstrip (sides[i]), parameter->min, parameter->max,
            operand, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
parse_token (GvStep *step, guint index, const gchar *token, GError **error)
{
  const GvParameter *parameter = &step->info->parameters[index];
  GvOperand *operand = gv_step_add_operand (step, index);
  GvNumber number;

  switch (parameter->syntax) {
    case GV_TAKES_NUMBER:
      if (!gv_token_number (token, &number, error))
        return FALSE;
      add_number (operand, number);
      return TRUE;
    case GV_TAKES_AXIS:
      operand->kind = GV_OPERAND_TEXT;
      return g_ascii_strcasecmp (token, "all") == 0 ||
          parse_whole (token, parameter->min, parameter->max, operand, NULL) ||
          gv_fail (error, GV_ERROR_SETTINGS,
              "an axis is `all`, or a whole number from -1, the vector, down "
              "to "
              "%d; write several as in %s:-3:-2",
              (gint) parameter->min, step->info->name);
    case GV_TAKES_WHOLE:
      return parse_whole (
          token, parameter->min, parameter->max, operand, error);
    case GV_TAKES_END:
      return !*token ||
          parse_whole (token, G_MININT64, G_MAXINT64, operand, error);
    case GV_TAKES_SIDES:
      return parse_sides (token, parameter, operand, error);
    case GV_TAKES_SIZE:
      return parse_sides (token, parameter, operand, error) &&
          (operand->numbers->len == 2 || refuse_usage (step, error));
    case GV_TAKES_CHOICE:
      number = gv_number_from_integer (
          gv_token_lookup (token, parameter->choices, parameter->name, error));
      add_number (operand, number);
      return number.integer >= 0;
    case GV_TAKES_TYPE:
      operand->kind = GV_OPERAND_TYPE;
      return gv_token_type (token, &operand->type, error);
    case GV_TAKES_ARRAY:
    case GV_TAKES_MATRIX:
    case GV_TAKES_SOURCE:
      operand->kind = parameter->syntax == GV_TAKES_SOURCE ? GV_OPERAND_TEXT
                                                           : GV_OPERAND_ARRAY;
      return (operand->path = gv_token_path (token, error)) != NULL;
    case GV_TAKES_NAME:
      operand->kind = GV_OPERAND_TEXT;
      operand->text = g_strdup (token);
      return gv_token_is_name (token) || refuse_usage (step, error);
    default:
      return gv_tokens_operand (&token, 1, operand, error);
  }
}

/* The index of the first key; they come last. */
static guint
find_keys (const GvParameter *parameters)
{
  guint index = 0;

  while (parameters && parameters[index].name &&
      parameters[index].presence != GV_KEY)
    index++;
  return index;
}

static gboolean
parse_key (GvStep *step, const gchar *argument, GError **error)
{
  const GvParameter *parameters = step->info->parameters;
  const guint first = find_keys (parameters);
  const gchar *equals = strchr (argument, '=');
  g_autofree gchar *name = g_strndup (argument, (gsize) (equals - argument));
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = first; parameters[i].name; i++)
    g_ptr_array_add (names, (gpointer) parameters[i].name);
  g_ptr_array_add (names, NULL);

  const gint key = gv_token_lookup (
      g_strchomp (name), (Arguments) names->pdata, "key", error);
  if (key < 0)
    return FALSE;
  if (gv_step_operand (step, first + key)->kind)
    return gv_fail (error, GV_ERROR_SETTINGS, "write `%s=` only once",
        parameters[first + key].name);
  if (parse_token (
          step, first + key, equals + 1 + strspn (equals + 1, SPACES), error))
    return TRUE;
  g_prefix_error (error, "%s: ", parameters[first + key].name);
  return FALSE;
}

/* Those from @index on have no argument. */
static gboolean
take_defaults (Parser *parser, GvStep *step, guint index, GError **error)
{
  for (; index < find_keys (step->info->parameters); index++) {
    const GvParameter *parameter = &step->info->parameters[index];

    if (parameter->presence == GV_REQUIRED)
      return refuse_usage (step, error);
    if (parameter->syntax == GV_TAKES_OPERAND)
      return take_operand_property (
          parser, step, gv_step_add_operand (step, index), error);
    if (parameter->syntax == GV_TAKES_MATRIX)
      return take_matrix_property (
          parser, step, gv_step_add_operand (step, index), error);
  }
  return TRUE;
}

/* @column is that of the first argument in op. */
static gboolean
parse_arguments (Parser *parser, GvStep *step, Arguments arguments,
    guint column, GError **error)
{
  const GvParameter *parameters = step->info->parameters;
  const guint n_placed = find_keys (parameters);
  guint next = 0;

  for (; *arguments; arguments++) {
    if (parameters && parameters[n_placed].name &&
        gv_token_is_key (*arguments)) {
      if (!parse_key (step, *arguments, error))
        return FALSE;
      continue;
    }
    if (!parameters || next == n_placed)
      return refuse_usage (step, error);
    if (parameters[next].syntax == GV_TAKES_FORMULAS)
      return gv_expression_parse (step, arguments, column, error);
    if (parameters[next].syntax == GV_TAKES_OPERAND)
      return gv_tokens_operand (arguments, g_strv_length ((gchar **) arguments),
          gv_step_add_operand (step, next), error);
    if (!parse_token (step, next, *arguments, error))
      return FALSE;
    next += parameters[next].presence != GV_REPEATED;
  }
  return take_defaults (parser, step, next, error);
}

static gboolean
note_inputs (Parser *parser, const GvStep *step, GError **error)
{
  if (step->info->flags & GV_STEP_STACKS && !parser->spec->mixing)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "it joins the inputs of gpuvecmix; use that element");
  for (guint i = 0; i < step->operands->len; i++) {
    const GvOperand *operand = step->operands->pdata[i];

    if (operand->kind != GV_OPERAND_STREAM)
      continue;
    if (!parser->spec->mixing)
      return gv_fail (error, GV_ERROR_SETTINGS,
          "sink_%u is an input of gpuvecmix; use that element, or another "
          "operand",
          operand->input);
    parser->chain->inputs |= 1u << operand->input;
  }
  return TRUE;
}

static const GvStepInfo *
parse_name (const gchar *text, GError **error)
{
  g_autofree gchar *name = g_strstrip (g_strndup (text, strcspn (text, ":,")));

  if (!*name)
    gv_fail (error, GV_ERROR_SETTINGS,
        "the step is empty; write one, or remove the comma");
  else if (g_ascii_isdigit (name[*name == '-']))
    gv_fail (error, GV_ERROR_SETTINGS,
        "a comma starts a new step; write numbers with a decimal point, and "
        "lists with colons");
  else
    return gv_token_step (name, FALSE, error);
  return NULL;
}

/* Only a formula's brackets hide commas, since a file's name may have one. */
static gsize
step_length (const GvStepInfo *info, const gchar *text)
{
  gsize length = strcspn (text, ":,");
  gint depth = 0;

  if (info && info->parameters && text[length] == ':' &&
      info->parameters[0].syntax == GV_TAKES_FORMULAS) {
    for (length++; text[length] && text[length] != ':' &&
         (text[length] != ',' || depth > 0);
         length++)
      depth += !!strchr ("([", text[length]) - !!strchr (")]", text[length]);
  }
  return length + strcspn (text + length, ",");
}

/* Moves *@rest to the end of the step. */
static gboolean
parse_step (Parser *parser, GvStep *step, const gchar **rest, GError **error)
{
  const gchar *start = *rest + strspn (*rest, SPACES);

  step->column = (guint) (start - parser->spec->op) + 1;
  step->info = parse_name (start, error);
  *rest = start + step_length (step->info, start);

  g_autofree gchar *text = g_strndup (start, (gsize) (*rest - start));
  step->text = gv_token_quote (g_strchomp (text));
  if (!step->info)
    return FALSE;

  g_auto (GStrv) tokens = gv_tokens_split (text);
  const gchar *first = text + strcspn (text, ":");
  first += *first ? 1 + strspn (first + 1, SPACES) : 0;
  return parse_arguments (parser, step, (Arguments) tokens + 1,
             step->column + (guint) (first - text), error) &&
      note_inputs (parser, step, error) &&
      (!step->info->check || step->info->check (step, error));
}

static gboolean
parse_steps (Parser *parser, GError **error)
{
  GPtrArray *steps = parser->chain->steps;
  const gchar *rest = parser->spec->op;

  do {
    if (steps->len == GV_MAX_STEPS)
      return gv_fail (error, GV_ERROR_SETTINGS,
          "op has more than %d steps; split it between two elements",
          GV_MAX_STEPS);

    GvStep *step = gv_step_new ();
    g_ptr_array_add (steps, step);
    step->number = steps->len;
    if (!parse_step (parser, step, &rest, error))
      return gv_step_blame (step, error);
  } while (*rest++ == ',');
  return TRUE;
}

static gboolean
check_size (const gchar *property, const gchar *text, GError **error)
{
  return !text || strnlen (text, GV_MAX_OP_SIZE + 1) <= GV_MAX_OP_SIZE ||
      gv_fail (error, GV_ERROR_SETTINGS,
          "%s is longer than 64 KiB; put long operands in files", property);
}

static gboolean
parse_chain (Parser *parser, GError **error)
{
  const GvChainSpec *spec = parser->spec;

  if (!spec->op || !*spec->op)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "op is empty; give at least one step, as in op=add:1");
  if (!check_size ("op", spec->op, error) ||
      !check_size ("operand", spec->operand, error) ||
      !parse_steps (parser, error))
    return FALSE;
  if (has_operand_property (spec) && !parser->used_operand)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "the `operand` property is set, but no step of op uses it; unset it, "
        "or write a step without its own operand");
  if (spec->matrix && !parser->used_matrix)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "the `matrix` property is set, but no step of op uses it; unset it, or "
        "write sgemv without a file");
  return TRUE;
}

GvChain *
gv_chain_parse (const GvChainSpec *spec, GError **error)
{
  g_autoptr (GvChain) chain = gv_chain_new ();
  Parser parser = {spec, chain};

  return parse_chain (&parser, error) ? g_steal_pointer (&chain) : NULL;
}
