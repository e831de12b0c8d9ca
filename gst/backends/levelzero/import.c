/* Intel's driver closes the descriptor when the memory is freed (before 22.11),
 * never, or during the import (from 26.14). Its version does not always tell
 * which, so the descriptor is looked at after both calls. */
#include "backends/levelzero/import.h"

#include "backends/common/duplicate.h"

/* Intel's 23.09. A build that was given no number reports 1.3.0. */
#define COUNTS_IMPORTS_FROM (1U << 24 | 3U << 16 | 25812U)

typedef struct {
  GvZeStorage storage;
  ze_device_handle_t device;
  GvDuplicate duplicate;
} Import;

/* Those of every session, under the duplicates' lock. */
static GSList *imports;

const gchar *
gv_ze_import_problem (ze_device_handle_t device)
{
  ze_device_external_memory_properties_t properties = {
      .stype = ZE_STRUCTURE_TYPE_DEVICE_EXTERNAL_MEMORY_PROPERTIES};

  if (gv_ze.zeDeviceGetExternalMemoryProperties (device, &properties) !=
      ZE_RESULT_SUCCESS)
    return "the Level Zero driver does not say whether it imports dma-bufs";
  if (!(properties.memoryAllocationImportTypes &
          ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF))
    return "the Level Zero driver does not import dma-bufs";
  return NULL;
}

static gboolean
counts_imports (const GvZeSession *self)
{
  ze_driver_properties_t properties = {
      .stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};

  return gv_ze.zeDriverGetProperties (self->info.handles[GV_ZE_DRIVER],
             &properties) == ZE_RESULT_SUCCESS &&
      properties.driverVersion >= COUNTS_IMPORTS_FROM;
}

static gint
compare_imports (gconstpointer first, gconstpointer second)
{
  const Import *a = first, *b = second;

  return a->device != b->device || a->duplicate.device != b->duplicate.device ||
      a->duplicate.inode != b->duplicate.inode;
}

/* Two imports share one handle of the kernel's, and an old driver closes it
 * when the first is freed. */
static gboolean
check_not_shared (const GvZeSession *self, const Import *import, GError **error)
{
  return !g_slist_find_custom (imports, import, compare_imports) ||
      counts_imports (self) ||
      gv_fail (error, GV_ERROR_DEVICE,
          "another element has imported this dma-buf, and the Level Zero "
          "driver may be too old to allow that; Intel's must be 23.09 or "
          "later");
}

static gboolean
call_driver (GvZeSession *self, Import *import, GError **error)
{
  const ze_external_memory_import_fd_t source = {
      .stype = ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD,
      .flags = ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF,
      .fd = import->duplicate.fd,
  };
  const ze_device_mem_alloc_desc_t desc = {
      .stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, .pNext = &source};
  gpointer memory = NULL;
  const ze_result_t result = gv_ze.zeMemAllocDevice (self->context, &desc,
      import->storage.base.size, GV_ALIGNMENT, self->device, &memory);

  import->storage.device = memory;
  if (result == ZE_RESULT_ERROR_INVALID_ARGUMENT)
    return gv_fail (error, GV_ERROR_DEVICE,
        "the Level Zero driver refused to import the dma-buf (0x%x); this GPU "
        "may be unable to reach that memory",
        (guint) result);
  return gv_ze_check (result, "import of a dma-buf", error);
}

GvStorage *
gv_ze_import (GvSession *session, gint fd, gsize size, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = gv_duplicates_lock ();
  GvZeSession *self = (GvZeSession *) session;
  Import *import = g_new0 (Import, 1);

  import->storage.base =
      (GvStorage){.size = size, .sharing = GV_SHARING_COHERENT};
  import->storage.imported = TRUE;
  import->device = self->device;
  if (!gv_duplicate_init (&import->duplicate, fd, error) ||
      !check_not_shared (self, import, error) ||
      !call_driver (self, import, error)) {
    gv_duplicate_close (&import->duplicate);
    g_free (import);
    return NULL;
  }
  gv_duplicate_check (&import->duplicate);
  imports = g_slist_prepend (imports, import);
  return &import->storage.base;
}

void
gv_ze_import_destroy (GvZeSession *self, GvZeStorage *storage)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = gv_duplicates_lock ();
  Import *import = (Import *) storage;

  gv_ze.zeMemFree (self->context, storage->device);
  gv_duplicate_close (&import->duplicate);
  imports = g_slist_remove (imports, import);
  g_free (import);
}
