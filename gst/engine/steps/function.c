#include "engine/steps/function.h"

#include "engine/steps/operands.h"

GvHint
gv_hint_of_operand (const GvOperand *operand)
{
  if (operand->kind == GV_OPERAND_PREV)
    return GV_HINT_OF_VALUE;
  return (GvHint){operand->kind == GV_OPERAND_STREAM ? 1U << operand->input : 0,
      gv_operand_is_integer (operand), operand};
}

/* Whether all numbers are 0 or @limit, and one is @limit. */
static gboolean
reaches_only (const GvHint *hint, gint64 limit)
{
  const GArray *numbers = hint->operand ? hint->operand->numbers : NULL;
  gboolean reached = FALSE;

  for (guint i = 0; numbers && i < numbers->len; i++) {
    const gint64 number = gv_operand_number (hint->operand, i).integer;

    if (number != limit && number != 0)
      return FALSE;
    reached |= number == limit;
  }
  return reached;
}

static gboolean
is_zero (const GvHint *hint)
{
  return hint->operand && hint->operand->numbers &&
      gv_operand_number (hint->operand, 0).integer == 0;
}

/* A ceiling of 1 or a floor of -1 would silence integer samples. */
static gboolean
has_unit_bounds (GvStepFlags flags, const GvHint *args)
{
  if ((flags & GV_STEP_FLOORS) && (flags & GV_STEP_CEILS)) {
    return reaches_only (&args[1], -1)
        ? reaches_only (&args[2], 1) || is_zero (&args[2])
        : is_zero (&args[1]) && reaches_only (&args[2], 1);
  }

  const gint64 limit = flags & GV_STEP_FLOORS ? -1 : 1;
  return (flags & (GV_STEP_FLOORS | GV_STEP_CEILS)) &&
      (reaches_only (&args[0], limit) || reaches_only (&args[1], limit));
}

/* @others are the inputs that meet the value here. */
static void
note_meeting (GvForecast *forecast, GvStepFlags flags, guint others)
{
  if (flags & GV_STEP_SCALES)
    forecast->gains |= others & ~forecast->met;
  forecast->has_first_scale &= others && !(flags & GV_STEP_SCALES);
  if (forecast->has_first_scale)
    forecast->peers |= others;
  forecast->met |= others;
}

GvHint
gv_function_forecast (
    const GvStepInfo *function, const GvHint *args, GvForecast *forecast)
{
  const GvStepFlags flags = function->flags;
  GvHint result = {.is_integer = !!(flags & GV_STEP_EXACT)};
  gboolean has_plain_float = FALSE;
  guint others = 0;

  for (guint i = 0; i < gv_step_info_n_args (function); i++) {
    result.inputs |= args[i].inputs;
    result.is_integer &= args[i].is_integer;
    has_plain_float |= !args[i].inputs && !args[i].is_integer;
    others |= args[i].inputs & 1 ? 0 : args[i].inputs;
  }

  forecast->suits_integers &= result.is_integer && !(flags & GV_STEP_ROUNDS);
  forecast->wants_unit_scale |= result.inputs && !forecast->layout.is_unit &&
      ((flags & GV_STEP_UNIT_SCALE) ||
          ((flags & GV_STEP_UNIT_SCALE_OPERAND) &&
              (has_plain_float || has_unit_bounds (flags, args))));
  if (result.inputs & 1)
    note_meeting (forecast, flags, others);
  else if (flags & GV_STEP_SCALES)
    forecast->multiplies_others |= args[0].inputs && args[1].inputs;
  return flags & GV_STEP_COMPARES ? (GvHint){0, TRUE} : result;
}

GvTerm
gv_term_of_value (GvBuilder *builder, gssize element)
{
  const GvIndex index =
      gv_build_index (builder, builder->value, builder->before.shape, element);

  return (GvTerm){gv_build_load (builder, builder->value, index)};
}

gboolean
gv_term_is_integer (const GvBuilder *builder, const GvTerm *term)
{
  if (!term->operand)
    return gv_type_is_integer (term->value.type);
  if (term->operand->kind == GV_OPERAND_PREV)
    return gv_type_is_integer (gv_build_slot_type (builder, builder->prev));
  if (term->operand->kind == GV_OPERAND_STREAM)
    return builder->shared_steps->len == 0 &&
        gv_type_is_integer (builder->plan->inputs[term->operand->input].type);
  return gv_operand_is_integer (term->operand) &&
      !(builder->fading &&
          g_hash_table_contains (builder->fading, term->operand));
}

GvValue
gv_term_bind (GvBuilder *builder, const GvTerm *term, GvType domain)
{
  if (term->operand) {
    return gv_operand_load (
        builder, term->operand, term->meets, term->element, domain);
  }
  return domain == GV_TYPE_I64 ? term->value
                               : gv_build_cast (builder, term->value, domain);
}

gboolean
gv_value_is_wide (const GvBuilder *builder)
{
  const GvLayout *layout = &builder->before;

  /* A fade may lose digits, but not stop the stream. */
  return !builder->fading &&
      gv_type_is_integer (gv_build_slot_type (builder, builder->value)) &&
      gv_type_is_integer (layout->type) && gv_types[layout->type].size >= 4 &&
      gv_layout_is_plain_data (layout);
}

GvType
gv_terms_domain (
    GvBuilder *builder, const GvTerm *terms, guint count, gboolean exact)
{
  gboolean converts = FALSE;

  for (guint i = 0; i < count; i++) {
    const gboolean is_integer = gv_term_is_integer (builder, &terms[i]);

    exact = exact && is_integer;
    converts |= is_integer &&
        (!terms[i].operand || gv_operand_flows (terms[i].operand));
  }
  if (exact)
    return GV_TYPE_I64;
  if (converts && gv_value_is_wide (builder)) {
    gv_build_fail (builder,
        "it computes in float, where %s values would lose digits; put cast:f32 "
        "or cast:f64 before it",
        gv_types[builder->before.type].name);
  }
  return gv_build_float_type (builder);
}

GvTerm
gv_term_apply (GvBuilder *builder, GvMath math, const GvTerm *args)
{
  const GvMathInfo *info = &gv_maths[math];
  GvValue values[GV_MAX_ARGS];

  if (info->range == GV_RANGE_WHOLE && gv_term_is_integer (builder, args))
    return (GvTerm){gv_term_bind (builder, args, GV_TYPE_I64)};

  const GvType domain =
      gv_terms_domain (builder, args, info->n_args, info->integer_code != NULL);
  for (guint i = 0; i < info->n_args; i++)
    values[i] = gv_term_bind (builder, &args[i], domain);
  return (GvTerm){gv_build_math (builder, math, values)};
}

GvTerm
gv_function_call (
    const GvStepInfo *function, GvBuilder *builder, const GvTerm *args)
{
  return function->compute ? function->compute (builder, args)
                           : gv_term_apply (builder, function->math, args);
}

gboolean
gv_function_shape (const GvStep *step, GvForecast *forecast, GError **error)
{
  GvHint args[GV_MAX_ARGS] = {GV_HINT_OF_VALUE};

  for (guint i = 0; i < step->operands->len; i++) {
    const GvOperand *operand = step->operands->pdata[i];
    const gsize length = gv_operand_length (operand, forecast->layout.media);

    args[1 + i] = gv_hint_of_operand (operand);
    if (length > 1)
      gv_forecast_imply_length (forecast, length);
  }
  gv_function_forecast (step->info, args, forecast);
  return TRUE;
}

void
gv_function_write (const GvStep *step, GvBuilder *builder)
{
  GvTerm args[GV_MAX_ARGS];

  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, FALSE));
  args[0] = gv_term_of_value (builder, GV_EACH);
  for (guint i = 0; i < step->operands->len; i++) {
    args[1 + i] = (GvTerm){.operand = step->operands->pdata[i],
        .meets = &builder->after,
        .element = GV_EACH};
  }

  const GvTerm result = gv_function_call (step->info, builder, args);
  builder->value = gv_build_finish (builder, &result.value, 1);
}
