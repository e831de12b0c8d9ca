/* ema: a running average. */
#include "engine/steps/function.h"
#include "engine/steps/state.h"

enum {
  WEIGHT,
  OUT
};

static GvNumber
weight_of (const GvStep *step)
{
  return gv_operand_number (gv_step_operand (step, WEIGHT), 0);
}

static gboolean
check_ema (const GvStep *step, GError **error)
{
  const GvNumber weight = weight_of (step);

  return weight.kind == GV_NUMBER_PARAM ||
      (weight.real >= 0 && weight.real <= 1) ||
      gv_fail (error, GV_ERROR_SETTINGS,
          "A is the weight of the new item, from 0 to 1; for an average over "
          "about N items, write 1/N");
}

static gboolean
shape_ema (const GvStep *step, GvForecast *forecast, GError **error)
{
  forecast->suits_integers = FALSE;
  return TRUE;
}

/* The items of a job are then one after the other. */
static void
write_scan (const GvStep *step, GvBuilder *builder, const GvState *state)
{
  const GvType type = gv_build_float_type (builder);
  const GvNumber weight = weight_of (step);
  const GvNumber has_past = gv_state_has_past (builder);
  const guint sources[] = {builder->value,
      gv_build_list (builder, &weight, 1, type),
      gv_build_list (builder, &has_past, 1, type)};

  gv_build_open (builder, GV_STAGE_SCAN, gv_grid_over (&builder->after, FALSE));
  g_array_append_vals (
      builder->stage->sources, sources, G_N_ELEMENTS (sources));
  builder->stage->result = state->present;
  gv_build_close (builder);
}

static void
write_update (const GvStep *step, GvBuilder *builder, const GvState *state)
{
  const GvValue x = gv_state_open (builder),
                past = gv_state_load_past (builder, state, x);
  const GvValue change = gv_build_pair (builder, GV_MATH_MUL,
      gv_build_pair (builder, GV_MATH_SUB, x, past),
      gv_build_number (builder, weight_of (step), x.type));

  gv_state_store (
      builder, state, gv_build_pair (builder, GV_MATH_ADD, change, past));
}

static void
write_ema (const GvStep *step, GvBuilder *builder)
{
  const GvTerm value = {gv_state_open (builder)};
  const GvType type = gv_terms_domain (builder, &value, 1, FALSE);
  const GvValue real = gv_term_bind (builder, &value, type);
  const GvState state = gv_state_add (builder, "ema", type);

  builder->value = gv_build_finish (builder, &real, 1);
  (state.past == state.present ? write_scan : write_update) (
      step, builder, &state);
  if (!gv_step_operand (step, OUT)->kind) {
    builder->value = gv_state_copy (builder, &state);
    return;
  }

  const GvValue x = gv_state_open (builder);
  const GvValue difference = gv_build_pair (
      builder, GV_MATH_SUB, x, gv_state_load_past (builder, &state, x));
  builder->value = gv_build_finish (builder, &difference, 1);
}

static const GvParameter parameters[] = {
    [WEIGHT] = {"A", GV_TAKES_NUMBER},
    [OUT] = {"out", GV_TAKES_CHOICE, GV_KEY,
        .choices = (const gchar *const[]){"diff", NULL}},
    {NULL},
};

const GvStepInfo gv_ema_steps[] = {
    {"ema", parameters, 0, shape_ema, write_ema, .check = check_ema},
    {NULL},
};
