#include "engine/language/likeness.h"

#include "engine/steps/operands.h"

static GvSyntax
syntax_of (const GvStep *step, const GvOperand *operand)
{
  return step->info->parameters[operand->parameter].syntax;
}

static gboolean
is_value (const GvStep *step, const GvOperand *operand)
{
  const GvSyntax syntax = syntax_of (step, operand);

  return (operand->kind == GV_OPERAND_NUMBERS ||
             operand->kind == GV_OPERAND_ARRAY) &&
      (syntax == GV_TAKES_OPERAND || syntax == GV_TAKES_VALUE ||
          syntax == GV_TAKES_NUMBER || syntax == GV_TAKES_ARRAY ||
          syntax == GV_TAKES_MATRIX || syntax == GV_TAKES_FORMULAS);
}

gboolean
gv_step_is_tunable (const GvStep *step)
{
  gboolean has_values = FALSE;

  for (guint i = 0; i < step->operands->len; i++)
    has_values |= is_value (step, step->operands->pdata[i]);
  return has_values && !(step->info->flags & GV_STEP_NEEDS_KERNELS);
}

/* A function takes a number as it takes a list, and the vector's length gives
 * a matrix its shape. */
static void
outline_value (GString *text, const GvStep *step, const GvOperand *operand)
{
  const gsize count =
      operand->numbers ? operand->numbers->len : operand->array->count;
  const GvStepFlags kind =
      step->info->flags & (GV_STEP_FUNCTION | GV_STEP_LOOKS_UP);
  gsize shape[GV_MAX_RANK] = {count};

  if (count == 1 ||
      (kind == GV_STEP_FUNCTION &&
          count == gv_operand_length (operand, GV_MEDIA_AUDIO)))
    return;

  const guint rank =
      operand->numbers || syntax_of (step, operand) == GV_TAKES_MATRIX
      ? 1
      : gv_operand_own_shape (operand, shape);
  g_string_append_printf (text, " %u of", operand->parameter);
  for (guint axis = 0; axis < rank; axis++)
    g_string_append_printf (text, " %zu", shape[axis]);
}

static void
outline_setting (GString *text, const GvOperand *operand)
{
  g_string_append_printf (text, " %u is %d %u %d %s", operand->parameter,
      operand->kind, operand->input, operand->type,
      operand->text ? operand->text : "");
  for (guint i = 0; operand->numbers && i < operand->numbers->len; i++)
    g_string_append_printf (text, " %a", gv_operand_number (operand, i).real);
}

static void
outline_node (GString *text, const GvStep *step, const GvNode *node)
{
  guint operand = 0;

  g_ptr_array_find (step->operands, node->operand, &operand);
  g_string_append_printf (text, " (%d %u %s %d %" G_GINT64_FORMAT " %d",
      node->kind, operand, node->function ? node->function->name : "",
      node->is_indexed, node->element, node->ends_formula);
  for (guint i = 0; i < GV_MAX_ARGS; i++)
    g_string_append_printf (text, " %u", node->args[i]);
}

/* All but the values. */
static gchar *
outline (const GvStep *step)
{
  GString *text = g_string_new (step->info->name);

  for (guint i = 0; i < step->operands->len; i++) {
    const GvOperand *operand = step->operands->pdata[i];

    if (is_value (step, operand))
      outline_value (text, step, operand);
    else
      outline_setting (text, operand);
  }
  for (guint i = 0; i < step->nodes->len; i++)
    outline_node (text, step, &g_array_index (step->nodes, GvNode, i));
  return g_string_free (text, FALSE);
}

gboolean
gv_chains_are_alike (const GvChain *a, const GvChain *b)
{
  gboolean alike = a->steps->len == b->steps->len;

  for (guint i = 0; alike && i < a->steps->len; i++) {
    g_autofree gchar *one = outline (gv_chain_step (a, i));
    g_autofree gchar *other = outline (gv_chain_step (b, i));

    alike = g_str_equal (one, other);
  }
  return alike;
}
