#include "mix/pairing.h"

#include "gstgpuvecdebug.h"

#define LARGEST_SILENCE ((gsize) 1 << 20)

static gboolean
carries (const GstGpuvecMixPad *pad, const gchar *media)
{
  return pad->caps &&
      gst_structure_has_name (gst_caps_get_structure (pad->caps, 0), media);
}

GstGpuvecPairing
gst_gpuvec_pairing_of (const GstGpuvecMixPad *first,
    const GstGpuvecMixPad *other, gboolean frames_by_position)
{
  if (carries (first, "video/x-raw") && carries (other, "video/x-raw"))
    return frames_by_position ? GST_GPUVEC_PAIR_FRAMES : GST_GPUVEC_PAIR_TIMES;
  /* An audio source that ends at once may never have sent caps. */
  if (carries (first, "audio/x-raw") &&
      (carries (other, "audio/x-raw") ||
          (!other->caps && !other->taken && !other->framer.items)))
    return GST_GPUVEC_PAIR_SAMPLES;
  return GST_GPUVEC_PAIR_ITEMS;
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
  return gst_gpuvec_runner_fail (pad->framer.runner, error);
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
      "only one of sink_0 and sink_%u was flushed, so they no longer pair by "
      "position; send seeks to the pipeline, not to one source",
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
  gst_gpuvec_warn (other->framer.runner->element,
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
      gst_gpuvec_job_new_buffer (pad->framer.runner, size, &error);

  if (zeros)
    gst_buffer_memset (zeros, 0, 0, size);
  else
    gst_gpuvec_runner_fail (pad->framer.runner, error);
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

static void
hold_next_frame (GstGpuvecMixPad *pad)
{
  gst_clear_buffer (&pad->held.buffer);
  pad->held_time = pad->time;
  pad->held = take (pad, 1);
}

static GstFlowReturn
repeat_last_frame (GstGpuvecMixPad *other)
{
  if (other->held.buffer)
    return GST_FLOW_OK;
  return fail (other,
      "sink_%u ended without a frame for sink_0's; give it at least one",
      other->slot);
}

static GstFlowReturn
limit_frames (const GstGpuvecMixPad *first, GstGpuvecMixPad *other)
{
  if (other->framer.items && other->taken <= first->taken)
    hold_next_frame (other);
  if (other->taken > first->taken && other->held.buffer)
    return GST_FLOW_OK;
  return gst_gpuvec_mix_pad_is_spent (other) ? repeat_last_frame (other)
                                             : GST_AGGREGATOR_FLOW_NEED_DATA;
}

static GstFlowReturn
limit_times (
    const GstGpuvecMixPad *first, GstGpuvecMixPad *other, gboolean timeout)
{
  if (!GST_CLOCK_STIME_IS_VALID (first->time) ||
      !GST_CLOCK_STIME_IS_VALID (other->time))
    return limit_frames (first, other);

  if (other->framer.items) {
    if (other->held.buffer && other->time > first->time)
      return GST_FLOW_OK;
    hold_next_frame (other);
    timeout = FALSE; /* more may be queued */
  }
  if (gst_gpuvec_mix_pad_is_spent (other))
    return repeat_last_frame (other);
  return other->held.buffer && (timeout || other->held_time >= first->time)
      ? GST_FLOW_OK
      : GST_AGGREGATOR_FLOW_NEED_DATA;
}

GstFlowReturn
gst_gpuvec_pairing_limit (GstGpuvecPairing pairing, GstGpuvecMixPad *first,
    GstGpuvecMixPad *other, gboolean timeout, guint64 *items)
{
  switch (pairing) {
    case GST_GPUVEC_PAIR_SAMPLES:
      return limit_samples (first, other, items);
    case GST_GPUVEC_PAIR_FRAMES:
      return limit_frames (first, other);
    case GST_GPUVEC_PAIR_TIMES:
      return limit_times (first, other, timeout);
    default:
      return limit_items (first, other, items);
  }
}

GstGpuvecSlice
gst_gpuvec_pairing_take (GstGpuvecPairing pairing, const GstGpuvecMixPad *first,
    GstGpuvecMixPad *other, gsize items)
{
  if (pairing == GST_GPUVEC_PAIR_FRAMES || pairing == GST_GPUVEC_PAIR_TIMES) {
    gst_buffer_ref (other->held.buffer);
    return other->held;
  }
  if (pairing == GST_GPUVEC_PAIR_ITEMS || has_samples_for (first, other))
    return take (other, items);
  if (other->silence && other->sample == first->sample)
    skip_samples (other, items);
  return (GstGpuvecSlice){gst_gpuvec_silence_new (other, items)};
}
