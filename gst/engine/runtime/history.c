#include "engine/runtime/history.h"

typedef struct {
  GvBlock *latest, *spare;
} Blocks;

struct GvHistory {
  GvDevice *device;
  const GvPlan *plan;
  Blocks *blocks; /* by state */
  gsize items; /* of the latest job; 0 if there is none */
  GvView *views; /* by slot */
  GvCarry *carries;
};

GvHistory *
gv_history_new (GvDevice *device, const GvPlan *plan)
{
  GvHistory *self = g_new (GvHistory, 1);

  *self = (GvHistory){device, plan, g_new0 (Blocks, plan->states->len),
      .views = g_new0 (GvView, plan->slots->len),
      .carries = g_new0 (GvCarry, plan->states->len)};
  return self;
}

void
gv_history_free (GvHistory *self)
{
  for (guint i = 0; i < self->plan->states->len; i++) {
    g_clear_pointer (&self->blocks[i].latest, gv_block_free);
    g_clear_pointer (&self->blocks[i].spare, gv_block_free);
  }
  g_free (self->blocks);
  g_free (self->views);
  g_free (self->carries);
  g_free (self);
}

void
gv_history_restart (GvHistory *self)
{
  self->items = 0;
}

static gboolean
have_like_items (const GvLayout *a, const GvLayout *b)
{
  return a->type == b->type && gv_layout_same_shape (a, b) &&
      gv_layout_is_framed (a) == gv_layout_is_framed (b);
}

static gboolean
have_like_states (const GvPlan *a, const GvPlan *b)
{
  gboolean alike = a->states->len == b->states->len &&
      have_like_items (&a->inputs[0], &b->inputs[0]);

  for (guint i = 0; alike && i < a->states->len; i++) {
    const GvState *one = gv_plan_state (a, i), *other = gv_plan_state (b, i);

    alike = g_str_equal (one->name, other->name) &&
        have_like_items (&one->layout, &other->layout) &&
        gv_plan_slot (a, one->present)->type ==
            gv_plan_slot (b, other->present)->type;
  }
  return alike;
}

void
gv_history_take_over (GvHistory *self, GvHistory *old)
{
  Blocks *own = self->blocks;

  if (!have_like_states (self->plan, old->plan))
    return;
  self->blocks = old->blocks;
  self->items = old->items;
  old->blocks = own;
  gv_history_restart (old);
}

/* Only stream blocks have an address on the host. */
static gboolean
make_room (GvHistory *self, GvBlock **block, gsize size, GError **error)
{
  return gv_block_fit (block, self->device, size,
      gv_device_is_host (self->device) ? GV_USE_STREAM : GV_USE_DEVICE, error);
}

static GvView
view_of (GvBlock *block, gsize offset)
{
  guint8 *host = gv_block_storage (block)->host;

  return (GvView){block, offset, host ? host + offset : NULL};
}

static gboolean
advance_state (GvHistory *self, guint index, GvJob *job, GError **error)
{
  const GvState *state = gv_plan_state (self->plan, index);
  const GvSlot *slot = gv_plan_slot (self->plan, state->present);
  const gsize item = gv_slot_room (slot);
  const gsize lead = slot->lead * gv_types[slot->type].size;
  Blocks *blocks = &self->blocks[index];

  if (!make_room (self, &blocks->spare, lead + job->items * item, error))
    return FALSE;
  *blocks = (Blocks){blocks->spare, blocks->latest};

  self->views[state->past] =
      view_of (self->items ? blocks->spare : blocks->latest, 0);
  self->views[state->present] = view_of (blocks->latest, 0);
  if (self->items && lead) {
    self->carries[job->n_carries++] =
        (GvCarry){view_of (blocks->spare, lead + (self->items - 1) * item),
            view_of (blocks->latest, lead - item), item};
  }
  return TRUE;
}

gboolean
gv_history_advance (GvHistory *self, GvJob *job, GError **error)
{
  job->states = self->views;
  job->carries = self->carries;
  job->n_carries = 0;
  job->params[GV_PARAM_HAS_PAST] = self->items > 0;
  for (guint i = 0; i < self->plan->states->len; i++) {
    if (!advance_state (self, i, job, error))
      return FALSE;
  }
  self->items = job->items;
  return TRUE;
}
