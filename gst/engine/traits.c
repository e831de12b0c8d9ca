#include "engine/traits.h"

#include <string.h>

gboolean
gv_chain_has_step (const GvChain *chain, GvStepId id)
{
  for (guint i = 0; i < chain->steps->len; i++) {
    if (gv_chain_step (chain, i)->id == id)
      return TRUE;
  }
  return FALSE;
}

gboolean
gv_chain_names_type (const GvChain *chain, GvType type)
{
  for (guint i = 0; i < chain->steps->len; i++) {
    if (gv_chain_step (chain, i)->type == type)
      return TRUE;
  }
  return FALSE;
}

gboolean
gv_operand_is_integer (const GvOperand *operand)
{
  if (operand->kind == GV_OPERAND_ARRAY)
    return gv_type_is_integer (operand->array->type);
  for (guint i = 0; operand->numbers && i < operand->numbers->len; i++) {
    if (g_array_index (operand->numbers, GvNumber, i).kind != GV_NUMBER_INTEGER)
      return FALSE;
  }
  return TRUE;
}

gboolean
gv_step_is_exact (const GvStep *step)
{
  return (gv_steps[step->id].flags & GV_STEP_EXACT) &&
      gv_operand_is_integer (&step->operand) &&
      step->low.kind == GV_NUMBER_INTEGER &&
      step->high.kind == GV_NUMBER_INTEGER;
}

gboolean
gv_chain_is_exact (const GvChain *chain)
{
  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);

    if (!gv_step_is_exact (step) && step->id != GV_STEP_TENSOR &&
        step->id != GV_STEP_PLANAR && step->id != GV_STEP_FLATTEN)
      return FALSE;
  }
  return TRUE;
}

guint
gv_operand_shape (const GvArray *array, GvMedia media, gsize shape[GV_MAX_RANK])
{
  if (array->origin == GV_ARRAY_TEXT &&
      MIN (array->shape[0], array->shape[1]) == 1) {
    shape[0] = array->count;
    return 1;
  }
  memcpy (shape, array->shape, sizeof array->shape);
  if (media != GV_MEDIA_VIDEO || array->rank != 2)
    return array->rank;
  shape[2] = 1;
  return 3;
}

static gsize
last_axis (const GvOperand *operand, GvMedia media)
{
  gsize shape[GV_MAX_RANK];

  if (operand->kind == GV_OPERAND_NUMBERS)
    return operand->numbers->len;
  if (operand->kind != GV_OPERAND_ARRAY)
    return 1;

  const guint rank = gv_operand_shape (operand->array, media, shape);
  return rank ? shape[rank - 1] : 1;
}

static gsize
matrix_columns (const GvArray *matrix)
{
  if (matrix->origin == GV_ARRAY_RAW)
    return 0;
  return matrix->rank ? matrix->shape[matrix->rank - 1] : 1;
}

gsize
gv_chain_input_length (const GvChain *chain, GvMedia media)
{
  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);

    switch (step->id) {
      case GV_STEP_SGEMV:
        return matrix_columns (step->operand.array);
      case GV_STEP_KERNEL:
      case GV_STEP_PLANAR:
      case GV_STEP_FLATTEN:
        return 0;
      case GV_STEP_TENSOR:
        media = GV_MEDIA_TENSOR;
        break;
      default:
        /* A last axis of 1 suits every length. */
        if (last_axis (&step->operand, media) > 1)
          return last_axis (&step->operand, media);
    }
  }
  return 0;
}

static GvType
guess_type (const GvChain *chain)
{
  if (gv_chain_step (chain, 0)->id == GV_STEP_SGEMV)
    return GV_TYPE_F32;
  for (guint i = 0; i < chain->steps->len; i++) {
    if (!gv_step_is_exact (gv_chain_step (chain, i)))
      return GV_TYPE_NONE;
  }
  return GV_TYPE_I32;
}

static const GvStep *
find_leading_raw_matrix (const GvChain *chain)
{
  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);

    if (step->id == GV_STEP_KERNEL && step->kernel.length)
      break;
    if (step->id == GV_STEP_SGEMV)
      return step->operand.array->origin == GV_ARRAY_RAW ? step : NULL;
  }
  return NULL;
}

gboolean
gv_chain_untyped_layout (const GvChain *chain, GvType type, gsize length,
    GvLayout *layout, GError **error)
{
  const GvStep *raw = find_leading_raw_matrix (chain);

  if (type == GV_TYPE_NONE && (type = guess_type (chain)) == GV_TYPE_NONE)
    return gv_fail (error, GV_ERROR_STREAM,
        "the input has no type, and op does not imply one; set the `type` "
        "property, as in type=f32");
  if (length == 0)
    length = gv_chain_input_length (chain, GV_MEDIA_VECTORS);
  if (length == 0 && raw) {
    gv_fail (error, GV_ERROR_STREAM,
        "the raw file %s does not say how wide the matrix is; set the `length` "
        "property",
        raw->operand.path);
    return gv_step_blame (raw, error);
  }
  *layout = gv_layout_vectors (type, MAX (length, 1));
  return TRUE;
}

/* Whether all @count numbers are 0 or @limit, and one is @limit. */
static gboolean
reach_only (const GvNumber *numbers, guint count, gint64 limit)
{
  gboolean reached = FALSE;

  for (guint i = 0; i < count; i++) {
    if (numbers[i].integer != limit && numbers[i].integer != 0)
      return FALSE;
    reached |= numbers[i].integer == limit;
  }
  return reached;
}

/* A ceiling of 1 or a floor of -1 would silence integer samples. */
static gboolean
has_unit_bounds (const GvStep *step)
{
  const GArray *numbers = step->operand.numbers;

  if (step->id == GV_STEP_CLAMP)
    return step->low.integer >= -1 && step->high.integer <= 1 &&
        step->low.integer < step->high.integer;
  return numbers && (step->id == GV_STEP_MIN || step->id == GV_STEP_MAX) &&
      reach_only ((const GvNumber *) numbers->data, numbers->len,
          step->id == GV_STEP_MIN ? 1 : -1);
}

gboolean
gv_chain_suits_audio (const GvChain *chain, GvType type)
{
  const GvStep *first = gv_chain_step (chain, 0);

  if (type == GV_TYPE_F64)
    return first->id == GV_STEP_CAST && first->type == GV_TYPE_F64;
  if (type == GV_TYPE_F32 || first->id == GV_STEP_CAST)
    return TRUE;

  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);
    const GvStepFlags flags = gv_steps[step->id].flags;

    if ((flags & GV_STEP_UNIT_SCALE) ||
        ((flags & GV_STEP_UNIT_SCALE_OPERAND) &&
            (!gv_step_is_exact (step) || has_unit_bounds (step))))
      return FALSE;
  }
  return TRUE;
}

GvOutcome
gv_chain_outcome (const GvChain *chain, GvMedia media, GvType type)
{
  GvOutcome outcome = {.type = type, .keeps_axes = TRUE};

  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);
    gsize length = step->kernel.length;

    if (step->type != GV_TYPE_NONE)
      outcome.type = step->type;
    if (step->id == GV_STEP_SGEMV) {
      const GvArray *matrix = step->operand.array;
      const gsize columns = matrix_columns (matrix);

      length = columns ? matrix->count / columns : G_MAXSIZE;
      if (outcome.reshapes || media == GV_MEDIA_VECTORS ||
          media == GV_MEDIA_TENSOR)
        outcome.type = GV_TYPE_F32;
    }
    if (length && outcome.keeps_axes)
      outcome.length = length;
    if (step->id == GV_STEP_PLANAR || step->id == GV_STEP_FLATTEN || length) {
      outcome.is_planar = step->id == GV_STEP_PLANAR && outcome.keeps_axes;
      outcome.keeps_axes &= length != 0;
    }
    outcome.reshapes |= step->id == GV_STEP_TENSOR || !outcome.keeps_axes;
  }
  return outcome;
}

static gboolean
is_sample_type (GvType type)
{
  return type == GV_TYPE_I8 || type == GV_TYPE_I16 || type == GV_TYPE_I32 ||
      type == GV_TYPE_F32 || type == GV_TYPE_F64;
}

GvLayout
gv_output_layout (const GvLayout *input, GvType type, gsize length)
{
  GvLayout output = *input;

  output.type = type;
  output.shape[output.rank - 1] = length;
  if (input->media == GV_MEDIA_AUDIO && !is_sample_type (type))
    output.media = GV_MEDIA_VECTORS;
  if (input->media != GV_MEDIA_VIDEO ||
      (type == input->type && length == gv_layout_length (input)))
    return output;

  if ((length == 1 && (type == GV_TYPE_U8 || type == GV_TYPE_U16)) ||
      (length == 3 && type == GV_TYPE_U8)) {
    output.pixel_length = (guint) length;
    for (guint8 c = 0; c < 4; c++)
      output.order[c] = c;
  } else {
    output.media = GV_MEDIA_TENSOR;
  }
  return output;
}
