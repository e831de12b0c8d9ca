#include "element/follower.h"

#include "caps/caps.h"
#include "element/curves.h"
#include "engine/language/likeness.h"
#include "engine/plan/gaps.h"
#include "engine/planner.h"

#define GAPS (1U << GV_CURVE_OF_GAPS)

struct GstGpuvecFollower {
  GstGpuvecSetup *setup;
  GstGpuvecRunner *runner;
  GstGpuvecCurves *curves;
  guint flushes;
  gboolean has_played; /* audio, since the start or a flush */

  gboolean is_still; /* nothing has moved since before the latest job */

  /* What was in force for the latest job. */
  GvPlan *plan;
  GvChain *chain;
  gint rate; /* 0 unless it is audio */
  guint params; /* a bit for each that can be followed */
  GPtrArray *gaps; /* NULL unless operands fade */
  guint loaded; /* the curves of the variant that runs; 0 for the plan itself */
  GvBlock *values; /* of those curves */
};

GstGpuvecFollower *
gst_gpuvec_follower_new (
    GstElement *element, GstGpuvecSetup *setup, GstGpuvecRunner *runner)
{
  GstGpuvecFollower *self = g_new (GstGpuvecFollower, 1);

  *self = (GstGpuvecFollower){setup, runner, gst_gpuvec_curves_new (element)};
  return self;
}

void
gst_gpuvec_follower_free (GstGpuvecFollower *self)
{
  gst_gpuvec_curves_free (self->curves);
  g_free (self);
}

static void
restart (GstGpuvecFollower *self)
{
  self->flushes = gst_gpuvec_runner_count_flushes (self->runner);
  self->has_played = self->is_still = FALSE;
  gst_gpuvec_curves_reset (self->curves);
}

void
gst_gpuvec_follower_stop (GstGpuvecFollower *self)
{
  restart (self);
  g_clear_pointer (&self->values, gv_block_free);
  g_clear_pointer (&self->plan, gv_plan_unref);
  g_clear_pointer (&self->chain, gv_chain_unref);
  g_clear_pointer (&self->gaps, g_ptr_array_unref);
}

static gint
current_rate (const GstGpuvecFollower *self)
{
  const GvPlan *plan = gst_gpuvec_setup_plan (self->setup);

  if (G_LIKELY (plan == self->plan))
    return self->rate;
  return plan->written
      ? gst_gpuvec_caps_rate (gst_gpuvec_setup_inputs (self->setup)->caps[0])
      : 0;
}

void
gst_gpuvec_follower_update (GstGpuvecFollower *self, const GstSegment *segment,
    GstClockTime pts, const GstGpuvecControls *controls)
{
  const gint rate = current_rate (self);

  if (G_UNLIKELY (
          self->flushes != gst_gpuvec_runner_count_flushes (self->runner)))
    restart (self);
  if (rate > 0 &&
      gst_gpuvec_curves_update (self->curves, segment, pts, rate, controls,
          self->has_played ? self->params : 0))
    self->is_still = FALSE;
}

/* Has the operands of @plan set out from where those in use are now. */
static void
fade_to (GstGpuvecFollower *self, const GvPlan *plan, const GvChain *chain)
{
  const gboolean is_alike = self->has_played && plan->written &&
      gv_layout_same_shape (&plan->inputs[0], &self->plan->inputs[0]) &&
      gv_chains_are_alike (chain, self->chain);
  gdouble now[GV_N_CURVES];

  if (is_alike && gv_plans_are_in_tune (plan, self->plan))
    return;

  g_autoptr (GPtrArray) old_gaps = g_steal_pointer (&self->gaps);
  gst_gpuvec_curves_peek (self->curves, now);
  if (is_alike && gst_gpuvec_curves_may_fade (self->curves))
    self->gaps = gv_plan_measure_gaps (
        plan, &(GvTuning){self->plan, old_gaps, now[GV_CURVE_OF_GAPS], now});
  (self->gaps ? gst_gpuvec_curves_open_gaps : gst_gpuvec_curves_close_gaps) (
      self->curves);
}

/* The set-up has loaded @plan. */
static void
adopt (GstGpuvecFollower *self, GvPlan *plan)
{
  GvChain *chain = gst_gpuvec_setup_chain (self->setup);

  fade_to (self, plan, chain);
  self->rate = current_rate (self);
  self->has_played &= self->rate > 0;
  self->params = gv_plan_followable_params (plan);
  self->loaded = 0;
  self->is_still = FALSE;
  g_clear_pointer (&self->plan, gv_plan_unref);
  g_clear_pointer (&self->chain, gv_chain_unref);
  self->plan = gv_plan_ref (plan);
  self->chain = chain;
}

/* The items for which @variant keeps fractions that @plan would round. */
static guint64
count_kept_fractions (const GvPlan *plan, const GvPlan *variant)
{
  guint64 count = 0;

  for (guint i = 0; i < plan->states->len; i++) {
    const GvState *state = gv_plan_state (variant, i);

    if (gv_plan_slot (variant, state->present)->type !=
        gv_plan_slot (plan, gv_plan_state (plan, i)->present)->type)
      count += state->depth;
  }
  return count;
}

static gboolean
load (GstGpuvecFollower *self, guint curves, GError **error)
{
  g_autoptr (GvPlan) variant = curves
      ? gv_plan_variant (self->chain, self->plan, curves,
            curves & GAPS ? self->gaps : NULL, error)
      : gv_plan_ref (self->plan);

  if (!variant || !gst_gpuvec_setup_load (self->setup, variant, error)) {
    g_prefix_error (error, "cannot follow `ramp` or a controlled pN: ");
    return FALSE;
  }
  self->loaded = curves;
  if (curves & GAPS)
    gst_gpuvec_curves_hold_gaps (
        self->curves, count_kept_fractions (self->plan, variant));
  else
    g_clear_pointer (&self->gaps, g_ptr_array_unref);
  return TRUE;
}

/* Sees to it that what runs follows just what moves. */
static gboolean
choose_variant (GstGpuvecFollower *self, GError **error)
{
  GvPlan *plan = gst_gpuvec_setup_plan (self->setup);

  if (G_UNLIKELY (plan != self->plan))
    adopt (self, plan);

  const guint curves =
      gst_gpuvec_curves_moving (self->curves) & (self->params | GAPS);
  return G_LIKELY (curves == self->loaded) || load (self, curves, error);
}

/* Small buffers would feel anything more than this. */
static inline gboolean
has_nothing_to_do (const GstGpuvecFollower *self)
{
  return self->is_still && gst_gpuvec_setup_plan (self->setup) == self->plan;
}

gboolean
gst_gpuvec_follower_is_at_rest (const GstGpuvecFollower *self)
{
  return has_nothing_to_do (self) &&
      self->flushes == gst_gpuvec_runner_count_flushes (self->runner);
}

gsize
gst_gpuvec_follower_max_items (GstGpuvecFollower *self)
{
  if (G_LIKELY (has_nothing_to_do (self)))
    return gst_gpuvec_runner_max_items (self->runner);

  /* A failure comes up again when the job is prepared. */
  choose_variant (self, NULL);

  const gsize most = gst_gpuvec_runner_max_items (self->runner);
  return self->loaded & GAPS
      ? CLAMP (gst_gpuvec_curves_gaps_last (self->curves), 1, most)
      : most;
}

static gboolean
supply_curves (GstGpuvecFollower *self, gsize items, GError **error)
{
  const GvSlot *slot =
      gv_plan_slot (gst_gpuvec_runner_plan (self->runner), GV_SLOT_CURVES);
  GvDevice *device = gst_gpuvec_allocator_device (
      gst_gpuvec_runner_supply (self->runner).allocator);
  /* The CPU is done with the last job's block, and needs no mapping. */
  const gboolean is_host = gv_device_is_host (device);

  if (!is_host)
    g_clear_pointer (&self->values, gv_block_free);
  const gboolean fits = gv_block_fit (
      &self->values, device, items * gv_slot_room (slot), GV_USE_STREAM, error);
  gst_gpuvec_runner_set_curves (self->runner, self->values);
  if (!fits)
    return FALSE;

  /* The job reports a device that has failed. */
  gst_gpuvec_curves_take (self->curves, items, self->loaded, slot->type,
      is_host ? gv_block_storage (self->values)->host
              : gv_block_map (self->values, TRUE, NULL));
  if (!is_host)
    gv_block_unmap (self->values, TRUE);
  return TRUE;
}

gboolean
gst_gpuvec_follower_prepare (
    GstGpuvecFollower *self, gsize items, GError **error)
{
  if (G_LIKELY (has_nothing_to_do (self)))
    return TRUE;
  if (!choose_variant (self, error))
    return FALSE;
  self->is_still = !gst_gpuvec_curves_moving (self->curves);
  self->has_played = self->rate > 0;
  if (self->loaded)
    return supply_curves (self, items, error);
  gst_gpuvec_curves_skip (self->curves, items);
  return TRUE;
}
