#include "engine/runtime/pool.h"

#include "engine/log.h"
#include "engine/runtime/device-private.h"

#define SMALLEST_BLOCK ((gsize) 4096)

/* Idle blocks of other sizes are dropped when a new one is needed and they add
 * up to more than this, and more than a pipeline's worth of the new size. */
#define IDLE_BYTES_KEPT ((guint64) 32 << 20)
#define IDLE_BLOCKS_KEPT 8

static gsize
round_up (gsize size, gsize step)
{
  return (size + step - 1) / step * step;
}

/* Eight sizes to an octave, so that buffers of varying size meet again. */
static gsize
size_class (const GvDevice *device, gsize size)
{
  if (size <= SMALLEST_BLOCK)
    return SMALLEST_BLOCK;

  const gsize rounded =
      round_up (size, (gsize) 1 << (g_bit_storage (size) - 4));
  return rounded <= device->info.limits.max_allocation
      ? rounded
      : round_up (size, GV_ALIGNMENT);
}

static void
destroy_locked (GvBlock *block)
{
  GvDevice *device = block->device;

  device->info.backend->free (device->session, block->storage);
  g_free (block);
}

static void
clear_pool (GvDevice *device)
{
  GList *link;

  while ((link = g_queue_pop_head_link (&device->idle_blocks)) ||
      (link = g_queue_pop_head_link (&device->spent_constants)))
    destroy_locked (link->data);
}

static void
take_idle_locked (GvBlock *block)
{
  g_queue_unlink (&block->device->idle_blocks, &block->link);
  block->device->idle_bytes -= block->storage->size;
}

static void
trim_locked (GvDevice *device, guint64 bytes_kept)
{
  GList *link = device->idle_blocks.tail;

  while (link && device->idle_bytes > bytes_kept) {
    GvBlock *block = link->data;

    link = link->prev;
    if (gv_device_is_past_locked (device, block->last_use)) {
      take_idle_locked (block);
      destroy_locked (block);
    }
  }
}

static void
drop_spent_constants_locked (GvDevice *device)
{
  const GvBlock *oldest;

  while ((oldest = g_queue_peek_head (&device->spent_constants)) &&
      gv_device_is_past_locked (device, oldest->last_use))
    destroy_locked (g_queue_pop_head_link (&device->spent_constants)->data);
}

/* A stream block that is still in use would make its next user wait. The device
 * is not asked how far it is, so the pool reaches its full size at once. */
static GvBlock *
reuse_locked (GvDevice *device, gsize size, GvStorageUse use)
{
  for (GList *link = device->idle_blocks.head; link; link = link->next) {
    GvBlock *block = link->data;

    if (block->use == use && block->storage->size >= size &&
        block->storage->size / 2 < size &&
        (use == GV_USE_DEVICE ||
            gv_device_is_past_locked (device, block->last_use))) {
      take_idle_locked (block);
      return block;
    }
  }
  return NULL;
}

static GvBlock *
allocate_locked (GvDevice *device, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error)
{
  const GvBackend *backend = device->info.backend;
  g_autoptr (GError) cause = NULL;

  trim_locked (device, MAX (IDLE_BYTES_KEPT, size * IDLE_BLOCKS_KEPT));
  GvStorage *storage = backend->alloc (
      device->session, size, use, contents, contents_size, &cause);

  if (g_error_matches (cause, GV_ERROR, GV_ERROR_MEMORY) &&
      (device->idle_bytes || device->spent_constants.length)) {
    g_clear_error (&cause);
    g_mutex_unlock (&device->lock);
    gv_device_finish (device, NULL);
    g_mutex_lock (&device->lock);
    if (!gv_device_check_locked (device, error))
      return NULL;
    drop_spent_constants_locked (device);
    trim_locked (device, 0);
    storage = backend->alloc (
        device->session, size, use, contents, contents_size, &cause);
  }
  if (!storage) {
    gv_fail (error, GV_ERROR_MEMORY,
        "cannot allocate %zu bytes on %s: %s. Use smaller buffers or operands, "
        "or a lower max-in-flight",
        size, device->info.name, cause ? cause->message : "no cause given");
    return NULL;
  }

  GvBlock *block = g_new0 (GvBlock, 1);
  block->link.data = block;
  block->device = device;
  block->storage = storage;
  block->use = use;
  block->constant = contents != NULL;
  device->allocations++;
  device->clear_pool = clear_pool;
  GV_LOG (GV_LOG_MEMORY, "allocated %zu bytes", size);
  return block;
}

GvBlock *
gv_pool_acquire (GvDevice *device, gsize size, GvStorageUse use,
    gconstpointer contents, GError **error)
{
  const guint64 limit = device->info.limits.max_allocation;
  GvBlock *block = NULL;

  if (size > limit / GV_ALIGNMENT * GV_ALIGNMENT) {
    gv_fail (error, GV_ERROR_MEMORY,
        "%zu bytes do not fit %s, where one allocation holds at most "
        "%" G_GUINT64_FORMAT "; use smaller data or another device",
        size, device->info.name, limit);
    return NULL;
  }

  g_mutex_lock (&device->lock);
  if (gv_device_check_locked (device, error)) {
    const gsize capacity = contents ? round_up (MAX (size, 1), GV_ALIGNMENT)
                                    : size_class (device, size);

    drop_spent_constants_locked (device);
    if (!contents)
      block = reuse_locked (device, capacity, use);
    if (!block)
      block = allocate_locked (
          device, capacity, use, contents, contents ? size : 0, error);
  }
  g_mutex_unlock (&device->lock);

  if (block) {
    gv_device_ref (device);
    block->size = size;
    block->host_stale = block->device_stale = FALSE;
  }
  return block;
}

void
gv_pool_release (GvBlock *block)
{
  GvDevice *device = block->device;

  g_mutex_lock (&device->lock);
  if (block->constant) {
    g_queue_push_tail_link (&device->spent_constants, &block->link);
    drop_spent_constants_locked (device);
  } else {
    g_queue_push_head_link (&device->idle_blocks, &block->link);
    device->idle_bytes += block->storage->size;
  }
  g_mutex_unlock (&device->lock);
  gv_device_unref (device);
}
