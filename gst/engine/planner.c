#include "engine/planner.h"

#include "engine/sources.h"
#include "engine/stager.h"
#include "engine/traits.h"

static gboolean
check_size (const GvLayout *layout, GError **error)
{
  gsize elements = 1;

  if (gv_layout_length (layout) > GV_MAX_VECTOR_LENGTH)
    return gv_fail (error, GV_ERROR_STREAM,
        "a vector of %zu elements is over the limit of 2^28; use a shorter "
        "length",
        gv_layout_length (layout));
  for (guint axis = 0; axis < layout->rank; axis++) {
    if (!g_size_checked_mul (&elements, elements, layout->shape[axis]) ||
        elements > GV_MAX_JOB_ELEMENTS)
      return gv_fail (error, GV_ERROR_STREAM,
          "a frame or tensor has more than 2^30 elements; use smaller ones");
  }
  return TRUE;
}

/* Samples and pixels keep their type through sgemv, and may turn to float. */
static gboolean
is_plain_data (const GvLayout *value)
{
  return value->media == GV_MEDIA_VECTORS || value->media == GV_MEDIA_TENSOR;
}

static gboolean
bind_stream (GvPlan *plan, guint input, const GvLayout *value, GvSource *source,
    GError **error)
{
  GvLayout *layout = &plan->inputs[input];

  if (layout->rank == 0) {
    const GvType type = layout->type;

    *layout = *value;
    layout->type = type;
    layout->media =
        gv_layout_is_framed (value) ? GV_MEDIA_TENSOR : GV_MEDIA_VECTORS;
  }
  if (!gv_layout_same_shape (layout, value) ||
      (layout->media == GV_MEDIA_VIDEO && !gv_layout_is_framed (value))) {
    g_autofree gchar *has = gv_layout_to_string (layout);
    g_autofree gchar *meets = gv_layout_to_string (value);

    return gv_fail (error, GV_ERROR_STREAM,
        "sink_%u carries %s, but meets %s; give it caps of the same shape",
        input, has, meets);
  }
  source->kind = GV_SOURCE_STREAM;
  source->stream = (GvPort){input, *layout};
  return TRUE;
}

static gboolean
bind_operand (GvPlan *plan, const GvOperand *operand, const GvLayout *value,
    GvType domain, GvSource *source, GError **error)
{
  if (operand->kind == GV_OPERAND_NONE)
    return TRUE;
  if (operand->kind == GV_OPERAND_STREAM)
    return bind_stream (plan, operand->input, value, source, error);
  return gv_source_broadcast (operand, value, domain, source, error);
}

static gboolean
is_float_stream (const GvPlan *plan, const GvOperand *operand)
{
  return operand->kind == GV_OPERAND_STREAM &&
      !gv_type_is_integer (plan->inputs[operand->input].type);
}

static gboolean
choose_domain (GvStager *stager, const GvStep *step, GError **error)
{
  const GvTypeInfo *type = &gv_types[stager->value.type];

  if (stager->domain != GV_TYPE_I64 ||
      (gv_step_is_exact (step) &&
          !is_float_stream (stager->plan, &step->operand)))
    return TRUE;
  if (type->size >= 4 && is_plain_data (&stager->value))
    return gv_fail (error, GV_ERROR_STREAM,
        "it computes in float, where %s values would lose digits; put cast:f32 "
        "or cast:f64 before it",
        type->name);
  gv_stager_add_cast (stager, GV_TYPE_F32);
  return TRUE;
}

static void
add_with_number (GvStager *stager, GvStepId id, GvNumber number)
{
  gv_stager_add_op (stager, id, (GvSource){GV_SOURCE_NUMBER, number});
}

static gboolean
plan_element_wise (GvStager *stager, const GvStep *step, GError **error)
{
  const GvNumber one = gv_number_from_integer (1);
  GvSource operand = {0};

  if (!choose_domain (stager, step, error) ||
      !bind_operand (stager->plan, &step->operand, &stager->value,
          stager->domain, &operand, error)) {
    gv_source_clear (&operand);
    return FALSE;
  }

  switch (step->id) {
    case GV_STEP_ADDINC:
      gv_stager_add_op (stager, GV_STEP_ADD, operand);
      gv_stager_begin_step (stager, step->text);
      G_GNUC_FALLTHROUGH;
    case GV_STEP_INC:
      add_with_number (stager, GV_STEP_ADD, one);
      break;
    case GV_STEP_CLAMP:
      add_with_number (stager, GV_STEP_MAX, step->low);
      add_with_number (stager, GV_STEP_MIN, step->high);
      break;
    default:
      gv_stager_add_op (stager, step->id, operand);
  }
  return TRUE;
}

static gboolean
plan_sgemv (GvStager *stager, const GvStep *step, GError **error)
{
  GvProduct product = {.alpha = step->alpha, .beta = step->beta};
  GvLayout result = stager->value;

  if (!gv_product_set_matrix (
          &product, &step->operand, gv_layout_length (&result), error))
    return FALSE;
  result.shape[result.rank - 1] = product.rows;
  if (is_plain_data (&result))
    result.type = GV_TYPE_F32;
  if (!check_size (&result, error) ||
      !bind_operand (
          stager->plan, &step->y, &result, GV_TYPE_F32, &product.y, error)) {
    gv_array_unref (product.matrix);
    gv_source_clear (&product.y);
    return FALSE;
  }

  gv_stager_add_product (stager, g_memdup2 (&product, sizeof product));
  stager->value = result;
  if (result.type == GV_TYPE_F64)
    gv_stager_add_cast (stager, GV_TYPE_F64);
  return TRUE;
}

static gboolean
plan_reshape (GvStager *stager, const GvStep *step, GError **error)
{
  GvLayout result = stager->value;

  if (!gv_layout_is_framed (&result))
    return gv_fail (error, GV_ERROR_STREAM,
        "it needs video or tensors, and the input is %s; remove the step",
        result.media == GV_MEDIA_AUDIO ? "audio" : "vectors");

  result.media = GV_MEDIA_TENSOR;
  if (step->id == GV_STEP_FLATTEN) {
    result.shape[0] = gv_layout_elements (&result);
    result.rank = 1;
    stager->reshaped = TRUE;
  } else if (step->id == GV_STEP_PLANAR) {
    const gsize height = gv_layout_side (&result, 2);
    const gsize width = gv_layout_side (&result, 1);
    const gsize planes = gv_layout_side (&result, 0);

    gv_stager_add_planar (stager, height * width, planes);
    result.rank = MAX (result.rank, 3);
    result.shape[result.rank - 3] = planes;
    result.shape[result.rank - 2] = height;
    result.shape[result.rank - 1] = width;
  }
  stager->value = result;
  return check_size (&result, error);
}

static GArray *
bind_kernel_operands (GvStager *stager, const GvStep *step, GError **error)
{
  const GArray *operands = step->kernel.operands;
  g_autoptr (GArray) sources = g_array_new (FALSE, TRUE, sizeof (GvSource));

  g_array_set_clear_func (sources, (GDestroyNotify) gv_source_clear);
  g_array_set_size (sources, operands->len);
  for (guint i = 0; i < operands->len; i++) {
    const GvOperand *operand = &g_array_index (operands, GvOperand, i);
    GvSource *source = &g_array_index (sources, GvSource, i);

    if (!(operand->kind == GV_OPERAND_STREAM
                ? bind_stream (stager->plan, operand->input, &stager->value,
                      source, error)
                : gv_source_whole (operand, source, error)))
      return NULL;
  }
  return g_steal_pointer (&sources);
}

static gboolean
plan_kernel (GvStager *stager, const GvStep *step, GError **error)
{
  const GvLayout *value = &stager->value;
  const gboolean is_frame = gv_layout_is_framed (value) &&
      gv_layout_elements (value) ==
          gv_layout_side (value, 2) * gv_layout_side (value, 1) *
              gv_layout_side (value, 0);
  GvLayout result = *value;

  if (step->kernel.dims == 2 && !is_frame)
    return gv_fail (error, GV_ERROR_STREAM,
        "dims=2 needs a video frame or an (H, W, C) tensor; leave it out");
  if (step->type != GV_TYPE_NONE)
    result.type = step->type;
  if (step->kernel.length)
    result.shape[result.rank - 1] = step->kernel.length;
  if (!check_size (&result, error))
    return FALSE;

  const GvUserKernel kernel = {
      .operands = bind_kernel_operands (stager, step, error),
      .length = gv_layout_length (value),
      .width = is_frame ? gv_layout_side (value, 1) : 0,
      .height = is_frame ? gv_layout_side (value, 2) : 0,
      .dims = step->kernel.dims,
      .local = {step->kernel.local[0], step->kernel.local[1]},
  };
  if (!kernel.operands)
    return FALSE;

  GvUserKernel *owned = g_memdup2 (&kernel, sizeof kernel);
  owned->path = g_strdup (step->kernel.path);
  owned->text = g_strdup (step->kernel.text);
  owned->name = g_strdup (step->kernel.name);
  gv_stager_add_kernel (stager, owned, &result);
  stager->value = result;
  return TRUE;
}

static gboolean
plan_step (GvStager *stager, const GvStep *step, GError **error)
{
  gv_stager_begin_step (stager, step->text);
  switch (step->id) {
    case GV_STEP_CAST:
      gv_stager_add_cast (stager, step->type);
      stager->value.type = step->type;
      return TRUE;
    case GV_STEP_SGEMV:
      return plan_sgemv (stager, step, error);
    case GV_STEP_TENSOR:
    case GV_STEP_PLANAR:
    case GV_STEP_FLATTEN:
      return plan_reshape (stager, step, error);
    case GV_STEP_KERNEL:
      return plan_kernel (stager, step, error);
    default:
      return plan_element_wise (stager, step, error);
  }
}

GvPlan *
gv_plan_chain (const GvChain *chain, const GvPlanSpec *spec, GError **error)
{
  g_autoptr (GvPlan) plan = gv_plan_new ();

  plan->wrap = spec->wrap;
  for (guint input = 0; input < GV_MAX_INPUTS; input++) {
    GvLayout *layout = &plan->inputs[input];

    if (!(chain->inputs & (1u << input)))
      continue;
    *layout = spec->inputs[input];
    if (layout->type == GV_TYPE_NONE)
      layout->type = plan->inputs[0].type;
    if (layout->rank && !check_size (layout, error))
      return NULL;
  }

  GvStager stager = gv_stager_start (plan, spec->fuse);
  for (guint i = 0; i < chain->steps->len; i++) {
    if (!plan_step (&stager, gv_chain_step (chain, i), error)) {
      gv_step_blame (gv_chain_step (chain, i), error);
      return NULL;
    }
  }

  const GvLayout *value = &stager.value;
  const GvLayout output = value->media == GV_MEDIA_TENSOR
      ? *value
      : gv_output_layout (
            &plan->inputs[0], value->type, gv_layout_length (value));
  gv_stager_finish (&stager, &output);
  return g_steal_pointer (&plan);
}
