#include "engine/runtime/history.h"

#include "engine/runtime/queue.h"

#include <string.h>

typedef struct {
  GvQueue queues[2]; /* the second only for a state that takes turns */
  GvType type; /* of what the first holds */
  guint64 stored; /* of a window: the items so far, with their padding */
  gboolean has_head; /* the first padding is filled in */
} Memory;

/* What a live change hands on. */
typedef struct {
  Memory *states;
  guint64 items[GV_MAX_SECTIONS]; /* so far */
  gboolean has_past[GV_MAX_SECTIONS];
  gboolean has_ended;
} Record;

struct GvHistory {
  const GvPlan *plan;
  const gsize *most_items;
  guint windows[GV_MAX_SECTIONS]; /* the state before each section but 0 */
  Record record;
  GvView *views; /* by slot */
  GvCopies copies;
};

/* What one job does, by section. */
typedef struct {
  gsize items[GV_MAX_SECTIONS];
  gboolean are_last[GV_MAX_SECTIONS];
} Share;

GvHistory *
gv_history_new (GvDevice *device, const GvPlan *plan, const gsize *most_items,
    GvCounters *counters)
{
  GvHistory *self = g_new (GvHistory, 1);

  *self = (GvHistory){plan, most_items,
      .record = {g_new0 (Memory, plan->states->len)},
      .views = g_new0 (GvView, plan->slots->len),
      .copies = {device, counters, 0,
          g_array_new (FALSE, FALSE, sizeof (GvCarry)),
          g_ptr_array_new_with_free_func ((GDestroyNotify) gv_block_free)}};
  for (guint i = 0; i < plan->states->len; i++) {
    const GvState *state = gv_plan_state (plan, i);

    if (state->window.length)
      self->windows[gv_plan_slot (plan, state->past)->section] = i;
  }
  return self;
}

static const GvState *
state_before (const GvHistory *self, guint section)
{
  return gv_plan_state (self->plan, self->windows[section]);
}

void
gv_history_free (GvHistory *self)
{
  for (guint i = 0; i < self->plan->states->len; i++) {
    gv_queue_clear (&self->record.states[i].queues[0]);
    gv_queue_clear (&self->record.states[i].queues[1]);
  }
  g_free (self->record.states);
  g_free (self->views);
  g_array_unref (self->copies.carries);
  g_ptr_array_unref (self->copies.sources);
  g_free (self);
}

void
gv_history_restart (GvHistory *self)
{
  self->record = (Record){self->record.states};
  for (guint i = 0; i < self->plan->states->len; i++) {
    Memory *memory = &self->record.states[i];

    *memory = (Memory){{memory->queues[0], memory->queues[1]}};
    memory->queues[0].filled = 0;
  }
}

static gboolean
have_like_items (const GvLayout *a, const GvLayout *b)
{
  return a->type == b->type && gv_layout_same_shape (a, b) &&
      gv_layout_is_framed (a) == gv_layout_is_framed (b);
}

/* Their depths and slots' types may differ, since those follow from values. */
static gboolean
are_alike (const GvPlan *plan, const GvState *state, const GvPlan *old_plan,
    const GvState *old)
{
  const GvType type = gv_plan_slot (plan, state->present)->type;

  return g_str_equal (state->name, old->name) &&
      have_like_items (&state->layout, &old->layout) &&
      memcmp (&state->window, &old->window, sizeof old->window) == 0 &&
      (type != GV_TYPE_F16 ||
          type == gv_plan_slot (old_plan, old->present)->type);
}

static gboolean
have_like_states (const GvPlan *plan, const GvPlan *old)
{
  gboolean alike = plan->states->len == old->states->len;

  for (guint i = 0; alike && i < plan->states->len; i++)
    alike =
        are_alike (plan, gv_plan_state (plan, i), old, gv_plan_state (old, i));
  return alike;
}

static gboolean
have_like_windows (const GvHistory *self, const GvHistory *old)
{
  gboolean alike = self->plan->last_section == old->plan->last_section;

  for (guint section = 1; alike && section <= self->plan->last_section;
       section++)
    alike = are_alike (self->plan, state_before (self, section), old->plan,
        state_before (old, section));
  return alike;
}

/* Samples that wait for their frame outlast a change of the other states. */
static void
take_over_windows (GvHistory *self, GvHistory *old)
{
  gv_history_restart (self);
  memcpy (self->record.items, old->record.items, sizeof old->record.items);
  self->record.has_ended = old->record.has_ended;
  for (guint section = 1; section <= self->plan->last_section; section++) {
    Memory *memory = &self->record.states[self->windows[section]];
    const Memory own = *memory;

    *memory = old->record.states[old->windows[section]];
    old->record.states[old->windows[section]] = own;
  }
}

void
gv_history_take_over (GvHistory *self, GvHistory *old)
{
  const Record own = self->record;

  if (!have_like_items (&self->plan->inputs[0], &old->plan->inputs[0]) ||
      !have_like_windows (self, old))
    return;
  if (have_like_states (self->plan, old->plan)) {
    self->record = old->record;
    old->record = own;
  } else {
    take_over_windows (self, old);
  }
  gv_history_restart (old);
}

void
gv_history_end (GvHistory *self)
{
  for (guint section = 1; section <= self->plan->last_section; section++)
    self->record.has_ended |= state_before (self, section)->window.pad > 0;
}

/* The frames that @section could take, if the one before took @more items. */
static guint64
count_ready (
    const GvHistory *self, guint section, gsize more, gboolean are_last)
{
  const guint64 *items = self->record.items;
  const guint64 whole =
      gv_window_count_frames (&state_before (self, section)->window,
          items[section - 1] + more, are_last);

  return whole - MIN (whole, items[section]);
}

/* A section waits while a later one is behind, which bounds the queues. */
static Share
find_share (const GvHistory *self, gsize items)
{
  const guint last = self->plan->last_section;
  Share share = {{items}, {self->record.has_ended}};

  for (guint section = 1; section <= last; section++) {
    const guint64 ready = count_ready (
        self, section, share.items[section - 1], share.are_last[section - 1]);
    gboolean waits = FALSE;

    for (guint later = section + 1; later <= last; later++)
      waits |= count_ready (self, later, 0, FALSE) > 0;
    share.items[section] = waits ? 0 : MIN (ready, self->most_items[section]);
    share.are_last[section] =
        share.are_last[section - 1] && share.items[section] == ready;
  }
  return share;
}

gboolean
gv_history_has_backlog (const GvHistory *self)
{
  const Share share = find_share (self, 0);
  gboolean has_any = FALSE;

  for (guint section = 1; section <= self->plan->last_section; section++)
    has_any |= share.items[section] > 0;
  return has_any;
}

static Share
share_next_job (GvHistory *self, gsize items)
{
  if (self->record.has_ended && items > 0)
    gv_history_restart (self);
  return find_share (self, items);
}

gsize
gv_history_count_output (GvHistory *self, gsize items)
{
  return share_next_job (self, items).items[self->plan->last_section];
}

GvProgress
gv_history_progress (const GvHistory *self)
{
  return (GvProgress){
      self->record.items[0], self->record.items[self->plan->last_section]};
}

/* One state's part in a job. */
typedef struct {
  GvHistory *history;
  const GvState *state;
  Memory *memory;
  guint section;
  gsize item; /* in bytes */
} Turn;

static gboolean
add_to_queue (const Turn *turn, GvAddition addition, GError **error)
{
  return gv_queue_add (
      &turn->memory->queues[0], &addition, &turn->history->copies, error);
}

static gboolean
take_turns (const Turn *turn, GError **error)
{
  GvHistory *self = turn->history;
  GvQueue *queues = turn->memory->queues;
  const GvQueue latest = queues[0];

  queues[0] = queues[1];
  queues[1] = latest;
  if (!add_to_queue (turn, (GvAddition){.added = turn->item}, error))
    return FALSE;
  self->views[turn->state->present] = gv_queue_view (&queues[0], turn->item);
  self->views[turn->state->past] =
      gv_queue_view (&queues[self->record.has_past[turn->section]], turn->item);
  return TRUE;
}

static gboolean
slide (const Turn *turn, gsize items, GError **error)
{
  const GvState *state = turn->state;
  const GvSlot *slot = gv_plan_slot (turn->history->plan, state->present);
  const GvAddition addition = {state->depth * turn->item,
      state->starts_as_zeros, items * turn->item,
      slot->lead * gv_types[slot->type].size};

  if (!add_to_queue (turn, addition, error))
    return FALSE;
  turn->history->views[state->present] = gv_queue_view (
      &turn->memory->queues[0], addition.before + addition.added);
  /* Else how much a longer delay finds would depend on this job's size. */
  turn->memory->queues[0].filled =
      MIN (turn->memory->queues[0].filled, addition.kept);
  return TRUE;
}

/* Item @index of the padded stream. */
static GvView
view_item (const Turn *turn, guint64 index)
{
  return gv_queue_view (
      &turn->memory->queues[0], (turn->memory->stored - index) * turn->item);
}

/* Fills in the padding from item @first on, round a stream of @items. One that
 * is shorter than the padding is mirrored again at each of its ends. */
static void
mirror (const Turn *turn, gint64 first, guint64 items)
{
  const gint64 pad = (gint64) turn->state->window.pad;
  const gint64 period = MAX (2 * ((gint64) items - 1), 1);

  for (gint64 index = first; index < first + pad; index++) {
    const gint64 phase = ABS (index) % period;
    const GvCarry carry = {
        view_item (turn, (guint64) (pad + MIN (phase, period - phase))),
        view_item (turn, (guint64) (pad + index)), turn->item,
        turn->section + 1};

    g_array_append_val (turn->history->copies.carries, carry);
  }
}

static gboolean
move_window (const Turn *turn, const Share *share, GError **error)
{
  GvHistory *self = turn->history;
  Memory *memory = turn->memory;
  const GvWindow *window = &turn->state->window;
  const guint64 earlier = self->record.items[turn->section];
  const guint64 items = earlier + share->items[turn->section];
  const guint64 next = self->record.items[turn->section + 1] * window->hop;
  const gboolean makes_frames = share->items[turn->section + 1] > 0;
  const gboolean has_tail = makes_frames && share->are_last[turn->section];
  const guint64 stored =
      MAX (memory->stored, items + window->pad * (has_tail ? 2 : 1));
  const gboolean needs_tail = has_tail && stored > memory->stored;
  /* The last padding may mirror items that no frame needs any more. */
  const guint64 first_kept =
      MIN (next, window->pad ? MAX (earlier, 1) - 1 : earlier);

  if (!add_to_queue (turn,
          (GvAddition){(memory->stored - first_kept) * turn->item,
              .added = (stored - memory->stored) * turn->item,
              .after = (MAX (window->hop, window->length) - window->length) *
                  turn->item},
          error))
    return FALSE;
  memory->stored = stored;
  if (share->items[turn->section] > 0)
    self->views[turn->state->present] = view_item (turn, window->pad + earlier);
  if (!makes_frames)
    return TRUE;

  self->views[turn->state->past] = view_item (turn, next);
  if (!memory->has_head)
    mirror (turn, -(gint64) window->pad, items);
  memory->has_head = TRUE;
  if (needs_tail)
    mirror (turn, (gint64) items, items);
  return TRUE;
}

static gboolean
advance_state (GvHistory *self, guint index, const Share *share, GError **error)
{
  const GvState *state = gv_plan_state (self->plan, index);
  const GvSlot *slot = gv_plan_slot (self->plan, state->present);
  const Turn turn = {self, state, &self->record.states[index], slot->section,
      gv_slot_room (slot)};
  const gsize items = share->items[slot->section];
  GvQueue *queue = &turn.memory->queues[0];

  if (items == 0 &&
      (!state->window.length || share->items[slot->section + 1] == 0))
    return TRUE;
  self->copies.section = slot->section;
  if (queue->filled > 0 && turn.memory->type != slot->type &&
      !gv_queue_convert (
          queue, turn.memory->type, slot->type, &self->copies, error))
    return FALSE;
  turn.memory->type = slot->type;
  if (state->window.length)
    return move_window (&turn, share, error);
  return slot->slides ? slide (&turn, items, error) : take_turns (&turn, error);
}

gboolean
gv_history_advance (GvHistory *self, GvJob *job, GError **error)
{
  const Share share = share_next_job (self, job->items);

  g_array_set_size (self->copies.carries, 0);
  g_ptr_array_set_size (self->copies.sources, 0);
  for (guint i = 0; i < self->plan->states->len; i++) {
    if (!advance_state (self, i, &share, error))
      return FALSE;
  }
  for (guint section = 0; section <= self->plan->last_section; section++) {
    job->params[GV_PARAM_HAS_PAST (section)] = self->record.has_past[section];
    self->record.has_past[section] |= share.items[section] > 0;
    job->frames[section] = share.items[section];
    self->record.items[section] += share.items[section];
  }
  job->states = self->views;
  job->carries = (const GvCarry *) self->copies.carries->data;
  job->n_carries = self->copies.carries->len;
  return TRUE;
}
