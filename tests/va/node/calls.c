/* Sends the calls that concern the node to i915.c, and passes on the rest. */

/* It would rename mmap to mmap64, and both are defined here. */
#undef _FILE_OFFSET_BITS

#include "node.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>

static struct stat node;

__attribute__ ((constructor)) static void
find_node (void)
{
  const char *path = getenv ("GPUVEC_TEST_VA_NODE");

  if (path)
    stat (path, &node);
}

static gboolean
is_node (int fd)
{
  struct stat status;

  return fd >= 0 && node.st_ino != 0 && fstat (fd, &status) == 0 &&
      status.st_ino == node.st_ino && status.st_dev == node.st_dev;
}

INTERPOSED int
ioctl (int fd, unsigned long request, ...)
{
  va_list arguments;
  void *argument;
  int error;

  va_start (arguments, request);
  argument = va_arg (arguments, void *);
  va_end (arguments);

  if (!is_node (fd))
    return (int) syscall (SYS_ioctl, fd, request, argument);
  error = i915_request (request, argument);
  if (error == 0)
    return 0;
  errno = error;
  return -1;
}

INTERPOSED void *
mmap (void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
  if (is_node (fd)) {
    fd = i915_buffer_at (offset);
    offset = 0;
  }
  return (void *) syscall (SYS_mmap, addr, len, prot, flags, fd, offset);
}

INTERPOSED void *mmap64 (void *addr, size_t len, int prot, int flags, int fd,
    off64_t offset) __attribute__ ((alias ("mmap")));

/* libdrm would look at the file's device number. */
INTERPOSED int
drmGetNodeTypeFromFd (int fd)
{
  int (*next) (int) = dlsym (RTLD_NEXT, "drmGetNodeTypeFromFd");

  if (is_node (fd))
    return DRM_NODE_RENDER;
  return next ? next (fd) : -1;
}
