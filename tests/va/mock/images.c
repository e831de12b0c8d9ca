/* Images, through which every CPU copy goes: none can be derived. */
#include "driver.h"

static const VAImageFormat nv12 = {VA_FOURCC_NV12, VA_LSB_FIRST, 12};

static VAStatus
query_formats (VADriverContextP va, VAImageFormat *list, int *count)
{
  list[0] = nv12;
  *count = 1;
  return VA_STATUS_SUCCESS;
}

static VAStatus
create_image (VADriverContextP va, VAImageFormat *format, int width, int height,
    VAImage *image)
{
  LOCKED;
  guint pitch = round_up (width, 128);
  guint luma = pitch * round_up (height, 32);
  VAImage *kept;

  if (format->fourcc != nv12.fourcc)
    return VA_STATUS_ERROR_INVALID_IMAGE_FORMAT;
  if (width <= 0 || height <= 0 || width > MAX_SIDE || height > MAX_SIDE)
    return VA_STATUS_ERROR_RESOLUTION_NOT_SUPPORTED;

  kept = g_new (VAImage, 1);
  *kept = (VAImage){
      .image_id = object_add (va, IMAGES, kept, g_free),
      .format = nv12,
      .buf = buffer_add (va, VAImageBufferType, luma + luma / 2),
      .width = width,
      .height = height,
      .data_size = luma + luma / 2,
      .num_planes = N_PLANES,
      .pitches = {pitch, pitch},
      .offsets = {0, luma},
  };
  *image = *kept;
  return VA_STATUS_SUCCESS;
}

static VAStatus
destroy_image (VADriverContextP va, VAImageID id)
{
  LOCKED;
  const VAImage *image = object_find (va, IMAGES, id);

  if (!image)
    return VA_STATUS_ERROR_INVALID_IMAGE;
  object_remove (va, BUFFERS, image->buf);
  object_remove (va, IMAGES, id);
  return VA_STATUS_SUCCESS;
}

static VAStatus
copy_corner (VADriverContextP va, VASurfaceID surface_id, VAImageID image_id,
    guint width, guint height, gboolean to_surface)
{
  LOCKED;
  Surface *surface = object_find (va, SURFACES, surface_id);
  const VAImage *image = object_find (va, IMAGES, image_id);
  const Buffer *buffer = image ? object_find (va, BUFFERS, image->buf) : NULL;
  Picture picture;

  if (!surface)
    return VA_STATUS_ERROR_INVALID_SURFACE;
  if (!buffer)
    return VA_STATUS_ERROR_INVALID_IMAGE;
  if (width == 0 || width > MIN (surface->width, image->width) || height == 0 ||
      height > MIN (surface->height, image->height))
    return VA_STATUS_ERROR_INVALID_PARAMETER;

  picture = (Picture){{buffer->data, buffer->data + image->offsets[1]},
      image->pitches[0], round_up (width, 2), round_up (height, 2)};
  if (to_surface)
    surface_write (surface, &picture);
  else
    surface_read (surface, &picture);

  if (surface->for_decoder)
    mock_counts.decoder_copies++;
  else
    mock_counts.encoder_copies++;
  return VA_STATUS_SUCCESS;
}

static VAStatus
get_image (VADriverContextP va, VASurfaceID surface, int x, int y,
    unsigned width, unsigned height, VAImageID image)
{
  if (x || y)
    return VA_STATUS_ERROR_UNIMPLEMENTED;
  return copy_corner (va, surface, image, width, height, FALSE);
}

static VAStatus
put_image (VADriverContextP va, VASurfaceID surface, VAImageID image, int x,
    int y, unsigned width, unsigned height, int to_x, int to_y,
    unsigned to_width, unsigned to_height)
{
  if (x || y || to_x || to_y || width != to_width || height != to_height)
    return VA_STATUS_ERROR_UNIMPLEMENTED;
  return copy_corner (va, surface, image, width, height, TRUE);
}

void
add_image_functions (struct VADriverVTable *table)
{
  table->vaQueryImageFormats = query_formats;
  table->vaCreateImage = create_image;
  table->vaDestroyImage = destroy_image;
  table->vaGetImage = get_image;
  table->vaPutImage = put_image;
}
