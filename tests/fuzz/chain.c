/* The parser, and the planner after it. An input is a byte that picks the
 * stream, one that picks the other inputs, one of flags, and then `op`, a NUL
 * and `operand`. Files are read from the current folder only. */
#include "fuzz.h"

#include "engine/planner.h"
#include "engine/traits.h"

#include <string.h>

enum {
  MIXING = 1,
  UNFUSED = 2,
  WRAP = 4,
  WITH_MATRIX = 8,
  HEADER_SIZE = 3
};

/* A rank of 0 is untyped. */
static const GvLayout streams[] = {
    {GV_MEDIA_VECTORS},
    {GV_MEDIA_VECTORS, GV_TYPE_F32, 1, {3}},
    {GV_MEDIA_AUDIO, GV_TYPE_I16, 1, {3}},
    {GV_MEDIA_VIDEO, GV_TYPE_U8, 3, {4, 6, 3}, 4, {2, 1, 0, 3}},
    {GV_MEDIA_VIDEO, GV_TYPE_U8, 3, {4, 6, 3}, 3, {0, 1, 2}},
    {GV_MEDIA_VIDEO, GV_TYPE_U16, 3, {4, 6, 1}, 1},
    {GV_MEDIA_TENSOR, GV_TYPE_F16, 3, {4, 6, 3}},
    {GV_MEDIA_TENSOR, GV_TYPE_I64, 2, {4, 6}},
    {GV_MEDIA_VECTORS, GV_TYPE_F64, 1, {72}},
    {GV_MEDIA_VECTORS, GV_TYPE_U32, 1, {1}},
    {GV_MEDIA_AUDIO, GV_TYPE_F32, 1, {2}},
};

static gboolean
is_elsewhere (const gchar *path)
{
  return path && strchr (path, '/');
}

static gboolean
reads_elsewhere (const GvChain *chain)
{
  gboolean found = FALSE;

  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);
    const GArray *operands = step->kernel.operands;

    found |= is_elsewhere (step->operand.path) || is_elsewhere (step->y.path) ||
        is_elsewhere (step->kernel.path);
    for (guint k = 0; operands && k < operands->len; k++)
      found |= is_elsewhere (g_array_index (operands, GvOperand, k).path);
  }
  return found;
}

static void
check_ops (const GArray *ops, gsize elements)
{
  for (guint i = 0; i < ops->len; i++) {
    const GvOp *op = &g_array_index (ops, GvOp, i);
    const GvSource *source = &op->operand;

    g_assert_true (op->step <= GV_STEP_CAST);
    if (source->kind == GV_SOURCE_TABLE)
      g_assert_true (elements % (source->repeat * source->table->count) == 0);
    if (source->kind == GV_SOURCE_STREAM)
      g_assert_true (gv_layout_elements (&source->stream.layout) == elements);
  }
}

/* What back ends take on trust from plan.h, and index memory by. */
static void
check_stage (const GvPlan *plan, const GvStage *stage)
{
  const gsize in = gv_layout_elements (&stage->input.layout);
  const gsize out = gv_layout_elements (&stage->output.layout);
  const GvProduct *product = stage->product;

  g_assert_true (stage->input.slot != stage->output.slot);
  g_assert_true (gv_layout_item_size (&stage->input.layout) <=
      plan->item_size[stage->input.slot]);
  g_assert_true (gv_layout_item_size (&stage->output.layout) <=
      plan->item_size[stage->output.slot]);
  if (stage->kernel)
    return;

  check_ops (stage->before, in);
  check_ops (stage->after, out);
  if (product) {
    g_assert_true (product->matrix->count == product->rows * product->columns);
    g_assert_true (in * product->rows == out * product->columns);
  } else {
    g_assert_true (in == out);
  }
  if (stage->planes)
    g_assert_true (out % (stage->planes * stage->plane_size) == 0);
}

static void
plan_chain (const GvChain *chain, const uint8_t *header)
{
  g_autoptr (GError) error = NULL;
  GvPlanSpec spec = {
      .fuse = !(header[2] & UNFUSED), .wrap = !!(header[2] & WRAP)};

  for (guint input = 0; input < GV_MAX_INPUTS; input++) {
    if (chain->inputs & (1u << input))
      spec.inputs[input] = streams[header[input > 0] % G_N_ELEMENTS (streams)];
  }
  if (spec.inputs[0].rank == 0 &&
      !gv_chain_untyped_layout (
          chain, (header[2] >> 4) % GV_N_TYPES, 0, &spec.inputs[0], NULL))
    return;

  g_autoptr (GvPlan) plan = gv_plan_chain (chain, &spec, &error);
  fuzz_check_outcome (plan, error);
  if (!plan)
    return;
  g_free (gv_plan_to_string (plan));
  for (guint i = 0; i < plan->stages->len; i++)
    check_stage (plan, plan->stages->pdata[i]);

  /* Caps queries must foretell what the planner does. */
  const GvLayout *input = &spec.inputs[0];
  g_assert_true (gv_chain_outcome (chain, input->media, input->type).type ==
      plan->output.type);
}

static GvArray *
new_matrix (void)
{
  GvArray *matrix = gv_array_new (GV_TYPE_F64, 2, (const gsize[]){3, 3}, NULL);

  memset (matrix->data, 0, matrix->count * sizeof (gdouble));
  return matrix;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  if (size < HEADER_SIZE)
    return 0;

  const gchar *text = (const gchar *) data + HEADER_SIZE;
  const gsize length = size - HEADER_SIZE;
  g_autofree gchar *op = g_strndup (text, length);
  const gsize used = MIN (strlen (op) + 1, length);
  g_autofree gchar *operand = g_strndup (text + used, length - used);
  g_autoptr (GvArray) matrix = data[2] & WITH_MATRIX ? new_matrix () : NULL;
  const GvChainSpec spec = {op, operand, matrix, data[2] & MIXING};
  g_autoptr (GError) error = NULL;
  g_autoptr (GvChain) chain = gv_chain_parse (&spec, &error);

  fuzz_check_outcome (chain, error);
  if (!chain || reads_elsewhere (chain))
    return 0;

  const gboolean loaded = gv_chain_load (chain, FUZZ_MAX_VALUES, &error);
  fuzz_check_outcome (loaded ? chain : NULL, error);
  if (loaded)
    plan_chain (chain, data);
  return 0;
}
