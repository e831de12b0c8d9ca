#include "engine/runtime/queue.h"

#include <string.h>

void
gv_queue_clear (GvQueue *self)
{
  g_clear_pointer (&self->block, gv_block_free);
}

static GvView
view_of (GvBlock *block, gsize offset)
{
  guint8 *host = gv_block_storage (block)->host;

  return (GvView){block, offset, host ? host + offset : NULL};
}

GvView
gv_queue_view (const GvQueue *self, gsize distance)
{
  return view_of (self->block, self->end - distance);
}

static void
add_copy (GvCopies *copies, GvView from, GvView to, gsize size)
{
  g_array_append_vals (
      copies->carries, &(GvCarry){from, to, size, copies->section}, 1);
}

/* Only stream blocks have an address on the host. */
static gboolean
replace_block (GvQueue *self, gsize size, GvCopies *copies, GError **error)
{
  GvBlock *block = gv_block_new (copies->device, size,
      gv_device_is_host (copies->device) ? GV_USE_STREAM : GV_USE_DEVICE,
      error);

  if (!block)
    return FALSE;
  if (self->block)
    g_ptr_array_add (copies->sources, self->block);
  self->block = block;
  return TRUE;
}

static gboolean
upload (GvCopies *copies, gconstpointer bytes, GvView to, gsize size,
    GError **error)
{
  GvBlock *block = gv_block_new_filled (copies->device, bytes, size, error);

  if (!block)
    return FALSE;
  g_ptr_array_add (copies->sources, block);
  add_copy (copies, view_of (block, 0), to, size);
  return TRUE;
}

/* Devices only copy, so the zeros are doubled until they are enough. */
static gboolean
fill_with_zeros (GvQueue *self, gsize kept, GvCopies *copies, GError **error)
{
  static const guint8 zeros[4096];
  const gsize missing = kept - self->filled;
  const GvView start = gv_queue_view (self, kept);

  if (!upload (copies, zeros, start, MIN (sizeof zeros, missing), error))
    return FALSE;
  for (gsize done = sizeof zeros; done < missing; done *= 2)
    add_copy (copies, start, gv_queue_view (self, kept - done),
        MIN (done, missing - done));
  self->filled = kept;
  return TRUE;
}

gboolean
gv_queue_add (
    GvQueue *self, const GvAddition *addition, GvCopies *copies, GError **error)
{
  const gsize home = MAX (addition->before, addition->kept);
  const gsize ahead = addition->added + addition->after;

  self->filled = MIN (self->filled, addition->kept);

  GvBlock *from = self->block;
  const gsize start = self->end - self->filled;
  const gboolean can_move = self->filled == 0 || start >= home;
  const gsize end = can_move ? home : self->end;
  if ((!from || end < home || end + ahead > gv_block_storage (from)->size) &&
      !replace_block (self, home + addition->kept + ahead, copies, error))
    return FALSE;
  if (can_move || self->block != from) {
    self->end = home;
    if (self->filled > 0)
      add_copy (copies, view_of (from, start),
          gv_queue_view (self, self->filled), self->filled);
  }
  if (addition->starts_as_zeros && self->filled < addition->kept &&
      !fill_with_zeros (self, addition->kept, copies, error))
    return FALSE;
  self->end += addition->added;
  self->filled += addition->added;
  return TRUE;
}

static gboolean
download (
    const GvQueue *self, const GvCopies *copies, gpointer bytes, GError **error)
{
  const GvView view = gv_queue_view (self, self->filled);

  if (view.data) {
    memcpy (bytes, view.data, self->filled);
    return TRUE;
  }

  g_autoptr (GvBlock) block =
      gv_block_new (copies->device, self->filled, GV_USE_STREAM, error);
  if (!block)
    return FALSE;

  const GvAccess accesses[] = {{self->block}, {block, TRUE, TRUE}};
  const GvCommand copy = {
      .from = {gv_block_storage (self->block), view.offset, self->filled},
      .to = {gv_block_storage (block), 0, self->filled}};
  if (!gv_blocks_submit (copies->device, accesses, G_N_ELEMENTS (accesses),
          &copy, 1, copies->counters, error))
    return FALSE;
  memcpy (bytes, gv_block_map (block, FALSE, NULL), self->filled);
  gv_block_unmap (block, FALSE);
  return gv_device_check (copies->device, error);
}

gboolean
gv_queue_convert (
    GvQueue *self, GvType from, GvType to, GvCopies *copies, GError **error)
{
  const gsize count = self->filled / gv_types[from].size;
  const gsize size = count * gv_types[to].size;
  g_autoptr (GvArray) old = gv_array_new (from, 1, &count, error);

  if (!old || !download (self, copies, old->data, error))
    return FALSE;

  g_autoptr (GvArray) converted = gv_array_convert (old, to, error);
  if (!converted || !replace_block (self, size, copies, error))
    return FALSE;
  self->end = self->filled = size;
  return upload (
      copies, converted->data, gv_queue_view (self, size), size, error);
}
