/* `prev` and ema. */
#include "engine/steps/state.h"

#include "engine/steps/function.h"

/* A lead of these keeps accesses wide, and any count of lanes in step. */
#define LEAD_MULTIPLE 1680

static gsize
count_state_bytes (const GvPlan *plan)
{
  gsize bytes = 0;

  for (guint i = 0; i < plan->states->len; i++)
    bytes +=
        gv_slot_room (gv_plan_slot (plan, gv_plan_state (plan, i)->present));
  return bytes;
}

static GvState
add_state (GvBuilder *builder, const gchar *name, GvType type)
{
  GvPlan *plan = builder->plan;
  const gboolean is_framed = gv_layout_is_framed (&builder->before);
  GvSlot slot = {GV_SLOT_STATE, type, gv_layout_elements (&builder->before)};
  GvState state = {name, builder->before};

  if (!is_framed)
    slot.lead = ((slot.count - 1) / LEAD_MULTIPLE + 1) * LEAD_MULTIPLE;
  state.present = gv_plan_add_slot (plan, &slot);
  state.past = is_framed ? gv_plan_add_slot (plan, &slot) : state.present;
  g_array_append_val (plan->states, state);
  if (count_state_bytes (plan) > GV_MAX_STATE_BYTES) {
    gv_build_fail (builder,
        "the chain would keep more than 1 GiB from one item to the next; use "
        "smaller items, or a narrower type");
  }
  return state;
}

/* The point's element, or with @is_late that of the item before. */
static GvIndex
state_index (const GvBuilder *builder, const GvState *state, gboolean is_late)
{
  const GvSlot *slot = gv_plan_slot (builder->plan, state->present);
  GvIndex index = gv_index_flat (&builder->stage->grid);

  if (state->past == state->present)
    index.first = (gint64) (slot->lead - (is_late ? slot->count : 0));
  return index;
}

static GvValue
open_each (GvBuilder *builder)
{
  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, FALSE));
  return gv_term_of_value (builder, GV_EACH).value;
}

static void
store_present (GvBuilder *builder, const GvState *state, GvValue value)
{
  gv_build_store (
      builder, state->present, state_index (builder, state, FALSE), value);
  gv_build_close (builder);
}

/* As a tight slot. */
static guint
copy_present (GvBuilder *builder, const GvState *state)
{
  open_each (builder);

  const GvValue value = gv_build_load (
      builder, state->present, state_index (builder, state, FALSE));
  return gv_build_finish (builder, &value, 1);
}

static const GvNumber has_past = {GV_NUMBER_PARAM, GV_PARAM_HAS_PAST};

/* The state one item ago, or for the stream's first item @otherwise. */
static GvValue
load_past (GvBuilder *builder, const GvState *state, GvValue otherwise)
{
  const GvType type = gv_build_slot_type (builder, state->past);
  const GvType domain =
      gv_type_is_integer (type) ? GV_TYPE_I32 : gv_types[type].domain;
  GvValue args[] = {
      gv_build_cast (
          builder, gv_build_number (builder, has_past, GV_TYPE_F32), domain),
      gv_build_load (builder, state->past, state_index (builder, state, TRUE)),
      otherwise};

  if (state->past == state->present) {
    const GvValue item = gv_build_coord (builder, gv_index_along (0));

    args[0] = gv_build_pair (
        builder, GV_MATH_ADD, gv_build_cast (builder, item, domain), args[0]);
  }
  for (guint i = 1; !gv_type_is_integer (type) && i < G_N_ELEMENTS (args); i++)
    args[i] = gv_build_cast (builder, args[i], domain);
  return gv_build_cast (
      builder, gv_build_math (builder, GV_MATH_SELECT, args), type);
}

void
gv_state_write_prev (GvBuilder *builder)
{
  const GvLayout after = builder->after;
  const GvState state =
      add_state (builder, "prev", gv_build_slot_type (builder, builder->value));

  builder->after = builder->before;
  store_present (builder, &state, open_each (builder));
  builder->value = copy_present (builder, &state);
  builder->prev = state.past;
  if (state.past == state.present) {
    const GvValue past = load_past (builder, &state, open_each (builder));

    builder->prev = gv_build_finish (builder, &past, 1);
  }
  builder->after = after;
}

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
  const GvValue x = open_each (builder), past = load_past (builder, state, x);
  const GvValue change = gv_build_pair (builder, GV_MATH_MUL,
      gv_build_pair (builder, GV_MATH_SUB, x, past),
      gv_build_number (builder, weight_of (step), x.type));

  store_present (
      builder, state, gv_build_pair (builder, GV_MATH_ADD, change, past));
}

static void
write_ema (const GvStep *step, GvBuilder *builder)
{
  const GvTerm value = {open_each (builder)};
  const GvType type = gv_terms_domain (builder, &value, 1, FALSE);
  const GvValue real = gv_term_bind (builder, &value, type);
  const GvState state = add_state (builder, "ema", type);

  builder->value = gv_build_finish (builder, &real, 1);
  (state.past == state.present ? write_scan : write_update) (
      step, builder, &state);
  if (!gv_step_operand (step, OUT)->kind) {
    builder->value = copy_present (builder, &state);
    return;
  }

  const GvValue x = open_each (builder);
  const GvValue difference =
      gv_build_pair (builder, GV_MATH_SUB, x, load_past (builder, &state, x));
  builder->value = gv_build_finish (builder, &difference, 1);
}

static const GvParameter parameters[] = {
    [WEIGHT] = {"A", GV_TAKES_NUMBER},
    [OUT] = {"out", GV_TAKES_CHOICE, GV_KEY,
        .choices = (const gchar *const[]){"diff", NULL}},
    {NULL},
};

const GvStepInfo gv_state_steps[] = {
    {"ema", parameters, 0, shape_ema, write_ema, .check = check_ema},
    {NULL},
};
