/* expr: formulas, which the parser has turned into calls of other steps. */
#include "engine/steps/function.h"
#include "engine/steps/operands.h"

static const GvNode *
node_at (const GvStep *step, guint index)
{
  return &g_array_index (step->nodes, GvNode, index);
}

static gboolean
follows_the_element (const GvNode *node)
{
  return node->kind == GV_NODE_I ||
      (node->kind == GV_NODE_X && !node->is_indexed);
}

/* The length of the result's vector, or 0 if it is computed for each element.
 */
static guint
count_components (const GvStep *step)
{
  gboolean follows = FALSE;
  guint count = 0;

  for (guint i = 0; i < step->nodes->len; i++) {
    count += node_at (step, i)->ends_formula;
    follows |= follows_the_element (node_at (step, i));
  }
  return count == 1 && follows ? 0 : count;
}

static gboolean
check_node (const GvNode *node, const GvLayout *layout, guint components,
    GError **error)
{
  const gsize length = gv_layout_length (layout);

  /* On (H, W), `col` would count the rows. */
  if ((node->kind == GV_NODE_ROW || node->kind == GV_NODE_COL) &&
      layout->rank < 3)
    return gv_fail (error, GV_ERROR_STREAM,
        "`row` and `col` need video or tensors of (H, W, C); put `video` first "
        "if the value is (H, W), or write `i` for the index in a vector");
  if (!gv_side_is_known (length))
    return TRUE;
  if (components > 0 && length > 1 && follows_the_element (node))
    return gv_fail (error, GV_ERROR_STREAM,
        "each of several formulas gives one element of the result, so `x` and "
        "`i` would be ambiguous; write x[0] to x[%zu]",
        length - 1);
  if (node->is_indexed &&
      (node->element >= (gint64) length || node->element < -(gint64) length))
    return gv_fail (error, GV_ERROR_STREAM,
        "[%" G_GINT64_FORMAT "] is outside the vector, which has %zu "
        "element%s; count from 0, or give the input more, by its caps or the "
        "`length` property",
        node->element, length, length == 1 ? "" : "s");
  return TRUE;
}

static void
imply_length (const GvNode *node, GvForecast *forecast)
{
  if (node->kind == GV_NODE_OPERAND && !node->is_indexed &&
      gv_operand_length (node->operand, forecast->layout.media) > 1) {
    gv_forecast_imply_length (
        forecast, gv_operand_length (node->operand, forecast->layout.media));
  }
}

/* From the elements that the formulas name. */
static void
imply_input (const GvStep *step, guint components, GvForecast *forecast)
{
  for (guint i = 0; i < step->nodes->len; i++) {
    const GvNode *node = node_at (step, i);

    if (node->is_indexed)
      gv_forecast_imply_element (forecast, node->element);
    else if (components > 0 && follows_the_element (node))
      gv_forecast_imply_length (forecast, 1);
  }
  forecast->infers &= components == 0;
}

static GvHint
forecast_node (const GvStep *step, const GvNode *node, const GvHint *earlier,
    GvForecast *forecast)
{
  GvHint args[GV_MAX_ARGS] = {{0}};

  if (node->kind == GV_NODE_X)
    return GV_HINT_OF_VALUE;
  if (node->kind == GV_NODE_OPERAND)
    return gv_hint_of_operand (node->operand);
  if (node->kind != GV_NODE_CALL)
    return (GvHint){0, TRUE};

  for (guint i = 0; i < gv_step_info_n_args (node->function); i++) {
    args[i] = earlier[node->args[i]];
    if (i == 0 || !(node->function->flags & GV_STEP_LOOKS_UP))
      imply_length (node_at (step, node->args[i]), forecast);
  }
  return gv_function_forecast (node->function, args, forecast);
}

static gboolean
shape_expr (const GvStep *step, GvForecast *forecast, GError **error)
{
  const guint components = count_components (step);
  g_autofree GvHint *hints = g_new0 (GvHint, step->nodes->len);

  imply_input (step, components, forecast);
  for (guint i = 0; i < step->nodes->len; i++) {
    const GvNode *node = node_at (step, i);

    if (!check_node (node, &forecast->layout, components, error))
      return FALSE;
    hints[i] = forecast_node (step, node, hints, forecast);
    forecast->suits_integers &= hints[i].is_integer;
  }
  if (components > 0)
    gv_forecast_set_length (forecast, components);
  return TRUE;
}

/* The coordinate on the axis @depth from the vector's. */
static GvTerm
coordinate (GvBuilder *builder, guint depth)
{
  return (GvTerm){
      gv_build_coord (builder, gv_index_along (builder->before.rank - depth))};
}

/* @component is the element of the result that the formula gives. */
static GvTerm
write_node (GvBuilder *builder, const GvNode *node, const GvTerm *earlier,
    gssize component)
{
  const gssize length = (gssize) gv_layout_length (&builder->before);
  const gssize element =
      node->is_indexed ? (node->element + length) % length : component;
  GvTerm args[GV_MAX_ARGS];

  switch (node->kind) {
    case GV_NODE_X:
      return gv_term_of_value (builder, element);
    case GV_NODE_OPERAND:
      return (GvTerm){.operand = node->operand,
          .meets = node->is_indexed ? &builder->before : &builder->after,
          .element = element};
    case GV_NODE_I:
      return coordinate (builder, 0);
    case GV_NODE_COL:
      return coordinate (builder, 1);
    case GV_NODE_ROW:
      return coordinate (builder, 2);
    default:
      for (guint i = 0; i < gv_step_info_n_args (node->function); i++)
        args[i] = earlier[node->args[i]];
      return gv_function_call (node->function, builder, args);
  }
}

/* In one type: their own if they share it, so that a shuffle stays narrow. */
static guint
store_results (GvBuilder *builder, const GvTerm *results, guint count)
{
  const GvType domain = gv_terms_domain (builder, results, count, TRUE);
  g_autofree GvValue *values = g_new0 (GvValue, count);
  gboolean share_type = TRUE;

  for (guint i = 0; i < count; i++) {
    values[i] = gv_term_bind (builder, &results[i], domain);
    share_type &= values[i].type == values[0].type;
  }
  if (!share_type)
    values[0] = gv_build_cast (builder, values[0], domain);
  return gv_build_finish (builder, values, count);
}

static void
write_expr (const GvStep *step, GvBuilder *builder)
{
  const guint components = count_components (step);
  g_autofree GvTerm *terms = g_new0 (GvTerm, step->nodes->len);
  g_autofree GvTerm *results = g_new0 (GvTerm, MAX (components, 1));
  guint count = 0;

  gv_build_open (
      builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, components > 0));
  for (guint i = 0; i < step->nodes->len; i++) {
    const GvNode *node = node_at (step, i);

    terms[i] = write_node (
        builder, node, terms, components ? (gssize) count : GV_EACH);
    if (node->ends_formula)
      results[count++] = terms[i];
  }
  builder->value = store_results (builder, results, count);
}

static const GvParameter formulas[] = {
    {"FORMULA[;FORMULA...][:NAME=OPERAND...]", GV_TAKES_FORMULAS}, {NULL}};

const GvStepInfo gv_formula_steps[] = {
    {"expr", formulas, 0, shape_expr, write_expr},
    {NULL},
};
