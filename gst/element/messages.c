#include "element/messages.h"

#include <gst/video/video.h>
#include <string.h>

#include "stream/samples.h"

#define MOST_VALUES 4096

static gboolean
is_too_large (const GvPlan *plan)
{
  return gv_layout_elements (&plan->output) > MOST_VALUES;
}

gboolean
gst_gpuvec_messages_suit (const GvPlan *plan)
{
  return !is_too_large (plan) && plan->output.encoding.pixels != GV_PIXELS_YUV;
}

gboolean
gst_gpuvec_messages_check (
    const GvChain *chain, const GvPlan *plan, GError **error)
{
  if (gst_gpuvec_messages_suit (plan))
    return TRUE;

  g_autofree gchar *result = gv_layout_to_string (&plan->output);
  if (is_too_large (plan))
    gv_fail (error, GV_ERROR_STREAM,
        "its result, %s, has %zu values, and `post-messages` posts up to %d; "
        "end op with a step that reduces it, such as mean:all, or read it from "
        "an appsink",
        result, gv_layout_elements (&plan->output), MOST_VALUES);
  else
    gv_fail (error, GV_ERROR_STREAM,
        "its result leaves as %s for the next element, and `post-messages` "
        "posts only R, G and B; put videoconvert after the element",
        result);
  return gv_step_blame (gv_chain_step (chain, chain->steps->len - 1), error);
}

/* A VA surface is linear only through its meta. */
static gboolean
read_frame (GstBuffer *buffer, const GvLayout *video, guint8 *values)
{
  const gsize size = gv_types[video->type].size;
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  gint stride = (gint) gv_layout_default_stride (video);
  gpointer rows = NULL;
  GstMapInfo map;

  if (meta ? !gst_video_meta_map (meta, 0, &map, &rows, &stride, GST_MAP_READ)
           : !gst_buffer_map (buffer, &map, GST_MAP_READ))
    return FALSE;

  const guint8 *row = meta ? rows : map.data;
  for (gsize y = 0; y < video->shape[0]; y++, row += stride) {
    for (gsize x = 0; x < video->shape[1]; x++) {
      for (gsize c = 0; c < video->shape[2]; c++, values += size)
        memcpy (values,
            row + (x * video->pixel_length + video->order[c]) * size, size);
    }
  }
  if (meta)
    gst_video_meta_unmap (meta, 0, &map);
  else
    gst_buffer_unmap (buffer, &map);
  return TRUE;
}

static gsize
count_items (GstBuffer *buffer, const GvLayout *layout)
{
  return gv_layout_is_framed (layout)
      ? 1
      : gst_buffer_get_size (buffer) / gv_layout_item_size (layout);
}

static GvArray *
read_last_item (GstBuffer *buffer, const GvLayout *layout, GError **error)
{
  const gsize size = gv_layout_item_size (layout);
  g_autoptr (GvArray) item =
      gv_array_new (layout->type, layout->rank, layout->shape, error);

  if (!item)
    return NULL;
  if (layout->media == GV_MEDIA_VIDEO
          ? read_frame (buffer, layout, item->data)
          : gst_buffer_extract (buffer,
                (count_items (buffer, layout) - 1) * size, item->data,
                size) == size) {
    gst_gpuvec_samples_unpack_item (layout, item->data);
    return g_steal_pointer (&item);
  }
  gv_fail (error, GV_ERROR_STREAM,
      "a result in downstream's memory cannot be mapped for `post-messages`; "
      "set zero-copy=off");
  return NULL;
}

/* Without a rate or a duration, all items have the buffer's time. */
static GstClockTime
time_of_last_item (const GstGpuvecRunner *runner, GstBuffer *buffer, gint rate)
{
  const GvPlan *plan = gst_gpuvec_runner_plan (runner);
  const gsize items = count_items (buffer, &plan->output);
  const GstClockTime first = GST_BUFFER_PTS (buffer);

  if (plan->last_section > 0)
    return gst_gpuvec_timeline_last_time (gst_gpuvec_runner_timeline (runner));
  if (!GST_CLOCK_TIME_IS_VALID (first))
    return first;
  if (rate)
    return first +
        gst_util_uint64_scale_int_round (items - 1, GST_SECOND, rate);
  if (!GST_BUFFER_DURATION_IS_VALID (buffer))
    return first;
  return first +
      gst_util_uint64_scale_round (
          GST_BUFFER_DURATION (buffer), items - 1, items);
}

static GstStructure *
describe (const GvArray *item, gint tensor, const GstSegment *segment,
    GstClockTime time)
{
  GstClockTime stream_time = GST_CLOCK_TIME_NONE;
  GstClockTime running_time = GST_CLOCK_TIME_NONE;
  GstStructure *fields = gst_structure_new_empty ("gpuvec");
  GValue values = G_VALUE_INIT;

  gst_value_array_init (&values, (guint) item->count);
  for (gsize i = 0; i < item->count; i++) {
    GValue value = G_VALUE_INIT;

    g_value_set_double (
        g_value_init (&value, G_TYPE_DOUBLE), gv_array_real (item, i));
    gst_value_array_append_and_take_value (&values, &value);
  }
  gst_structure_take_value (fields, "values", &values);
  if (tensor >= 0)
    gst_structure_set (fields, "tensor", G_TYPE_INT, tensor, NULL);

  if (segment->format == GST_FORMAT_TIME) {
    stream_time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, time);
    running_time = gst_segment_to_running_time (segment, GST_FORMAT_TIME, time);
  }
  gst_structure_set (fields, "timestamp", G_TYPE_UINT64, time, "stream-time",
      G_TYPE_UINT64, stream_time, "running-time", G_TYPE_UINT64, running_time,
      NULL);
  return fields;
}

GstFlowReturn
gst_gpuvec_messages_post (GstGpuvecRunner *runner, GstGpuvecReporter *reporter,
    const GstSegment *segment, gint rate, gint tensor, GstBuffer *output)
{
  GstElement *element = gst_gpuvec_runner_supply (runner).element;
  const GvLayout *layout = &gst_gpuvec_runner_plan (runner)->output;
  g_autoptr (GError) error = NULL;

  /* A flush ends this wait, but not that of a mapping. */
  GstFlowReturn flow = gst_gpuvec_runner_drain (runner);
  if (flow != GST_FLOW_OK)
    return flow;

  g_autoptr (GvArray) item = read_last_item (output, layout, &error);
  if (!item)
    return gst_gpuvec_reporter_fail (reporter, error);

  /* If the device failed as it fetched the result, those are zeros. */
  flow = gst_gpuvec_runner_drain (runner);
  if (flow == GST_FLOW_OK)
    gst_element_post_message (element,
        gst_message_new_element (GST_OBJECT (element),
            describe (item, tensor, segment,
                time_of_last_item (runner, output, rate))));
  return flow;
}
