#include "frames.h"

#include <math.h>

#define ROW_PADDING 6
#define PLANE_PADDING 10

GstVideoInfo
video_info (const gchar *caps)
{
  g_autoptr (GstCaps) parsed = gst_caps_from_string (caps);
  GstVideoInfo info;

  fail_unless (gst_video_info_from_caps (&info, parsed), "%s", caps);
  return info;
}

static guint
noise (const GstVideoInfo *info, guint c, guint x, guint y)
{
  const guint32 mixed = (x * 7919 + y * 104729 + c * 611953 + 1) * 2654435761U;

  return ((mixed ^ mixed >> 15) * 2246822519U) >>
      (32 - GST_VIDEO_INFO_COMP_DEPTH (info, c));
}

static guint
count_rows (const GstVideoInfo *info, guint plane)
{
  gint components[GST_VIDEO_MAX_COMPONENTS];

  gst_video_format_info_component (info->finfo, plane, components);
  return GST_VIDEO_INFO_COMP_HEIGHT (info, components[0]);
}

static void
spread_planes (GstVideoInfo *info, gboolean turns_last)
{
  info->size = PLANE_PADDING;
  for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES (info); plane++) {
    const gsize stride = (gsize) info->stride[plane] + ROW_PADDING;
    const gboolean turns =
        turns_last && plane + 1 == GST_VIDEO_INFO_N_PLANES (info);

    info->offset[plane] =
        info->size + (turns ? stride * (count_rows (info, plane) - 1) : 0);
    info->stride[plane] = turns ? -(gint) stride : (gint) stride;
    info->size += stride * count_rows (info, plane) + PLANE_PADDING;
  }
}

static guint8 *
paint (const GstVideoInfo *info)
{
  guint8 *bytes = memset (g_malloc (info->size), 0xa5, info->size);

  for (guint c = 0; c < 3; c++) {
    const gsize size = GST_VIDEO_INFO_COMP_DEPTH (info, c) > 8 ? 2 : 1;
    /* libgstvideo has P010's V at an odd byte. */
    const gsize first =
        GST_ROUND_UP_N (GST_VIDEO_INFO_COMP_OFFSET (info, c), size);

    for (gint y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (info, c); y++) {
      for (gint x = 0; x < GST_VIDEO_INFO_COMP_WIDTH (info, c); x++) {
        const guint16 sample = noise (info, c, x, y) << info->finfo->shift[c];

        memcpy (bytes + first +
                (gssize) y * GST_VIDEO_INFO_COMP_STRIDE (info, c) +
                (gssize) x * GST_VIDEO_INFO_COMP_PSTRIDE (info, c),
            &sample, size);
      }
    }
  }
  return bytes;
}

static void
grow_to (GstBuffer *buffer, gsize size, GstAllocator *allocator)
{
  gst_buffer_append_memory (buffer,
      gst_allocator_alloc (
          allocator, size - gst_buffer_get_size (buffer), NULL));
}

GstBuffer *
noise_frame (const gchar *caps, PlaneLayout layout, GstAllocator *allocator)
{
  GstVideoInfo info = video_info (caps);
  const guint n_planes = GST_VIDEO_INFO_N_PLANES (&info);
  GstBuffer *buffer = gst_buffer_new ();

  if (layout != PLANES_TIGHT) {
    spread_planes (&info, layout == PLANES_UPSIDE_DOWN);
    gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_INFO_FORMAT (&info),
        info.width, info.height, n_planes, info.offset, info.stride);
  }
  for (guint plane = 1; layout >= PLANES_APART && plane < n_planes; plane++)
    grow_to (buffer, info.offset[plane], allocator);
  if (layout == PLANES_CUT)
    grow_to (buffer, info.offset[n_planes - 1] + 1, allocator);
  grow_to (buffer, info.size, allocator);

  g_autofree guint8 *bytes = paint (&info);
  gst_buffer_fill (buffer, 0, bytes, info.size);
  return buffer;
}

GstBuffer *
noise_window (const gchar *caps, guint x, guint y, guint width, guint height)
{
  GstBuffer *buffer = noise_frame (caps, PLANES_PADDED, NULL);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  crop->x = x;
  crop->y = y;
  crop->width = width;
  crop->height = height;
  return buffer;
}

void
noise_colours (const GstVideoInfo *info, Meaning meaning, guint x, guint y,
    gdouble colours[3])
{
  const gdouble step = 1 << (GST_VIDEO_INFO_COMP_DEPTH (info, 0) - 8);
  const gdouble most = 256 * step - 1;

  x += meaning.x;
  y += meaning.y;
  for (guint c = 0; c < 3; c++) {
    const guint shift = info->finfo->h_sub[c];

    colours[c] = noise (info, c, x >> info->finfo->w_sub[c],
        shift && meaning.has_fields ? y / 4 * 2 + y % 2 : y >> shift);
  }
  if (!GST_VIDEO_INFO_IS_YUV (info))
    return;

  const gdouble chroma_span = meaning.is_full_range ? most : 224 * step;
  const gdouble luma = meaning.is_full_range
      ? colours[0] / most
      : (colours[0] - 16 * step) / (219 * step);
  const gdouble blue =
      luma + 2 * (1 - meaning.kb) * (colours[1] - 128 * step) / chroma_span;
  const gdouble red =
      luma + 2 * (1 - meaning.kr) * (colours[2] - 128 * step) / chroma_span;
  const gdouble green = (luma - meaning.kr * red - meaning.kb * blue) /
      (1 - meaning.kr - meaning.kb);

  colours[0] = 255 * CLAMP (red, 0, 1);
  colours[1] = 255 * CLAMP (green, 0, 1);
  colours[2] = 255 * CLAMP (blue, 0, 1);
}

void
expect_colours (GstHarness *harness, const gchar *caps, Meaning meaning)
{
  const GstVideoInfo info = video_info (caps);
  g_autoptr (GstBuffer) buffer = gst_harness_try_pull (harness);
  const gsize count = (gsize) info.width * info.height * 3;
  g_autofree gfloat *got = g_new (gfloat, count);

  fail_unless (buffer && gst_buffer_get_size (buffer) == count * sizeof *got,
      "%s gives no frame of its size", caps);
  gst_buffer_extract (buffer, 0, got, count * sizeof *got);
  for (gsize i = 0; i < count; i++) {
    const guint x = i / 3 % info.width, y = i / 3 / info.width;
    gdouble colours[3];

    noise_colours (&info, meaning, x, y, colours);
    if (!(fabs (got[i] - colours[i % 3]) < 1e-3))
      fail ("%s: component %zu at %u, %u is %g instead of %g", caps, i % 3, x,
          y, got[i], colours[i % 3]);
  }
}
