/* Keeps the host's and the device's view of a block in step. */
#include "engine/runtime/block.h"

#include "engine/log.h"
#include "engine/runtime/device-private.h"
#include "engine/runtime/pool.h"

#include <string.h>

GvBlock *
gv_block_new (GvDevice *device, gsize size, GvStorageUse use, GError **error)
{
  return gv_pool_acquire (device, size, use, NULL, error);
}

GvBlock *
gv_block_new_constant (
    GvDevice *device, gconstpointer contents, gsize size, GError **error)
{
  return gv_pool_acquire (device, size, GV_USE_DEVICE, contents, error);
}

GvBlock *
gv_block_new_filled (
    GvDevice *device, gconstpointer contents, gsize size, GError **error)
{
  GvBlock *block = gv_block_new (device, size, GV_USE_STREAM, error);

  if (block) {
    /* The submit that follows reports a device that has failed. */
    memcpy (gv_block_map (block, TRUE, NULL), contents, size);
    gv_block_unmap (block, TRUE);
  }
  return block;
}

gboolean
gv_block_fit (GvBlock **block, GvDevice *device, gsize size, GvStorageUse use,
    GError **error)
{
  if (*block && (*block)->storage->size < size)
    g_clear_pointer (block, gv_block_free);
  if (!*block)
    *block = gv_block_new (device, size, use, error);
  return *block != NULL;
}

void
gv_block_free (GvBlock *block)
{
  g_clear_pointer (&block->writer, gv_counters_unref);
  g_clear_pointer (&block->zeros, g_free);
  gv_pool_release (block);
}

GvStorage *
gv_block_storage (const GvBlock *block)
{
  return block->storage;
}

static gboolean
is_shared_as (const GvBlock *block, GvSharing sharing)
{
  return block->use == GV_USE_STREAM && block->storage->sharing == sharing;
}

static GvRange
whole (const GvBlock *block)
{
  return (GvRange){block->storage, 0, MAX (block->size, 1)};
}

static void
download_late_locked (GvBlock *block)
{
  const GvRange range = whole (block);
  GvWork work = {.downloads = &range, .n_downloads = 1};

  GV_LOG (GV_LOG_MEMORY, "downloading %zu bytes to map them", block->size);
  if (!gv_device_submit_locked (block->device, &work, NULL))
    return;
  block->host_stale = FALSE;
  block->last_use = block->last_change = work.ticket;
  if (block->writer)
    gv_counters_add (block->writer, GV_COUNT_DOWNLOADED, block->size);
}

static guint8 *
map_zeros (GvBlock *block)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&block->device->lock);

  if (!block->zeros)
    block->zeros = g_try_malloc0 (block->storage->size);
  return block->zeros ? block->zeros : block->storage->host;
}

guint8 *
gv_block_map (GvBlock *block, gboolean write, GError **error)
{
  GvDevice *device = block->device;
  const gboolean alone = write || is_shared_as (block, GV_SHARING_EXCLUSIVE);
  gboolean ready = TRUE;

  g_mutex_lock (&device->lock);
  /* A claim ends when its job's last piece is submitted, or the device fails.
   */
  while (alone && block->claims)
    g_cond_wait (&device->unclaimed, &device->lock);
  if (block->host_stale)
    download_late_locked (block);
  if (block->host_stale)
    ready = gv_device_check_locked (device, error);
  if (write) {
    block->writers++;
    block->device_stale = TRUE;
  } else {
    block->readers++;
  }
  const GvTicket ticket = alone ? block->last_use : block->last_change;
  const gboolean busy = !gv_device_is_past_locked (device, ticket);
  g_mutex_unlock (&device->lock);

  if (!ready || (busy && !gv_device_wait (device, ticket, NULL, error)))
    return map_zeros (block);
  return block->storage->host;
}

void
gv_block_unmap (GvBlock *block, gboolean write)
{
  g_mutex_lock (&block->device->lock);
  if (write)
    block->writers--;
  else
    block->readers--;
  g_mutex_unlock (&block->device->lock);
}

gboolean
gv_block_claim (GvBlock *block)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&block->device->lock);

  if (block->writers ||
      (is_shared_as (block, GV_SHARING_EXCLUSIVE) && block->readers))
    return FALSE;
  block->claims++;
  return TRUE;
}

void
gv_block_unclaim (GvBlock *block)
{
  g_mutex_lock (&block->device->lock);
  if (--block->claims == 0)
    g_cond_broadcast (&block->device->unclaimed);
  g_mutex_unlock (&block->device->lock);
}

static void
add_transfer (GArray *transfers, const GvBlock *block)
{
  const GvRange range = whole (block);

  for (guint i = 0; i < transfers->len; i++) {
    if (g_array_index (transfers, GvRange, i).storage == block->storage)
      return;
  }
  g_array_append_val (transfers, range);
}

static void
plan_transfers_locked (const GvAccess *access, GvCounters *counters)
{
  GvBlock *block = access->block;
  GvDevice *device = block->device;

  if (is_shared_as (block, GV_SHARING_EXCLUSIVE)) {
    /* Handing over copies nothing, and asking for it later would wait behind
     * all the works since. */
    add_transfer (device->uploads, block);
    add_transfer (device->downloads, block);
  } else if (is_shared_as (block, GV_SHARING_MIRRORED)) {
    if (block->device_stale && !access->written) {
      add_transfer (device->uploads, block);
      gv_counters_add (counters, GV_COUNT_UPLOADED, block->size);
      GV_LOG (GV_LOG_MEMORY, "uploading %zu bytes", block->size);
    }
    block->device_stale = FALSE;
    if (access->written)
      block->host_stale = !access->read_back;
    if (access->written && access->read_back) {
      add_transfer (device->downloads, block);
      gv_counters_add (counters, GV_COUNT_DOWNLOADED, block->size);
      GV_LOG (GV_LOG_MEMORY, "downloading %zu bytes", block->size);
    }
  }
}

static void
record_use_locked (
    const GvAccess *access, GvTicket ticket, GvCounters *counters)
{
  GvBlock *block = access->block;

  block->last_use = ticket;
  if (access->written)
    block->last_change = ticket;
  if (access->written && block->host_stale && !block->writer)
    block->writer = gv_counters_ref (counters);
}

GvTicket
gv_blocks_submit (GvDevice *device, const GvAccess *accesses, guint n_accesses,
    const GvCommand *commands, guint n_commands, GvCounters *counters,
    GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);

  if (!gv_device_check_locked (device, error))
    return 0;

  g_array_set_size (device->uploads, 0);
  g_array_set_size (device->downloads, 0);
  for (guint i = 0; i < n_accesses; i++)
    plan_transfers_locked (&accesses[i], counters);

  GvWork work = {
      .uploads = (const GvRange *) device->uploads->data,
      .n_uploads = device->uploads->len,
      .commands = commands,
      .n_commands = n_commands,
      .downloads = (const GvRange *) device->downloads->data,
      .n_downloads = device->downloads->len,
  };
  const gboolean started = gv_device_submit_locked (device, &work, error);

  /* Also after a failure, which may have started a part of the work. */
  for (guint i = 0; i < n_accesses; i++)
    record_use_locked (&accesses[i], work.ticket, counters);
  if (!started)
    return 0;

  for (guint i = 0; i < n_commands; i++) {
    gv_counters_add (counters, GV_COUNT_LAUNCHES, commands[i].code != NULL);
    gv_counters_add (
        counters, GV_COUNT_BARRIERS, commands[i].after_barrier != 0);
  }
  return work.ticket;
}
