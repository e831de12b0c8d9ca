#include "engine/planner.h"

#include "engine/forecast.h"
#include "engine/language/likeness.h"
#include "engine/plan/follow.h"
#include "engine/plan/fuse.h"
#include "engine/plan/gaps.h"
#include "engine/plan/needs.h"
#include "engine/steps/pack.h"
#include "engine/steps/unpack.h"

static gboolean
take_inputs (
    GvPlan *plan, const GvChain *chain, const GvPlanSpec *spec, GError **error)
{
  for (guint input = 0; input < GV_MAX_INPUTS; input++) {
    GvLayout *layout = &plan->inputs[input];

    if (!(gv_chain_inputs (chain, spec->present) & (1u << input)))
      continue;
    *layout = spec->inputs[input];
    if (layout->type == GV_TYPE_NONE)
      layout->type = plan->inputs[0].type;
    if (layout->rank && !gv_layout_check_size (layout, error))
      return FALSE;
    if (!gv_chain_takes (chain, layout, error)) {
      if (input > 0)
        g_prefix_error (error, "sink_%u: ", input);
      return FALSE;
    }
    if (gv_layout_n_planes (layout) > 1) {
      plan->n_stream_slots = gv_plane_slot (input, GV_MAX_PLANES - 1) + 1;
      g_array_set_size (plan->slots, plan->n_stream_slots);
    }
  }
  return TRUE;
}

/* A step that numbers the elements anew may leave no axis for x or y. */
static void
follow_axes (const GvBuilder *builder)
{
  GvMapping *mapping = &builder->plan->mapping;

  for (gint depth = 0; depth <= MAX (mapping->x_depth, mapping->y_depth);
       depth++) {
    const gboolean is_component =
        depth < MIN (mapping->x_depth, mapping->y_depth) &&
        builder->before.rank == builder->after.rank;

    if (!is_component &&
        gv_layout_side (&builder->before, (guint) depth) !=
            gv_layout_side (&builder->after, (guint) depth))
      gv_mapping_set_axes (mapping, -1, -1);
  }
}

/* Numbers the constants from @first_slot on, unless they come after `frame`. */
static void
mark_tunable (GvPlan *plan, guint first_slot, guint *count)
{
  g_autoptr (GHashTable) known = g_hash_table_new (NULL, NULL);

  for (guint i = first_slot; i < plan->slots->len; i++) {
    GvSlot *slot = gv_plan_slot (plan, i);

    if (slot->kind != GV_SLOT_CONSTANT || slot->section > 0)
      continue;

    const GvSlot *twin = g_hash_table_lookup (known, slot->operand);
    slot->tuning = twin ? twin->tuning : ++*count;
    if (slot->operand)
      g_hash_table_insert (known, (gpointer) slot->operand, slot);
  }
}

static gboolean
write_step (
    GvBuilder *builder, const GvChain *chain, guint index, guint *n_tunable)
{
  const GvStep *step = gv_chain_step (chain, index);
  const GvStepFlags flags = step->info->flags;
  const guint first_slot = builder->plan->slots->len;

  builder->is_last_step = index + 1 == chain->steps->len;
  builder->cast_follows = gv_chain_has (chain, index + 1, GV_STEP_CASTS);
  builder->demosaic_follows =
      gv_chain_has (chain, index + 1, GV_STEP_DEMOSAICS);
  gv_step_write (step, builder);
  if (gv_step_is_tunable (step))
    mark_tunable (builder->plan, first_slot, n_tunable);
  if (flags & GV_STEP_ON_ALL_INPUTS)
    g_ptr_array_add (builder->shared_steps, (gpointer) step);
  if (!(flags & (GV_STEP_MOVES_PIXELS | GV_STEP_TRACKS_AXES)))
    follow_axes (builder);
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

/* Without @fading it notes each step's result in @layouts, unless that is NULL.
 * With it, the results keep those, since the type of a sum would change. */
static GvPlan *
write_chain (const GvChain *chain, const GvPlanSpec *spec, GHashTable *fading,
    GvLayout *layouts, GError **error)
{
  g_autoptr (GvPlan) plan = gv_plan_new ();
  g_autoptr (GHashTable) constants = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) shared_steps = g_ptr_array_new ();
  GvFeed feeds[GV_MAX_INPUTS] = {{0}};
  GvBuilder builder = {plan, .shared_steps = shared_steps, .feeds = feeds,
      .constants = constants, .fading = fading};
  guint n_tunable = 0;

  plan->wrap = spec->wrap;
  plan->fuses = spec->fuse;
  plan->may_convert = gv_chain_has (chain, 0, GV_STEP_CONVERTS_COLOUR);
  plan->mapping = gv_mapping_new (gv_layout_side (&spec->inputs[0], 1),
      gv_layout_side (&spec->inputs[0], 2));
  if (!take_inputs (plan, chain, spec, error))
    return NULL;

  gv_unpack_input (&builder);
  for (guint i = 0; i < chain->steps->len; i++) {
    if (!write_step (&builder, chain, i, &n_tunable)) {
      g_propagate_error (error, builder.error);
      gv_step_blame (gv_chain_step (chain, i), error);
      return NULL;
    }
    if (fading)
      builder.after = layouts[i];
    else if (layouts)
      layouts[i] = builder.after;
  }
  gv_pack_output (&builder, &spec->output);
  if (builder.error) {
    g_propagate_error (error, builder.error);
    return NULL;
  }
  gv_plan_slot (plan, GV_SLOT_OUTPUT)->section = plan->last_section;
  plan->keeps_pixels = keeps_pixels (chain, &plan->inputs[0]);
  return g_steal_pointer (&plan);
}

GvPlan *
gv_plan_write (const GvChain *chain, const GvPlanSpec *spec, GError **error)
{
  return write_chain (chain, spec, NULL, NULL, error);
}

GvPlan *
gv_plan_chain (const GvChain *chain, const GvPlanSpec *spec, GError **error)
{
  GvPlan *plan = gv_plan_write (chain, spec, error);

  if (plan) {
    if (plan->inputs[0].media == GV_MEDIA_AUDIO)
      plan->written = gv_plan_copy (plan);
    gv_plan_fuse (plan);
    gv_plan_find_needs (plan);
  }
  return plan;
}

static GvPlan *
write_with_floats (const GvChain *chain, const GvPlan *plan, GHashTable *fading,
    GError **error)
{
  g_autofree GvLayout *layouts = g_new (GvLayout, chain->steps->len);
  GvPlanSpec spec = {.fuse = plan->fuses, .wrap = plan->wrap};

  for (guint input = 0; input < GV_MAX_INPUTS; input++) {
    spec.inputs[input] = plan->inputs[input];
    spec.present |= plan->inputs[input].type ? 1U << input : 0;
  }
  if (plan->may_convert)
    spec.output = plan->output;

  g_autoptr (GvPlan) exact = write_chain (chain, &spec, NULL, layouts, error);
  return exact ? write_chain (chain, &spec, fading, layouts, error) : NULL;
}

GvPlan *
gv_plan_variant (const GvChain *chain, const GvPlan *plan, guint curves,
    const GPtrArray *gaps, GError **error)
{
  g_autoptr (GHashTable) fading = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < plan->written->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan->written, i);

    if (gv_type_is_integer (slot->type) && gv_gap_of (gaps, slot))
      g_hash_table_add (fading, (gpointer) slot->operand);
  }

  g_autoptr (GvPlan) written = g_hash_table_size (fading) > 0
      ? write_with_floats (chain, plan, fading, error)
      : gv_plan_ref (plan->written);
  return written ? gv_plan_follow (written, curves, gaps, error) : NULL;
}
