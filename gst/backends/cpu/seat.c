#include "backends/cpu/seat.h"

#include <string.h>

/* A plan of several stages runs on as many items at a time as fill this much of
 * a scratch slot, so that a run allocates nothing. */
#define SCRATCH_BYTES ((gsize) 1 << 20)
/* What a fold has read is then still in the cache for the stages after it. */
#define FOLDED_BYTES ((gsize) 1 << 17)

struct GvSeat {
  const GvPlan *plan;
  GvArena *arena;
  GPtrArray *stages; /* of GvHostStage */
  GArray *param_uses; /* of GvParamUse */
  /* By slot. The memory of scratch and tables stays, while views move. */
  guint8 **memory;
  GvView *views;
  GvRows **rows;
};

gsize
gv_batch_find_room (const GvPlan *plan, guint section)
{
  gsize most = gv_plan_is_framed (plan, section) ? 1 : GV_MAX_JOB_ELEMENTS;

  for (guint i = 0; i < plan->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan, i);

    if (slot->section != section)
      continue;
    if (slot->kind == GV_SLOT_SCRATCH && slot->room > 0)
      most = CLAMP (SCRATCH_BYTES / slot->room, 1, most);
    else if (slot->kind == GV_SLOT_TERMS)
      most = CLAMP (FOLDED_BYTES / gv_slot_room (slot), 1, most);
  }
  return most;
}

/* Only a list has params, and the length of a chain bounds that. */
static guint8 *
constant_data (GvLowering *lowering, const GvSlot *slot)
{
  const gsize size = gv_types[slot->type].size;

  if (!slot->params || slot->count == 1)
    return slot->values->data;

  guint8 *entries = gv_arena_alloc (lowering->arena, slot->count * size);
  for (gsize i = 0; i < slot->count; i++) {
    gv_tile_write_number (lowering, entries + i * size, slot->type,
        gv_array_entry (slot->values, slot->params, i));
  }
  return entries;
}

/* A frame is one batch, so all seats work in the first one's scratch. */
static gboolean
is_shared (const GvPlan *plan, const GvSlot *slot)
{
  return slot->kind == GV_SLOT_TABLE ||
      (gv_plan_is_framed (plan, slot->section) && slot->n_kept_rows == 0);
}

/* 0 if @slot needs no memory, or has that of its home. */
static gsize
count_own_bytes (const GvPlan *plan, const GvSlot *slot, gboolean has_model)
{
  return has_model && gv_plan_is_framed (plan, slot->section)
      ? gv_slot_room (slot)
      : gv_slot_bytes (slot, gv_batch_find_room (plan, slot->section));
}

static gboolean
view_slots (
    GvSeat *self, GvLowering *lowering, const GvSeat *model, GError **error)
{
  const GvPlan *plan = self->plan;

  for (guint i = plan->n_stream_slots; i < plan->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan, i);
    const gsize size = count_own_bytes (plan, slot, model != NULL);

    if (slot->kind == GV_SLOT_CONSTANT)
      self->memory[i] = constant_data (lowering, slot);
    else if (model && is_shared (plan, slot))
      self->memory[i] = model->memory[i];
    else if (size > 0 &&
        !(self->memory[i] = gv_arena_try_alloc (self->arena, size, error)))
      return FALSE;
  }
  for (guint i = plan->n_stream_slots; i < plan->slots->len; i++) {
    if (gv_plan_slot (plan, i)->kind == GV_SLOT_SCRATCH && !self->memory[i])
      self->memory[i] = self->memory[gv_plan_slot (plan, i)->home];
    self->views[i].data = self->memory[i];
  }
  return TRUE;
}

static gboolean
add_stages (
    GvSeat *self, const GvLoops *loops, const GvSeat *model, GError **error)
{
  GvLowering lowering = {self->plan, loops, self->arena, self->views,
      self->param_uses, self->rows};

  if (!view_slots (self, &lowering, model, error))
    return FALSE;
  for (guint i = 0; i < self->plan->stages->len; i++) {
    lowering.stage = gv_plan_stage (self->plan, i);

    GvHostStage *stage = gv_host_stage_new (
        &lowering, model ? gv_seat_stage (model, i) : NULL, error);
    if (!stage)
      return FALSE;
    g_ptr_array_add (self->stages, stage);
  }
  return TRUE;
}

GvSeat *
gv_seat_new (const GvPlan *plan, const GvLoops *loops, const GvSeat *model,
    GError **error)
{
  GvSeat *self = g_new (GvSeat, 1);
  GvArena *arena = gv_arena_new ();
  const gsize n_slots = plan->slots->len;

  *self = (GvSeat){plan, arena,
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_host_stage_free),
      g_array_new (FALSE, FALSE, sizeof (GvParamUse)),
      gv_arena_alloc (arena, n_slots * sizeof (guint8 *)),
      gv_arena_alloc (arena, n_slots * sizeof (GvView)),
      gv_arena_alloc (arena, n_slots * sizeof (GvRows *))};
  if (!add_stages (self, loops, model, error))
    g_clear_pointer (&self, gv_seat_free);
  return self;
}

void
gv_seat_free (GvSeat *self)
{
  g_ptr_array_unref (self->stages);
  g_array_unref (self->param_uses);
  gv_arena_free (self->arena);
  g_free (self);
}

GvHostStage *
gv_seat_stage (const GvSeat *self, guint index)
{
  return self->stages->pdata[index];
}

static void
set_params (const GvSeat *self, const gdouble *params)
{
  for (guint i = 0; i < self->param_uses->len; i++) {
    const GvParamUse *use = &g_array_index (self->param_uses, GvParamUse, i);

    if (use->type == GV_TYPE_F32)
      *(gfloat *) use->address = (gfloat) params[use->param];
    else
      *(gdouble *) use->address = params[use->param];
  }
}

void
gv_seat_set_params (GvSeat *self, const GvJob *job)
{
  set_params (self, job->params);
}

/* Past the items before @batch, which are then its past. */
static void
move_on (GvSeat *self, const GvBatch *batch)
{
  const GvPlan *plan = self->plan;
  gdouble params[GV_N_JOB_PARAMS];

  for (guint i = 0; i < plan->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan, i);

    if (slot->section == batch->section &&
        (slot->slides || (i < GV_N_STREAMS && plan->item_size[i] > 0)))
      self->views[i].data += batch->first *
          (slot->slides ? gv_slot_room (slot) : plan->item_size[i]);
  }
  if (plan->states->len == 0)
    return;
  memcpy (params, batch->job->params, sizeof params);
  params[GV_PARAM_HAS_PAST (batch->section)] = 1;
  set_params (self, params);
}

void
gv_seat_turn_to (GvSeat *self, const GvBatch *batch, const GvSeat *owner)
{
  const GvPlan *plan = self->plan;

  memcpy (
      self->views, batch->job->views, plan->n_stream_slots * sizeof (GvView));
  for (guint i = plan->n_stream_slots; i < plan->slots->len; i++) {
    const GvSlotKind kind = gv_plan_slot (plan, i)->kind;

    if (self->rows[i])
      gv_rows_forget (self->rows[i]);
    else if (kind == GV_SLOT_SCRATCH)
      self->views[i].data = owner->memory[i];
    else if (kind == GV_SLOT_STATE)
      self->views[i] = batch->job->states[i];
  }
  if (batch->first > 0)
    move_on (self, batch);
}
