#include "stream/import/va.h"

#include <dlfcn.h>
#include <gst/video/video.h>

/* libva's ABI, so that the build needs none of its headers. */
#define MEMORY_TYPE_PRIME_2 0x40000000
#define EXPORT_READ 0x1
#define EXPORT_WRITE 0x2
#define EXPORT_ONE_LAYER 0x8

typedef struct {
  guint32 fourcc, width, height, n_objects;
  struct {
    gint fd;
    guint32 size;
    guint64 modifier;
  } objects[GST_GPUVEC_MAX_EXPORTS];
  guint32 n_layers;
  struct {
    guint32 drm_format, n_planes, objects[4], offsets[4], pitches[4];
  } layers[4];
} Descriptor;

static struct {
  guint (*surface_of) (GstMemory *memory);
  gpointer (*display_of) (GstMemory *memory);
  gpointer (*unwrap_display) (gpointer display);
  gint (*export) (gpointer display, guint surface, guint32 memory_type,
      guint32 flags, Descriptor *descriptor);
  gint (*sync) (gpointer display, guint surface);
  const gchar *(*describe) (gint status);
} va;

static const struct {
  guint64 modifier;
  GvSurfaceKind kind;
} kinds[] = {
    {0, GV_SURFACE_LINEAR},
    {0x0100000000000002, GV_SURFACE_Y_TILED},
    {0x0100000000000009, GV_SURFACE_TILE_4},
};

/* Unlike VA's own names for RGB, DRM's leave no doubt of the bytes' order. */
static const struct {
  GstVideoFormat format;
  const gchar *drm_format;
} formats[] = {
    {GST_VIDEO_FORMAT_NV12, "NV12"},
    {GST_VIDEO_FORMAT_NV21, "NV21"},
    {GST_VIDEO_FORMAT_P010_10LE, "P010"},
    {GST_VIDEO_FORMAT_I420, "YU12"},
    {GST_VIDEO_FORMAT_YV12, "YV12"},
    {GST_VIDEO_FORMAT_Y42B, "YU16"},
    {GST_VIDEO_FORMAT_Y444, "YU24"},
    {GST_VIDEO_FORMAT_YUY2, "YUYV"},
    {GST_VIDEO_FORMAT_UYVY, "UYVY"},
    {GST_VIDEO_FORMAT_GRAY8, "R8  "},
    {GST_VIDEO_FORMAT_RGBP, "RGBP"},
    {GST_VIDEO_FORMAT_BGRP, "BGRP"},
    {GST_VIDEO_FORMAT_BGRA, "AR24"},
    {GST_VIDEO_FORMAT_BGRx, "XR24"},
    {GST_VIDEO_FORMAT_RGBA, "AB24"},
    {GST_VIDEO_FORMAT_RGBx, "XB24"},
    {GST_VIDEO_FORMAT_ARGB, "BA24"},
    {GST_VIDEO_FORMAT_xRGB, "BX24"},
    {GST_VIDEO_FORMAT_ABGR, "RA24"},
    {GST_VIDEO_FORMAT_xBGR, "RX24"},
};

gboolean
gst_gpuvec_va_is_surface (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 &&
      gst_memory_is_type (
          gst_buffer_peek_memory (buffer, 0), GST_GPUVEC_VA_MEMORY);
}

static gpointer
find_functions (gpointer unused)
{
  gpointer library = dlopen ("libgstva-1.0.so.0", RTLD_LAZY | RTLD_NOLOAD);

  return library &&
          (va.surface_of = dlsym (library, "gst_va_memory_get_surface")) &&
          (va.display_of = dlsym (library, "gst_va_memory_peek_display")) &&
          (va.unwrap_display = dlsym (library, "gst_va_display_get_va_dpy")) &&
          (va.export = dlsym (library, "vaExportSurfaceHandle")) &&
          (va.sync = dlsym (library, "vaSyncSurface")) &&
          (va.describe = dlsym (library, "vaErrorStr"))
      ? library
      : NULL;
}

static gpointer
display_of (GstMemory *memory)
{
  return va.unwrap_display (va.display_of (memory));
}

static gboolean
export_surface (GstGpuvecSurface *surface, gboolean to_write,
    Descriptor *descriptor, GError **error)
{
  static GOnce functions = G_ONCE_INIT;
  GstMemory *memory = surface->planes[0].memory;

  if (!g_once (&functions, find_functions, NULL))
    return gv_fail (error, GV_ERROR_STREAM,
        "it is a VA surface, but no libgstva-1.0.so.0 that can export it is "
        "loaded");

  const gint status = va.export(display_of (memory), va.surface_of (memory),
      MEMORY_TYPE_PRIME_2,
      EXPORT_ONE_LAYER | EXPORT_READ | (to_write ? EXPORT_WRITE : 0),
      descriptor);
  if (status != 0)
    return gv_fail (error, GV_ERROR_STREAM,
        "the VA driver cannot export its surface: %s", va.describe (status));

  surface->n_exports = MIN (descriptor->n_objects, GST_GPUVEC_MAX_EXPORTS);
  for (guint i = 0; i < surface->n_exports; i++)
    surface->exports[i] = descriptor->objects[i].fd;
  return TRUE;
}

/* The meta is about a mapping. All that it says of the surface itself is that
 * the frame starts in its corner. */
static gboolean
check_meta (
    const GstGpuvecSurface *surface, const GstVideoMeta *meta, GError **error)
{
  if (!meta)
    return gv_fail (error, GV_ERROR_STREAM, "its VA surface has no video meta");
  for (guint i = 0; i < surface->n_planes; i++) {
    const GstGpuvecSurfacePlane *plane = &surface->planes[i];

    if (plane->memory->offset != 0 || plane->mapped.offset != meta->offset[i])
      return gv_fail (error, GV_ERROR_STREAM,
          "it does not start in the corner of its VA surface");
  }
  return TRUE;
}

static gboolean
check_format (const Descriptor *descriptor, const GvLayout *layout,
    GstVideoFormat format, GError **error)
{
  const guint32 drm_format = descriptor->layers[0].drm_format;
  gboolean agrees = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    agrees |= formats[i].format == format &&
        (guint32) GST_STR_FOURCC (formats[i].drm_format) == drm_format;
  }
  if (agrees && descriptor->n_layers == 1 &&
      descriptor->layers[0].n_planes == gv_layout_n_planes (layout) &&
      descriptor->width >= layout->shape[1] &&
      descriptor->height >= layout->shape[0])
    return TRUE;
  return gv_fail (error, GV_ERROR_STREAM,
      "it is %s of %zu x %zu, but its VA surface has the fourcc "
      "%" GST_FOURCC_FORMAT ", with %u planes of %u x %u",
      gst_video_format_to_string (format), layout->shape[1], layout->shape[0],
      GST_FOURCC_ARGS (drm_format), descriptor->layers[0].n_planes,
      descriptor->width, descriptor->height);
}

static gboolean
find_kind (
    GstGpuvecSurface *surface, const Descriptor *descriptor, GError **error)
{
  for (guint i = 0; i < surface->n_exports; i++) {
    const guint64 modifier = descriptor->objects[i].modifier;

    for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++) {
      if (kinds[k].modifier == modifier)
        surface->kind = kinds[k].kind;
    }
    if (!surface->kind || modifier != descriptor->objects[0].modifier)
      return gv_fail (error, GV_ERROR_STREAM,
          "its VA surface has the modifier 0x%016" G_GINT64_MODIFIER "x, and "
          "is not all linear, Y-tiled or Tile4",
          modifier);
  }
  return TRUE;
}

gboolean
gst_gpuvec_va_describe (GstGpuvecSurface *surface, const GvLayout *layout,
    const GstGpuvecSlice *slice, gboolean to_write, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (slice->buffer);
  Descriptor descriptor = {0};

  if (!check_meta (surface, meta, error) ||
      !export_surface (surface, to_write, &descriptor, error) ||
      !find_kind (surface, &descriptor, error) ||
      !check_format (&descriptor, layout, meta->format, error))
    return FALSE;

  for (guint i = 0; i < surface->n_planes; i++) {
    GstGpuvecSurfacePlane *plane = &surface->planes[i];
    const guint object = descriptor.layers[0].objects[i];

    if (object >= surface->n_exports)
      return gv_fail (error, GV_ERROR_STREAM,
          "the VA driver exports no dma-buf for plane %u", i);
    plane->fd = surface->exports[object];
    plane->offset = descriptor.layers[0].offsets[i];
    plane->stride = descriptor.layers[0].pitches[i];
  }
  return TRUE;
}

gboolean
gst_gpuvec_va_sync (GstMemory *memory, GError **error)
{
  const gint status = va.sync (display_of (memory), va.surface_of (memory));

  return status == 0 ||
      gv_fail (error, GV_ERROR_STREAM,
          "the VA driver cannot finish its surface: %s", va.describe (status));
}
