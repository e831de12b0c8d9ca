#include "engine/planner.h"

#include "engine/forecast.h"
#include "engine/plan/fuse.h"
#include "engine/plan/needs.h"
#include "engine/steps/streams.h"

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

static gboolean
take_inputs (
    GvPlan *plan, const GvChain *chain, const GvPlanSpec *spec, GError **error)
{
  for (guint input = 0; input < GV_MAX_INPUTS; input++) {
    GvLayout *layout = &plan->inputs[input];

    if (!(chain->inputs & (1u << input)))
      continue;
    *layout = spec->inputs[input];
    if (layout->type == GV_TYPE_NONE)
      layout->type = plan->inputs[0].type;
    if (layout->rank && !check_size (layout, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
write_step (GvBuilder *builder, const GvChain *chain, guint index)
{
  const GvStep *step = gv_chain_step (chain, index);
  GvForecast forecast = {builder->after};

  if (!step->info->shape (step, &forecast, &builder->error) ||
      !check_size (&forecast.layout, &builder->error))
    return FALSE;

  builder->before = builder->after;
  builder->after = forecast.layout;
  builder->step_text = step->text;
  builder->part = 0;
  builder->is_last_step = index + 1 == chain->steps->len;
  builder->cast_follows = gv_chain_has (chain, index + 1, GV_STEP_CASTS);
  if (step->info->write)
    step->info->write (step, builder);
  return !builder->error;
}

static gboolean
keeps_pixels (const GvChain *chain, const GvLayout *input)
{
  GvForecast forecast;

  return input->media == GV_MEDIA_VIDEO &&
      gv_chain_forecast (chain, input, 0, &forecast) &&
      gv_forecast_keeps_pixels (&forecast);
}

GvPlan *
gv_plan_write (const GvChain *chain, const GvPlanSpec *spec, GError **error)
{
  g_autoptr (GvPlan) plan = gv_plan_new ();
  g_autoptr (GHashTable) constants = g_hash_table_new (NULL, NULL);
  GvBuilder builder = {plan, .constants = constants};

  plan->wrap = spec->wrap;
  if (!take_inputs (plan, chain, spec, error))
    return NULL;

  gv_streams_begin (&builder);
  for (guint i = 0; i < chain->steps->len; i++) {
    if (!write_step (&builder, chain, i)) {
      g_propagate_error (error, builder.error);
      gv_step_blame (gv_chain_step (chain, i), error);
      return NULL;
    }
  }
  gv_streams_end (&builder);
  plan->keeps_pixels = keeps_pixels (chain, &plan->inputs[0]);
  return g_steal_pointer (&plan);
}

GvPlan *
gv_plan_chain (const GvChain *chain, const GvPlanSpec *spec, GError **error)
{
  GvPlan *plan = gv_plan_write (chain, spec, error);

  if (plan) {
    gv_plan_fuse (plan, spec->fuse);
    gv_plan_find_needs (plan);
  }
  return plan;
}
