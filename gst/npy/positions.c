#include "npy/positions.h"

/* What one item counts as; 0 in a format that the stream lacks. */
static gint64
unit_of (GstGpuvecNpyExtent extent, GstFormat format)
{
  if (format == GST_FORMAT_BYTES)
    return (gint64) extent.item_size;
  return format == GST_FORMAT_DEFAULT;
}

void
gst_gpuvec_npy_map_segment (
    GstGpuvecNpyExtent extent, guint64 earlier, GstSegment *segment)
{
  segment->start = segment->time = segment->position = earlier +
      gst_gpuvec_npy_item_at (extent, segment->start) * extent.item_size;
  if (segment->stop != G_MAXUINT64)
    segment->stop = earlier +
        gst_gpuvec_npy_item_at (extent, segment->stop) * extent.item_size;
  segment->duration = earlier + extent.n_items * extent.item_size;
}

/* The byte of the file at which the item of a seek's position starts, or for
 * one that @is_stop, ends. */
static gint64
locate (GstGpuvecNpyExtent extent, gint64 unit, GstSeekType type,
    gint64 position, gboolean is_stop)
{
  const gint64 total = (gint64) extent.n_items * unit;

  if (type == GST_SEEK_TYPE_END)
    position = total + MIN (position, 0);
  position = CLAMP (position, 0, total);
  return (gint64) extent.header_size +
      (position / unit + (is_stop && position % unit > 0)) *
      (gint64) extent.item_size;
}

GstEvent *
gst_gpuvec_npy_map_seek (
    GstGpuvecNpyExtent extent, guint64 next, GstEvent *seek)
{
  GstSeekType start_type, stop_type;
  GstSeekFlags flags;
  GstFormat format;
  gint64 start, stop;
  gdouble rate;

  gst_event_parse_seek (
      seek, &rate, &format, &flags, &start_type, &start, &stop_type, &stop);

  const gint64 unit = unit_of (extent, format);
  if (!unit || rate < 0 || flags & GST_SEEK_FLAG_INSTANT_RATE_CHANGE)
    return NULL;

  /* A source would go on from where it is, which its segment does not say. */
  if (start_type == GST_SEEK_TYPE_NONE)
    start = (gint64) next * unit;
  start = locate (extent, unit, start_type, start, FALSE);
  if (stop_type == GST_SEEK_TYPE_END ||
      (stop_type == GST_SEEK_TYPE_SET && stop != -1)) {
    stop = MAX (locate (extent, unit, stop_type, stop, TRUE), start);
    stop_type = GST_SEEK_TYPE_SET;
  }

  GstEvent *mapped = gst_event_new_seek (
      rate, GST_FORMAT_BYTES, flags, GST_SEEK_TYPE_SET, start, stop_type, stop);
  gst_event_set_seqnum (mapped, gst_event_get_seqnum (seek));
  return mapped;
}

static gboolean
convert (GstGpuvecNpyExtent extent, GstQuery *query)
{
  GstFormat from, to;
  gint64 value, result;

  gst_query_parse_convert (query, &from, &value, &to, &result);
  if (from == to || value == -1)
    result = value;
  else if (!unit_of (extent, from) || !unit_of (extent, to) ||
      __builtin_mul_overflow (
          value / unit_of (extent, from), unit_of (extent, to), &result))
    return FALSE;
  gst_query_set_convert (query, from, value, to, result);
  return TRUE;
}

gboolean
gst_gpuvec_npy_answer (GstGpuvecNpyExtent extent, guint64 next,
    gboolean is_seekable, GstQuery *query)
{
  const gint64 n_items = (gint64) extent.n_items;
  GstFormat format;

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_POSITION:
      gst_query_parse_position (query, &format, NULL);
      gst_query_set_position (
          query, format, (gint64) next * unit_of (extent, format));
      return unit_of (extent, format) > 0;
    case GST_QUERY_DURATION:
      gst_query_parse_duration (query, &format, NULL);
      gst_query_set_duration (
          query, format, n_items * unit_of (extent, format));
      return unit_of (extent, format) > 0;
    case GST_QUERY_SEEKING:
      gst_query_parse_seeking (query, &format, NULL, NULL, NULL);
      gst_query_set_seeking (query, format,
          is_seekable && unit_of (extent, format), 0,
          n_items * unit_of (extent, format));
      return TRUE;
    default:
      return convert (extent, query);
  }
}
