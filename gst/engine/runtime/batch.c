#include "engine/runtime/batch.h"

#include "engine/generator/constant.h"
#include "engine/generator/geometry.h"
#include "engine/runtime/device-private.h"

#include <string.h>

/* A submission's time limit runs while it is queued too. So the queue is kept
 * to between once and twice this many pieces' cost. */
#define PIECES_AHEAD 2
/* A guess, for a user's kernel. */
#define WORK_ITEM_COST 4096

struct GvBatch {
  GvDevice *device;
  const GvPlan *plan;
  GArray *homes; /* the slots that have memory of their own */
  GvBlock **scratch; /* by slot; for an input, a copy of its view */

  guint64 piece_cost;
  GvTicket
      checkpoint; /* what to wait for once enough has been queued behind it */
  guint64 cost_since_checkpoint;

  const GvJob *job;
  GvView *views; /* by slot, of streams and homes */
  GArray *commands, *arguments, *accesses;
  GArray *costs; /* a guint64 for each command */
  guint arguments_taken; /* by the launches so far */
};

GvBatch *
gv_batch_new (GvDevice *device, const GvPlan *plan)
{
  GvBatch *batch = g_new0 (GvBatch, 1);

  batch->device = device;
  batch->plan = plan;
  batch->homes = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint slot = 0; slot < plan->slots->len; slot++) {
    if (gv_plan_slot (plan, slot)->room > 0)
      g_array_append_val (batch->homes, slot);
  }
  batch->scratch = g_new0 (GvBlock *, plan->slots->len);
  batch->views = g_new0 (GvView, plan->slots->len);
  batch->piece_cost = gv_geometry_piece_cost (gv_device_info (device));
  batch->costs = g_array_new (FALSE, FALSE, sizeof (guint64));
  batch->commands = g_array_new (FALSE, FALSE, sizeof (GvCommand));
  batch->arguments = g_array_new (FALSE, FALSE, sizeof (GvArgument));
  batch->accesses = g_array_new (FALSE, FALSE, sizeof (GvAccess));
  return batch;
}

void
gv_batch_free (GvBatch *batch)
{
  for (guint i = 0; i < batch->plan->slots->len; i++)
    g_clear_pointer (&batch->scratch[i], gv_block_free);
  g_free (batch->scratch);
  g_free (batch->views);
  g_array_unref (batch->homes);
  g_array_unref (batch->costs);
  g_array_unref (batch->commands);
  g_array_unref (batch->arguments);
  g_array_unref (batch->accesses);
  g_free (batch);
}

const GvView *
gv_batch_view (const GvBatch *batch, guint slot)
{
  if (gv_plan_slot (batch->plan, slot)->kind == GV_SLOT_STATE)
    return &batch->job->states[slot];
  return &batch->views[slot < batch->plan->n_stream_slots
          ? slot
          : gv_plan_slot (batch->plan, slot)->home];
}

const GvView *
gv_batch_output_plane (const GvBatch *batch, guint plane)
{
  return &batch->job->output_planes[plane];
}

/* Jobs run in order, so they can all use the same scratch memory. */
GvBlock *
gv_batch_scratch (GvBatch *batch, GvBlock **block, gsize size, GError **error)
{
  gv_block_fit (block, batch->device, size, GV_USE_DEVICE, error);
  return *block;
}

static gboolean
view_scratch (GvBatch *batch, guint slot, gsize size, GError **error)
{
  batch->views[slot] = (GvView){
      .block = gv_batch_scratch (batch, &batch->scratch[slot], size, error)};
  return batch->views[slot].block != NULL;
}

static GvStorage *
use_block (GvBatch *batch, GvBlock *block, gboolean written)
{
  const GvAccess access = {block, written};

  /* A result's download is counted for each access that writes it. */
  for (guint i = 0; i < batch->accesses->len; i++) {
    const GvAccess *earlier = &g_array_index (batch->accesses, GvAccess, i);

    if (earlier->block == block && earlier->written == written)
      return gv_block_storage (block);
  }
  g_array_append_val (batch->accesses, access);
  return gv_block_storage (block);
}

static void
add_command (GvBatch *batch, GvCommand command, guint64 cost)
{
  command.n_arguments = batch->arguments->len - batch->arguments_taken;
  batch->arguments_taken = batch->arguments->len;
  g_array_append_val (batch->commands, command);
  g_array_append_val (batch->costs, cost);
}

void
gv_batch_copy (GvBatch *batch, const GvCarry *bytes)
{
  GvCommand copy = {0};

  copy.from = (GvRange){use_block (batch, bytes->from.block, FALSE),
      bytes->from.offset, bytes->size};
  copy.to = (GvRange){
      use_block (batch, bytes->to.block, TRUE), bytes->to.offset, bytes->size};
  add_command (batch, copy, (guint64) bytes->size * 2 * GV_BYTE_COST);
}

gboolean
gv_batch_begin (GvBatch *batch, const GvJob *job, GError **error)
{
  batch->job = job;
  batch->arguments_taken = 0;
  g_array_set_size (batch->costs, 0);
  g_array_set_size (batch->commands, 0);
  g_array_set_size (batch->arguments, 0);
  g_array_set_size (batch->accesses, 0);

  memcpy (
      batch->views, job->views, batch->plan->n_stream_slots * sizeof (GvView));
  for (guint i = 0; i < batch->homes->len; i++) {
    const guint home = g_array_index (batch->homes, guint, i);
    const GvSlot *slot = gv_plan_slot (batch->plan, home);
    const gsize size = gv_slot_bytes (slot, gv_job_items (job, slot->section));

    if (size > 0 && !view_scratch (batch, home, size, error))
      return FALSE;
  }
  return TRUE;
}

void
gv_batch_carry (GvBatch *batch, guint section)
{
  for (guint i = 0; i < batch->job->n_carries; i++) {
    if (batch->job->carries[i].section == section)
      gv_batch_copy (batch, &batch->job->carries[i]);
  }
}

gboolean
gv_batch_rebase (GvBatch *batch, guint slot, GError **error)
{
  const GvView old = batch->views[slot];
  const gsize size = batch->job->items * batch->plan->item_size[slot];

  if (!view_scratch (batch, slot, size, error))
    return FALSE;
  gv_batch_copy (batch, &(GvCarry){old, batch->views[slot], size});
  return TRUE;
}

/* Kernels may count on the alignment that a block's start has. */
gboolean
gv_batch_can_point_at (const GvBatch *batch, gsize offset)
{
  return offset == 0 ||
      (batch->device->memory != GV_MEMORY_BUFFER && offset % GV_ALIGNMENT == 0);
}

void
gv_batch_add_pointer (GvBatch *batch, const GvView *view, gboolean written)
{
  const GvArgument argument = {
      .storage = use_block (batch, view->block, written),
      .offset = view->offset};

  g_array_append_val (batch->arguments, argument);
}

void
gv_batch_add_block (GvBatch *batch, GvBlock *block, gboolean written)
{
  gv_batch_add_pointer (batch, &(GvView){block}, written);
}

void
gv_batch_add_number (GvBatch *batch, const GvNumber *number, GvType type)
{
  GvArgument argument = {0};

  argument.size =
      gv_number_write (number, type, batch->job->params, argument.value);
  g_array_append_val (batch->arguments, argument);
}

void
gv_batch_add_count (GvBatch *batch, gsize count)
{
  const GvNumber number = gv_number_from_integer ((gint64) count);

  gv_batch_add_number (batch, &number, GV_TYPE_U32);
}

/* Its cost is unknown. The most keeps a dozen or so in the queue, and the least
 * two hundred. */
void
gv_batch_launch (
    GvBatch *batch, const GvCommand *launch, gboolean is_one_of_many)
{
  const guint64 least = batch->piece_cost / 64, most = batch->piece_cost / 4;
  const guint64 guess = (guint64) WORK_ITEM_COST * launch->global[0] *
      launch->global[1] * launch->global[2];

  add_command (
      batch, *launch, is_one_of_many ? CLAMP (guess, least, most) : most);
}

/* Cuts @whole into equal lengths of up to @most, and at least 1. */
static gsize
part_length (gsize whole, guint64 most)
{
  return gv_divide_up (whole, gv_divide_up (whole, CLAMP (most, 1, whole)));
}

static void
repeat_arguments (GvBatch *batch, guint first, guint count)
{
  for (guint i = first; i < first + count; i++) {
    const GvArgument argument = g_array_index (batch->arguments, GvArgument, i);

    g_array_append_val (batch->arguments, argument);
  }
}

void
gv_batch_launch_in_parts (
    GvBatch *batch, const GvCommand *launch, guint64 group_cost)
{
  const guint first_argument = batch->arguments_taken;
  const guint n_arguments = batch->arguments->len - first_argument;
  const gsize across = launch->global[0] / launch->local[0];
  const gsize down = launch->global[1] / launch->local[1];
  const guint64 most_groups = batch->piece_cost / group_cost;
  const gsize width = part_length (across, most_groups);
  const gsize height = part_length (down, most_groups / across);

  for (gsize y = 0; y < down; y += height) {
    for (gsize x = 0; x < across; x += width) {
      const gsize size[] = {MIN (width, across - x), MIN (height, down - y)};
      GvCommand part = *launch;

      if (x > 0 || y > 0)
        repeat_arguments (batch, first_argument, n_arguments);
      for (guint i = 0; i < MIN (launch->dims, G_N_ELEMENTS (size)); i++) {
        gv_batch_add_count (batch, i == 0 ? x : y);
        part.global[i] = size[i] * launch->local[i];
      }
      add_command (batch, part, size[0] * size[1] * group_cost);
    }
  }
}

/* Submits the commands from @first to before @end as one work. */
static GvTicket
submit_piece (GvBatch *batch, guint first, guint end, GvCounters *counters,
    GError **error)
{
  GvCommand *commands = &g_array_index (batch->commands, GvCommand, 0);
  GvAccess *accesses = &g_array_index (batch->accesses, GvAccess, 0);

  for (guint i = first; i < end; i++)
    commands[i].after_barrier = i > first;
  for (guint i = 0; i < batch->accesses->len; i++) {
    accesses[i].read_back = batch->job->read_back &&
        end == batch->commands->len &&
        accesses[i].block == batch->views[GV_SLOT_OUTPUT].block;
  }
  return gv_blocks_submit (batch->device, accesses, batch->accesses->len,
      commands + first, end - first, counters, error);
}

static gboolean
keep_queue_short (GvBatch *batch, GvTicket ticket, guint64 cost, GError **error)
{
  batch->cost_since_checkpoint += cost;
  if (batch->cost_since_checkpoint < PIECES_AHEAD * batch->piece_cost)
    return TRUE;
  if (!gv_device_wait (
          batch->device, batch->checkpoint, batch->job->interrupt, error))
    return FALSE;
  batch->checkpoint = ticket;
  batch->cost_since_checkpoint = 0;
  return TRUE;
}

GvTicket
gv_batch_submit (GvBatch *batch, GvCounters *counters, GError **error)
{
  GvCommand *commands = &g_array_index (batch->commands, GvCommand, 0);
  const GvArgument *next = &g_array_index (batch->arguments, GvArgument, 0);
  const guint64 *costs = &g_array_index (batch->costs, guint64, 0);
  const guint count = batch->commands->len;
  GvTicket ticket = 0;

  /* Only now has the array stopped moving. */
  for (guint i = 0; i < count; i++) {
    commands[i].arguments = next;
    next += commands[i].n_arguments;
  }
  for (guint first = 0, end; first < count; first = end) {
    guint64 cost = costs[first];

    for (end = first + 1; end < count && cost + costs[end] <= batch->piece_cost;
         end++)
      cost += costs[end];
    ticket = submit_piece (batch, first, end, counters, error);
    if (!ticket || !keep_queue_short (batch, ticket, cost, error))
      return 0;
  }
  return ticket;
}
