#include "mix/last.h"

#include "caps/caps.h"
#include "mix/passes.h"
#include "mix/upstream.h"
#include "stream/import/va.h"

/* Where a rewind looks for it first. The duration may be another track's. */
#define LAST_STRETCH GST_SECOND
#define POLL_US 1000

void
gst_gpuvec_mix_keep_last_frame (GstGpuvecMix *self, GstGpuvecMixPad *pad)
{
  g_autoptr (GstBuffer) newest = gst_gpuvec_mix_pad_steal_newest (pad);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (GST_PAD (pad));
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (GST_PAD (pad), GST_EVENT_SEGMENT, 0);
  const GstSegment *segment;

  if (!newest || !caps || !event ||
      (gst_gpuvec_mix_seeks (self).has_stop &&
          !g_atomic_int_get (&pad->rewinding)))
    return;
  gst_event_parse_segment (event, &segment);
  if (segment->format != GST_FORMAT_TIME)
    return;

  /* The buffer itself would be missed by its pool. But a VA pool replaces a
   * surface that is shared, and its deep copy is blank on some drivers. */
  g_autoptr (GstBuffer) copy = gst_gpuvec_va_is_surface (newest)
      ? gst_buffer_copy (newest)
      : gst_buffer_copy_deep (newest);
  gst_gpuvec_mix_pad_set_last (pad, gst_sample_new (copy, caps, segment, NULL));
}

static GstSample *
ref_last (GstGpuvecMixPad *pad)
{
  GST_OBJECT_LOCK (pad);
  GstSample *last = pad->last ? gst_sample_ref (pad->last) : NULL;
  GST_OBJECT_UNLOCK (pad);
  return last;
}

gboolean
gst_gpuvec_mix_pad_is_picture (GstGpuvecMixPad *pad)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (GST_PAD (pad));
  const gint64 deadline =
      g_get_monotonic_time () + GST_GPUVEC_WIRING_GRACE / GST_USECOND;
  GvLayout layout;

  if (pad->slot == 0 || !gst_gpuvec_caps_to_layout (caps, &layout, NULL) ||
      layout.media != GV_MEDIA_VIDEO)
    return FALSE;

  /* A picture's EOS follows it at once, but the preroll does not wait for it.
   */
  while (g_atomic_int_get (&pad->buffers) == 1) {
    g_autoptr (GstSample) last = ref_last (pad);

    if (last)
      return TRUE;
    if (gst_gpuvec_frame_rate (caps).frames ||
        g_get_monotonic_time () > deadline)
      break;
    g_usleep (POLL_US);
  }
  return FALSE;
}

static gboolean
starts_before (GstSample *last, GstGpuvecMixPad *first)
{
  const GstClockTime start =
      gst_segment_to_stream_time (gst_sample_get_segment (last),
          GST_FORMAT_TIME, GST_BUFFER_PTS (gst_sample_get_buffer (last)));

  return !GST_CLOCK_TIME_IS_VALID (start) ||
      start <= gst_segment_to_stream_time (&first->parent.segment,
                   GST_FORMAT_TIME, gst_gpuvec_mix_pad_next_pts (first));
}

/* The seek that began this pass may be about to return. One that came too early
 * waits for this thread, so the wait is bounded. */
static gboolean
lock_passes (GstGpuvecMix *self)
{
  const gint64 deadline =
      g_get_monotonic_time () + GST_GPUVEC_WIRING_GRACE / GST_USECOND;

  while (!g_mutex_trylock (&self->pass_lock)) {
    if (g_get_monotonic_time () > deadline)
      return FALSE;
    g_usleep (POLL_US);
  }
  return TRUE;
}

/* Plays the end of this input alone, for its last frame only. */
static gboolean
rewind_input (GstGpuvecMix *self, GstGpuvecMixPad *first, GstGpuvecMixPad *pad)
{
  const GstGpuvecSeeks seeks = gst_gpuvec_mix_seeks (self);
  gint64 duration = 0;

  if (seeks.latest == GST_SEQNUM_INVALID || pad->rewinds == 2 ||
      first->parent.segment.format != GST_FORMAT_TIME ||
      !gst_gpuvec_has_own_sources (GST_PAD (pad)))
    return FALSE;
  if (pad->rewinds++ == 0)
    gst_pad_peer_query_duration (GST_PAD (pad), GST_FORMAT_TIME, &duration);

  g_autoptr (GstEvent) seek = gst_event_new_seek (1, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | (seeks.in_segments ? GST_SEEK_FLAG_SEGMENT : 0),
      GST_SEEK_TYPE_SET, MAX (duration - LAST_STRETCH, 0), GST_SEEK_TYPE_SET,
      -1);

  /* Its flush would destroy a later pass. */
  if (!lock_passes (self))
    return FALSE;
  gboolean sent = gst_gpuvec_mix_pass_of (self, seek) == first->pass;
  g_atomic_int_set (&pad->rewinding, sent);
  sent = sent && gst_pad_push_event (GST_PAD (pad), gst_event_ref (seek));
  g_mutex_unlock (&self->pass_lock);
  return sent;
}

GstFlowReturn
gst_gpuvec_mix_recall_last_frame (
    GstGpuvecMix *self, GstGpuvecMixPad *first, GstGpuvecMixPad *pad)
{
  g_autoptr (GstSample) last = ref_last (pad);

  if (!last)
    return rewind_input (self, first, pad) ? GST_AGGREGATOR_FLOW_NEED_DATA
                                           : GST_FLOW_OK;
  if (!gst_caps_is_equal (gst_sample_get_caps (last), pad->caps) ||
      (g_atomic_int_get (&pad->buffers) > 1 && !starts_before (last, first)))
    return GST_FLOW_OK;

  const GstFlowReturn flow = gst_gpuvec_framer_push (
      &pad->framer, gst_buffer_ref (gst_sample_get_buffer (last)));
  while (pad->framer.items)
    gst_gpuvec_mix_pad_hold_next_frame (pad);
  return flow;
}
