#include "vgem.h"

#include <drm.h>
#include <errno.h>
#include <fcntl.h>
#include <gst/check/check.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

/* No package has vgem's header. */
typedef struct {
  guint32 handle, is_write, fence, padding;
} Attach;

typedef struct {
  guint32 fence, flags;
} Signal;

#define FENCE_ATTACH DRM_IOWR (DRM_COMMAND_BASE + 1, Attach)
#define FENCE_SIGNAL DRM_IOW (DRM_COMMAND_BASE + 2, Signal)

#define CALL(request, argument) \
  fail_if (ioctl (device (), request, argument) != 0, "%s: %s", #request, \
      g_strerror (errno))

static int
device (void)
{
  static int fd = -1;

  if (fd < 0) {
    g_autofree gchar *place =
        g_file_read_link ("/sys/class/drm/card0/device", NULL);

    fail_unless (place && g_str_has_suffix (place, "/vgem"),
        "The first card is not vgem: use tests/vm/run");
    fd = open ("/dev/dri/card0", O_RDWR | O_CLOEXEC);
    fail_if (fd < 0, "Cannot open vgem: %s", g_strerror (errno));
  }
  return fd;
}

void
vgem_buffer_init (VgemBuffer *buffer, gsize size)
{
  struct drm_mode_create_dumb dumb = {.width = size, .height = 1, .bpp = 8};
  struct drm_prime_handle prime = {.flags = DRM_RDWR | DRM_CLOEXEC};

  CALL (DRM_IOCTL_MODE_CREATE_DUMB, &dumb);
  prime.handle = dumb.handle;
  CALL (DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime);
  buffer->fd = prime.fd;
  buffer->handle = dumb.handle;
  buffer->size = size;
  buffer->data = mmap (NULL, size, PROT_WRITE, MAP_SHARED, prime.fd, 0);
  fail_if (buffer->data == MAP_FAILED, "mmap: %s", g_strerror (errno));
}

void
vgem_buffer_clear (VgemBuffer *buffer)
{
  struct drm_gem_close gem = {.handle = buffer->handle};

  munmap (buffer->data, buffer->size);
  fail_if (close (buffer->fd) != 0, "Someone else has closed the dma-buf");
  CALL (DRM_IOCTL_GEM_CLOSE, &gem);
}

guint32
vgem_attach_fence (const VgemBuffer *buffer, VgemRole role)
{
  Attach attach = {.handle = buffer->handle, .is_write = role == VGEM_WRITER};

  CALL (FENCE_ATTACH, &attach);
  return attach.fence;
}

void
vgem_signal_fence (guint32 fence)
{
  Signal signal = {.fence = fence};

  fail_if (ioctl (device (), FENCE_SIGNAL, &signal) != 0, "%s",
      errno == ETIMEDOUT ? "The fence has expired" : g_strerror (errno));
}
