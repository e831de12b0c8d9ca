#include "backends/levelzero/memory.h"

#include <string.h>

#include "backends/levelzero/import.h"

static guint8 *
allocate (GvZeSession *self, GvMemoryMode kind, gsize size, GError **error)
{
  const ze_device_mem_alloc_desc_t device = {
      .stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  const ze_host_mem_alloc_desc_t host = {
      .stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  gpointer memory = NULL;
  gboolean ok;

  if (kind == GV_MEMORY_SHARED)
    ok = GV_ZE_CALL (error, zeMemAllocShared, self->context, &device, &host,
        size, GV_ALIGNMENT, self->device, &memory);
  else if (kind == GV_MEMORY_HOST)
    ok = GV_ZE_CALL (error, zeMemAllocHost, self->context, &host, size,
        GV_ALIGNMENT, &memory);
  else
    ok = GV_ZE_CALL (error, zeMemAllocDevice, self->context, &device, size,
        GV_ALIGNMENT, self->device, &memory);
  return ok ? memory : NULL;
}

static gboolean
allocate_stream (GvZeSession *self, GvZeStorage *storage, GError **error)
{
  GvStorage *base = &storage->base;

  storage->device = allocate (self, self->memory, base->size, error);
  if (storage->device && self->memory == GV_MEMORY_DEVICE) {
    base->sharing = GV_SHARING_MIRRORED;
    base->host = allocate (self, GV_MEMORY_HOST, base->size, error);
  } else {
    base->host = storage->device;
  }
  return base->host != NULL;
}

static gboolean
allocate_private (GvZeSession *self, GvZeStorage *storage,
    gconstpointer contents, gsize contents_size, GError **error)
{
  /* Where all memory is the same, the host writes constants in place. */
  GvMemoryMode kind =
      contents_size > 0 && self->info.unified ? self->memory : GV_MEMORY_DEVICE;
  guint8 *target;

  target = storage->device = allocate (self, kind, storage->base.size, error);
  if (target && contents_size > 0 && kind == GV_MEMORY_DEVICE) {
    /* Copying now would mean waiting for the device. */
    storage->contents_size = contents_size;
    target = storage->contents =
        allocate (self, GV_MEMORY_HOST, contents_size, error);
  }
  if (target && contents_size > 0)
    memcpy (target, contents, contents_size);
  return target != NULL;
}

GvStorage *
gv_ze_alloc (GvSession *session, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error)
{
  GvZeSession *self = (GvZeSession *) session;
  GvZeStorage *storage = g_new0 (GvZeStorage, 1);

  storage->base = (GvStorage){.size = size, .sharing = GV_SHARING_COHERENT};
  if (use == GV_USE_STREAM
          ? allocate_stream (self, storage, error)
          : allocate_private (self, storage, contents, contents_size, error))
    return &storage->base;
  gv_ze_storage_destroy (self, storage);
  return NULL;
}

void
gv_ze_storage_destroy (GvZeSession *self, GvZeStorage *storage)
{
  if (storage->imported) {
    gv_ze_import_destroy (self, storage);
    return;
  }
  if (storage->contents) {
    g_ptr_array_remove_fast (self->filling, storage);
    gv_ze.zeMemFree (self->context, storage->contents);
  }
  if (storage->base.host && storage->base.host != storage->device)
    gv_ze.zeMemFree (self->context, storage->base.host);
  if (storage->device)
    gv_ze.zeMemFree (self->context, storage->device);
  g_free (storage);
}

void
gv_ze_drop_copied_contents (GvZeSession *self, GvTicket finished)
{
  for (guint i = self->filling->len; i-- > 0;) {
    GvZeStorage *storage = self->filling->pdata[i];

    if (storage->first_use <= finished) {
      gv_ze.zeMemFree (self->context, g_steal_pointer (&storage->contents));
      g_ptr_array_remove_index_fast (self->filling, i);
    }
  }
}
