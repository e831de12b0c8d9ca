#include "stream/bytes.h"

static gint64
divide (gint64 count, guint64 divisor, gboolean rounds_up)
{
  return count / (gint64) divisor + (rounds_up && count % (gint64) divisor > 0);
}

static gint64
multiply (gint64 count, guint64 factor, gint64 addend)
{
  return __builtin_mul_overflow (count, (gint64) factor, &count) ||
          __builtin_add_overflow (count, addend, &count)
      ? G_MAXINT64
      : count;
}

/* In both, -1 means unknown, and other negative positions count from the end.
 */
static gint64
to_output (GstGpuvecScale scale, gint64 bytes, gboolean is_end)
{
  if (bytes == -1 || scale.input == 0)
    return -1;

  gint64 items = divide (bytes, scale.input, is_end && scale.pads);
  if (is_end && items > 0)
    items = MAX (multiply (items, 1, -scale.pace.lag), 0);
  return multiply (divide (items, scale.pace.hop, FALSE), scale.output, 0);
}

static gint64
to_input (GstGpuvecScale scale, gint64 bytes, gboolean is_end)
{
  if (bytes == -1 || scale.output == 0)
    return -1;

  const gint64 items = divide (bytes, scale.output, is_end);
  /* The most input that gives no more, of which padding may need all. */
  const gint64 rest = scale.pace.lag + (gint64) scale.pace.hop - 1;
  return multiply (
      multiply (items, scale.pace.hop, is_end && items > 0 ? rest : 0),
      scale.input, 0);
}

void
gst_gpuvec_scale_segment (
    GstGpuvecScale scale, GstGpuvecByteCount *count, GstSegment *segment)
{
  guint64 *const starts[] = {&segment->start, &segment->time,
      &segment->position, &segment->base, &segment->offset};

  if (segment->format != GST_FORMAT_BYTES || !scale.input)
    return;
  for (guint i = 0; i < G_N_ELEMENTS (starts); i++)
    *starts[i] = (guint64) to_output (scale, (gint64) *starts[i], FALSE);
  segment->stop = (guint64) to_output (scale, (gint64) segment->stop, TRUE);
  segment->duration =
      (guint64) to_output (scale, (gint64) segment->duration, TRUE);
  count->is_mixed |= count->position > 0 &&
      (count->input != scale.input || count->output != scale.output);
  count->input = scale.input;
  count->output = scale.output;
  /* The input's position does not tell after other items, or of frames, since
   * none spans a joint. */
  if ((count->is_mixed || scale.pace.wait > 0 || scale.pace.hop > 1) &&
      count->position > 0 && segment->start > 0) {
    segment->start = segment->time = segment->position = count->position;
    segment->stop = (guint64) -1;
  }
}

GstEvent *
gst_gpuvec_scale_seek (GstGpuvecScale scale, GstEvent *seek)
{
  GstSeekType start_type, stop_type;
  GstSeekFlags flags;
  GstFormat format;
  gint64 start, stop;
  gdouble rate;

  gst_event_parse_seek (
      seek, &rate, &format, &flags, &start_type, &start, &stop_type, &stop);
  if (format != GST_FORMAT_BYTES)
    return seek;

  GstEvent *scaled = scale.input
      ? gst_event_new_seek (rate, format, flags, start_type,
            to_input (scale, start, FALSE), stop_type,
            to_input (scale, stop, TRUE))
      : NULL;
  if (scaled)
    gst_event_set_seqnum (scaled, gst_event_get_seqnum (seek));
  gst_event_unref (seek);
  return scaled;
}

gboolean
gst_gpuvec_scale_handles (GstQuery *query)
{
  const GstQueryType type = GST_QUERY_TYPE (query);

  return type == GST_QUERY_POSITION || type == GST_QUERY_DURATION ||
      type == GST_QUERY_SEEKING || type == GST_QUERY_CONVERT;
}

static gboolean
convert (GstGpuvecScale scale, GstPad *sinkpad, GstQuery *query)
{
  GstFormat from, to;
  gint64 value, result;

  gst_query_parse_convert (query, &from, &value, &to, NULL);
  if (from == to)
    result = value;
  else if ((!scale.input &&
               (from == GST_FORMAT_BYTES || to == GST_FORMAT_BYTES)) ||
      !gst_pad_peer_query_convert (sinkpad, from,
          from == GST_FORMAT_BYTES ? to_input (scale, value, FALSE) : value, to,
          &result))
    return FALSE;
  else if (to == GST_FORMAT_BYTES)
    result = to_output (scale, result, FALSE);
  gst_query_set_convert (query, from, value, to, result);
  return TRUE;
}

gboolean
gst_gpuvec_scale_query (GstGpuvecScale scale, GstPad *sinkpad, GstQuery *query)
{
  GstFormat format;
  gboolean seekable;
  gint64 start, end;

  if (GST_QUERY_TYPE (query) == GST_QUERY_CONVERT)
    return convert (scale, sinkpad, query);
  if (!gst_pad_peer_query (sinkpad, query))
    return FALSE;

  if (GST_QUERY_TYPE (query) == GST_QUERY_POSITION) {
    gst_query_parse_position (query, &format, &end);
    if (format == GST_FORMAT_BYTES)
      gst_query_set_position (query, format, to_output (scale, end, FALSE));
  } else if (GST_QUERY_TYPE (query) == GST_QUERY_DURATION) {
    gst_query_parse_duration (query, &format, &end);
    if (format == GST_FORMAT_BYTES)
      gst_query_set_duration (query, format, to_output (scale, end, TRUE));
  } else {
    gst_query_parse_seeking (query, &format, &seekable, &start, &end);
    if (format == GST_FORMAT_BYTES)
      gst_query_set_seeking (query, format, seekable,
          to_output (scale, start, FALSE), to_output (scale, end, TRUE));
  }
  return format != GST_FORMAT_BYTES || scale.input;
}

void
gst_gpuvec_count_bytes (GstBuffer *buffer, guint64 *position)
{
  GST_BUFFER_OFFSET (buffer) = *position;
  *position += gst_buffer_get_size (buffer);
  GST_BUFFER_OFFSET_END (buffer) = *position;
}
