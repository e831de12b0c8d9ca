#include "element/fit.h"

#include "caps/audio.h"
#include "caps/caps.h"
#include "caps/encoding.h"
#include "caps/picture.h"
#include "engine/forecast.h"

static gboolean
check_against_caps (
    const GstGpuvecOptions *options, const GvLayout *layout, GError **error)
{
  if (options->type != GV_TYPE_NONE && options->type != layout->type)
    return gv_fail (error, GV_ERROR_STREAM,
        "the `type` property is %s, but the caps say %s; unset it, and convert "
        "with a cast step",
        gv_types[options->type].name, gv_types[layout->type].name);
  if (options->length && options->length != gv_layout_length (layout))
    return gv_fail (error, GV_ERROR_STREAM,
        "the `length` property is %zu, but the caps say %zu; unset it",
        options->length, gv_layout_length (layout));
  return TRUE;
}

static gboolean
check_audio (const GvChain *chain, const GvLayout *layout, GError **error)
{
  /* f64 is not offered, but it gives no wrong result. */
  if (layout->media != GV_MEDIA_AUDIO || !gv_type_is_integer (layout->type) ||
      gv_chain_suits_audio (chain, layout->type))
    return TRUE;
  return gv_fail (error, GV_ERROR_STREAM,
      "op is written for float audio, from -1 to 1, but the samples are %s and "
      "are not normalised; start op with unit, or put audioconvert before the "
      "element; or start op with a cast to work on the raw values",
      gv_types[layout->type].name);
}

static gboolean
describe_inputs (const GvChain *chain, const GstGpuvecFitSpec *given,
    GvPlanSpec *spec, GError **error)
{
  const GstGpuvecInputCaps *inputs = &given->inputs;
  const GstGpuvecOptions *options = &given->options;
  const gint rate = gst_gpuvec_caps_rate (inputs->caps[0]);
  GvLayout *first = &spec->inputs[0];

  for (guint i = 0; i < GV_MAX_INPUTS; i++) {
    const gint other_rate = gst_gpuvec_caps_rate (inputs->caps[i]);

    if (!gst_gpuvec_caps_to_layout (inputs->caps[i], &spec->inputs[i], error))
      return FALSE;
    if (spec->inputs[i].media == GV_MEDIA_VIDEO &&
        gv_chain_has (
            chain, 0, GV_STEP_CONVERTS_COLOUR | GV_STEP_MOVES_PIXELS) &&
        !gst_gpuvec_check_interlacing (
            gst_caps_get_structure (inputs->caps[i], 0), error))
      return FALSE;
    if (rate && other_rate && other_rate != rate)
      return gv_fail (error, GV_ERROR_STREAM,
          "sink_%u has a rate of %d Hz, and sink_0 of %d Hz; put audioresample "
          "before one of them",
          i, other_rate, rate);
    if (!spec->inputs[i].rank && (inputs->present & (1u << i)))
      spec->inputs[i].type = given->named_types[i];
  }

  if (first->rank)
    return check_against_caps (options, first, error) &&
        check_audio (chain, first, error);
  if (given->untyped.rank) {
    *first = given->untyped;
    return TRUE;
  }
  return gv_chain_untyped_layout (chain,
      first->type ? first->type : options->type, options->length, first, error);
}

/* Frames of audio have a rate, which downstream may only leave unsaid. */
static void
offer_rate_of_frames (GstCaps *offer, const GvPlan *plan, gint rate)
{
  GValue rates = G_VALUE_INIT, fraction = G_VALUE_INIT;

  gst_value_list_init (&rates, 2);
  g_value_init (&fraction, GST_TYPE_FRACTION);
  if (plan->pace.hop <= G_MAXINT) {
    gst_value_set_fraction (&fraction, rate, (gint) plan->pace.hop);
    gst_value_list_append_value (&rates, &fraction);
  }
  gst_value_set_fraction (&fraction, 0, 1);
  gst_value_list_append_value (&rates, &fraction);
  gst_structure_take_value (
      gst_caps_get_structure (offer, 0), "framerate", &rates);
}

static GstCaps *
make_offer (const GvChain *chain, const GvPlan *plan, const GstCaps *input)
{
  GvForecast forecast;

  gv_chain_forecast (chain, &plan->inputs[0], 0, &forecast);

  GstCaps *offer = gst_gpuvec_caps_for_output (
      &plan->output, input, gv_forecast_makes_new_picture (&forecast));
  if (plan->output.media == GV_MEDIA_AUDIO)
    gst_gpuvec_audio_offer_substitutes (offer);
  if (plan->last_section > 0 && gv_layout_is_framed (&plan->output) &&
      gst_gpuvec_caps_rate (input))
    offer_rate_of_frames (offer, plan, gst_gpuvec_caps_rate (input));
  if (forecast.remixes)
    gst_gpuvec_caps_offer_any_mask (offer);
  return plan->output.media == GV_MEDIA_VIDEO
      ? gst_gpuvec_picture_offer (offer, plan, input,
            gst_gpuvec_picture_has_new_pixels (chain, &forecast))
      : offer;
}

gboolean
gst_gpuvec_fit_gives (const GvPlan *plan, const GvLayout *output)
{
  return gv_layout_equal (&plan->output, output) &&
      plan->output.has_alpha == output->has_alpha;
}

/* Replaces *@plan if what the next element takes is in another format. */
static gboolean
convert_output (const GvChain *chain, GvPlanSpec *spec, GstCaps *offer,
    GstCaps *accepted, GvPlan **plan, GError **error)
{
  g_autoptr (GstCaps) chosen =
      gst_gpuvec_caps_fixate_output (offer, accepted, error);

  if (!chosen)
    return FALSE;
  if (!gst_gpuvec_caps_to_layout (chosen, &spec->output, error)) {
    g_prefix_error (error, "for the output, ");
    return FALSE;
  }
  if (gst_gpuvec_fit_gives (*plan, &spec->output))
    return TRUE;
  gv_plan_unref (*plan);
  *plan = gv_plan_chain (chain, spec, error);
  return *plan != NULL;
}

GvPlan *
gst_gpuvec_fit (const GvChain *chain, const GstGpuvecFitSpec *given,
    GstCaps *accepted, GstCaps **offer, GError **error)
{
  const GstGpuvecInputCaps *inputs = &given->inputs;
  GvPlanSpec spec = {.fuse = given->options.fuse,
      .wrap = given->options.wrap,
      .present = inputs->present};

  if (!describe_inputs (chain, given, &spec, error))
    return NULL;

  g_autoptr (GvPlan) plan = gv_plan_chain (chain, &spec, error);
  if (!plan)
    return NULL;

  g_autoptr (GstCaps) output = make_offer (chain, plan, inputs->caps[0]);
  if (plan->may_convert
          ? !convert_output (chain, &spec, output, accepted, &plan, error)
          : !gst_gpuvec_caps_check_output (output, accepted, error))
    return NULL;
  *offer = g_steal_pointer (&output);
  return g_steal_pointer (&plan);
}
