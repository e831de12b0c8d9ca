/* The mock VA driver, with a fault that the element's guard cannot see since it
 * comes late. A display's export number GPUVEC_TEST_STALE gives a copy of the
 * surface with one wrong cache line. So a reader sees that line, and what a
 * writer writes never arrives. */
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <va/va_backend.h>
#include <va/va_drmcommon.h>

#define CACHE_LINE 64

static struct VADriverVTable mock;
static long exports_to_go;

static int
spoiled_copy (int fd, size_t size)
{
  int copy = memfd_create ("stale", MFD_CLOEXEC);
  unsigned char *bytes = malloc (size);

  if (!bytes || pread (fd, bytes, size, 0) != (ssize_t) size)
    abort ();
  for (size_t i = 0; i < CACHE_LINE && i < size; i++)
    bytes[i] ^= 0x80;
  if (pwrite (copy, bytes, size, 0) != (ssize_t) size)
    abort ();
  free (bytes);
  close (fd);
  return copy;
}

static VAStatus
export_surface (VADriverContextP va, VASurfaceID id, uint32_t memory_type,
    uint32_t flags, void *result)
{
  VADRMPRIMESurfaceDescriptor *descriptor = result;
  VAStatus status =
      mock.vaExportSurfaceHandle (va, id, memory_type, flags, result);

  if (status == VA_STATUS_SUCCESS && --exports_to_go == 0)
    descriptor->objects[0].fd =
        spoiled_copy (descriptor->objects[0].fd, descriptor->objects[0].size);
  return status;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): libva's name */
__attribute__ ((visibility ("default"))) VAStatus __vaDriverInit_1_0 (
    VADriverContextP va);

VAStatus
__vaDriverInit_1_0 (VADriverContextP va)
{
  const char *number = getenv ("GPUVEC_TEST_STALE");
  void *library = dlopen (MOCK_DRIVER, RTLD_NOW);
  VADriverInit init = library ? (VADriverInit) dlsym (library, __func__) : NULL;

  if (!init || !number)
    return VA_STATUS_ERROR_UNKNOWN;

  VAStatus status = init (va);

  if (status == VA_STATUS_SUCCESS) {
    exports_to_go = strtol (number, NULL, 10);
    mock = *va->vtable;
    va->vtable->vaExportSurfaceHandle = export_surface;
  }
  return status;
}
