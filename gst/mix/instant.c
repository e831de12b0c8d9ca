#include "mix/instant.h"

/* Of sums of times that are each rounded to a nanosecond. */
#define FINEST_UNIT GST_USECOND

GstGpuvecFrameRate
gst_gpuvec_frame_rate (const GstCaps *caps)
{
  GstGpuvecFrameRate rate = {0, 1};

  if (caps)
    gst_structure_get_fraction (gst_caps_get_structure (caps, 0), "framerate",
        &rate.frames, &rate.seconds);
  return rate;
}

gboolean
gst_gpuvec_frame_rates_equal (GstGpuvecFrameRate a, GstGpuvecFrameRate b)
{
  return (gint64) a.frames * b.seconds == (gint64) b.frames * a.seconds;
}

GstGpuvecInstant
gst_gpuvec_instant (const GstSegment *segment, GstGpuvecFrameRate rate,
    GstClockTime pts, GstClockTimeDiff time)
{
  GstGpuvecInstant instant = {time, rate, GST_CLOCK_TIME_NONE, time};
  guint64 stamped;

  if (!GST_CLOCK_STIME_IS_VALID (time) || rate.frames <= 0 ||
      gst_segment_to_stream_time_full (
          segment, GST_FORMAT_TIME, pts, &stamped) <= 0)
    return instant;

  const guint64 span = (guint64) rate.seconds * GST_SECOND;
  const GstClockTime tick = gst_util_uint64_scale (
      gst_util_uint64_scale_round (stamped, (guint64) rate.frames, span), span,
      (guint64) rate.frames);
  const GstClockTimeDiff error = GST_CLOCK_DIFF (stamped, tick);

  if (ABS (error) < GST_GPUVEC_COARSEST_UNIT) {
    instant.tick = tick;
    instant.exact += (GstClockTimeDiff) ((gdouble) error /
        (segment->rate * segment->applied_rate));
  }
  return instant;
}

static gboolean
are_on_ticks (const GstGpuvecInstant *a, const GstGpuvecInstant *b)
{
  return GST_CLOCK_TIME_IS_VALID (a->tick) && GST_CLOCK_TIME_IS_VALID (b->tick);
}

GstClockTimeDiff
gst_gpuvec_instant_delay (
    const GstGpuvecInstant *frame, const GstGpuvecInstant *first)
{
  return are_on_ticks (frame, first) ? frame->exact - first->exact
                                     : frame->time - first->time;
}

gboolean
gst_gpuvec_instant_is_after (const GstGpuvecInstant *frame,
    const GstGpuvecInstant *previous, const GstGpuvecInstant *first)
{
  const GstClockTimeDiff delay = gst_gpuvec_instant_delay (frame, first);
  /* Streams at two rates come close without any rounding. */
  const gboolean is_exact = are_on_ticks (frame, first) &&
      frame->tick != first->tick &&
      !gst_gpuvec_frame_rates_equal (frame->rate, first->rate);

  return delay > 0 &&
      (delay >= (is_exact ? FINEST_UNIT : GST_GPUVEC_COARSEST_UNIT) ||
          delay >= -gst_gpuvec_instant_delay (previous, first));
}
