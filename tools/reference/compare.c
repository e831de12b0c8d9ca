#include "compare.h"

#include "media.h"

static gchar *
compare_element (const RefValues *expected, gsize index, const guint8 *bytes)
{
  const RefRange *range = &expected->ranges[index];
  RefNumber value = ref_load (expected->stream.type, bytes);

  if (ref_range_contains (range, value))
    return NULL;
  if (range->low >= range->high)
    return g_strdup_printf ("element %zu is %.19Lg instead of %.19Lg", index,
        value, range->low == range->high ? range->low : NAN);
  return g_strdup_printf ("element %zu is %.19Lg, outside %.19Lg to %.19Lg",
      index, value, range->low, range->high);
}

static gchar *
compare_frame (const RefCase *self, const RefValues *expected,
    const GstVideoFrame *frame, gsize index)
{
  const gsize *whole = self->input.shape.axes;
  const gsize *axes = expected->stream.shape.axes;
  const GstVideoFormatInfo *format = frame->info.finfo;
  gsize pixel_size = format->pixel_stride[0], pixels = axes[1] * axes[2];
  gchar *problem = NULL;

  for (gsize i = 0; i < pixels && !problem; i++) {
    const guint8 *pixel = (const guint8 *) frame->data[0] +
        i / axes[1] * frame->info.stride[0] + i % axes[1] * pixel_size;
    gsize number = index * pixels + i;
    gsize row = index * whole[2] + expected->stream.top + i / axes[1];
    gsize source = row * whole[1] + expected->stream.left + i % axes[1];

    if (pixel_size == 4 &&
        pixel[ref_alpha_offset (format)] != ref_alpha_of (source))
      return g_strdup_printf ("pixel %zu has lost its fourth byte", number);
    for (gsize c = 0; c < axes[0] && !problem; c++)
      problem = compare_element (
          expected, number * axes[0] + c, pixel + format->poffset[c]);
  }
  return problem;
}

static gchar *
compare_frames (const RefCase *self, const RefValues *expected, GstCaps *caps,
    const GPtrArray *buffers)
{
  gchar *problem = NULL;
  GstVideoInfo info;

  if (buffers->len != expected->items)
    return g_strdup_printf (
        "%u frames instead of %zu", buffers->len, expected->items);
  for (guint i = 0; i < buffers->len && !problem; i++) {
    GstVideoFrame frame;

    if (!gst_video_info_from_caps (&info, caps) ||
        !gst_video_frame_map (&frame, &info, buffers->pdata[i], GST_MAP_READ))
      return g_strdup_printf ("frame %u cannot be read", i);
    problem = compare_frame (self, expected, &frame, i);
    gst_video_frame_unmap (&frame);
  }
  return problem;
}

static gchar *
compare_packed (const RefValues *expected, const GPtrArray *buffers)
{
  gsize element_size = ref_types[expected->stream.type].size;
  gsize item = ref_shape_count (&expected->stream.shape);
  gsize count = expected->items * item, done = 0;
  gboolean tensors = expected->stream.media >= REF_VIDEO;
  gchar *problem = NULL;

  for (guint i = 0; i < buffers->len && !problem; i++) {
    gsize size = gst_buffer_get_size (buffers->pdata[i]);
    GstMapInfo map;

    if (size % (item * element_size) != 0 ||
        done + size / element_size > count ||
        (tensors && size != item * element_size))
      return g_strdup_printf ("buffer %u has the wrong size, %zu", i, size);
    if (!gst_buffer_map (buffers->pdata[i], &map, GST_MAP_READ))
      return g_strdup_printf ("buffer %u cannot be read", i);
    for (gsize at = 0; at < size && !problem; at += element_size)
      problem = compare_element (expected, done++, map.data + at);
    gst_buffer_unmap (buffers->pdata[i], &map);
  }
  if (!problem && done != count)
    return g_strdup_printf ("%zu elements instead of %zu", done, count);
  return problem;
}

gchar *
ref_compare_output (
    const RefCase *self, GstCaps *caps, const GPtrArray *buffers)
{
  RefValues expected = ref_case_expect (self);
  GstVideoFormat video = ref_output_video_format (self, &expected.stream);
  g_autofree gchar *wanted_text = ref_output_caps (self, &expected.stream);
  g_autoptr (GstCaps) wanted = gst_caps_from_string (wanted_text);
  g_autofree gchar *text = gst_caps_to_string (caps);
  gchar *problem;

  if (!caps || !gst_caps_is_subset (caps, wanted))
    problem =
        g_strdup_printf ("the caps are %s instead of %s", text, wanted_text);
  else if (video != GST_VIDEO_FORMAT_UNKNOWN)
    problem = compare_frames (self, &expected, caps, buffers);
  else
    problem = compare_packed (&expected, buffers);
  g_free (expected.ranges);
  return problem;
}
