#include "stream/timeline.h"

/* Durations are rounded, so an estimate of the latency may wobble by a part in
 * this many before the pipeline hears of it. */
#define WOBBLE 16

/* The time of an input item, from which those after it follow. */
typedef struct {
  guint64 position;
  GstClockTime pts;
  GstClockTime duration; /* of so many @items; perhaps none */
  guint64 items;
} Mark;

struct GstGpuvecTimeline {
  GstElement *element;
  GvPace pace;
  gint rate;
  GQueue marks; /* from the one that the next output needs */
  guint flags; /* for that output */
  guint64 n_inputs;
  GstClockTime last_time; /* of the latest item that has left */
  gboolean last_is_on_padding;

  GMutex lock;
  GstClockTime latency;
};

GstGpuvecTimeline *
gst_gpuvec_timeline_new (GstElement *element)
{
  GstGpuvecTimeline *self = g_new (GstGpuvecTimeline, 1);

  *self = (GstGpuvecTimeline){element, GV_STEADY_PACE};
  g_mutex_init (&self->lock);
  return self;
}

void
gst_gpuvec_timeline_free (GstGpuvecTimeline *self)
{
  g_queue_clear_full (&self->marks, g_free);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
set_latency (GstGpuvecTimeline *self, GstClockTime latency)
{
  if (latency == self->latency)
    return;
  g_mutex_lock (&self->lock);
  self->latency = latency;
  g_mutex_unlock (&self->lock);
  gst_element_post_message (
      self->element, gst_message_new_latency (GST_OBJECT (self->element)));
}

/* An output waits for all of its last item. */
static GstClockTime
find_latency (const GstGpuvecTimeline *self, GstClockTime time, guint64 items)
{
  return self->pace.wait > 0 && items > 0
      ? gst_util_uint64_scale_ceil (self->pace.wait + 1, time, items)
      : 0;
}

void
gst_gpuvec_timeline_set_rate (GstGpuvecTimeline *self, gint rate)
{
  self->rate = rate;
  if (rate || self->pace.wait == 0)
    set_latency (self, find_latency (self, GST_SECOND, (guint64) rate));
}

void
gst_gpuvec_timeline_set_pace (GstGpuvecTimeline *self, GvPace pace)
{
  self->pace = pace;
  gst_gpuvec_timeline_set_rate (self, self->rate);
}

static void
estimate_latency (GstGpuvecTimeline *self, const Mark *mark)
{
  const GstClockTime latency = find_latency (self, mark->duration, mark->items);

  if ((guint64) ABS (GST_CLOCK_DIFF (self->latency, latency)) >
      latency / WOBBLE)
    set_latency (self, latency);
}

/* Leaves the last mark that is not after @position in front. */
static const Mark *
find_mark (GstGpuvecTimeline *self, guint64 position)
{
  while (self->marks.length > 1 &&
      ((Mark *) self->marks.head->next->data)->position <= position)
    g_free (g_queue_pop_head (&self->marks));
  return g_queue_peek_head (&self->marks);
}

void
gst_gpuvec_timeline_note (GstGpuvecTimeline *self, guint64 first, gsize items,
    const GstGpuvecStamp *stamp)
{
  const Mark mark = {first, stamp->pts,
      self->rate ? GST_SECOND : stamp->duration,
      self->rate ? (guint64) self->rate : items};
  const Mark *last = g_queue_peek_tail (&self->marks);

  self->n_inputs = first + items;
  self->flags |=
      stamp->flags & (GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_RESYNC);
  if (!self->rate && GST_CLOCK_TIME_IS_VALID (mark.duration))
    estimate_latency (self, &mark);
  if (first == 0)
    g_queue_clear_full (&self->marks, g_free);
  else if (!GST_CLOCK_TIME_IS_VALID (mark.pts) &&
      (!GST_CLOCK_TIME_IS_VALID (last->pts) ||
          GST_CLOCK_TIME_IS_VALID (last->duration)))
    return;
  /* A frame takes the time of one item in each hop. */
  else if ((last->position + self->pace.hop - 1) / self->pace.hop ==
      (first + self->pace.hop - 1) / self->pace.hop)
    g_free (g_queue_pop_tail (&self->marks));
  g_queue_push_tail (&self->marks, g_memdup2 (&mark, sizeof mark));
}

static GstClockTime
time_of (const Mark *mark, guint64 position)
{
  if (!GST_CLOCK_TIME_IS_VALID (mark->pts) ||
      !GST_CLOCK_TIME_IS_VALID (mark->duration))
    return mark->pts;
  return mark->pts +
      gst_util_uint64_scale_round (
          position - mark->position, mark->duration, mark->items);
}

GstGpuvecStamp
gst_gpuvec_timeline_stamp (GstGpuvecTimeline *self, guint64 first, gsize items)
{
  const guint64 from = first * self->pace.hop;
  const guint64 to = from + items * self->pace.hop;
  GstGpuvecStamp stamp = {time_of (find_mark (self, from), from),
      GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE, GST_BUFFER_OFFSET_NONE,
      GST_BUFFER_OFFSET_NONE, self->flags};
  const guint64 last = to - self->pace.hop;

  self->last_time = time_of (find_mark (self, last), last);
  self->last_is_on_padding = last >= self->n_inputs;

  const Mark *mark = find_mark (self, to);
  const GstClockTime end = time_of (mark, to);

  if (GST_CLOCK_TIME_IS_VALID (mark->duration) &&
      GST_CLOCK_TIME_IS_VALID (end) && end >= stamp.pts)
    stamp.duration = end - stamp.pts;
  self->flags = 0;
  return stamp;
}

void
gst_gpuvec_timeline_fit (
    GstGpuvecTimeline *self, const GstSegment *segment, GstBuffer *output)
{
  const GstClockTime stop = segment->stop;

  if (!self->last_is_on_padding || segment->format != GST_FORMAT_TIME ||
      !GST_CLOCK_TIME_IS_VALID (stop) ||
      !GST_CLOCK_TIME_IS_VALID (self->last_time) ||
      time_of (g_queue_peek_tail (&self->marks), self->n_inputs - 1) >= stop)
    return;
  self->last_time = MIN (self->last_time, stop - 1);
  if (GST_BUFFER_PTS_IS_VALID (output))
    GST_BUFFER_PTS (output) = MIN (GST_BUFFER_PTS (output), stop - 1);
}

GstClockTime
gst_gpuvec_timeline_last_time (const GstGpuvecTimeline *self)
{
  return self->last_time;
}

void
gst_gpuvec_timeline_add_latency (GstGpuvecTimeline *self, GstQuery *query)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  GstClockTime least, most;
  gboolean is_live;

  gst_query_parse_latency (query, &is_live, &least, &most);
  gst_query_set_latency (query, is_live, least + self->latency,
      GST_CLOCK_TIME_IS_VALID (most) ? most + self->latency : most);
}

gboolean
gst_gpuvec_segment_is_new (GstEvent *event, const GstSegment *current)
{
  GstSegment segment;

  gst_event_copy_segment (event, &segment);
  segment.position = current->position;
  return !gst_segment_is_equal (&segment, current);
}
