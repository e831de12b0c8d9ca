#include "planning.h"

#include "engine/forecast.h"
#include "engine/language/likeness.h"
#include "engine/plan/check.h"
#include "engine/plan/follow.h"
#include "engine/plan/gaps.h"
#include "engine/plan/place.h"
#include "engine/plan/print.h"
#include "engine/plan/reach.h"
#include "engine/planner.h"
#include "fuzz.h"

#include <string.h>

/* A rank of 0 is untyped. */
static const GvLayout streams[] = {
    {GV_MEDIA_VECTORS},
    {GV_MEDIA_VECTORS, GV_TYPE_F32, 1, {3}},
    {GV_MEDIA_AUDIO, GV_TYPE_I16, 1, {3}},
    {GV_MEDIA_VIDEO, GV_TYPE_U8, 3, {4, 6, 3}, 0, 4, {2, 1, 0, 3}},
    {GV_MEDIA_VIDEO, GV_TYPE_U8, 3, {4, 6, 3}, 0, 3, {0, 1, 2}},
    {GV_MEDIA_VIDEO, GV_TYPE_U16, 3, {4, 6, 1}, 0, 1},
    {GV_MEDIA_TENSOR, GV_TYPE_F16, 3, {4, 6, 3}},
    {GV_MEDIA_TENSOR, GV_TYPE_I64, 2, {4, 6}},
    {GV_MEDIA_VECTORS, GV_TYPE_F64, 1, {72}},
    {GV_MEDIA_VECTORS, GV_TYPE_U32, 1, {1}},
    {GV_MEDIA_AUDIO, GV_TYPE_F32, 1, {2}},
    {GV_MEDIA_VIDEO, GV_TYPE_U8, 3, {5, 67, 3},
        .encoding = {GV_PIXELS_YUV, 612, {0, 408}, {68, 68},
            .components = {{0, 0, 1}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}},
            .kr = 0.299, .kb = 0.114, .fields = GV_FIELDS_SOMETIMES}},
    {GV_MEDIA_VIDEO, GV_TYPE_U16, 3, {4, 6, 1}, 12, 1,
        .encoding = {GV_PIXELS_BAYER, 48, {0}, {12}, "grbg", TRUE}},
};

static gboolean
is_elsewhere (const gchar *path)
{
  return path && strchr (path, '/');
}

static gboolean
reads_elsewhere (const GvChain *chain)
{
  gboolean found = FALSE;

  for (guint i = 0; i < chain->steps->len; i++) {
    const GPtrArray *operands = gv_chain_step (chain, i)->operands;

    for (guint k = 0; k < operands->len; k++)
      found |= is_elsewhere (((const GvOperand *) operands->pdata[k])->path);
  }
  return found;
}

/* Back ends index memory by what the checker proves. */
static void
check_placed (const GvPlan *fused, GvPlacing placing)
{
  g_autoptr (GvPlan) plan = gv_plan_place (fused, placing);
  g_autoptr (GError) error = NULL;

  gv_plan_check (plan, &error);
  g_assert_no_error (error);
  g_free (gv_plan_to_string (plan));
  g_free (gv_plan_memory_to_string (plan));
}

static void
check_all_placings (const GvPlan *fused)
{
  check_placed (fused, (GvPlacing){.on_host = TRUE});
  check_placed (fused, (GvPlacing){0});
  check_placed (fused, (GvPlacing){.corrects_division = TRUE});
}

/* With every pN driven and every operand in a fade. */
static void
check_variant (const GvChain *chain, const GvPlan *plan)
{
  g_autoptr (GvArray) one = gv_array_new (GV_TYPE_F32, 0, NULL, NULL);
  g_autoptr (GPtrArray) ones = g_ptr_array_new ();

  *(gfloat *) one->data = 1;
  for (guint i = 0; i < plan->written->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan->written, i);

    /* A step's own integers, such as the 1 of `inc`, never change. */
    if (slot->tuning > ones->len)
      g_ptr_array_add (
          ones, slot->operand || !gv_type_is_integer (slot->type) ? one : NULL);
  }

  g_autoptr (GPtrArray) gaps = gv_plan_measure_gaps (
      plan, &(GvTuning){plan, ones, 1, (const gdouble[GV_N_PARAMS]){0}});
  const guint curves =
      gv_plan_followable_params (plan) | (gaps ? 1U << GV_CURVE_OF_GAPS : 0);
  if (!curves)
    return;

  g_autoptr (GvPlan) variant =
      gv_plan_variant (chain, plan, curves, gaps, NULL);
  check_all_placings (variant);
}

static gboolean
foretells (const GvForecast *forecast, const GvPlan *plan)
{
  const GvLayout leaving =
      gv_layout_leaving (&forecast->layout, &plan->inputs[0]);
  const GvLayout *output = &leaving;
  const gsize length = gv_layout_length (&plan->inputs[0]);
  gboolean agrees = output->media == plan->output.media &&
      output->type == plan->output.type &&
      length >= forecast->least_input_length &&
      (!forecast->input_length || length == forecast->input_length);

  for (guint depth = 0; depth < output->rank; depth++) {
    gsize side = gv_layout_side (output, depth);

    if (side != GV_SIDE_UNKNOWN && !gv_side_is_known (side))
      side = gv_layout_side (&plan->inputs[0], GV_SIDE_OF_INPUT (0) - side);
    agrees &= side == GV_SIDE_UNKNOWN ||
        side == gv_layout_side (&plan->output, depth);
  }
  return agrees;
}

/* Caps queries must offer what the planner makes. */
static void
check_forecast (const GvChain *chain, const GvPlan *plan)
{
  gboolean offered = FALSE;

  for (guint guesses = 0; !offered && guesses < 1U << GV_MAX_GUESSES;
       guesses++) {
    GvForecast forecast;

    offered =
        (gv_chain_forecast (chain, &plan->inputs[0], guesses, &forecast) &&
            foretells (&forecast, plan)) ||
        forecast.n_guesses > GV_MAX_GUESSES;
  }
  g_assert_true (offered);
}

static void
plan_chain (const GvChain *chain, FuzzChoices choices)
{
  g_autoptr (GError) error = NULL;
  GvPlanSpec spec = {.fuse = !choices.unfused, .wrap = choices.wrap};

  for (guint input = 0; input < GV_MAX_INPUTS; input++) {
    if (chain->inputs & (1u << input))
      spec.inputs[input] = streams[(input ? choices.others : choices.first) %
          G_N_ELEMENTS (streams)];
  }
  if (spec.inputs[0].rank == 0 &&
      !gv_chain_untyped_layout (
          chain, choices.untyped % GV_N_TYPES, 0, &spec.inputs[0], NULL))
    return;

  g_autoptr (GvPlan) plan = gv_plan_chain (chain, &spec, &error);
  fuzz_check_outcome (plan, error);
  if (!plan)
    return;
  g_free (gv_plan_ops_to_string (plan));
  gv_plan_reach (plan, (const gdouble[GV_N_PARAMS]){0});
  check_all_placings (plan);
  check_forecast (chain, plan);
  g_assert_true (gv_chains_are_alike (chain, chain));
  if (plan->written)
    check_variant (chain, plan);
}

void
fuzz_chain (const GvChainSpec *spec, FuzzChoices choices)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GvChain) chain = gv_chain_parse (spec, &error);

  fuzz_check_outcome (chain, error);
  if (!chain || reads_elsewhere (chain))
    return;

  const gboolean loaded = gv_chain_load (chain, FUZZ_MAX_VALUES, &error);
  fuzz_check_outcome (loaded ? chain : NULL, error);
  if (loaded)
    plan_chain (chain, choices);
}
