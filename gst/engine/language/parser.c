/* The grammar of `op`: which arguments each step takes, and their defaults. */
#include "engine/language/chain.h"

#include <string.h>

#include "engine/language/tokens.h"

#define LARGEST_GROUP 65536

typedef struct {
  const GvChainSpec *spec;
  GvChain *chain;
  gboolean used_operand, used_matrix;
} Parser;

typedef const gchar *const *Arguments;

static guint
count_arguments (Arguments arguments)
{
  return g_strv_length ((gchar **) arguments);
}

static gboolean
has_operand_property (const GvChainSpec *spec)
{
  return spec->operand && spec->operand[strspn (spec->operand, " \t\r\n")];
}

static gboolean
parse_operand (Parser *parser, Arguments tokens, guint count,
    GvOperand *operand, GError **error)
{
  if (!gv_tokens_operand (tokens, count, operand, error))
    return FALSE;
  if (operand->kind != GV_OPERAND_STREAM)
    return TRUE;
  if (!parser->spec->mixing)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "sink_%u is an input of gpuvecmix; use that element, or another "
        "operand",
        operand->input);
  parser->chain->inputs |= 1u << operand->input;
  return TRUE;
}

static gboolean
parse_default_operand (Parser *parser, GvStep *step, GError **error)
{
  const GvChainSpec *spec = parser->spec;
  const gchar *text = spec->mixing ? "sink_1" : "0";

  if (has_operand_property (spec)) {
    text = spec->operand;
    parser->used_operand = TRUE;
  } else if (!spec->mixing && step->id != GV_STEP_ADD &&
      step->id != GV_STEP_ADDINC) {
    return gv_fail (error, GV_ERROR_SETTINGS,
        "it needs an operand; write one, as in %s:2, or set the `operand` "
        "property",
        gv_steps[step->id].name);
  }

  g_auto (GStrv) tokens = gv_tokens_split (text);
  if (parse_operand (parser, (Arguments) tokens, g_strv_length (tokens),
          &step->operand, error))
    return TRUE;
  g_prefix_error (error, "the `operand` property: ");
  return FALSE;
}

/* Splits KEY=VALUE, and returns the index of the key, which must be new. */
static gint
parse_key (const gchar *argument, const gchar *const *keys, guint *seen,
    const gchar **value, GError **error)
{
  const gchar *equals = argument + strcspn (argument, "=");
  g_autofree gchar *name = g_strndup (argument, (gsize) (equals - argument));
  const gint key = gv_token_lookup (g_strchomp (name), keys, "key", error);

  if (key < 0)
    return -1;
  if (!*equals || (*seen & (1u << key))) {
    gv_fail (error, GV_ERROR_SETTINGS,
        "write `%s=` with a value, and only once", keys[key]);
    return -1;
  }
  *seen |= 1u << key;
  *value = equals + 1 + strspn (equals + 1, " \t\r\n");
  return key;
}

static gboolean
is_key (const gchar *argument)
{
  return argument[0] != '@' && strchr (argument, '=');
}

static gboolean
parse_matrix (Parser *parser, GvStep *step, const gchar *file, GError **error)
{
  step->operand.kind = GV_OPERAND_ARRAY;
  if (file) {
    step->operand.path = gv_token_path (file, error);
    return step->operand.path != NULL;
  }
  if (!parser->spec->matrix)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "it needs a matrix; write sgemv:@FILE, or set the `matrix` property");
  step->operand.array = gv_array_ref (parser->spec->matrix);
  parser->used_matrix = TRUE;
  return TRUE;
}

static gboolean
parse_sgemv (Parser *parser, GvStep *step, Arguments arguments, GError **error)
{
  enum {
    ALPHA,
    BETA,
    Y
  };
  static const gchar *const keys[] = {"alpha", "beta", "y", NULL};
  const gchar *file = NULL;
  guint seen = 0;

  step->alpha = gv_number_from_integer (1);
  for (; *arguments; arguments++) {
    const gchar *value;

    if (!is_key (*arguments)) {
      if (file || **arguments != '@')
        return gv_fail (error, GV_ERROR_SETTINGS,
            "it takes one @FILE and the keys alpha=, beta= and y=, where y is "
            "one number, a file or a stream");
      file = *arguments;
      continue;
    }
    const gint key = parse_key (*arguments, keys, &seen, &value, error);
    if (key < 0 ||
        !(key == Y ? parse_operand (parser, &value, 1, &step->y, error)
                   : gv_token_number (value,
                         key == ALPHA ? &step->alpha : &step->beta, error)))
      return FALSE;
  }

  const gboolean has_y = step->y.kind != GV_OPERAND_NONE;
  if (!(seen & (1u << BETA)))
    step->beta = gv_number_from_integer (has_y);
  if (!has_y && (step->beta.kind == GV_NUMBER_PARAM || step->beta.real != 0))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "beta scales y, which is missing; add y=, or leave beta out");
  return parse_matrix (parser, step, file, error);
}

static gboolean
parse_group_size (const gchar *value, gsize local[2], GError **error)
{
  g_auto (GStrv) sides = g_strsplit_set (value, "xX", 2);

  return gv_token_count (sides[0] ? g_strstrip (sides[0]) : "", LARGEST_GROUP,
             &local[0], error) &&
      (!sides[1] ||
          gv_token_count (
              g_strstrip (sides[1]), LARGEST_GROUP, &local[1], error));
}

static gboolean
parse_kernel_key (
    GvStep *step, const gchar *argument, guint *seen, GError **error)
{
  enum {
    TYPE,
    LENGTH,
    DIMS,
    LOCAL
  };
  static const gchar *const keys[] = {"type", "length", "dims", "local", NULL};
  const gchar *value = NULL;
  const gint key = parse_key (argument, keys, seen, &value, error);
  gsize dims = step->kernel.dims;
  gboolean valid;

  if (key < 0)
    return FALSE;
  if (key == TYPE)
    valid = gv_token_type (value, &step->type, error);
  else if (key == LENGTH)
    valid = gv_token_count (
        value, GV_MAX_VECTOR_LENGTH, &step->kernel.length, error);
  else if (key == DIMS)
    valid = gv_token_count (value, 2, &dims, error);
  else
    valid = parse_group_size (value, step->kernel.local, error);
  step->kernel.dims = (guint) dims;
  if (!valid)
    g_prefix_error (error, "%s: ", keys[key]);
  return valid;
}

static gboolean
is_identifier (const gchar *name)
{
  return *name && !g_ascii_isdigit (*name) &&
      !name[strspn (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

static gboolean
parse_kernel (Parser *parser, GvStep *step, Arguments arguments, GError **error)
{
  GArray *operands = step->kernel.operands;
  guint seen = 0;

  if (count_arguments (arguments) < 2 || !is_identifier (arguments[1]))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "write kernel:@FILE:NAME, where NAME is a kernel function in the file");
  if (!(step->kernel.path = gv_token_path (arguments[0], error)))
    return FALSE;
  step->kernel.name = g_strdup (arguments[1]);
  step->kernel.dims = 1;

  for (arguments += 2; *arguments; arguments++) {
    if (is_key (*arguments)) {
      if (!parse_kernel_key (step, *arguments, &seen, error))
        return FALSE;
      continue;
    }
    g_array_set_size (operands, operands->len + 1);
    if (!parse_operand (parser, arguments, 1,
            &g_array_index (operands, GvOperand, operands->len - 1), error))
      return FALSE;
  }

  if (step->kernel.local[1] && step->kernel.dims != 2)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "local=NxM needs dims=2; add that, or write local=N");
  if (step->kernel.local[0] && !step->kernel.local[1])
    step->kernel.local[1] = 1;
  return TRUE;
}

static gboolean
parse_arguments (
    Parser *parser, GvStep *step, Arguments arguments, GError **error)
{
  const guint count = count_arguments (arguments);

  switch (gv_steps[step->id].syntax) {
    case GV_TAKES_OPERAND:
      return count
          ? parse_operand (parser, arguments, count, &step->operand, error)
          : parse_default_operand (parser, step, error);
    case GV_TAKES_BOUNDS:
      if (count != 2)
        return gv_fail (error, GV_ERROR_SETTINGS,
            "it takes two numbers; write clamp:LO:HI");
      return gv_token_number (arguments[0], &step->low, error) &&
          gv_token_number (arguments[1], &step->high, error);
    case GV_TAKES_TYPE:
      if (count != 1)
        return gv_fail (error, GV_ERROR_SETTINGS,
            "it takes one type; write, for example, cast:f32");
      return gv_token_type (arguments[0], &step->type, error);
    case GV_TAKES_MATRIX:
      return parse_sgemv (parser, step, arguments, error);
    case GV_TAKES_KERNEL:
      return parse_kernel (parser, step, arguments, error);
    default:
      return count == 0 ||
          gv_fail (error, GV_ERROR_SETTINGS,
              "it takes no argument; remove what follows its name");
  }
}

static gboolean
parse_name (const gchar *name, GvStepId *id, GError **error)
{
  const gchar *names[2 * GV_N_STEPS + 1] = {NULL};
  GvStepId ids[2 * GV_N_STEPS];
  guint count = 0;

  if (!name || !*name)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "the step is empty; write one, or remove the comma");
  if (g_ascii_isdigit (*name))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "a comma starts a new step; write numbers with a decimal point, and "
        "lists with colons");

  for (GvStepId step = 0; step < GV_N_STEPS; step++) {
    ids[count] = step;
    names[count++] = gv_steps[step].name;
    if (gv_steps[step].alias) {
      ids[count] = step;
      names[count++] = gv_steps[step].alias;
    }
  }
  const gint found = gv_token_lookup (name, names, "step", error);
  if (found >= 0)
    *id = ids[found];
  return found >= 0;
}

static gboolean
parse_steps (Parser *parser, GError **error)
{
  g_auto (GStrv) texts = g_strsplit (parser->spec->op, ",", GV_MAX_STEPS + 1);
  gsize column = 1;

  if (g_strv_length (texts) > GV_MAX_STEPS)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "op has more than %d steps; split it between two elements",
        GV_MAX_STEPS);

  for (guint i = 0; texts[i]; i++) {
    GvStep *step = gv_chain_add_step (parser->chain);

    step->column = (guint) (column + strspn (texts[i], " \t\r\n"));
    column += strlen (texts[i]) + 1;
    step->text = gv_token_quote (g_strstrip (texts[i]));

    g_auto (GStrv) tokens = gv_tokens_split (texts[i]);
    if (!parse_name (tokens[0], &step->id, error) ||
        !parse_arguments (parser, step, (Arguments) tokens + 1, error))
      return gv_step_blame (step, error);
  }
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
