#include "stream/frame.h"

typedef struct {
  gsize x, y;
} Corner;

gboolean
gst_gpuvec_crop_places_frame (
    const GstVideoCropMeta *crop, const GvLayout *layout)
{
  return crop->width == layout->shape[1] && crop->height == layout->shape[0];
}

gboolean
gst_gpuvec_frame_is_alone (
    const GvLayout *layout, GstBuffer *buffer, gsize size, gboolean may_be_cut)
{
  return layout->media == GV_MEDIA_VIDEO &&
      (gst_buffer_get_video_meta (buffer) ||
          (!may_be_cut && size / 2 < gv_layout_item_size (layout)));
}

void
gst_gpuvec_frame_set_defaults (const GvLayout *layout, GstGpuvecSlice *slice)
{
  for (guint i = 0; i < gv_layout_n_planes (layout); i++) {
    const GvPlane plane = gv_layout_plane (layout, i);

    slice->planes[i] = (GstGpuvecRows){plane.offset, (gssize) plane.stride};
  }
}

/* Where the caps' frame starts in the picture that @buffer holds. */
static gboolean
find_corner (const GvLayout *layout, const gchar *name, GstBuffer *buffer,
    Corner *corner, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  const gsize width = layout->shape[1], height = layout->shape[0];
  const gsize full_width = meta ? meta->width : width;
  const gsize full_height = meta ? meta->height : height;
  const gboolean placed = crop && gst_gpuvec_crop_places_frame (crop, layout);

  *corner = placed ? (Corner){crop->x, crop->y} : (Corner){0, 0};
  if (corner->x + width > full_width || corner->y + height > full_height)
    return gv_fail (error, GV_ERROR_STREAM,
        "a buffer of %s holds a picture of %zu x %zu, in which the caps' frame "
        "of %zu x %zu at %zu, %zu does not lie; mend the caps or the buffer's "
        "video and crop metas",
        name, full_width, full_height, width, height, corner->x, corner->y);
  if (crop && !placed &&
      ((gsize) crop->x + crop->width > width ||
          (gsize) crop->y + crop->height > height))
    return gv_fail (error, GV_ERROR_STREAM,
        "a buffer of %s has a crop meta of %u x %u at %u, %u, which is neither "
        "the caps' frame of %zu x %zu nor a part of it; mend the caps or the "
        "meta",
        name, crop->width, crop->height, crop->x, crop->y, width, height);
  return TRUE;
}

/* The plan takes the frame's first pixel for the first of its block. */
static gboolean
check_corner (const GvLayout *layout, const gchar *name, GstBuffer *buffer,
    Corner corner, GError **error)
{
  const GvEncoding *encoding = &layout->encoding;
  const gboolean is_bayer = encoding->pixels == GV_PIXELS_BAYER;
  const gboolean has_fields = encoding->fields == GV_FIELDS_ALWAYS ||
      (encoding->fields == GV_FIELDS_SOMETIMES &&
          GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));
  const guint width = is_bayer ? 2 : 1u << encoding->components[1].x_shift;
  const guint height =
      is_bayer ? 2 : 1u << (encoding->components[1].y_shift + has_fields);

  if (corner.x % width == 0 && corner.y % height == 0)
    return TRUE;
  return gv_fail (error, GV_ERROR_STREAM,
      "a buffer of %s has a crop meta that starts at %zu, %zu, inside a block "
      "of %u x %u pixels that share their colours; start it at multiples of "
      "those, or use a crop step instead",
      name, corner.x, corner.y, width, height);
}

static gsize
corner_offset (
    const GvLayout *layout, guint plane, gssize stride, Corner corner)
{
  GvComponent component = {.step = layout->pixel_length};

  for (guint c = 0; layout->pixel_length == 0 && c < 3; c++) {
    if (layout->encoding.components[c].plane == plane)
      component = layout->encoding.components[c];
  }
  return (corner.y >> component.y_shift) * (gsize) stride +
      (corner.x >> component.x_shift) * component.step *
      gv_types[layout->type].size;
}

static gboolean
lies_inside (const GvPlane *plane, GstGpuvecRows rows, gsize size)
{
  const gsize between = (gsize) ABS (rows.stride) * (plane->n_rows - 1);

  return (gsize) ABS (rows.stride) >= plane->row_size && rows.offset <= size &&
      (rows.stride >= 0 || between <= rows.offset) &&
      (rows.stride < 0 ? 0 : between) + plane->row_size <= size - rows.offset;
}

/* Some sources pad wide Bayer rows as they would gray ones, which is less. */
static gssize
stride_without_meta (const GvLayout *layout, const GvPlane *plane, gsize size)
{
  const gsize like_gray = GST_ROUND_UP_4 (plane->row_size);

  return (gssize) (layout->encoding.pixels == GV_PIXELS_BAYER &&
              size == like_gray * plane->n_rows
          ? like_gray
          : plane->stride);
}

gboolean
gst_gpuvec_frame_locate (const GvLayout *layout, const gchar *name, gsize size,
    GstGpuvecSlice *slice, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (slice->buffer);
  const guint n_planes = gv_layout_n_planes (layout);
  Corner corner;

  if (!find_corner (layout, name, slice->buffer, &corner, error) ||
      !check_corner (layout, name, slice->buffer, corner, error))
    return FALSE;
  if (meta && n_planes > 1 && meta->n_planes != n_planes)
    return gv_fail (error, GV_ERROR_STREAM,
        "a buffer of %s has a video meta for %s, which has not the %u planes "
        "of the caps' format; mend the caps or the meta",
        name, gst_video_format_to_string (meta->format), n_planes);

  for (guint i = 0; i < n_planes; i++) {
    const GvPlane plane = gv_layout_plane (layout, i);
    GstGpuvecRows *rows = &slice->planes[i];

    rows->stride =
        meta ? meta->stride[i] : stride_without_meta (layout, &plane, size);
    rows->offset = (meta ? meta->offset[i] : plane.offset) +
        corner_offset (layout, i, rows->stride, corner);
    if (!lies_inside (&plane, *rows, size))
      return gv_fail (error, GV_ERROR_STREAM,
          "a buffer of %s has %zu bytes, too few for a frame of %zu x %zu with "
          "%soffset %zu and stride %zd; put rawvideoparse before the element, "
          "or mend the caps",
          name, size, layout->shape[1], layout->shape[0],
          n_planes > 1 ? "a plane at " : "", rows->offset, rows->stride);
  }
  return TRUE;
}
