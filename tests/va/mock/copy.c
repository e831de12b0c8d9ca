/* vaCopy, which stands for the GPU's work and so counts as no CPU copy. */
#include "driver.h"

static VAStatus
get_attributes (VADriverContextP va, VADisplayAttribute *list, int count)
{
  for (int i = 0; i < count; i++) {
    if (list[i].type != VADisplayAttribCopy || options_of (va)->no_copy)
      return VA_STATUS_ERROR_UNIMPLEMENTED;
    list[i].value = 1 << VA_EXEC_MODE_DEFAULT;
  }
  return VA_STATUS_SUCCESS;
}

static Surface *
find_surface (VADriverContextP va, const VACopyObject *object)
{
  return object->obj_type == VACopyObjectSurface
      ? object_find (va, SURFACES, object->object.surface_id)
      : NULL;
}

static VAStatus
copy (VADriverContextP va, VACopyObject *target, VACopyObject *source,
    VACopyOption option)
{
  LOCKED;
  Surface *to = find_surface (va, target);
  const Surface *from = find_surface (va, source);
  g_autofree guint8 *nv12 = NULL;
  Picture picture;

  if (options_of (va)->no_copy)
    return VA_STATUS_ERROR_UNIMPLEMENTED;
  if (!to || !from || to->width != from->width || to->height != from->height)
    return VA_STATUS_ERROR_INVALID_SURFACE;

  nv12 = g_malloc_n (from->width, from->height * 3 / 2);
  picture = tight_picture (nv12, from->width, from->height);
  surface_read (from, &picture);
  surface_check_decoded (to);
  surface_write (to, &picture);
  if (to->for_decoder)
    surface_mark_decoded (to);
  return VA_STATUS_SUCCESS;
}

void
add_copy_functions (struct VADriverVTable *table)
{
  table->vaGetDisplayAttributes = get_attributes;
  table->vaCopy = copy;
}
