#include "engine/generator/batch.h"

#include "engine/generator/constant.h"

struct GvBatch {
  GvDevice *device;
  const GvPlan *plan;
  GvBlock *scratch[GV_MAX_SLOTS]; /* for an input, a copy of its view */

  const GvJob *job;
  GvView views[GV_MAX_SLOTS];
  GArray *commands, *arguments, *accesses;
  guint arguments_taken; /* by the launches so far */
};

GvBatch *
gv_batch_new (GvDevice *device, const GvPlan *plan)
{
  GvBatch *batch = g_new0 (GvBatch, 1);

  batch->device = device;
  batch->plan = plan;
  batch->commands = g_array_new (FALSE, FALSE, sizeof (GvCommand));
  batch->arguments = g_array_new (FALSE, FALSE, sizeof (GvArgument));
  batch->accesses = g_array_new (FALSE, FALSE, sizeof (GvAccess));
  return batch;
}

void
gv_batch_free (GvBatch *batch)
{
  for (guint i = 0; i < G_N_ELEMENTS (batch->scratch); i++)
    g_clear_pointer (&batch->scratch[i], gv_block_free);
  g_array_unref (batch->commands);
  g_array_unref (batch->arguments);
  g_array_unref (batch->accesses);
  g_free (batch);
}

const GvJob *
gv_batch_job (const GvBatch *batch)
{
  return batch->job;
}

GvDevice *
gv_batch_device (const GvBatch *batch)
{
  return batch->device;
}

const GvView *
gv_batch_view (const GvBatch *batch, guint slot)
{
  return &batch->views[slot];
}

/* Jobs run in order, so they can all use the same scratch memory. */
GvBlock *
gv_batch_scratch (GvBatch *batch, GvBlock **block, gsize size, GError **error)
{
  if (*block && gv_block_storage (*block)->size < size)
    g_clear_pointer (block, gv_block_free);
  if (!*block)
    *block = gv_block_new (batch->device, size, GV_USE_DEVICE, error);
  return *block;
}

static gboolean
view_scratch (GvBatch *batch, guint slot, GError **error)
{
  const gsize size = batch->job->items * batch->plan->item_size[slot];

  batch->views[slot] = (GvView){
      .block = gv_batch_scratch (batch, &batch->scratch[slot], size, error)};
  return batch->views[slot].block != NULL;
}

gboolean
gv_batch_begin (GvBatch *batch, const GvJob *job, GError **error)
{
  batch->job = job;
  batch->arguments_taken = 0;
  g_array_set_size (batch->commands, 0);
  g_array_set_size (batch->arguments, 0);
  g_array_set_size (batch->accesses, 0);

  for (guint slot = 0; slot < GV_MAX_SLOTS; slot++) {
    if (slot < GV_SLOT_SCRATCH)
      batch->views[slot] = job->views[slot];
    else if (batch->plan->item_size[slot] && !view_scratch (batch, slot, error))
      return FALSE;
  }
  return TRUE;
}

static GvStorage *
use_block (GvBatch *batch, GvBlock *block, gboolean written)
{
  const GvAccess access = {block, written,
      batch->job->read_back && block == batch->views[GV_SLOT_OUTPUT].block};

  g_array_append_val (batch->accesses, access);
  return gv_block_storage (block);
}

static void
add_command (GvBatch *batch, GvCommand command)
{
  command.after_barrier = batch->commands->len > 0;
  g_array_append_val (batch->commands, command);
}

gboolean
gv_batch_rebase (GvBatch *batch, guint slot, GError **error)
{
  const GvView old = batch->views[slot];
  const gsize size =
      batch->job->items * gv_layout_item_size (&batch->plan->inputs[slot]);
  GvCommand copy = {0};

  if (!view_scratch (batch, slot, error))
    return FALSE;
  batch->views[slot].stride = old.stride;
  copy.from = (GvRange){use_block (batch, old.block, FALSE), old.offset, size};
  copy.to =
      (GvRange){use_block (batch, batch->views[slot].block, TRUE), 0, size};
  add_command (batch, copy);
  return TRUE;
}

void
gv_batch_add_block (GvBatch *batch, GvBlock *block, gboolean written)
{
  const GvArgument argument = {.storage = use_block (batch, block, written)};

  g_array_append_val (batch->arguments, argument);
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

void
gv_batch_launch (GvBatch *batch, const GvCommand *launch)
{
  GvCommand command = *launch;

  command.n_arguments = batch->arguments->len - batch->arguments_taken;
  batch->arguments_taken = batch->arguments->len;
  add_command (batch, command);
}

GvTicket
gv_batch_submit (GvBatch *batch, GvCounters *counters, GError **error)
{
  GvCommand *commands = &g_array_index (batch->commands, GvCommand, 0);
  const GvArgument *next = &g_array_index (batch->arguments, GvArgument, 0);

  /* Only now has the array stopped moving. */
  for (guint i = 0; i < batch->commands->len; i++) {
    commands[i].arguments = next;
    next += commands[i].n_arguments;
  }
  return gv_blocks_submit (batch->device,
      &g_array_index (batch->accesses, GvAccess, 0), batch->accesses->len,
      commands, batch->commands->len, counters, error);
}
