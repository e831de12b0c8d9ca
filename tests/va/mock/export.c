/* A surface's descriptor, with the lies that were asked for. */
#include "driver.h"

#include <drm_fourcc.h>
#include <fcntl.h>
#include <va/va_drmcommon.h>

/* One row of tiles. */
#define OVERRUN_ROWS 32

static void
add_plane (VADRMPRIMESurfaceDescriptor *descriptor, guint layer, guint object,
    guint offset, guint pitch)
{
  guint plane = descriptor->layers[layer].num_planes++;

  descriptor->layers[layer].object_index[plane] = object;
  descriptor->layers[layer].offset[plane] = offset;
  descriptor->layers[layer].pitch[plane] = pitch;
}

static void
describe_layers (const Surface *surface, gboolean composed,
    VADRMPRIMESurfaceDescriptor *descriptor)
{
  const SurfaceOptions *options = &surface->options;
  guint excess = options->overrun ? OVERRUN_ROWS * surface->pitch : 0;

  if (composed) {
    descriptor->num_layers = 1;
    descriptor->layers[0].drm_format =
        options->says_nv21 ? DRM_FORMAT_NV21 : DRM_FORMAT_NV12;
  } else {
    descriptor->num_layers = N_PLANES;
    descriptor->layers[0].drm_format = DRM_FORMAT_R8;
    descriptor->layers[1].drm_format =
        options->says_nv21 ? DRM_FORMAT_RG88 : DRM_FORMAT_GR88;
  }
  for (guint plane = 0; plane < N_PLANES; plane++)
    add_plane (descriptor, composed ? 0 : plane, surface->planes[plane].object,
        surface->planes[plane].offset + plane * excess, surface->pitch);
  descriptor->objects[surface->n_objects - 1].size += excess;
}

static VAStatus
export_surface (VADriverContextP va, VASurfaceID id, uint32_t memory_type,
    uint32_t flags, void *result)
{
  LOCKED;
  const Surface *surface = object_find (va, SURFACES, id);
  gboolean composed = (flags & VA_EXPORT_SURFACE_COMPOSED_LAYERS) != 0;
  VADRMPRIMESurfaceDescriptor *descriptor = result;
  const Layout *said;

  if (!surface)
    return VA_STATUS_ERROR_INVALID_SURFACE;
  if (memory_type != VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2)
    return VA_STATUS_ERROR_UNSUPPORTED_MEMORY_TYPE;
  if (surface->options.no_export)
    return VA_STATUS_ERROR_OPERATION_FAILED;

  said =
      surface->options.says ? surface->options.says : surface->options.layout;
  *descriptor = (VADRMPRIMESurfaceDescriptor){
      .fourcc = surface->options.says_nv21 ? VA_FOURCC_NV21 : VA_FOURCC_NV12,
      .width = surface->width,
      .height = surface->height,
      .num_objects = surface->n_objects,
  };
  for (guint i = 0; i < surface->n_objects; i++) {
    descriptor->objects[i].fd =
        fcntl (surface->objects[i].fd, F_DUPFD_CLOEXEC, 0);
    if (descriptor->objects[i].fd < 0)
      g_error ("The mock VA driver has run out of file descriptors");
    descriptor->objects[i].size = surface->objects[i].size;
    descriptor->objects[i].drm_format_modifier = said->modifier;
  }
  describe_layers (surface, composed, descriptor);

  /* By drm_fourcc.h, a control plane follows for each plane, with 64 bytes for
   * four tiles. Nothing may read them, so they have no memory of their own. */
  for (guint plane = 0; said->compressed && plane < N_PLANES; plane++)
    add_plane (descriptor, composed ? 0 : plane, surface->planes[plane].object,
        0, round_up (surface->pitch, 512) / 8);
  mock_counts.exports++;
  return VA_STATUS_SUCCESS;
}

void
add_export_function (struct VADriverVTable *table)
{
  table->vaExportSurfaceHandle = export_surface;
}
