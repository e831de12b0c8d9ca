/* unit: samples from -1 to 1, and pixels from 0 to 1. */
#include "engine/steps/function.h"

/* Floats from a cast still have their integers' scale, so they go back as they
 * are. */
static gboolean
shape_unit (const GvStep *step, GvForecast *forecast, GError **error)
{
  GvLayout *layout = &forecast->layout;

  if (gv_type_is_integer (layout->type)) {
    gv_forecast_set_type (forecast, GV_TYPE_F32);
    layout->is_cast = FALSE;
  }
  layout->is_unit = !layout->is_cast;
  forecast->suits_integers = FALSE;
  return TRUE;
}

static gboolean
comes_too_late (const GvBuilder *builder)
{
  const GvLayout *input = &builder->plan->inputs[builder->input];

  return input->media == GV_MEDIA_AUDIO && gv_type_is_integer (input->type) &&
      !gv_type_is_integer (builder->before.type) &&
      builder->shared_steps->len == 0;
}

static void
write_unit (const GvStep *step, GvBuilder *builder)
{
  if (comes_too_late (builder))
    builder->plan->doubt =
        "unit changes nothing here, since a step before it, such as frame or a "
        "cast, has made floats of the raw samples; start op with unit";
  if (!gv_type_is_integer (builder->before.type))
    return;
  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, FALSE));

  const gdouble scale = gv_layout_full_scale (&builder->before);
  const gboolean is_power_of_two = gv_types[builder->before.type].min < 0;
  GvValue value = gv_build_cast (
      builder, gv_term_of_value (builder, GV_EACH).value, GV_TYPE_F32);
  value = gv_build_pair (builder, is_power_of_two ? GV_MATH_MUL : GV_MATH_DIV,
      value, gv_build_real (builder, is_power_of_two ? 1 / scale : scale));
  builder->value = gv_build_finish (builder, &value, 1);
}

const GvStepInfo gv_unit_steps[] = {
    {"unit", NULL, GV_STEP_NORMALISES, shape_unit, write_unit},
    {NULL},
};
