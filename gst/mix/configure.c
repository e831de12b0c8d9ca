#include "mix/configure.h"

#include "caps/caps.h"
#include "mix/push.h"
#include "mix/scales.h"
#include "stream/debug.h"

#define PAD_POLL_US 10000

/* A padded item would have nothing to pair with. */
static void
abandon_partial_item (GstGpuvecMixPad *pad)
{
  const gsize carried = pad->framer.carried;

  if (gst_gpuvec_framer_finish (&pad->framer) == GST_FLOW_OK &&
      pad->framer.items)
    gst_gpuvec_warn (pad->framer.spec.supply.element,
        "the caps of %s changed inside a vector; dropped %zu bytes",
        GST_PAD_NAME (pad), carried);
  gst_gpuvec_framer_reset (&pad->framer);
}

static gboolean
changes_layout (const GstGpuvecMixPad *pad, const GstCaps *caps)
{
  GvLayout layout;

  return !gst_gpuvec_caps_to_layout (caps, &layout, NULL) ||
      !gv_layout_equal (&layout, &pad->framer.layout);
}

static void
apply_caps (GstGpuvecMix *self, GstGpuvecMixPad *pad, GstCaps *caps)
{
  if (changes_layout (pad, caps)) {
    abandon_partial_item (pad);
    gst_clear_buffer (&pad->held.buffer);
    self->may_time_out = FALSE;
  }
  gst_caps_replace (&pad->caps, caps);
  gst_clear_caps (&pad->next_caps);
  pad->synced = FALSE;
  self->needs_program = TRUE;
}

void
gst_gpuvec_mix_take_caps (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event)
{
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  gst_clear_caps (&pad->next_caps);
  if (pad->caps && gst_caps_is_equal (caps, pad->caps))
    return;
  if (pad->slot == 0 && pad->caps && changes_layout (pad, caps))
    gst_gpuvec_mix_finish_frames (self, pad);
  if (pad->held.buffer && changes_layout (pad, caps))
    pad->next_caps = gst_caps_ref (caps);
  else
    apply_caps (self, pad, caps);
}

/* An operand meets the input of the step that reads it, or as `y` its result.
 */
static gboolean
is_broadcast (const GvChain *chain, const GvPlan *plan, guint slot)
{
  const guint reader = gst_gpuvec_mix_steps_before (chain, slot);
  GvForecast forecast = {plan->inputs[0]};
  GvLayout before = forecast.layout;

  for (guint i = 0; i <= reader && i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);

    before = forecast.layout;
    if (!step->info->shape (step, &forecast, NULL))
      return FALSE;
  }
  return !gv_layout_same_shape (&plan->inputs[slot], &before) &&
      !gv_layout_same_shape (&plan->inputs[slot], &forecast.layout);
}

/* There is no way back to position, since frames may have been dropped. */
static void
choose_pairing (GstGpuvecMix *self, const GstGpuvecMixPads *pads, guint slot)
{
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (self->parts.setup);

  if (gv_chain_has (chain, 0, GV_STEP_STACKS) ||
      is_broadcast (chain, gst_gpuvec_runner_plan (self->parts.runner), slot))
    g_atomic_int_set (&pads->pad[slot]->keeps_time, TRUE);
  gst_gpuvec_mix_pad_set_repeats (pads->pad[slot],
      gst_gpuvec_pairing_holds_frames (
          gst_gpuvec_mix_pairing (self, pads, slot)));
}

GstFlowReturn
gst_gpuvec_mix_follow_plan (GstGpuvecMix *self, const GstGpuvecMixPads *pads)
{
  GstFlowReturn flow = GST_FLOW_OK;

  gst_gpuvec_mix_check_batch (self);
  for (guint slot = 0; slot < GV_MAX_INPUTS && flow == GST_FLOW_OK; slot++) {
    GstGpuvecMixPad *pad = pads->pad[slot];

    if (!pad)
      continue;
    if (slot > 0)
      choose_pairing (self, pads, slot);
    flow = gst_gpuvec_setup_configure_framer (
        self->parts.setup, &pad->framer, slot, GST_PAD (pad));
  }
  return flow;
}

GstGpuvecPairing
gst_gpuvec_mix_pairing (
    const GstGpuvecMix *self, const GstGpuvecMixPads *pads, guint slot)
{
  return gst_gpuvec_pairing_of (
      pads->pad[0], pads->pad[slot], self->frames_by_position);
}

/* New caps come right after the frame before them, which may still have to
 * repeat. */
void
gst_gpuvec_mix_apply_due_caps (GstGpuvecMix *self, const GstGpuvecMixPads *pads)
{
  for (guint slot = 1; slot < GV_MAX_INPUTS && pads->pad[0]; slot++) {
    GstGpuvecMixPad *pad = pads->pad[slot];

    if (pad && pad->next_caps &&
        (!pad->held.buffer ||
            (pad->passes_ahead <= 0 &&
                gst_aggregator_pad_has_buffer (&pad->parent) &&
                (self->needs_program ||
                    gst_gpuvec_pairing_is_due (
                        gst_gpuvec_mix_pairing (self, pads, slot), pads->pad[0],
                        pad)))))
      apply_caps (self, pad, pad->next_caps);
  }
}

/* Samples that wait in the framer go on in the type of @caps. */
static gboolean
convert_waiting_samples (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstCaps *caps)
{
  GstGpuvecFramer *framer = &pad->framer;
  const GstGpuvecInputCaps *inputs =
      gst_gpuvec_setup_inputs (self->parts.setup);
  GstCaps *before = inputs ? inputs->caps[pad->slot] : NULL;
  GvLayout layout;

  if (!framer->items || !framer->rate || gst_caps_is_equal (before, caps) ||
      !gst_gpuvec_caps_to_layout (caps, &layout, NULL))
    return TRUE;

  GstBuffer *rest = gst_gpuvec_mix_convert_samples (
      self, gst_gpuvec_framer_peek (framer), before, caps);
  if (!rest)
    gst_gpuvec_framer_reset (framer);
  return rest &&
      gst_gpuvec_framer_replace (framer, &layout, rest) == GST_FLOW_OK;
}

static gboolean
awaits_pads (GstGpuvecMix *self, guint present)
{
  const gint64 now = g_get_monotonic_time ();

  if (gst_gpuvec_runner_plan (self->parts.runner))
    return FALSE;
  if (!self->first_attempt)
    self->first_attempt = now;
  return (gst_gpuvec_setup_inputs_needed (self->parts.setup, present) &
             ~present) &&
      now - self->first_attempt <
      (gint64) (GST_GPUVEC_WIRING_GRACE / GST_USECOND);
}

gboolean
gst_gpuvec_mix_has_plan_for (
    const GstGpuvecMix *self, const GstGpuvecMixPads *pads)
{
  const GstGpuvecInputCaps *inputs =
      gst_gpuvec_setup_inputs (self->parts.setup);

  return inputs && inputs->present == pads->present;
}

GstFlowReturn
gst_gpuvec_mix_configure (GstGpuvecMix *self, const GstGpuvecMixPads *pads)
{
  GstGpuvecInputCaps inputs = {.present = pads->present};
  gboolean changed =
      self->needs_program || !gst_gpuvec_mix_has_plan_for (self, pads);

  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    const GstGpuvecMixPad *pad = pads->pad[slot];

    changed |= pad && !pad->framer.spec.pad;
  }
  if (G_LIKELY (!changed))
    return GST_FLOW_OK;

  if (awaits_pads (self, pads->present)) {
    g_usleep (PAD_POLL_US);
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  }
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    GstGpuvecMixPad *pad = pads->pad[slot];

    if (!pad)
      continue;
    if (slot > 0 && pads->pad[0])
      gst_gpuvec_mix_match_scale (self, pads->pad[0], pad);
    inputs.caps[slot] = pad->converted_caps ? pad->converted_caps : pad->caps;
    if (!convert_waiting_samples (self, pad, inputs.caps[slot]))
      return GST_FLOW_ERROR;
  }
  if (!gst_gpuvec_changes_configure (self->parts.changes, &inputs))
    return GST_FLOW_ERROR;
  self->frames_by_position =
      gst_gpuvec_setup_options (self->parts.setup).frames_by_position;
  self->needs_program = FALSE;
  self->needs_caps = TRUE;
  return gst_gpuvec_mix_follow_plan (self, pads);
}
