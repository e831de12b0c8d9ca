/* Imports of dma-bufs, for which any file that can be mapped will do, and what
 * each version of Intel's driver does with their descriptors. */
#include "driver.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct Import {
  Memory *memory;
  ze_device_handle_t device;
  struct stat file;
  gint fd; /* to close when it is freed, or -1 */
};

static GSList *imports;

static gboolean
counts_imports (void)
{
  return !(standin.flags &
      (STANDIN_OLD | STANDIN_UNCOUNTED_IMPORTS | STANDIN_CLOSES_FDS_AT_FREE));
}

static gboolean
closes_at_import (void)
{
  return counts_imports () && !(standin.flags & STANDIN_KEEPS_FDS);
}

guint32
driver_version (void)
{
  const guint32 base = 0x01030000;

  if (standin.flags & STANDIN_CLOSES_FDS_AT_FREE)
    return base + 22549; /* 22.09 */
  if (standin.flags & STANDIN_OLD)
    return base + 24595;
  if (standin.flags & STANDIN_UNCOUNTED_IMPORTS)
    return base + 25593; /* 23.05 */
  return base + (closes_at_import () ? 39395 : 25812); /* 26.31, 23.09 */
}

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static void
close_descriptor (gint fd)
{
  void (*closed) (int) = standin.closed;

  close (fd);
  if (closed)
    closed (fd);
}

ze_result_t
import_memory (ze_context_handle_t context, ze_device_handle_t device,
    const ze_external_memory_import_fd_t *source, gsize size, gpointer *address)
{
  Import import = {.device = device, .fd = -1};

  REQUIRE (source->stype == ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMPORT_FD &&
          !source->pNext &&
          source->flags == ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF,
      "an extension that is not the import of a dma-buf");
  REQUIRE (!(standin.flags & STANDIN_NO_IMPORT), "import is not advertised");
  REQUIRE (fstat (source->fd, &import.file) == 0, "descriptor %d is not open",
      source->fd);
  REQUIRE (fcntl (source->fd, F_GETFD) & FD_CLOEXEC,
      "descriptor %d would leak into other programs", source->fd);
  REQUIRE (size <= (gsize) import.file.st_size,
      "%zu bytes are more than the dma-buf has", size);
  if (size == 0 || size > MAX_ALLOCATION)
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  if (!(standin.flags & STANDIN_REFUSES_IMPORTS))
    import.memory = memory_over_file (context, source->fd, size);
  if (!import.memory)
    return ZE_RESULT_ERROR_INVALID_ARGUMENT;

  if (standin.flags & STANDIN_CLOSES_FDS_AT_FREE)
    import.fd = source->fd;
  else if (closes_at_import ())
    close_descriptor (source->fd);
  import.memory->import = g_memdup2 (&import, sizeof import);
  imports = g_slist_prepend (imports, import.memory->import);
  standin.imports++;
  standin.live_imports++;
  *address = import.memory->address;
  return ZE_RESULT_SUCCESS;
}

void
import_free (Import *import)
{
  struct stat file;

  imports = g_slist_remove (imports, import);
  for (GSList *link = imports; link && !counts_imports (); link = link->next) {
    const Import *other = link->data;

    if (other->device == import->device &&
        is_same_file (&other->file, &import->file))
      memory_break (other->memory);
  }
  if (import->fd >= 0) {
    REQUIRE (
        fstat (import->fd, &file) == 0 && is_same_file (&file, &import->file),
        "descriptor %d was closed, but is the driver's to close", import->fd);
    close_descriptor (import->fd);
  }
  standin.live_imports--;
  g_free (import);
}
