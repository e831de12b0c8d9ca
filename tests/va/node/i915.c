/* The kernel driver's requests, as far as Intel's media driver needs answers.
 */
#include "node.h"

#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define N100_DEVICE_ID 0x46d1
#define PAGE 4096
/* A buffer lies in the node at its handle, shifted by this. */
#define HANDLE_SHIFT 32

typedef struct {
  int fd;
  ino_t inode;
  guint32 tiling;
} Buffer;

static GMutex lock;
static GHashTable *buffers; /* by handle */
static guint32 last_id;

static void
free_buffer (gpointer buffer)
{
  close (((Buffer *) buffer)->fd);
  g_free (buffer);
}

static Buffer *
find_buffer (guint32 handle)
{
  return buffers ? g_hash_table_lookup (buffers, GUINT_TO_POINTER (handle))
                 : NULL;
}

/* Takes @fd. */
static int
add_buffer (int fd, guint32 *handle)
{
  struct stat status;
  Buffer *buffer;

  if (fd < 0 || fstat (fd, &status) != 0)
    return errno;
  buffer = g_new0 (Buffer, 1);
  buffer->fd = fd;
  buffer->inode = status.st_ino;
  *handle = ++last_id;
  g_hash_table_insert (buffers, GUINT_TO_POINTER (*handle), buffer);
  return 0;
}

static int
create_buffer (guint64 size, guint32 *handle)
{
  int fd = memfd_create ("i915-buffer", MFD_CLOEXEC);

  if (fd >= 0 && ftruncate (fd, (off_t) ((size + PAGE - 1) / PAGE * PAGE))) {
    close (fd);
    return ENOMEM;
  }
  return add_buffer (fd, handle);
}

static int
export_buffer (struct drm_prime_handle *prime)
{
  Buffer *buffer = find_buffer (prime->handle);

  if (!buffer)
    return ENOENT;
  prime->fd = fcntl (buffer->fd, F_DUPFD_CLOEXEC, 0);
  return prime->fd < 0 ? errno : 0;
}

static int
import_buffer (struct drm_prime_handle *prime)
{
  struct stat status;
  GHashTableIter iter;
  gpointer handle, buffer;

  if (fstat (prime->fd, &status) != 0)
    return errno;
  g_hash_table_iter_init (&iter, buffers);
  while (g_hash_table_iter_next (&iter, &handle, &buffer)) {
    if (((Buffer *) buffer)->inode == status.st_ino) {
      prime->handle = GPOINTER_TO_UINT (handle);
      return 0;
    }
  }
  return add_buffer (fcntl (prime->fd, F_DUPFD_CLOEXEC, 0), &prime->handle);
}

static int
map_buffer (struct drm_i915_gem_mmap *map)
{
  Buffer *buffer = find_buffer (map->handle);
  void *address;

  if (!buffer)
    return ENOENT;
  address = mmap (NULL, map->size, PROT_READ | PROT_WRITE, MAP_SHARED,
      buffer->fd, (off_t) map->offset);
  map->addr_ptr = (guintptr) address;
  return address == MAP_FAILED ? errno : 0;
}

static int
set_tiling (struct drm_i915_gem_set_tiling *tiling)
{
  Buffer *buffer = find_buffer (tiling->handle);

  if (!buffer)
    return ENOENT;
  buffer->tiling = tiling->tiling_mode;
  tiling->swizzle_mode = I915_BIT_6_SWIZZLE_NONE;
  return 0;
}

static int
get_tiling (struct drm_i915_gem_get_tiling *tiling)
{
  Buffer *buffer = find_buffer (tiling->handle);

  if (!buffer)
    return ENOENT;
  tiling->tiling_mode = buffer->tiling;
  tiling->swizzle_mode = tiling->phys_swizzle_mode = I915_BIT_6_SWIZZLE_NONE;
  return 0;
}

/* The caller asks once for the length, and again for the text. */
static void
give_text (const char *text, char *room, __kernel_size_t *length)
{
  for (gsize i = 0; room && i < *length && text[i]; i++)
    room[i] = text[i];
  *length = strlen (text);
}

static void
get_version (struct drm_version *version)
{
  version->version_major = 1;
  version->version_minor = 6;
  version->version_patchlevel = 0;
  give_text ("i915", version->name, &version->name_len);
  give_text ("20201103", version->date, &version->date_len);
  give_text ("Intel Graphics", version->desc, &version->desc_len);
}

static int
parameter (int name)
{
  switch (name) {
    case I915_PARAM_CHIPSET_ID:
      return N100_DEVICE_ID;
    case I915_PARAM_REVISION:
    case I915_PARAM_HAS_BSD2:
      return 0;
    case I915_PARAM_EU_TOTAL:
      return 24;
    case I915_PARAM_SUBSLICE_TOTAL:
    case I915_PARAM_HAS_ALIASING_PPGTT:
      return 2;
    case I915_PARAM_MMAP_GTT_VERSION:
      return 4;
    case I915_PARAM_NUM_FENCES_AVAIL:
      return 32;
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY:
      return 19200000;
    default:
      /* The rest ask whether the kernel has a feature. */
      return 1;
  }
}

static void
get_context_parameter (struct drm_i915_gem_context_param *request)
{
  if (request->param == I915_CONTEXT_PARAM_SSEU) {
    struct drm_i915_gem_context_param_sseu *units = (void *) request->value;

    units->slice_mask = 1;
    units->subslice_mask = 3;
    units->min_eus_per_subslice = units->max_eus_per_subslice = 12;
  } else {
    request->value =
        request->param == I915_CONTEXT_PARAM_GTT_SIZE ? 1ULL << 48 : 0;
  }
}

static void
query (struct drm_i915_query_item *item)
{
  static const struct drm_i915_engine_info engines[] = {
      {.engine = {I915_ENGINE_CLASS_RENDER}},
      {.engine = {I915_ENGINE_CLASS_COPY}},
      {.engine = {I915_ENGINE_CLASS_VIDEO},
          .capabilities = I915_VIDEO_CLASS_CAPABILITY_HEVC |
              I915_VIDEO_AND_ENHANCE_CLASS_CAPABILITY_SFC},
      {.engine = {I915_ENGINE_CLASS_VIDEO_ENHANCE},
          .capabilities = I915_VIDEO_AND_ENHANCE_CLASS_CAPABILITY_SFC},
  };
  struct drm_i915_query_engine_info *info = (void *) item->data_ptr;
  const int length = sizeof *info + sizeof engines;

  if (item->query_id != DRM_I915_QUERY_ENGINE_INFO ||
      (item->length != 0 && item->length < length)) {
    item->length = -EINVAL;
    return;
  }
  if (item->length != 0) {
    info->num_engines = G_N_ELEMENTS (engines);
    memcpy (info->engines, engines, sizeof engines);
  }
  item->length = length;
}

/* The batch is done at once, so its fence is a file that is always ready. */
static void
execute (struct drm_i915_gem_execbuffer2 *batch)
{
  if (batch->flags & I915_EXEC_FENCE_OUT)
    batch->rsvd2 = (guint64) eventfd (1, EFD_CLOEXEC) << 32;
}

/* Requests have grown over the years, so their sizes are left out. */
#define REQUEST(name) _IOC_NR (DRM_IOCTL_##name)

static int
answer (unsigned number, void *argument)
{
  union {
    struct drm_gem_close close;
    struct drm_i915_getparam parameter;
    struct drm_i915_gem_get_aperture aperture;
    struct drm_i915_gem_create create;
    struct drm_i915_gem_userptr user;
    struct drm_i915_gem_mmap_gtt place;
    struct drm_i915_gem_context_create context;
    struct drm_i915_gem_vm_control space;
    struct drm_i915_gem_busy busy;
    struct drm_i915_gem_madvise advice;
    struct drm_i915_query query;
  } *as = argument;

  switch (number) {
    case REQUEST (VERSION):
      get_version (argument);
      return 0;
    case REQUEST (I915_GETPARAM):
      *as->parameter.value = parameter (as->parameter.param);
      return 0;
    case REQUEST (I915_QUERY):
      for (guint i = 0; i < as->query.num_items; i++)
        query ((struct drm_i915_query_item *) as->query.items_ptr + i);
      return 0;
    case REQUEST (I915_GEM_GET_APERTURE):
      as->aperture.aper_size = as->aperture.aper_available_size = 1ULL << 32;
      return 0;

    case REQUEST (I915_GEM_CREATE):
    case REQUEST (I915_GEM_CREATE_EXT):
      return create_buffer (as->create.size, &as->create.handle);
    case REQUEST (I915_GEM_USERPTR):
      return create_buffer (as->user.user_size, &as->user.handle);
    case REQUEST (GEM_CLOSE):
      return g_hash_table_remove (buffers, GUINT_TO_POINTER (as->close.handle))
          ? 0
          : EINVAL;
    case REQUEST (PRIME_HANDLE_TO_FD):
      return export_buffer (argument);
    case REQUEST (PRIME_FD_TO_HANDLE):
      return import_buffer (argument);
    case REQUEST (I915_GEM_MMAP):
      return map_buffer (argument);
    case REQUEST (I915_GEM_MMAP_GTT):
      as->place.offset = (guint64) as->place.handle << HANDLE_SHIFT;
      return 0;
    case REQUEST (I915_GEM_SET_TILING):
      return set_tiling (argument);
    case REQUEST (I915_GEM_GET_TILING):
      return get_tiling (argument);
    case REQUEST (I915_GEM_BUSY):
      as->busy.busy = 0;
      return 0;
    case REQUEST (I915_GEM_MADVISE):
      as->advice.retained = 1;
      return 0;

    case REQUEST (I915_GEM_CONTEXT_CREATE):
      as->context.ctx_id = ++last_id;
      return 0;
    case REQUEST (I915_GEM_VM_CREATE):
      as->space.vm_id = ++last_id;
      return 0;
    case REQUEST (I915_GEM_CONTEXT_GETPARAM):
      get_context_parameter (argument);
      return 0;
    case REQUEST (I915_GEM_EXECBUFFER2):
      execute (argument);
      return 0;
    default:
      /* Waits, cache domains and settings, which have nothing to act on. */
      return 0;
  }
}

int
i915_request (unsigned long request, void *argument)
{
  int error;

  if (_IOC_TYPE (request) != DRM_IOCTL_BASE)
    return ENOTTY;
  g_mutex_lock (&lock);
  if (!buffers)
    buffers = g_hash_table_new_full (NULL, NULL, NULL, free_buffer);
  error = answer (_IOC_NR (request), argument);
  g_mutex_unlock (&lock);
  return error;
}

int
i915_buffer_at (guint64 offset)
{
  Buffer *buffer;
  int fd;

  g_mutex_lock (&lock);
  buffer = find_buffer (offset >> HANDLE_SHIFT);
  fd = buffer ? buffer->fd : -1;
  g_mutex_unlock (&lock);
  return fd;
}
