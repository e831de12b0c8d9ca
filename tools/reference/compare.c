#include "compare.h"

#include "colour.h"
#include "frames.h"
#include "mapping.h"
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

/* Without ranges if they are all 255: filler never becomes alpha. */
static RefValues
expect_fourth_bytes (const RefCase *self, const RefStream *output,
    const GstVideoFormatInfo *format)
{
  const GstVideoFormatInfo *input = self->video.finfo;
  gsize count = self->items * ref_shape_count (&self->input.shape) / 3;
  g_autofree RefNumber *bytes = NULL;

  if (output->was_tensor || !ref_has_fourth_byte (input) ||
      (GST_VIDEO_FORMAT_INFO_HAS_ALPHA (format) &&
          !GST_VIDEO_FORMAT_INFO_HAS_ALPHA (input)))
    return (RefValues){0};
  bytes = g_new0 (RefNumber, count);
  for (gsize i = 0; i < count; i++)
    bytes[i] = ref_fourth_byte_of (i);
  return ref_evaluate_alpha (&self->input, bytes, self->items,
      (const RefStep *) self->steps->data, self->steps->len, &self->device);
}

static gchar *
compare_frame (const RefValues *expected, const RefRange *fourth_bytes,
    const GstVideoFrame *frame, gsize index)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  const RefRange opaque = ref_range_of (G_MAXUINT8);
  gsize count = ref_shape_count (&expected->stream.shape);
  gchar *problem = NULL;

  for (gsize i = index * count; i < (index + 1) * count && !problem; i++) {
    RefPlace place = ref_values_place (expected, i);
    const guint8 *sample = frame->data[format->plane[place.component]];

    if (!ref_layout_has_place (&frame->info, place))
      continue;
    sample += ref_sample_offset (&frame->info, place);
    if (ref_has_fourth_byte (format) && place.component == 0 &&
        !ref_range_contains (fourth_bytes ? &fourth_bytes[i / 3] : &opaque,
            (sample - format->poffset[0])[ref_fourth_byte_offset (format)]))
      return g_strdup_printf ("pixel %zu has a wrong fourth byte", i / 3);
    problem = compare_element (expected, i, sample);
  }
  return problem;
}

static RefColorimetry
expect_colorimetry (const RefCase *self, const GstVideoInfo *output)
{
  GstVideoInfo usual;

  if (self->output_colorimetry.matrix != REF_MATRIX_OF_CAPS)
    return self->output_colorimetry;
  if (strstr (self->video_caps->str, "colorimetry="))
    return self->input.coding.colorimetry;
  gst_video_info_set_format (
      &usual, self->output, output->width, output->height);
  return ref_colorimetry_of (&usual);
}

/* Gives @expected the components of @output, unless that describes them badly.
 */
static gboolean
encode (const RefCase *self, RefValues *expected, const GstVideoInfo *output)
{
  RefColorimetry right, said = ref_colorimetry_of (output);

  if (expected->stream.blue_first && expected->stream.shape.axes[0] == 3)
    ref_swap_red_and_blue (expected);
  if (!GST_VIDEO_INFO_IS_YUV (output))
    return TRUE;
  right = expect_colorimetry (self, output);
  ref_encode_yuv (expected, right, &self->device);
  return said.matrix == right.matrix && said.levels == right.levels &&
      output->chroma_site == GST_VIDEO_CHROMA_SITE_NONE;
}

static gchar *
compare_frames (const RefCase *self, RefValues *expected, GstCaps *caps,
    const GPtrArray *buffers)
{
  const RefStream *stream = &expected->stream;
  g_autofree RefRange *fourth_bytes = NULL;
  gchar *problem = NULL;
  GstVideoInfo info;

  if (buffers->len != expected->items)
    return g_strdup_printf (
        "%u frames instead of %zu", buffers->len, expected->items);
  if (!gst_video_info_from_caps (&info, caps) ||
      !encode (self, expected, &info))
    return g_strdup ("the caps have the wrong colorimetry or chroma site");
  if (!stream->was_tensor &&
      GST_VIDEO_INFO_IS_INTERLACED (&info) != (stream->coding.interlaced != 0))
    return g_strdup ("the caps have the wrong interlace mode");

  fourth_bytes = expect_fourth_bytes (self, stream, info.finfo).ranges;
  for (guint i = 0; i < buffers->len && !problem; i++) {
    GstVideoFrame frame;

    if (!gst_video_frame_map (&frame, &info, buffers->pdata[i], GST_MAP_READ))
      return g_strdup_printf ("frame %u cannot be read", i);
    problem = compare_frame (expected, fourth_bytes, &frame, i);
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
  for (guint i = 0; i < buffers->len && !problem; i++)
    problem = ref_compare_mapping (self, buffers->pdata[i]);
  g_free (expected.ranges);
  return problem;
}
