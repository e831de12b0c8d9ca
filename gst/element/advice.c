#include "element/advice.h"

#include <math.h>
#include <string.h>

#include "caps/caps.h"
#include "engine/forecast.h"
#include "engine/plan/reach.h"
#include "engine/planner.h"
#include "engine/steps/table.h"

/* Normalised pixels span about 5, for networks trained on ImageNet. */
#define FEW_LEVELS 6
#define LONGEST_WALK 64

/* The index of the chain's last `unit`, or -1. */
static gint
find_unit (const GvChain *chain)
{
  gint index = (gint) chain->steps->len - 1;

  while (index >= 0 &&
      !(gv_chain_step (chain, (guint) index)->info->flags & GV_STEP_NORMALISES))
    index--;
  return index;
}

/* Of the samples before they are cut to 24 bits. */
static GvReach
estimate_reach (const GvChain *chain, const GvPlan *plan, const gdouble *params)
{
  if (plan->output.samples == GV_SAMPLES_PLAIN)
    return gv_plan_reach (plan, params);

  GvPlanSpec spec = {.fuse = plan->fuses, .wrap = plan->wrap};
  memcpy (spec.inputs, plan->inputs, sizeof spec.inputs);

  g_autoptr (GvPlan) uncut = gv_plan_chain (chain, &spec, NULL);
  return gv_plan_reach (uncut ? uncut : plan, params);
}

/* The plan's estimate cannot see that a row's extremes belong to its terms. So
 * of such steps, only the bounds of an autorange that is only moved on count.
 */
static GvReach
find_reach (const GvChain *chain, const GvPlan *plan, const gdouble *params)
{
  if (!gv_chain_has (chain, 0, GV_STEP_SETS_RANGE))
    return estimate_reach (chain, plan, params);

  guint last = chain->steps->len - 1;
  while (
      last > 0 && gv_chain_step (chain, last)->info->flags & GV_STEP_ONLY_MOVES)
    last--;

  const GvStep *step = gv_chain_step (chain, last);
  GvReach reach = {{NAN, NAN}, TRUE};
  if (step->info == gv_steps_find ("autorange") && find_unit (chain) < 0) {
    const GvNumber low = gv_operand_number (gv_step_operand (step, 0), 0);
    const GvNumber high = gv_operand_number (gv_step_operand (step, 1), 0);

    reach.range.low = reach.range.high = gv_number_real (&low, params);
    gv_interval_include (&reach.range, gv_number_real (&high, params));
  }
  return reach;
}

/* Audio that changes its type, and is nearer to its old scale than its new. */
static void
advise_on_sample_scale (GstGpuvecReporter *reporter, const GvChain *chain,
    const GvPlan *plan, const gdouble *params)
{
  const gint unit = find_unit (chain);
  const gboolean is_normalised =
      unit >= 0 && gv_chain_has (chain, (guint) unit, GV_STEP_CASTS);
  const GvType from = is_normalised ? GV_TYPE_F32 : plan->inputs[0].type;
  const GvType to = plan->output.type;
  const gdouble old_scale = gv_interval_peak (gv_full_scale (from));
  const gdouble new_scale = gv_interval_peak (gv_full_scale (to));
  const gboolean grows = new_scale > old_scale;

  if (plan->output.media != GV_MEDIA_AUDIO || old_scale == new_scale)
    return;

  const gdouble peak =
      gv_interval_peak (find_reach (chain, plan, params).range);
  const gdouble halfway = sqrt (old_scale * new_scale);

  if (grows ? peak > 0 && peak < halfway : peak > halfway)
    gst_gpuvec_reporter_warn_once (reporter, GV_ERROR_DOUBT,
        "%s samples leave as %s on their old scale, since a cast never "
        "rescales, and will %s; %sput %s:%.0f %s the cast, or leave the "
        "conversion to audioconvert",
        gv_types[from].name, gv_types[to].name,
        grows ? "be all but silent" : "clip downstream",
        gv_type_is_integer (to) ? "" : "start op with unit, ",
        grows ? "mul" : "div",
        grows ? new_scale / old_scale : old_scale / new_scale,
        gv_type_is_integer (to) ? "before" : "after");
}

/* Fractions that are rounded to the input's type because no cast names one. */
static void
advise_on_rounding (GstGpuvecReporter *reporter, const GvChain *chain,
    const GvPlan *plan, const gdouble *params)
{
  if (!gv_type_is_integer (plan->output.type) ||
      gv_chain_has (chain, 0, GV_STEP_CASTS) ||
      gv_chain_forecast_for (chain, plan->inputs[0].media).suits_integers)
    return;

  const GvReach reach = find_reach (chain, plan, params);
  const gdouble span = reach.range.high - reach.range.low;
  if (reach.has_fractions && span > 0 && span < FEW_LEVELS)
    gst_gpuvec_reporter_warn_once (reporter, GV_ERROR_DOUBT,
        "the result is rounded to the input's type, %s, which leaves only a "
        "few levels; add cast:f32 to keep its fractions, or cast:%s if that is "
        "meant%s",
        gv_types[plan->output.type].name, gv_types[plan->output.type].name,
        find_unit (chain) < 0
            ? "; or write unit for a division by the full scale"
            : "");
}

/* NumPy's abs (rfft (x)) is of complex numbers, but steps see their parts. */
static void
advise_on_spectra (GstGpuvecReporter *reporter, const GvChain *chain)
{
  static const gchar *const measures[] = {"abs", "square", "pow", NULL};

  for (guint i = 1; i < chain->steps->len; i++) {
    const GvStep *before = gv_chain_step (chain, i - 1);
    const gchar *name = gv_chain_step (chain, i)->info->name;

    if (before->info == gv_steps_find ("rfft") && before->operands->len == 0 &&
        g_strv_contains (measures, name))
      gst_gpuvec_reporter_warn_once (reporter, GV_ERROR_DOUBT,
          "%s takes the real and imaginary parts from rfft one by one; write "
          "rfft:out=magnitude or rfft:out=power instead of both steps, or "
          "rfft:out=complex if that is meant",
          name);
  }
}

/* The count of the nearest audio before @sinkpad that has not @channels. */
static gint
other_channels_upstream (GstPad *sinkpad, gint channels)
{
  g_autoptr (GstPad) pad = gst_object_ref (sinkpad);

  for (guint hops = 0; pad && hops < LONGEST_WALK; hops++) {
    g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
    g_autoptr (GstCaps) caps = peer ? gst_pad_get_current_caps (peer) : NULL;
    gint there = 0;

    if (!gst_gpuvec_caps_rate (caps))
      break;
    gst_structure_get_int (
        gst_caps_get_structure (caps, 0), "channels", &there);
    if (there != channels)
      return there;
    gst_object_unref (pad);
    pad = gst_pad_get_single_internal_link (peer);
  }
  return 0;
}

/* If upstream could deliver the source's channels, only the chain objects. */
static void
advise_on_remixing (GstGpuvecReporter *reporter, GstPad *sinkpad,
    const GvChain *chain, const GvPlan *plan)
{
  const gint channels = (gint) gv_layout_length (&plan->inputs[0]);

  if (!sinkpad || plan->inputs[0].media != GV_MEDIA_AUDIO)
    return;

  const GvForecast forecast = gv_chain_forecast_for (chain, GV_MEDIA_AUDIO);
  const gint before = other_channels_upstream (sinkpad, channels);
  if (!before ||
      (!forecast.input_length && (gsize) before >= forecast.least_input_length))
    return;

  g_autoptr (GstCaps) unmixed =
      gst_caps_new_simple ("audio/x-raw", "channels", G_TYPE_INT, before, NULL);
  g_autoptr (GstCaps) possible = gst_pad_peer_query_caps (sinkpad, unmixed);
  if (!gst_caps_is_empty (possible))
    gst_gpuvec_reporter_warn_once (reporter, GV_ERROR_DOUBT,
        "a converter upstream remixes the source's %d channel%s to the %d that "
        "op needs; write op and its operands for %d, or put "
        "audio/x-raw,channels=%d before the element if that is meant",
        before, before == 1 ? "" : "s", channels, before, channels);
}

void
gst_gpuvec_advise (GstGpuvecReporter *reporter, GstPad *sinkpad,
    const GvChain *chain, const GvPlan *plan, const gdouble params[GV_N_PARAMS])
{
  for (guint i = 0; i < chain->warnings->len; i++)
    gst_gpuvec_reporter_warn_once (reporter, GV_ERROR_DOUBT, "%s",
        (const gchar *) chain->warnings->pdata[i]);
  if (plan->doubt)
    gst_gpuvec_reporter_warn_once (reporter, GV_ERROR_DOUBT, "%s", plan->doubt);
  advise_on_sample_scale (reporter, chain, plan, params);
  advise_on_rounding (reporter, chain, plan, params);
  advise_on_spectra (reporter, chain);
  advise_on_remixing (reporter, sinkpad, chain, plan);
}
