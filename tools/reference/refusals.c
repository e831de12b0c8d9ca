#include "refusals.h"

static gboolean
has_floats (const RefStep *step)
{
  if (step->op == REF_EXPR)
    return ref_formulas_have_floats (step->formulas);
  if (step->op == REF_LUT)
    return !step->operand.integer;
  return step->op == REF_EMA || step->op == REF_FIR ||
      ref_step_needs_floats (step) || ref_step_weighs_pixels (step);
}

gboolean
ref_step_needs_cast (const RefStream *stream, const RefStep *step)
{
  gboolean stays_audio = ref_stream_after (stream, step).media == REF_AUDIO;

  return has_floats (step) && !ref_is_float (stream->type) &&
      ref_types[stream->type].size >= 4 &&
      !(stays_audio && stream->type == REF_I32);
}

/* A ceiling of 1 or a floor of -1, with no bound beyond those. */
static gboolean
has_unit_bounds (const RefStep *step)
{
  const RefNumber *values = step->operand.values;
  RefNumber limit = step->op == REF_MIN ? 1 : -1;
  gboolean reached = FALSE;

  if (step->op == REF_CLAMP)
    return values[0] >= -1 && step->second.values[0] <= 1 &&
        values[0] < step->second.values[0];
  if (step->op != REF_MIN && step->op != REF_MAX)
    return FALSE;
  for (gsize i = 0; i < ref_shape_count (&step->operand.shape); i++) {
    if (values[i] != 0 && values[i] != limit)
      return FALSE;
    reached |= values[i] == limit;
  }
  return reached;
}

/* Whether @op in floats means other things at other scales. */
static gboolean
minds_scale (RefOp op)
{
  return (op <= REF_CLAMP && op != REF_MUL &&
             ref_op_count_arguments (op) > 1) ||
      ref_op_compares (op) || (op >= REF_POW && op <= REF_SIGMOID);
}

static gboolean
formulas_want_float_audio (const RefFormulas *formulas)
{
  gboolean floats = ref_formulas_have_floats (formulas);

  for (RefOp op = 0; ref_op_is_arithmetic (op); op++) {
    gboolean bounds = op == REF_MIN || op == REF_MAX || op == REF_CLAMP;

    if ((bounds || (floats && minds_scale (op))) &&
        ref_formulas_use (formulas, op))
      return TRUE;
  }
  return FALSE;
}

gboolean
ref_chain_wants_float_audio (const GArray *steps)
{
  for (guint i = 0; i < steps->len; i++) {
    const RefStep *step = &g_array_index (steps, RefStep, i);

    if (i == 0 && (step->op == REF_CAST || step->op == REF_UNIT))
      return FALSE;
    if (has_unit_bounds (step) ||
        (ref_step_needs_floats (step) && minds_scale (step->op)) ||
        (step->op == REF_EXPR && formulas_want_float_audio (step->formulas)))
      return TRUE;
  }
  return FALSE;
}

gboolean
ref_chain_ends_in_unfit_video (const GArray *steps, const RefStream *result)
{
  RefType type = ref_stream_leaving (result, NULL).type;

  return g_array_index (steps, RefStep, steps->len - 1).op == REF_VIDEO_STEP &&
      type != REF_U8 && !(type == REF_U16 && result->shape.axes[0] == 1);
}
