#include "mix/pairing.h"

#include "caps/formats.h"
#include "stream/debug.h"
#include "stream/samples.h"

#define LARGEST_SILENCE ((gsize) 1 << 20)

static gboolean
carries (const GstCaps *caps, const gchar *media)
{
  return caps &&
      gst_structure_has_name (gst_caps_get_structure (caps, 0), media);
}

static gboolean
carries_video (const GstCaps *caps)
{
  return carries (caps, "video/x-raw") || carries (caps, GST_GPUVEC_BAYER);
}

static gboolean
carries_frames (const GstCaps *caps)
{
  return carries_video (caps) || carries (caps, "other/tensors");
}

static gboolean
is_timed (const GstCaps *first, const GstCaps *other, gboolean keeps_time)
{
  const GstGpuvecFrameRate rate = gst_gpuvec_frame_rate (other);

  return rate.frames &&
      (keeps_time ||
          !gst_gpuvec_frame_rates_equal (rate, gst_gpuvec_frame_rate (first)));
}

GstGpuvecPairing
gst_gpuvec_pairing_of_caps (const GstCaps *first, const GstCaps *other,
    gboolean keeps_time, gboolean frames_by_position)
{
  if (carries (first, "audio/x-raw") && carries (other, "audio/x-raw"))
    return GST_GPUVEC_PAIR_SAMPLES;
  if (!carries_frames (first) || !carries_frames (other))
    return GST_GPUVEC_PAIR_ITEMS;

  /* Tensors at a rate of 0 are a sequence, and may have no times at all. */
  if ((carries_video (first) && carries_video (other)) ||
      (is_timed (first, other, keeps_time) &&
          (carries (other, "other/tensors") ||
              gst_gpuvec_frame_rate (first).frames)))
    return frames_by_position ? GST_GPUVEC_PAIR_FRAMES : GST_GPUVEC_PAIR_TIMES;
  return GST_GPUVEC_PAIR_ITEMS;
}

GstGpuvecPairing
gst_gpuvec_pairing_of (const GstGpuvecMixPad *first,
    const GstGpuvecMixPad *other, gboolean frames_by_position)
{
  /* An audio source that ends at once may never have sent caps. */
  if (carries (first->caps, "audio/x-raw") && !other->caps && !other->taken &&
      !other->framer.items)
    return GST_GPUVEC_PAIR_SAMPLES;
  return gst_gpuvec_pairing_of_caps (
      first->caps, other->caps, other->keeps_time, frames_by_position);
}

static GstFlowReturn fail (GstGpuvecMixPad *pad, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);

static GstFlowReturn
fail (GstGpuvecMixPad *pad, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autoptr (GError) error =
      g_error_new_valist (GV_ERROR, GV_ERROR_STREAM, format, arguments);
  va_end (arguments);
  return gst_gpuvec_reporter_fail (pad->framer.spec.reporter, error);
}

/* Of a stream that has not ended: what upstream says, else what has come. */
static gchar *
describe_length (GstGpuvecMixPad *pad)
{
  const guint64 seen = pad->taken + pad->framer.items;
  gint64 bytes;

  if (pad->parent.segment.format == GST_FORMAT_BYTES &&
      pad->parent.segment.start == 0 &&
      gst_pad_peer_query_duration (GST_PAD (pad), GST_FORMAT_BYTES, &bytes) &&
      bytes > 0 && bytes / pad->framer.item_size >= seen)
    return g_strdup_printf (
        "%" G_GUINT64_FORMAT, bytes / pad->framer.item_size);
  return g_strdup_printf ("at least %" G_GUINT64_FORMAT, seen);
}

static const gchar *
unit_of (const GstGpuvecMixPad *pad)
{
  return gv_layout_is_framed (&pad->framer.layout) ? "tensors" : "vectors";
}

static GstFlowReturn
check_in_step (const GstGpuvecMixPad *first, GstGpuvecMixPad *other)
{
  if (first->taken == other->taken)
    return GST_FLOW_OK;
  return fail (other,
      "only one of sink_0 and sink_%u was flushed, or one came late, so they "
      "no longer pair by position; send seeks to the pipeline, not to one "
      "source, and request all pads before data flows",
      other->slot);
}

static GstFlowReturn
limit_items (GstGpuvecMixPad *first, GstGpuvecMixPad *other, guint64 *items)
{
  if (gst_gpuvec_mix_pad_is_spent (other)) {
    g_autofree gchar *length = describe_length (first);

    return fail (other,
        "sink_%u ends after %" G_GUINT64_FORMAT " %s, but sink_0 has %s; give "
        "both inputs the same length",
        other->slot, other->taken, unit_of (other), length);
  }
  *items = MIN (*items, other->framer.items);
  return *items ? check_in_step (first, other) : GST_AGGREGATOR_FLOW_NEED_DATA;
}

void
gst_gpuvec_pairing_finish (
    GstGpuvecPairing pairing, GstGpuvecMixPad *first, GstGpuvecMixPad *other)
{
  if (pairing != GST_GPUVEC_PAIR_ITEMS || !other->framer.items)
    return;

  g_autofree gchar *length = describe_length (other);
  gst_gpuvec_warn (other->framer.spec.supply.element,
      "sink_0 ends after %" G_GUINT64_FORMAT
      " %s, but sink_%u has %s; the rest "
      "is not used",
      first->taken, unit_of (other), other->slot, length);
}

gsize
gst_gpuvec_silence_limit (const GstGpuvecMixPad *pad)
{
  return MAX (LARGEST_SILENCE / pad->framer.item_size, 1);
}

GstBuffer *
gst_gpuvec_silence_new (const GstGpuvecMixPad *pad, gsize items)
{
  const gsize size = items * pad->framer.item_size;
  g_autoptr (GError) error = NULL;
  GstBuffer *zeros =
      gst_gpuvec_job_new_buffer (&pad->framer.spec.supply, size, &error);

  if (zeros)
    gst_buffer_memset (
        zeros, 0, gst_gpuvec_silent_byte (&pad->framer.layout), size);
  else
    gst_gpuvec_reporter_fail (pad->framer.spec.reporter, error);
  return zeros;
}

static GstGpuvecSlice
take (GstGpuvecMixPad *pad, gsize items)
{
  gst_gpuvec_mix_pad_advance (pad, items);
  return gst_gpuvec_framer_take (&pad->framer, items, NULL);
}

static void
skip_samples (GstGpuvecMixPad *pad, guint64 count)
{
  if (pad->silence)
    gst_gpuvec_mix_pad_advance (pad, count);
  else
    gst_buffer_unref (take (pad, count).buffer);
}

static gboolean
has_samples_for (const GstGpuvecMixPad *first, const GstGpuvecMixPad *other)
{
  return other->framer.items && other->sample == first->sample;
}

static GstFlowReturn
limit_samples (
    const GstGpuvecMixPad *first, GstGpuvecMixPad *other, guint64 *items)
{
  guint64 left = gst_gpuvec_mix_pad_items (other);

  if (left && other->sample < first->sample) {
    skip_samples (other, MIN (left, (guint64) (first->sample - other->sample)));
    left = gst_gpuvec_mix_pad_items (other);
  }
  if (!left && !gst_gpuvec_mix_pad_is_spent (other))
    return GST_AGGREGATOR_FLOW_NEED_DATA;

  if (left && other->sample > first->sample)
    left = (guint64) (other->sample - first->sample);
  if (left)
    *items = MIN (*items, left);
  if (!has_samples_for (first, other))
    *items = MIN (*items, gst_gpuvec_silence_limit (other));
  return GST_FLOW_OK;
}

static GstFlowReturn
repeat_last_frame (GstGpuvecMixPad *other)
{
  if (other->held.buffer)
    return GST_FLOW_OK;
  return fail (other,
      "sink_%u ended without a frame for sink_0's; give it at least one, and "
      "for seeks beyond its end a source of its own",
      other->slot);
}

/* The number of @other's frame for @first's next. Without timestamps, the
 * rates in the caps tell the time. */
static guint64
position_for (GstGpuvecPairing pairing, const GstGpuvecMixPad *first,
    const GstGpuvecMixPad *other)
{
  const GstGpuvecFrameRate from = gst_gpuvec_frame_rate (first->caps);
  const GstGpuvecFrameRate to = gst_gpuvec_frame_rate (other->caps);

  return pairing == GST_GPUVEC_PAIR_TIMES && from.frames && to.frames
      ? gst_util_uint64_scale (first->taken,
            (guint64) to.frames * (guint64) from.seconds,
            (guint64) from.frames * (guint64) to.seconds)
      : first->taken;
}

static gboolean
goes_by_time (GstGpuvecPairing pairing, const GstGpuvecInstant *first,
    const GstGpuvecInstant *other)
{
  return pairing == GST_GPUVEC_PAIR_TIMES &&
      GST_CLOCK_STIME_IS_VALID (first->time) &&
      GST_CLOCK_STIME_IS_VALID (other->time);
}

gboolean
gst_gpuvec_pairing_is_due (
    GstGpuvecPairing pairing, GstGpuvecMixPad *first, GstGpuvecMixPad *other)
{
  const GstGpuvecInstant now = gst_gpuvec_mix_pad_next_start (first);
  const GstGpuvecInstant next = gst_gpuvec_mix_pad_next_start (other);

  if (!other->held.buffer)
    return TRUE;
  if (!goes_by_time (pairing, &now, &next))
    return other->taken <= position_for (pairing, first, other);
  return !GST_CLOCK_STIME_IS_VALID (other->held_start.time) ||
      !gst_gpuvec_instant_is_after (&next, &other->held_start, &now);
}

/* Whether no frame that is yet to come could be due. */
static gboolean
holds_the_latest (
    GstGpuvecPairing pairing, GstGpuvecMixPad *first, GstGpuvecMixPad *other)
{
  const GstGpuvecInstant now = gst_gpuvec_mix_pad_next_start (first);

  return goes_by_time (pairing, &now, &other->held_start)
      ? gst_gpuvec_instant_delay (&other->held_start, &now) >= 0
      : other->taken > position_for (pairing, first, other);
}

static GstFlowReturn
limit_frames (GstGpuvecPairing pairing, GstGpuvecMixPad *first,
    GstGpuvecMixPad *other, gboolean timeout)
{
  if (other->next_caps)
    return GST_FLOW_OK;
  while (other->framer.items) {
    if (!gst_gpuvec_pairing_is_due (pairing, first, other))
      return GST_FLOW_OK;
    gst_gpuvec_mix_pad_hold_next_frame (other);
    timeout = FALSE; /* more may be queued */
  }
  if (gst_gpuvec_mix_pad_is_spent (other))
    return repeat_last_frame (other);
  return other->held.buffer &&
          (timeout || holds_the_latest (pairing, first, other))
      ? GST_FLOW_OK
      : GST_AGGREGATOR_FLOW_NEED_DATA;
}

GstFlowReturn
gst_gpuvec_pairing_limit (GstGpuvecPairing pairing, GstGpuvecMixPad *first,
    GstGpuvecMixPad *other, gboolean timeout, guint64 *items)
{
  if (other->passes_ahead < 0 && !g_atomic_int_get (&other->is_still) &&
      gst_gpuvec_mix_pad_is_spent (other))
    return fail (other,
        "sink_%u ended before a seek without a flush reached it; seek with the "
        "FLUSH flag, or with SEGMENT from the start",
        other->slot);

  switch (pairing) {
    case GST_GPUVEC_PAIR_SAMPLES:
      return limit_samples (first, other, items);
    case GST_GPUVEC_PAIR_FRAMES:
    case GST_GPUVEC_PAIR_TIMES:
      return limit_frames (pairing, first, other, timeout);
    default:
      return limit_items (first, other, items);
  }
}

GstGpuvecSlice
gst_gpuvec_pairing_take (GstGpuvecPairing pairing, const GstGpuvecMixPad *first,
    GstGpuvecMixPad *other, gsize items)
{
  if (gst_gpuvec_pairing_holds_frames (pairing)) {
    gst_buffer_ref (other->held.buffer);
    return other->held;
  }
  if (pairing == GST_GPUVEC_PAIR_ITEMS || has_samples_for (first, other))
    return take (other, items);
  if (other->silence && other->sample == first->sample)
    skip_samples (other, items);
  return (GstGpuvecSlice){gst_gpuvec_silence_new (other, items)};
}
