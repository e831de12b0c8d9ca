#include "engine/runtime/import.h"

#include "engine/log.h"
#include "engine/runtime/device-private.h"
#include "engine/runtime/pool.h"

#include <errno.h>
#include <sys/stat.h>

typedef struct {
  GvBlock block;
  dev_t file_system;
  ino_t inode;
  guint users;
} Import;

static void
destroy_locked (Import *import)
{
  GvDevice *device = import->block.device;

  g_queue_unlink (&device->imports, &import->block.link);
  device->info.backend->free (device->session, import->block.storage);
  g_free (import);
}

static void
clear_imports (GvDevice *device)
{
  while (device->imports.head)
    destroy_locked (device->imports.head->data);
}

static void
drop_unused_locked (GvDevice *device)
{
  for (GList *link = device->imports.head, *next; link; link = next) {
    Import *import = link->data;

    next = link->next;
    if (import->users == 0 &&
        gv_device_is_past_locked (device, import->block.last_use))
      destroy_locked (import);
  }
}

static Import *
find_locked (const GvDevice *device, const struct stat *file)
{
  for (const GList *link = device->imports.head; link; link = link->next) {
    Import *import = link->data;

    if (import->inode == file->st_ino && import->file_system == file->st_dev)
      return import;
  }
  return NULL;
}

static Import *
import_locked (
    GvDevice *device, gint fd, const struct stat *file, GError **error)
{
  const gsize size = (gsize) file->st_size;
  GvStorage *storage =
      device->info.backend->import (device->session, fd, size, error);

  if (!storage)
    return NULL;

  Import *import = g_new (Import, 1);
  *import = (Import){
      {{import}, device, storage, GV_USE_STREAM, .size = size},
      file->st_dev,
      file->st_ino,
  };
  g_queue_push_head_link (&device->imports, &import->block.link);
  device->clear_imports = clear_imports;
  GV_LOG (GV_LOG_MEMORY, "imported a dma-buf of %zu bytes", size);
  return import;
}

static gboolean
identify (const GvDevice *device, gint fd, struct stat *file, GError **error)
{
  if (fstat (fd, file) != 0)
    return gv_fail (error, GV_ERROR_STREAM, "its dma-buf cannot be used: %s",
        g_strerror (errno));
  if ((guint64) file->st_size >
      MIN (device->info.limits.max_allocation, G_MAXINT32))
    return gv_fail (error, GV_ERROR_STREAM,
        "its dma-buf of %zu bytes is too large for the device",
        (gsize) file->st_size);
  return TRUE;
}

GvBlock *
gv_import_get (GvDevice *device, gint fd, GError **error)
{
  struct stat file;

  if (!identify (device, fd, &file, error))
    return NULL;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);
  drop_unused_locked (device);

  Import *import = find_locked (device, &file);
  if (!gv_device_check_locked (device, error) ||
      (!import && !(import = import_locked (device, fd, &file, error))))
    return NULL;
  if (import->block.size != (gsize) file.st_size) {
    gv_fail (error, GV_ERROR_STREAM, "its dma-buf has changed its size");
    return NULL;
  }
  import->users++;
  gv_device_ref (device);
  return &import->block;
}

GvBlock *
gv_import_ref (GvBlock *block)
{
  g_mutex_lock (&block->device->lock);
  ((Import *) block)->users++;
  g_mutex_unlock (&block->device->lock);
  gv_device_ref (block->device);
  return block;
}

void
gv_import_unref (GvBlock *block)
{
  GvDevice *device = block->device;

  g_mutex_lock (&device->lock);
  if (--((Import *) block)->users == 0)
    drop_unused_locked (device);
  g_mutex_unlock (&device->lock);
  gv_device_unref (device);
}
