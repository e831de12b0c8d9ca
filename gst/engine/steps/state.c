#include "engine/steps/state.h"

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

GvState
gv_state_add (GvBuilder *builder, const gchar *name, GvType type)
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

GvValue
gv_state_open (GvBuilder *builder)
{
  gv_build_open (
      builder, GV_STAGE_LOOP, gv_grid_over (&builder->before, FALSE));
  return gv_build_load (
      builder, builder->value, gv_index_flat (&builder->stage->grid));
}

void
gv_state_store (GvBuilder *builder, const GvState *state, GvValue value)
{
  gv_build_store (
      builder, state->present, state_index (builder, state, FALSE), value);
  gv_build_close (builder);
}

guint
gv_state_copy (GvBuilder *builder, const GvState *state)
{
  gv_state_open (builder);
  return gv_build_copy (
      builder, state->present, state_index (builder, state, FALSE));
}

const GvNumber gv_has_past = {GV_NUMBER_PARAM, GV_PARAM_HAS_PAST};

GvValue
gv_state_load_past (GvBuilder *builder, const GvState *state, GvValue otherwise)
{
  const GvType type = gv_build_slot_type (builder, state->past);
  const GvType domain =
      gv_type_is_integer (type) ? GV_TYPE_I32 : gv_types[type].domain;
  GvValue args[] = {
      gv_build_cast (
          builder, gv_build_number (builder, gv_has_past, GV_TYPE_F32), domain),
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
  const GvState state = gv_state_add (
      builder, "prev", gv_build_slot_type (builder, builder->value));

  gv_state_store (builder, &state, gv_state_open (builder));
  builder->value = gv_state_copy (builder, &state);
  builder->prev = state.past;
  if (state.past == state.present) {
    const GvValue past =
        gv_state_load_past (builder, &state, gv_state_open (builder));

    builder->prev = gv_build_finish (builder, &past, 1);
  }
}
