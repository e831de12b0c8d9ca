/* Imports of dma-bufs, for which any file that can be mapped will do. PoCL
 * works in place on a buffer over host memory. */
#include "shim.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  gint fd;
  struct stat file;
  guint8 *start;
  gsize length; /* with the guard page */
} Import;

static GMutex lock;
static GHashTable *imports; /* by their buffers */

gboolean
shim_advertises_import (void)
{
  return shim_poses_as ("integrated") && !shim_poses_as ("22.43") &&
      !shim_poses_as ("22.14") && !shim_poses_as ("mesa");
}

/* A GPU does not ask whether the file may be written. */
static gboolean
map_file (Import *import, gsize size)
{
  const gint flags = MAP_SHARED | MAP_FIXED;

  import->length = size + (gsize) getpagesize ();
  import->start = mmap (
      NULL, import->length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  g_assert_true (import->start != MAP_FAILED);
  if (mmap (import->start, size, PROT_READ | PROT_WRITE, flags, import->fd,
          0) != MAP_FAILED ||
      mmap (import->start, size, PROT_READ, flags, import->fd, 0) != MAP_FAILED)
    return TRUE;
  munmap (import->start, import->length);
  return FALSE;
}

/* PoCL calls this from any thread, once no command needs the buffer. */
static void CL_CALLBACK
end_import (cl_mem buffer, void *unused)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const Import *import = g_hash_table_lookup (imports, buffer);
  struct stat file;

  if (fstat (import->fd, &file) != 0 || file.st_dev != import->file.st_dev ||
      file.st_ino != import->file.st_ino)
    g_critical ("OpenCL shim: a descriptor that is the driver's was closed");
  close (import->fd);
  munmap (import->start, import->length);
  g_hash_table_remove (imports, buffer);
}

guint
shim_live_imports (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return imports ? g_hash_table_size (imports) : 0;
}

static void
keep_import (cl_mem buffer, const Import *import)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (!imports)
    imports = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_hash_table_insert (imports, buffer, g_memdup2 (import, sizeof *import));
}

cl_mem
clCreateBufferWithProperties (cl_context context,
    const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
    void *host_ptr, cl_int *errcode_ret)
{
  Import import = {(gint) properties[1]};
  cl_mem buffer;

  g_assert_true (properties[0] == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR &&
      properties[2] == 0 && !host_ptr);
  g_assert_true (shim_advertises_import () || shim_poses_as ("22.43"));
  /* Intel's driver takes 0 for no handle, and makes an ordinary buffer. */
  if (import.fd == 0)
    return clCreateBuffer (context, flags, size, NULL, errcode_ret);
  g_assert_true (fstat (import.fd, &import.file) == 0);
  g_assert_true (fcntl (import.fd, F_GETFD) & FD_CLOEXEC);
  g_assert_cmpuint (size, <=, (gsize) import.file.st_size);

  if (FAILS ())
    return shim_refuse (errcode_ret, CL_OUT_OF_HOST_MEMORY);
  if (size == 0 || (shim_poses_as ("small") && size > GV_SHIM_SMALL_ALLOCATION))
    return shim_refuse (errcode_ret, CL_INVALID_BUFFER_SIZE);
  if (shim_poses_as ("refuses-imports") || !map_file (&import, size))
    return shim_refuse (errcode_ret, CL_INVALID_MEM_OBJECT);

  buffer = REAL (clCreateBuffer) (
      context, flags | CL_MEM_USE_HOST_PTR, size, import.start, errcode_ret);
  g_assert_nonnull (buffer);
  keep_import (buffer, &import);
  REAL (clSetMemObjectDestructorCallback) (buffer, end_import, NULL);
  track_memory (context, buffer, size);
  if (shim_advertises_import () && !shim_poses_as ("stub-acquire"))
    track_external (buffer);
  COUNT (imports);
  return buffer;
}

/* As in Intel's driver, it is only a marker. */
static cl_int
hand_over (gboolean acquired, cl_command_queue command_queue, cl_uint count,
    const cl_mem *buffers, ORDER)
{
  g_assert_true (count == (buffers != NULL));
  if (shim_poses_as ("stub-acquire"))
    return CL_INVALID_OPERATION;
  if (shim_call_fails (buffers ? "clEnqueueAcquireExternalMemObjectsKHR or its "
                                 "opposite"
                               : GV_SHIM_IMPORT_QUERY))
    return INJECTED;
  if (buffers)
    track_acquired (buffers[0], acquired);
  if (buffers && acquired)
    COUNT (acquires);
  return TRACK (REAL (clEnqueueMarkerWithWaitList) (command_queue, SAME_ORDER),
      .touched = {buffers ? buffers[0] : NULL});
}

static cl_int
acquire (cl_command_queue queue, cl_uint count, const cl_mem *buffers, ORDER)
{
  return hand_over (TRUE, queue, count, buffers, SAME_ORDER);
}

static cl_int
release (cl_command_queue queue, cl_uint count, const cl_mem *buffers, ORDER)
{
  return hand_over (FALSE, queue, count, buffers, SAME_ORDER);
}

gpointer
shim_import_function (const gchar *name)
{
  if (!shim_advertises_import ())
    return NULL;
  if (strcmp (name, "clEnqueueAcquireExternalMemObjectsKHR") == 0)
    return acquire;
  if (strcmp (name, "clEnqueueReleaseExternalMemObjectsKHR") == 0)
    return release;
  return NULL;
}
