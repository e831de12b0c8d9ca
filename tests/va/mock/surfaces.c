/* Surfaces: their memory, and pictures into and out of it. */
#include "driver.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PITCH_STEP 128
#define ROW_STEP 32
/* Neither zero nor a picture, so that a byte that nobody wrote shows. */
#define FRESH 0xcd

static guint
plane_height (guint height, guint plane)
{
  return plane == 0 ? height : height / 2;
}

/* Between NV12 and what the surface holds. It is its own inverse. */
static void
disguise (const SurfaceOptions *options, guint plane, guint8 *bytes, gsize size)
{
  guint8 scramble = options->layout->scramble;

  for (gsize i = 0; scramble && i < size; i++)
    bytes[i] ^= scramble;
  for (gsize i = 0; plane == 1 && options->holds_nv21 && i < size; i += 2) {
    guint8 first = bytes[i];

    bytes[i] = bytes[i + 1];
    bytes[i + 1] = first;
  }
}

static guint8 *
plane_data (const Surface *surface, guint plane)
{
  return surface->objects[surface->planes[plane].object].data +
      surface->planes[plane].offset;
}

void
surface_read (const Surface *surface, const Picture *picture)
{
  for (guint plane = 0; plane < N_PLANES; plane++) {
    guint height = plane_height (picture->height, plane);

    gmm_untile (surface->options.layout->tiling, plane_data (surface, plane),
        surface->pitch, picture->planes[plane], picture->stride, picture->width,
        height);
    disguise (&surface->options, plane, picture->planes[plane],
        (gsize) picture->stride * height);
  }
}

void
surface_write (Surface *surface, const Picture *picture)
{
  for (guint plane = 0; plane < N_PLANES; plane++) {
    guint height = plane_height (picture->height, plane);
    gsize size = (gsize) picture->stride * height;
    g_autofree guint8 *rows = g_memdup2 (picture->planes[plane], size);

    disguise (&surface->options, plane, rows, size);
    gmm_tile (surface->options.layout->tiling, plane_data (surface, plane),
        surface->pitch, rows, picture->stride, picture->width, height);
  }
}

void
surface_mark_decoded (Surface *surface)
{
  for (guint i = 0; i < surface->n_objects; i++) {
    Object *object = &surface->objects[i];

    g_free (object->as_decoded);
    object->as_decoded = g_memdup2 (object->data, object->size);
  }
}

void
surface_check_decoded (Surface *surface)
{
  for (guint i = 0; i < surface->n_objects; i++) {
    const Object *object = &surface->objects[i];

    if (object->as_decoded &&
        memcmp (object->as_decoded, object->data, object->size) != 0) {
      mock_counts.overwritten++;
      surface_mark_decoded (surface);
    }
  }
}

static void
free_surface (gpointer data)
{
  Surface *surface = data;

  surface_check_decoded (surface);
  for (guint i = 0; i < surface->n_objects; i++) {
    munmap (surface->objects[i].data, surface->objects[i].size);
    close (surface->objects[i].fd);
    g_free (surface->objects[i].as_decoded);
  }
  g_free (surface);
  mock_counts.surfaces--;
}

static void
allocate (Object *object)
{
  object->fd = memfd_create ("mock-va-surface", MFD_CLOEXEC);
  if (object->fd < 0 || ftruncate (object->fd, (off_t) object->size) != 0)
    g_error ("The mock VA driver cannot make a memfd");
  object->data = mmap (
      NULL, object->size, PROT_READ | PROT_WRITE, MAP_SHARED, object->fd, 0);
  if (object->data == MAP_FAILED)
    g_error ("The mock VA driver cannot map a memfd");
  memset (object->data, FRESH, object->size);
}

static Surface *
new_surface (
    const Options *all, gboolean for_decoder, guint width, guint height)
{
  const SurfaceOptions *options = for_decoder ? &all->decoder : &all->encoder;
  Surface *surface = g_new0 (Surface, 1);

  if (width < all->min_width)
    options = &all->narrow;
  surface->options = *options;
  surface->for_decoder = for_decoder;
  surface->width = round_up (width, 2);
  surface->height = round_up (height, 2);
  surface->pitch =
      gmm_pitch (options->layout->tiling, round_up (width, PITCH_STEP));
  surface->n_objects = options->split ? N_PLANES : 1;

  for (guint plane = 0; plane < N_PLANES; plane++) {
    guint index = options->split ? plane : 0;
    guint rows = round_up (plane_height (surface->height, plane), ROW_STEP);

    surface->planes[plane].object = index;
    surface->planes[plane].offset = surface->objects[index].size;
    surface->objects[index].size += (gsize) surface->pitch * rows;
  }
  for (guint i = 0; i < surface->n_objects; i++)
    allocate (&surface->objects[i]);
  mock_counts.surfaces++;
  return surface;
}

static gint32
attribute (const VASurfaceAttrib *list, guint count, VASurfaceAttribType type,
    gint32 fallback)
{
  for (guint i = 0; i < count; i++)
    if (list[i].type == type)
      return list[i].value.value.i;
  return fallback;
}

static VAStatus
create_surfaces (VADriverContextP va, unsigned format, unsigned width,
    unsigned height, VASurfaceID *ids, unsigned count, VASurfaceAttrib *list,
    unsigned length)
{
  LOCKED;
  gboolean for_decoder = attribute (list, length, VASurfaceAttribUsageHint, 0) &
      VA_SURFACE_ATTRIB_USAGE_HINT_DECODER;

  if (format != VA_RT_FORMAT_YUV420 ||
      attribute (list, length, VASurfaceAttribPixelFormat, VA_FOURCC_NV12) !=
          VA_FOURCC_NV12)
    return VA_STATUS_ERROR_UNSUPPORTED_RT_FORMAT;
  if (attribute (list, length, VASurfaceAttribMemoryType,
          VA_SURFACE_ATTRIB_MEM_TYPE_VA) != VA_SURFACE_ATTRIB_MEM_TYPE_VA)
    return VA_STATUS_ERROR_UNSUPPORTED_MEMORY_TYPE;
  if (width == 0 || height == 0 || width > MAX_SIDE || height > MAX_SIDE)
    return VA_STATUS_ERROR_RESOLUTION_NOT_SUPPORTED;

  for (guint i = 0; i < count; i++)
    ids[i] = object_add (va, SURFACES,
        new_surface (options_of (va), for_decoder, width, height),
        free_surface);
  return VA_STATUS_SUCCESS;
}

static VAStatus
destroy_surfaces (VADriverContextP va, VASurfaceID *ids, int count)
{
  LOCKED;

  for (int i = 0; i < count; i++)
    if (!object_remove (va, SURFACES, ids[i]))
      return VA_STATUS_ERROR_INVALID_SURFACE;
  return VA_STATUS_SUCCESS;
}

/* All work is done by the end of vaEndPicture. */
static VAStatus
sync_surface (VADriverContextP va, VASurfaceID id)
{
  LOCKED;

  return object_find (va, SURFACES, id) ? VA_STATUS_SUCCESS
                                        : VA_STATUS_ERROR_INVALID_SURFACE;
}

static VAStatus
query_status (VADriverContextP va, VASurfaceID id, VASurfaceStatus *status)
{
  *status = VASurfaceReady;
  return sync_surface (va, id);
}

void
add_surface_functions (struct VADriverVTable *table)
{
  table->vaCreateSurfaces2 = create_surfaces;
  table->vaDestroySurfaces = destroy_surfaces;
  table->vaSyncSurface = sync_surface;
  table->vaQuerySurfaceStatus = query_status;
}
