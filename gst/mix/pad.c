#include "mix/pad.h"

#include <math.h>

#include "caps/caps.h"

/* Timestamps jitter; as in audiomixer, only a jump this large is a gap. */
#define LARGEST_JITTER_MS 40

G_DEFINE_FINAL_TYPE (
    GstGpuvecMixPad, gst_gpuvec_mix_pad, GST_TYPE_AGGREGATOR_PAD)

void
gst_gpuvec_mix_pad_reset (GstGpuvecMixPad *pad)
{
  gst_gpuvec_framer_reset (&pad->framer);
  gst_clear_buffer (&pad->held.buffer);
  pad->reading = pad->synced = FALSE;
  pad->taken = pad->silence = 0;
  pad->sample = 0;
}

void
gst_gpuvec_mix_pad_discard (GstGpuvecMixPad *pad)
{
  gst_gpuvec_mix_pad_reset (pad);
  while (gst_aggregator_pad_drop_buffer (&pad->parent))
    continue;
}

gboolean
gst_gpuvec_mix_pad_heed_flush (GstGpuvecMixPad *pad)
{
  if (!g_atomic_int_compare_and_exchange (&pad->flushed, TRUE, FALSE))
    return FALSE;
  gst_gpuvec_mix_pad_reset (pad);
  pad->has_segment = pad->is_done = pad->has_ended = FALSE;
  return TRUE;
}

void
gst_gpuvec_mix_pad_restart (GstGpuvecMixPad *pad)
{
  g_atomic_int_set (&pad->flushed, TRUE);
  gst_gpuvec_mix_pad_heed_flush (pad);
  pad->pass = pad->passes_ahead = 0;
  pad->first_base = 0;
  pad->shift = 0;
  pad->rewinds = 0;
}

void
gst_gpuvec_mix_pad_clear_caps (GstGpuvecMixPad *pad)
{
  gst_clear_caps (&pad->caps);
  gst_clear_caps (&pad->next_caps);
  gst_clear_caps (&pad->converted_caps);
  g_atomic_int_set (&pad->keeps_time, FALSE);
  GST_OBJECT_LOCK (pad);
  gst_clear_caps (&pad->announced_caps);
  GST_OBJECT_UNLOCK (pad);
}

GstBuffer *
gst_gpuvec_mix_pad_steal_newest (GstGpuvecMixPad *pad)
{
  GST_OBJECT_LOCK (pad);
  GstBuffer *newest = g_steal_pointer (&pad->newest);
  GST_OBJECT_UNLOCK (pad);
  return newest;
}

static void
set_newest (GstGpuvecMixPad *pad, GstBuffer *buffer)
{
  GST_OBJECT_LOCK (pad);
  GstBuffer *old = pad->newest;
  pad->newest = buffer && !pad->never_repeats ? gst_buffer_ref (buffer) : NULL;
  GST_OBJECT_UNLOCK (pad);
  gst_clear_buffer (&old);
}

void
gst_gpuvec_mix_pad_set_repeats (GstGpuvecMixPad *pad, gboolean repeats)
{
  GST_OBJECT_LOCK (pad);
  pad->never_repeats = !repeats;
  GST_OBJECT_UNLOCK (pad);
  if (!repeats)
    set_newest (pad, NULL);
}

void
gst_gpuvec_mix_pad_set_last (GstGpuvecMixPad *pad, GstSample *last)
{
  GST_OBJECT_LOCK (pad);
  GstSample *old = pad->last;
  pad->last = last;
  GST_OBJECT_UNLOCK (pad);
  if (old)
    gst_sample_unref (old);
}

void
gst_gpuvec_mix_pad_begin_stream (GstGpuvecMixPad *pad)
{
  g_atomic_int_set (&pad->ended, FALSE);
  g_atomic_int_set (&pad->is_still, FALSE);
  set_newest (pad, NULL);
  gst_gpuvec_mix_pad_set_last (pad, NULL);
}

GstClockTimeDiff
gst_gpuvec_mix_pad_running_time (GstGpuvecMixPad *pad, GstClockTime timestamp)
{
  guint64 time = 0;
  gint sign = 0;

  GST_OBJECT_LOCK (pad);
  if (pad->parent.segment.format == GST_FORMAT_TIME &&
      GST_CLOCK_TIME_IS_VALID (timestamp))
    sign = gst_segment_to_running_time_full (
        &pad->parent.segment, GST_FORMAT_TIME, timestamp, &time);
  GST_OBJECT_UNLOCK (pad);
  return sign ? sign * (GstClockTimeDiff) time : GST_CLOCK_STIME_NONE;
}

/* On the axis on which the inputs pair. */
static GstClockTimeDiff
time_of (GstGpuvecMixPad *pad, GstClockTime timestamp)
{
  const GstClockTimeDiff time =
      gst_gpuvec_mix_pad_running_time (pad, timestamp);

  return GST_CLOCK_STIME_IS_VALID (time) ? time + pad->shift : time;
}

/* Of @frames; 0 if the rate is not known. */
static GstClockTime
span_of (const GstGpuvecMixPad *pad, guint64 frames)
{
  const GstGpuvecFrameRate rate = gst_gpuvec_frame_rate (pad->caps);

  return rate.frames
      ? gst_util_uint64_scale (
            frames, (guint64) rate.seconds * GST_SECOND, (guint64) rate.frames)
      : 0;
}

gboolean
gst_gpuvec_mix_pad_is_before_segment (GstGpuvecMixPad *pad, GstBuffer *buffer)
{
  GST_OBJECT_LOCK (pad);
  const GstSegment segment = pad->parent.segment;
  GST_OBJECT_UNLOCK (pad);

  const GstClockTime pts = GST_BUFFER_PTS (buffer);
  if (segment.format != GST_FORMAT_TIME || pts > segment.start ||
      !GST_BUFFER_DURATION_IS_VALID (buffer))
    return FALSE;

  const GstClockTime end = pts + GST_BUFFER_DURATION (buffer);
  if (end <= segment.start)
    return pts < segment.start;
  return end - segment.start < GST_GPUVEC_COARSEST_UNIT && end < segment.stop &&
      span_of (pad, 1) >= 2 * GST_GPUVEC_COARSEST_UNIT;
}

GstClockTime
gst_gpuvec_mix_pad_next_pts (GstGpuvecMixPad *pad)
{
  const GstGpuvecFramer *framer = &pad->framer;
  g_autoptr (GstBuffer) buffer = framer->items
      ? gst_buffer_ref (framer->whole.buffer)
      : gst_aggregator_pad_peek_buffer (&pad->parent);

  if (!buffer || !GST_BUFFER_PTS_IS_VALID (buffer))
    return GST_CLOCK_TIME_NONE;

  const GstClockTime pts = GST_BUFFER_PTS (buffer);
  if (framer->items && framer->size > framer->item_size)
    return pts + span_of (pad, framer->whole.offset / framer->item_size);

  /* A decoder stamps that sliver with the segment's start. */
  const GstClockTime span = span_of (pad, 1);
  return gst_gpuvec_mix_pad_is_before_segment (pad, buffer) &&
          pts + GST_BUFFER_DURATION (buffer) >= span
      ? MIN (pts, pts + GST_BUFFER_DURATION (buffer) - span)
      : pts;
}

GstGpuvecInstant
gst_gpuvec_mix_pad_next_start (GstGpuvecMixPad *pad)
{
  const GstClockTime pts = gst_gpuvec_mix_pad_next_pts (pad);

  GST_OBJECT_LOCK (pad);
  const GstSegment segment = pad->parent.segment;
  GST_OBJECT_UNLOCK (pad);
  return gst_gpuvec_instant (&segment, gst_gpuvec_frame_rate (pad->caps), pts,
      segment.format == GST_FORMAT_TIME ? time_of (pad, pts)
                                        : GST_CLOCK_STIME_NONE);
}

void
gst_gpuvec_mix_pad_hold_next_frame (GstGpuvecMixPad *pad)
{
  gst_clear_buffer (&pad->held.buffer);
  pad->held_start = gst_gpuvec_mix_pad_next_start (pad);
  gst_gpuvec_mix_pad_advance (pad, 1);
  pad->held = gst_gpuvec_framer_take (&pad->framer, 1, NULL);
}

static gint64
sample_at (GstGpuvecMixPad *pad, GstClockTimeDiff time)
{
  GST_OBJECT_LOCK (pad);
  const gdouble speed = fabs (pad->parent.segment.rate);
  GST_OBJECT_UNLOCK (pad);

  const guint64 span = speed == 1 ? (guint64) ABS (time)
                                  : (guint64) (speed * (gdouble) ABS (time));
  const gint64 samples = (gint64) gst_util_uint64_scale_int_round (
      span, pad->framer.rate, GST_SECOND);
  return time < 0 ? -samples : samples;
}

static void
place_samples (GstGpuvecMixPad *pad, GstBuffer *buffer)
{
  const GstClockTimeDiff time = time_of (pad, GST_BUFFER_PTS (buffer));

  if (!GST_CLOCK_STIME_IS_VALID (time))
    return;

  const gint64 start = sample_at (pad, time);
  const gboolean is_gap =
      GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) &&
      gst_buffer_get_size (buffer) == 0;

  if (!pad->synced || is_gap || GST_BUFFER_IS_DISCONT (buffer) ||
      GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_RESYNC) ||
      ABS (start - pad->sample) >
          (gint64) pad->framer.rate * LARGEST_JITTER_MS / 1000)
    pad->sample = start;
  pad->synced = !is_gap;

  if (is_gap && GST_BUFFER_DURATION_IS_VALID (buffer)) {
    const gint64 end = sample_at (pad,
        time_of (pad, GST_BUFFER_PTS (buffer) + GST_BUFFER_DURATION (buffer)));

    pad->silence = (guint64) MAX (end - start, 0);
  }
}

GstFlowReturn
gst_gpuvec_mix_pad_read (GstGpuvecMixPad *pad, GstBuffer *buffer)
{
  pad->reading = TRUE;
  pad->framer.in_bytes = pad->parent.segment.format == GST_FORMAT_BYTES;
  if (pad->framer.rate)
    place_samples (pad, buffer);
  return gst_gpuvec_framer_push (&pad->framer, buffer);
}

void
gst_gpuvec_mix_pad_advance (GstGpuvecMixPad *pad, guint64 items)
{
  if (pad->reading && items == gst_gpuvec_mix_pad_items (pad)) {
    gst_aggregator_pad_drop_buffer (&pad->parent);
    pad->reading = FALSE;
  }
  pad->silence -= MIN (pad->silence, items);
  pad->sample += (gint64) items;
  pad->taken += items;
}

gboolean
gst_gpuvec_mix_pad_is_spent (GstGpuvecMixPad *pad)
{
  return !gst_gpuvec_mix_pad_items (pad) &&
      gst_aggregator_pad_is_eos (&pad->parent) &&
      (pad->passes_ahead > 0 || !gst_aggregator_pad_has_buffer (&pad->parent));
}

void
gst_gpuvec_mix_pad_end (GstGpuvecMixPad *pad)
{
  g_atomic_int_set (&pad->ended, TRUE);
  gst_gpuvec_mix_pad_discard (pad);
}

/* A queue drops SEGMENT_DONE once a decoder behind it has passed the stop. */
static gboolean
reaches_stop (GstGpuvecMixPad *pad, GstBuffer *buffer)
{
  if (!GST_CLOCK_TIME_IS_VALID (pad->stop) ||
      !GST_BUFFER_PTS_IS_VALID (buffer) ||
      !GST_BUFFER_DURATION_IS_VALID (buffer))
    return FALSE;

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (GST_PAD (pad));
  const gint rate = gst_gpuvec_caps_rate (caps);
  const GstClockTime rounding = rate
      ? GST_SECOND / 2 / (guint) rate
      : MIN (GST_GPUVEC_COARSEST_UNIT, GST_BUFFER_DURATION (buffer) / 2);

  return GST_BUFFER_PTS (buffer) + GST_BUFFER_DURATION (buffer) + rounding >
      pad->stop;
}

/* Newer aggregators let upstream block for ever once the output has ended. To
 * a source in a segment, EOS means to finish that. */
static GstFlowReturn
chain (GstPad *base, GstObject *parent, GstBuffer *buffer)
{
  GstGpuvecMixPad *pad = (GstGpuvecMixPad *) base;
  const gboolean has_ended = g_atomic_int_get (&pad->ended);

  if (g_atomic_int_get (&pad->buffers) < 2)
    g_atomic_int_inc (&pad->buffers);
  if (has_ended ||
      g_atomic_int_get (&pad->arriving_pass) <
          g_atomic_int_get (&pad->first_wanted_pass)) {
    set_newest (pad, NULL);
    gst_buffer_unref (buffer);
    return has_ended || g_atomic_int_get (&pad->refuses_rest) ? GST_FLOW_EOS
                                                              : GST_FLOW_OK;
  }

  if (pad->slot > 0 && gst_buffer_get_size (buffer) > 0)
    set_newest (pad, buffer);
  if (pad->has_reached_stop || g_atomic_int_get (&pad->rewinding)) {
    gst_buffer_unref (buffer);
    return GST_FLOW_OK;
  }

  const gboolean is_final = reaches_stop (pad, buffer);
  const GstFlowReturn flow = pad->queue_buffer (base, parent, buffer);
  if (flow != GST_FLOW_OK) {
    set_newest (pad, NULL);
  } else if (is_final) {
    pad->has_reached_stop = TRUE;
    gst_pad_send_event (
        base, gst_event_new_segment_done (GST_FORMAT_TIME, (gint64) pad->stop));
  }
  return flow;
}

/* May run beside the aggregator's thread. */
static GstFlowReturn
flush (GstAggregatorPad *base, GstAggregator *aggregator)
{
  GstGpuvecMixPad *pad = GST_GPUVEC_MIX_PAD (base);

  g_atomic_int_set (&pad->flushed, TRUE);
  g_atomic_int_set (&pad->ended, FALSE);
  g_atomic_int_set (&pad->first_wanted_pass, 0);
  pad->has_reached_stop = FALSE;
  pad->stop = GST_CLOCK_TIME_NONE;
  set_newest (pad, NULL);
  return GST_FLOW_OK;
}

static void
constructed (GObject *object)
{
  G_OBJECT_CLASS (gst_gpuvec_mix_pad_parent_class)->constructed (object);
  GST_GPUVEC_MIX_PAD (object)->queue_buffer = GST_PAD_CHAINFUNC (object);
  gst_pad_set_chain_function (GST_PAD (object), chain);
}

static void
finalize (GObject *object)
{
  gst_gpuvec_mix_pad_reset (GST_GPUVEC_MIX_PAD (object));
  gst_gpuvec_mix_pad_begin_stream (GST_GPUVEC_MIX_PAD (object));
  gst_gpuvec_mix_pad_clear_caps (GST_GPUVEC_MIX_PAD (object));
  G_OBJECT_CLASS (gst_gpuvec_mix_pad_parent_class)->finalize (object);
}

static void
gst_gpuvec_mix_pad_class_init (GstGpuvecMixPadClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = constructed;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_AGGREGATOR_PAD_CLASS (klass)->flush = flush;
}

static void
gst_gpuvec_mix_pad_init (GstGpuvecMixPad *pad)
{
  pad->stop = GST_CLOCK_TIME_NONE;
}
