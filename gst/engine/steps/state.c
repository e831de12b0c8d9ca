#include "engine/steps/state.h"

/* A lead of these keeps accesses wide, and any count of lanes in step. */
#define LEAD_MULTIPLE 1680

static gdouble
count_bytes (const GvPlan *plan, const GvState *state)
{
  return (gdouble) gv_slot_room (gv_plan_slot (plan, state->present)) *
      (gdouble) MAX (
          MAX (state->depth, 1), MAX (state->window.length, state->window.hop));
}

static void
add_state (GvBuilder *builder, const GvState *state)
{
  GvPlan *plan = builder->plan;
  gdouble bytes = 0;

  g_array_append_vals (plan->states, state, 1);
  for (guint i = 0; i < plan->states->len; i++)
    bytes += count_bytes (plan, gv_plan_state (plan, i));
  if (bytes > GV_MAX_STATE_BYTES) {
    gv_build_fail (builder,
        "the chain would keep more than 1 GiB from one item to the next; use "
        "fewer or smaller items, or a narrower type");
  }
}

/* With a @depth of 0 it has no lead. */
static guint
add_slot (GvBuilder *builder, GvType type, gsize depth, gboolean slides)
{
  const gsize count = gv_layout_elements (&builder->before);

  return gv_plan_add_slot (builder->plan,
      &(GvSlot){GV_SLOT_STATE, type, count,
          .lead = (depth * count + LEAD_MULTIPLE - 1) / LEAD_MULTIPLE *
              LEAD_MULTIPLE,
          .slides = slides});
}

GvState
gv_state_add (GvBuilder *builder, const gchar *name, GvType type)
{
  const gboolean slides = !gv_layout_is_framed (&builder->before);
  GvState state = {name, builder->before, .depth = slides ? 1 : 0};

  state.present = add_slot (builder, type, state.depth, slides);
  state.past = slides ? state.present : add_slot (builder, type, 0, FALSE);
  add_state (builder, &state);
  return state;
}

GvIndex
gv_state_index (
    const GvBuilder *builder, const GvState *state, GvIndex lateness)
{
  const GvSlot *slot = gv_plan_slot (builder->plan, state->present);
  GvIndex index = gv_index_flat (&builder->stage->grid);

  index.first = (gint64) slot->lead;
  if (slot->slides)
    gv_index_add (&index, &lateness, -(gint64) slot->count);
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
  gv_build_store (builder, state->present,
      gv_state_index (builder, state, (GvIndex){0}), value);
  gv_build_close (builder);
}

guint
gv_state_copy (GvBuilder *builder, const GvState *state)
{
  gv_state_open (builder);
  return gv_build_copy (
      builder, state->present, gv_state_index (builder, state, (GvIndex){0}));
}

GvNumber
gv_state_has_past (const GvBuilder *builder)
{
  return (GvNumber){
      GV_NUMBER_PARAM, GV_PARAM_HAS_PAST (builder->plan->last_section)};
}

GvValue
gv_state_load_past (GvBuilder *builder, const GvState *state, GvValue otherwise)
{
  const GvType type = gv_build_slot_type (builder, state->past);
  const GvType domain =
      gv_type_is_integer (type) ? GV_TYPE_I32 : gv_types[type].domain;
  GvValue args[] = {
      gv_build_cast (builder,
          gv_build_number (builder, gv_state_has_past (builder), GV_TYPE_F32),
          domain),
      gv_build_load (
          builder, state->past, gv_state_index (builder, state, (GvIndex){1})),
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

static void
store_value (GvBuilder *builder, const GvState *state)
{
  const GvValue value = gv_state_open (builder);

  gv_state_store (builder, state,
      gv_build_cast (
          builder, value, gv_build_slot_type (builder, state->present)));
}

GvState
gv_state_keep (GvBuilder *builder, const gchar *name, GvType type, gsize depth)
{
  const guint index = add_slot (builder, type, MAX (depth, 1), TRUE);
  const GvSlot *slot = gv_plan_slot (builder->plan, index);
  /* All of the lead, so that a live change finds a little more if it can. */
  const GvState state = {
      name, builder->before, index, index, slot->lead / slot->count, TRUE};

  add_state (builder, &state);
  store_value (builder, &state);
  return state;
}

static void
open_section (GvBuilder *builder, const GvWindow *window)
{
  GvPlan *plan = builder->plan;

  if (plan->last_section + 1 == GV_MAX_SECTIONS)
    gv_build_fail (builder,
        "a chain may have up to %d frame steps; go on in another element",
        GV_MAX_SECTIONS - 1);
  else if (!gv_pace_add (&plan->pace, window))
    gv_build_fail (builder,
        "one of its frames or hops would span more than 2^32 items of the "
        "input; use shorter ones");
  else
    plan->last_section++;
}

GvState
gv_state_open_window (GvBuilder *builder, const GvWindow *window)
{
  const gsize count = gv_layout_elements (&builder->before);
  GvState state = {"frame", builder->before,
      add_slot (builder, GV_TYPE_F32, 0, TRUE), .window = *window};

  store_value (builder, &state);
  open_section (builder, window);
  state.past = gv_plan_add_slot (builder->plan,
      &(GvSlot){GV_SLOT_STATE, GV_TYPE_F32, window->hop * count,
          .lead = (MAX (window->length, window->hop) - window->hop) * count,
          .slides = TRUE});
  add_state (builder, &state);
  return state;
}
