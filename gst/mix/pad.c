#include "mix/pad.h"

#include <math.h>

/* Timestamps jitter; as in audiomixer, only a jump this large is a gap. */
#define LARGEST_JITTER_MS 40

G_DEFINE_FINAL_TYPE (
    GstGpuvecMixPad, gst_gpuvec_mix_pad, GST_TYPE_AGGREGATOR_PAD)

void
gst_gpuvec_mix_pad_reset (GstGpuvecMixPad *pad)
{
  g_atomic_int_set (&pad->flushed, FALSE);
  gst_gpuvec_framer_reset (&pad->framer);
  gst_clear_buffer (&pad->held.buffer);
  pad->reading = pad->synced = FALSE;
  pad->taken = pad->silence = 0;
  pad->sample = 0;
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
  if (!GST_CLOCK_STIME_IS_VALID (pad->time))
    return;

  const gint64 start = sample_at (pad, pad->time);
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
        gst_gpuvec_mix_pad_running_time (
            pad, GST_BUFFER_PTS (buffer) + GST_BUFFER_DURATION (buffer)));

    pad->silence = (guint64) MAX (end - start, 0);
  }
}

GstFlowReturn
gst_gpuvec_mix_pad_read (GstGpuvecMixPad *pad, GstBuffer *buffer)
{
  pad->reading = TRUE;
  pad->framer.in_bytes = pad->parent.segment.format == GST_FORMAT_BYTES;
  pad->time = gst_gpuvec_mix_pad_running_time (pad, GST_BUFFER_PTS (buffer));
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
      !gst_aggregator_pad_has_buffer (&pad->parent);
}

void
gst_gpuvec_mix_pad_end (GstGpuvecMixPad *pad)
{
  g_atomic_int_set (&pad->ended, TRUE);
  gst_gpuvec_mix_pad_reset (pad);
  while (gst_aggregator_pad_drop_buffer (&pad->parent))
    continue;
}

/* Newer aggregators let upstream block for ever once the output has ended. */
static GstFlowReturn
chain (GstPad *base, GstObject *parent, GstBuffer *buffer)
{
  GstGpuvecMixPad *pad = (GstGpuvecMixPad *) base;

  if (!g_atomic_int_get (&pad->ended))
    return pad->queue_buffer (base, parent, buffer);
  gst_buffer_unref (buffer);
  return GST_FLOW_EOS;
}

/* May run beside the aggregator's thread. */
static GstFlowReturn
flush (GstAggregatorPad *base, GstAggregator *aggregator)
{
  g_atomic_int_set (&GST_GPUVEC_MIX_PAD (base)->flushed, TRUE);
  g_atomic_int_set (&GST_GPUVEC_MIX_PAD (base)->ended, FALSE);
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
  gst_clear_caps (&GST_GPUVEC_MIX_PAD (object)->caps);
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
}
