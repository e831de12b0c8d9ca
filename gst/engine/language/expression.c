#include "engine/language/expression.h"

#include <string.h>

#include "engine/language/bindings.h"
#include "engine/language/tokens.h"
#include "engine/steps/table.h"

#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define QUOTED_LENGTH 16

/* Python's, from the loosest. */
typedef enum {
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_NOT,
  LEVEL_COMPARISON,
  LEVEL_SUM,
  LEVEL_PRODUCT,
  LEVEL_SIGN,
  LEVEL_POWER,
} Level;

typedef struct {
  const gchar *symbol;
  Level level;
  const gchar *step;
} Operator;

/* Each comes before those that it starts with. */
static const Operator operators[] = {{"||", LEVEL_OR, "max"},
    {"&&", LEVEL_AND, "min"}, {"<=", LEVEL_COMPARISON, "le"},
    {">=", LEVEL_COMPARISON, "ge"}, {"==", LEVEL_COMPARISON, "eq"},
    {"!=", LEVEL_COMPARISON, "ne"}, {"<", LEVEL_COMPARISON, "lt"},
    {">", LEVEL_COMPARISON, "gt"}, {"+", LEVEL_SUM, "add"},
    {"-", LEVEL_SUM, "sub"}, {"**", LEVEL_POWER, "pow"},
    {"*", LEVEL_PRODUCT, "mul"}, {"//", LEVEL_PRODUCT, "floordiv"},
    {"/", LEVEL_PRODUCT, "div"}, {"%", LEVEL_PRODUCT, "mod"}};

static const gchar *const own_names[] = {[GV_NODE_X] = "x",
    [GV_NODE_I] = "i",
    [GV_NODE_COL] = "col",
    [GV_NODE_ROW] = "row",
    [GV_NODE_OPERAND] = NULL};

/* After the first failure the rest of the text is skipped, and every function
 * gives some node. */
typedef struct {
  GvStep *step;
  GvBindings *bindings;
  const gchar *text, *rest;
  guint column;
  guint n_operations, depth;
  GError *error;
} Parser;

static guint parse_level (Parser *parser, Level level);

/* Takes @cause. */
static void
blame (Parser *parser, const gchar *place, GError *cause)
{
  const gsize length = strnlen (place, QUOTED_LENGTH + 1);

  if (!parser->error) {
    gv_fail (&parser->error, GV_ERROR_SETTINGS, "at position %u%s%.*s%s: %s",
        parser->column + (guint) (place - parser->text),
        length ? " (`" : ", where the formula ends", QUOTED_LENGTH, place,
        length > QUOTED_LENGTH ? "...`)"
            : length           ? "`)"
                               : "",
        cause->message);
  }
  parser->rest += strlen (parser->rest);
  g_error_free (cause);
}

static void G_GNUC_PRINTF (3, 4)
    fail (Parser *parser, const gchar *place, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  blame (parser, place,
      g_error_new_valist (GV_ERROR, GV_ERROR_SETTINGS, format, arguments));
  va_end (arguments);
}

static void
skip (Parser *parser, gsize length)
{
  parser->rest += length;
  while (g_ascii_isspace (*parser->rest))
    parser->rest++;
}

static gboolean
take (Parser *parser, gchar symbol)
{
  const gboolean found = *parser->rest == symbol;

  skip (parser, found);
  return found;
}

static void
count_operation (Parser *parser)
{
  if (++parser->n_operations > GV_MAX_OPERATIONS)
    fail (parser, parser->rest,
        "it has more than %d operations; split it into several steps",
        GV_MAX_OPERATIONS);
}

static GvNode *
node_at (const Parser *parser, guint index)
{
  return &g_array_index (parser->step->nodes, GvNode, index);
}

static guint
add_node (Parser *parser, GvNode node)
{
  return g_array_append_val (parser->step->nodes, node)->len - 1;
}

static guint
add_call (Parser *parser, const gchar *name, guint a, guint b)
{
  return add_node (parser,
      (GvNode){GV_NODE_CALL, .function = gv_steps_find (name), .args = {a, b}});
}

static guint
add_literal (Parser *parser, const gchar *token, const gchar *place)
{
  GvOperand *operand = gv_step_add_operand (parser->step, 0);
  GError *cause = NULL;

  if (!gv_tokens_operand (&token, 1, operand, &cause))
    blame (parser, place, cause);
  return add_node (parser, (GvNode){GV_NODE_OPERAND, operand});
}

/* 1 if @node is anything but 0, else 0. */
static guint
add_truth (Parser *parser, guint node)
{
  const GvStepInfo *function = node_at (parser, node)->function;

  if (function && (function->flags & GV_STEP_COMPARES))
    return node;
  return add_call (parser, "ne", node, add_literal (parser, "0", parser->rest));
}

/* Letters count too, for dB and so that 2x is an error. */
static gsize
number_length (const gchar *text)
{
  gsize length = 0;

  while (g_ascii_isalnum (text[length]) || text[length] == '.' ||
      (length > 0 && g_ascii_tolower (text[length - 1]) == 'e' &&
          (text[length] == '+' || text[length] == '-')))
    length++;
  return g_ascii_isdigit (*text) || *text == '.' ? length : 0;
}

static guint
parse_number (Parser *parser, const gchar *sign)
{
  const gchar *start = parser->rest;
  const gsize length = number_length (start);
  g_autofree gchar *token =
      g_strdup_printf ("%s%.*s", sign, (gint) length, start);

  skip (parser, length);
  return add_literal (parser, token, start);
}

/* Whether a minus before the text is the sign of a number. In -2**2 it is not,
 * but in a level it always is. */
static gboolean
takes_sign (const gchar *text)
{
  g_autofree gchar *number = g_strndup (text, number_length (text));
  const gchar *next = text + strlen (number);

  while (g_ascii_isspace (*next))
    next++;
  return *number &&
      (gv_token_is_level (number) || strncmp (next, "**", 2) != 0);
}

static void
open_bracket (Parser *parser, const gchar *bracket)
{
  if (++parser->depth > GV_MAX_BRACKETS)
    fail (parser, bracket,
        "it has more than %d levels of brackets; split it into several steps",
        GV_MAX_BRACKETS);
}

static void
refuse_rest (Parser *parser)
{
  const gchar *rest = parser->rest;
  static const gchar *const mistakes[][2] = {{"^", "write a power as **"},
      {"=", "write a comparison as =="}, {"&", "write && for and"},
      {"|", "write || for or"}, {"?", "write a choice as where(c,a,b)"},
      {")", "this bracket was not opened"},
      {",", "only a function takes commas; write numbers with a decimal point"},
      {"[", "only x and the name of an operand take an index"}};

  for (guint i = 0; i < G_N_ELEMENTS (mistakes); i++) {
    if (*rest == *mistakes[i][0])
      fail (parser, rest, "%s", mistakes[i][1]);
  }
  fail (parser, rest,
      "an operator is missing. There are: + - * / // %% ** < <= > >= == != && "
      "|| !");
}

static void
close_bracket (Parser *parser, const gchar *opener)
{
  parser->depth--;
  if (!*parser->rest || *parser->rest == ';')
    fail (parser, opener, "this bracket is not closed");
  else if (!take (parser, ')'))
    refuse_rest (parser);
}

static void
check_call (Parser *parser, const gchar *start, GvNode *call, guint count)
{
  const GvStepInfo *function = call->function;
  const guint wanted = gv_step_info_n_args (function);
  const GvNode *second = node_at (parser, call->args[1]);

  if (count != wanted) {
    fail (parser, start, "%s takes %u argument%s, not %u", function->name,
        wanted, wanted == 1 ? "" : "s", count);
  } else if ((function->flags & GV_STEP_LOOKS_UP) &&
      (!second->operand || second->operand->kind != GV_OPERAND_ARRAY ||
          second->is_indexed)) {
    fail (parser, start, "write %s(x,t), with :t=@FILE after the formula",
        function->name);
  } else if (function->flags & GV_STEP_CHOOSES) {
    call->args[0] = add_truth (parser, call->args[0]);
  }
}

static guint
parse_call (Parser *parser, const gchar *start, const gchar *name)
{
  const gchar *opener = parser->rest;
  GError *cause = NULL;
  GvNode call = {GV_NODE_CALL, .function = gv_token_step (name, TRUE, &cause)};
  guint count = 0;

  if (!call.function) {
    blame (parser, start, cause);
    return add_node (parser, (GvNode){GV_NODE_X});
  }
  skip (parser, 1);
  count_operation (parser);
  open_bracket (parser, opener);
  do {
    const guint argument = parse_level (parser, LEVEL_OR);

    if (count < GV_MAX_ARGS)
      call.args[count] = argument;
    count++;
  } while (take (parser, ','));
  close_bracket (parser, opener);
  check_call (parser, start, &call, count);
  return add_node (parser, call);
}

static void
parse_index (Parser *parser, GvNode *node)
{
  const gchar *opener = parser->rest;
  const gsize length = strcspn (opener, "]");
  g_autofree gchar *text = g_strstrip (g_strndup (opener + 1, length - 1));

  node->is_indexed = TRUE;
  if (opener[length] &&
      gv_token_whole (text, G_MININT32, G_MAXINT32, &node->element, NULL))
    skip (parser, length + 1);
  else
    fail (parser, opener, "an index is a whole number in brackets, as in x[0]");
}

static guint
parse_name (Parser *parser)
{
  const gchar *start = parser->rest;
  g_autofree gchar *name =
      g_ascii_strdown (start, (gssize) strspn (start, WORD));
  GvNode node = {GV_NODE_X};
  GError *cause = NULL;

  skip (parser, strlen (name));
  if (*parser->rest == '(')
    return parse_call (parser, start, name);

  while (own_names[node.kind] && !g_str_equal (own_names[node.kind], name))
    node.kind++;
  if (node.kind == GV_NODE_OPERAND &&
      !(node.operand = gv_bindings_use (parser->bindings, name, &cause)))
    blame (parser, start, cause);
  if (*parser->rest == '[' && (node.kind == GV_NODE_X || node.operand))
    parse_index (parser, &node);
  return add_node (parser, node);
}

static guint
parse_primary (Parser *parser)
{
  const gchar *start = parser->rest;

  if (number_length (start) > 0)
    return parse_number (parser, "");
  if (strspn (start, WORD) > 0)
    return parse_name (parser);
  if (!take (parser, '(')) {
    fail (parser, start, "%s",
        *start == '@'
            ? "give the file a name, and write :NAME=@FILE after the formula"
            : *start == '!' ? "put ! and what it denies in brackets"
                            : "a number, a name or a bracket is missing");
    return add_node (parser, (GvNode){GV_NODE_X});
  }

  open_bracket (parser, start);
  const guint inside = parse_level (parser, LEVEL_OR);
  close_bracket (parser, start);
  return inside;
}

static guint
parse_prefixed (Parser *parser, Level level)
{
  if (level <= LEVEL_NOT && take (parser, '!')) {
    count_operation (parser);

    const guint denied = parse_level (parser, LEVEL_NOT);
    return add_call (
        parser, "eq", denied, add_literal (parser, "0", parser->rest));
  }
  if (take (parser, '+')) {
    count_operation (parser);
    return parse_level (parser, LEVEL_SIGN);
  }
  if (!take (parser, '-'))
    return parse_primary (parser);
  if (takes_sign (parser->rest))
    return parse_number (parser, "-");
  count_operation (parser);
  return add_call (parser, "neg", parse_level (parser, LEVEL_SIGN), 0);
}

static const Operator *
take_operator (Parser *parser, Level level)
{
  for (guint i = 0; i < G_N_ELEMENTS (operators); i++) {
    const gsize length = strlen (operators[i].symbol);

    if (strncmp (parser->rest, operators[i].symbol, length) != 0)
      continue;
    if (operators[i].level < level)
      return NULL;
    skip (parser, length);
    count_operation (parser);
    return &operators[i];
  }
  return NULL;
}

/* As much as has no operator looser than @level. */
static guint
parse_level (Parser *parser, Level level)
{
  guint left = parse_prefixed (parser, level);
  const Operator *next, *last = NULL;
  guint last_right = 0;

  while ((next = take_operator (parser, level))) {
    const guint right = parse_level (
        parser, next->level == LEVEL_POWER ? LEVEL_SIGN : next->level + 1);

    if (next->level <= LEVEL_AND) {
      left = add_truth (parser, left);
      left = add_call (parser, next->step, left, add_truth (parser, right));
    } else if (last && last->level == LEVEL_COMPARISON &&
        next->level == LEVEL_COMPARISON) {
      left = add_call (parser, "min", left,
          add_call (parser, next->step, last_right, right));
    } else {
      left = add_call (parser, next->step, left, right);
    }
    last = next;
    last_right = right;
  }
  return left;
}

/* The outermost that @text leaves open, or NULL. */
static const gchar *
find_open_bracket (const gchar *text)
{
  const gchar *opener = NULL;
  gint depth = 0;

  for (; *text; text++) {
    if (strchr ("([", *text) && depth++ == 0)
      opener = text;
    depth -= depth > 0 && strchr (")]", *text);
  }
  return depth > 0 ? opener : NULL;
}

gboolean
gv_expression_parse (
    GvStep *step, const gchar *const *arguments, guint column, GError **error)
{
  Parser parser = {step, NULL, arguments[0], arguments[0], column};
  const gchar *opener = arguments[1] ? find_open_bracket (parser.text) : NULL;

  /* It has swallowed the next step, whose arguments are no bindings. */
  if (opener) {
    fail (&parser, opener, "this bracket is not closed before the colon");
    g_propagate_error (error, parser.error);
    return FALSE;
  }

  g_autoptr (GvBindings) bindings =
      gv_bindings_parse (step, arguments + 1, own_names, error);
  if (!bindings)
    return FALSE;
  parser.bindings = bindings;
  for (;;) {
    const guint result = parse_level (&parser, LEVEL_OR);

    node_at (&parser, result)->ends_formula = TRUE;
    if (!take (&parser, ';'))
      break;
    count_operation (&parser);
  }
  if (*parser.rest)
    refuse_rest (&parser);
  if (!parser.error)
    return gv_bindings_check_all_used (bindings, error);
  g_propagate_error (error, parser.error);
  return FALSE;
}
