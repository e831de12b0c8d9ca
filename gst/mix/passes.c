#include "mix/passes.h"

#include "mix/upstream.h"

#define IDLE_POLL_US 500

void
gst_gpuvec_mix_note_seek (GstGpuvecMix *self, GstEvent *seek)
{
  const guint32 seqnum = gst_event_get_seqnum (seek);
  GstSeekType start_type, stop_type;
  GstSeekFlags flags;
  GstFormat format;
  gint64 start, stop;

  gst_event_parse_seek (
      seek, NULL, &format, &flags, &start_type, &start, &stop_type, &stop);

  GST_OBJECT_LOCK (self);
  GstGpuvecSeeks *seeks = &self->seeks;
  if (flags & GST_SEEK_FLAG_FLUSH) {
    g_array_set_size (seeks->passes, 0);
    seeks->in_segments = FALSE;
    seeks->has_stop &= stop_type == GST_SEEK_TYPE_NONE;
  } else if (start_type != GST_SEEK_TYPE_NONE) {
    g_array_append_val (seeks->passes, seqnum);
  }
  seeks->latest = seqnum;
  seeks->is_finished = FALSE;
  seeks->in_segments |= (flags & GST_SEEK_FLAG_SEGMENT) != 0;
  seeks->has_stop |= stop_type != GST_SEEK_TYPE_NONE && stop != -1;
  seeks->stop = (flags & GST_SEEK_FLAG_SEGMENT) && format == GST_FORMAT_TIME &&
          stop_type == GST_SEEK_TYPE_SET
      ? (GstClockTime) stop
      : GST_CLOCK_TIME_NONE;
  GST_OBJECT_UNLOCK (self);

  /* The bin then holds back each source's SEGMENT_DONE until ours. */
  if (flags & GST_SEEK_FLAG_SEGMENT)
    gst_element_post_message (GST_ELEMENT (self),
        gst_message_new_segment_start (GST_OBJECT (self), format, start));
}

GstGpuvecSeeks
gst_gpuvec_mix_seeks (GstGpuvecMix *self)
{
  GST_OBJECT_LOCK (self);
  GstGpuvecSeeks seeks = self->seeks;
  GST_OBJECT_UNLOCK (self);

  seeks.passes = NULL;
  return seeks;
}

/* A segment has its seek's number, or a later one of its own. */
gint
gst_gpuvec_mix_pass_of (GstGpuvecMix *self, GstEvent *event)
{
  GST_OBJECT_LOCK (self);
  const GArray *passes = self->seeks.passes;
  guint pass = passes->len;

  while (pass > 0 &&
      gst_util_seqnum_compare (g_array_index (passes, guint32, pass - 1),
          gst_event_get_seqnum (event)) > 0)
    pass--;
  GST_OBJECT_UNLOCK (self);
  return (gint) pass;
}

static gboolean
is_latest_pass (GstGpuvecMix *self, gint pass)
{
  GST_OBJECT_LOCK (self);
  const gboolean is_latest = (guint) pass >= self->seeks.passes->len;
  GST_OBJECT_UNLOCK (self);
  return is_latest;
}

void
gst_gpuvec_mix_note_segment (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event)
{
  const gint pass = gst_gpuvec_mix_pass_of (self, event);
  const GstSegment *segment;

  if (pass != g_atomic_int_get (&pad->arriving_pass))
    g_atomic_int_set (&pad->rewinding, FALSE);
  g_atomic_int_set (&pad->arriving_pass, pass);
  g_atomic_int_set (&pad->source_is_done, FALSE);

  gst_event_parse_segment (event, &segment);
  pad->has_reached_stop = FALSE;
  pad->stop = segment->format == GST_FORMAT_TIME &&
          (segment->flags & GST_SEGMENT_FLAG_SEGMENT) &&
          gst_gpuvec_mix_seeks (self).in_segments && is_latest_pass (self, pass)
      ? gst_segment_position_from_stream_time (
            segment, GST_FORMAT_TIME, gst_gpuvec_mix_seeks (self).stop)
      : GST_CLOCK_TIME_NONE;
}

/* The pad sends its own at the stop, and the source's may follow. */
gboolean
gst_gpuvec_mix_note_segment_done (GstGpuvecMixPad *pad)
{
  const gboolean is_own =
      pad->has_reached_stop && GST_CLOCK_TIME_IS_VALID (pad->stop);
  const gboolean is_repeated = pad->has_reached_stop && !is_own;

  g_atomic_int_set (&pad->source_is_done, !is_own);
  pad->has_reached_stop = is_own;
  pad->stop = GST_CLOCK_TIME_NONE;
  return !is_repeated;
}

/* The base class waits for every pad that is not at its end. */
static void
set_resting (GstGpuvecMix *self, GstGpuvecMixPad *pad, gboolean resting)
{
  if (pad->has_ended || resting == gst_aggregator_pad_is_eos (&pad->parent))
    return;
  GST_GPUVEC_MIX_PARENT->sink_event (&self->parent, &pad->parent,
      resting ? gst_event_new_eos () : gst_event_new_stream_start ("pass"));
}

static void
follow_first_pass (GstGpuvecMix *self, gboolean is_new)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  for (guint slot = 1; slot < GV_MAX_INPUTS && pads.pad[0]; slot++) {
    GstGpuvecMixPad *pad = pads.pad[slot];

    if (!pad)
      continue;
    if (gst_gpuvec_mix_pad_heed_flush (pad) || is_new)
      self->may_time_out = FALSE;
    if (is_new) {
      gst_gpuvec_mix_pad_reset (pad);
      pad->rewinds = 0;
    }
    pad->passes_ahead = pad->pass - pads.pad[0]->pass;
    set_resting (self, pad,
        pad->passes_ahead > 0 || (pad->passes_ahead == 0 && pad->is_done) ||
            g_atomic_int_get (&pad->is_still));
  }
}

/* Each source's running time goes on from its own length, so every pass pairs
 * on the axis of the first. */
void
gst_gpuvec_mix_begin_segment (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event)
{
  const gint pass = gst_gpuvec_mix_pass_of (self, event);
  const gboolean is_new = pass != pad->pass;
  const GstSegment *segment;

  gst_event_parse_segment (event, &segment);
  if (pass == 0 && !pad->has_segment)
    pad->first_base = segment->base;
  if (is_new || !pad->has_segment)
    pad->shift = GST_CLOCK_DIFF (segment->base, pad->first_base);
  if (is_new && pad->slot == 0)
    pad->taken = 0;
  pad->pass = pass;
  pad->has_segment = TRUE;
  pad->is_done = pad->synced = FALSE;
  follow_first_pass (self, is_new && pad->slot == 0);
}

void
gst_gpuvec_mix_end_segment (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  /* An application may also loop one source by itself. */
  if (!gst_gpuvec_mix_seeks (self).in_segments)
    return;

  /* Parsers send no segment for a pass that has no data. */
  if (pad->is_done) {
    pad->pass++;
    follow_first_pass (self, pad->slot == 0);
  } else if (!pad->has_segment) {
    pad->pass = gst_gpuvec_mix_pass_of (self, event);
  }
  pad->is_done = TRUE;
  for (guint slot = 1; slot < GV_MAX_INPUTS && pad->slot == 0; slot++) {
    GstGpuvecMixPad *other = pads.pad[slot];

    if (!other)
      continue;
    /* A queue that meets EOS while it holds the next pass stops for good. So
     * only a source that may go on is refused, and only until the next seek. */
    g_atomic_int_set (&other->refuses_rest,
        is_latest_pass (self, pad->pass) &&
            !gst_gpuvec_sources_all_feed (GST_PAD (other), GST_PAD (pad)));
    g_atomic_int_set (&other->first_wanted_pass, pad->pass + 1);
    if (other->pass <= pad->pass)
      gst_gpuvec_mix_pad_discard (other);
  }
  follow_first_pass (self, FALSE);
}

/* Parsers post SEGMENT_DONE without a SEGMENT_START. If one came after ours,
 * the application would loop twice. */
static void
await_sources (GstGpuvecMix *self, gint pass)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);
  const gint64 deadline =
      g_get_monotonic_time () + GST_GPUVEC_WIRING_GRACE / GST_USECOND;

  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    GstGpuvecMixPad *pad = pads.pad[slot];

    while (pad && !g_atomic_int_get (&pad->source_is_done) &&
        !gst_gpuvec_sources_are_idle (GST_PAD (pad)) &&
        !gst_gpuvec_runner_is_flushing (self->parts.runner) &&
        is_latest_pass (self, pass) && g_get_monotonic_time () < deadline)
      g_usleep (IDLE_POLL_US);
  }
}

void
gst_gpuvec_mix_finish_pass (
    GstGpuvecMix *self, GstGpuvecMixPad *first, GstEvent *event)
{
  const GstGpuvecSeeks seeks = gst_gpuvec_mix_seeks (self);
  GstFormat format;
  gint64 position;

  gst_event_parse_segment_done (event, &format, &position);
  gst_pad_push_event (self->parent.srcpad, event);
  if (!seeks.in_segments)
    return;

  await_sources (self, first->pass);
  if (gst_gpuvec_runner_is_flushing (self->parts.runner) ||
      !is_latest_pass (self, first->pass))
    return;

  GST_OBJECT_LOCK (self);
  self->seeks.is_finished = self->seeks.latest == seeks.latest;
  GST_OBJECT_UNLOCK (self);

  GstMessage *message =
      gst_message_new_segment_done (GST_OBJECT (self), format, position);
  gst_message_set_seqnum (message, seeks.latest);
  gst_element_post_message (GST_ELEMENT (self), message);
}
