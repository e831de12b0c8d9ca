#include "engine/runtime/queue.h"

static const guint8 zeros[4096];

void
gv_queue_clear (GvQueue *self)
{
  g_clear_pointer (&self->block, gv_block_free);
  g_clear_pointer (&self->retired, gv_block_free);
  g_clear_pointer (&self->zeros, gv_block_free);
}

/* Only stream blocks have an address on the host. */
static GvBlock *
new_block (GvDevice *device, gsize size, GError **error)
{
  return gv_block_new (device, size,
      gv_device_is_host (device) ? GV_USE_STREAM : GV_USE_DEVICE, error);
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

/* Devices only copy, so the zeros are doubled until they are enough. */
static gboolean
fill_with_zeros (GvQueue *self, GvDevice *device, const GvAddition *addition,
    GArray *carries, GError **error)
{
  const gsize missing = addition->kept - self->filled;

  if (!(self->zeros =
              gv_block_new_constant (device, zeros, sizeof zeros, error)))
    return FALSE;
  for (gsize done = 0; done < missing;) {
    const GvCarry carry = {done ? gv_queue_view (self, addition->kept)
                                : (GvView){self->zeros, 0, (guint8 *) zeros},
        gv_queue_view (self, addition->kept - done),
        MIN (MAX (done, sizeof zeros), missing - done), addition->section};

    g_array_append_val (carries, carry);
    done += carry.size;
  }
  self->filled = addition->kept;
  return TRUE;
}

gboolean
gv_queue_add (GvQueue *self, GvDevice *device, const GvAddition *addition,
    GArray *carries, GError **error)
{
  const gsize home = MAX (addition->before, addition->kept);
  const gsize ahead = addition->added + addition->after;

  g_clear_pointer (&self->retired, gv_block_free);
  g_clear_pointer (&self->zeros, gv_block_free);
  self->filled = MIN (self->filled, addition->kept);

  GvBlock *from = self->block;
  const gsize start = self->end - self->filled;
  const gboolean can_move = self->filled == 0 || start >= home;
  const gsize end = can_move ? home : self->end;
  if (!from || end < home || end + ahead > gv_block_storage (from)->size) {
    GvBlock *larger = new_block (device, home + addition->kept + ahead, error);

    if (!larger)
      return FALSE;
    self->retired = from;
    self->block = larger;
  }
  if (can_move || self->block != from) {
    self->end = home;
    if (self->filled > 0) {
      const GvCarry carry = {view_of (from, start),
          gv_queue_view (self, self->filled), self->filled, addition->section};

      g_array_append_val (carries, carry);
    }
  }
  if (addition->starts_as_zeros && self->filled < addition->kept &&
      !fill_with_zeros (self, device, addition, carries, error))
    return FALSE;
  self->end += addition->added;
  self->filled += addition->added;
  return TRUE;
}
