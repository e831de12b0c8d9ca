#include "mix/events.h"

#include "element/refusal.h"
#include "mix/arrival.h"
#include "mix/configure.h"
#include "mix/last.h"
#include "mix/passes.h"
#include "mix/push.h"
#include "mix/seeks.h"
#include "mix/wiring.h"
#include "stream/timeline.h"

/* The output ends with sink_0, but the base class waits for every pad. An input
 * that pairs by position is still awaited, to see whether it is longer, unless
 * it is live and may stay quiet. */
static void
stop_waiting_for_others (GstGpuvecMix *self, const GstGpuvecMixPad *first)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);
  const gboolean is_live =
      GST_CLOCK_TIME_IS_VALID (gst_aggregator_get_latency (&self->parent));

  for (guint slot = 1; slot < GV_MAX_INPUTS; slot++) {
    GstGpuvecMixPad *other = pads.pad[slot];

    if (other && !first->framer.carried &&
        (is_live ||
            gst_gpuvec_pairing_of (first, other, FALSE) !=
                GST_GPUVEC_PAIR_ITEMS)) {
      other->has_ended = TRUE;
      GST_GPUVEC_MIX_PARENT->sink_event (
          &self->parent, &other->parent, gst_event_new_eos ());
    }
  }
}

static void
follow_first_input (GstGpuvecMix *self, GstGpuvecMixPad *first, GstEvent *event)
{
  GstTagList *tags;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_STREAM_START:
    case GST_EVENT_SEGMENT_DONE:
      gst_gpuvec_mix_finish_frames (self, first);
      break;
    case GST_EVENT_SEGMENT:
      if (gst_gpuvec_segment_is_new (event, &first->parent.segment))
        gst_gpuvec_mix_finish_frames (self, first);
      g_atomic_int_set (&self->needs_segment, TRUE);
      break;
    case GST_EVENT_TAG:
      gst_event_parse_tag (event, &tags);
      tags = gst_tag_list_merge (self->tags, tags, GST_TAG_MERGE_REPLACE);
      gst_clear_tag_list (&self->tags);
      self->tags = tags;
      break;
    case GST_EVENT_EOS:
      stop_waiting_for_others (self, first);
      break;
    default:
      break;
  }
}

static gboolean
sink_event (GstAggregator *base, GstAggregatorPad *base_pad, GstEvent *event)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);
  GstGpuvecMixPad *pad = GST_GPUVEC_MIX_PAD (base_pad);
  const GstEventType type = GST_EVENT_TYPE (event);

  if (GST_EVENT_IS_SERIALIZED (event) && type != GST_EVENT_FLUSH_STOP &&
      gst_gpuvec_mix_pad_heed_flush (pad))
    self->may_time_out = FALSE;
  if (pad->slot == 0)
    follow_first_input (self, pad, event);

  if (type == GST_EVENT_CAPS) {
    gst_gpuvec_mix_take_caps (self, pad, event);
  } else if (type == GST_EVENT_SEGMENT_DONE) {
    gst_gpuvec_mix_end_segment (self, pad, event);
    if (pad->slot == 0 &&
        gst_gpuvec_runner_drain (self->parts.runner) == GST_FLOW_OK)
      gst_gpuvec_mix_finish_pass (self, pad, gst_event_ref (event));
  } else {
    if (type == GST_EVENT_SEGMENT)
      gst_gpuvec_mix_begin_segment (self, pad, event);
    if (type == GST_EVENT_STREAM_START && pad->slot == 0)
      gst_gpuvec_runner_restart (self->parts.runner);
    if (type == GST_EVENT_EOS || type == GST_EVENT_STREAM_START)
      pad->has_ended = type == GST_EVENT_EOS;
    return GST_GPUVEC_MIX_PARENT->sink_event (base, base_pad, event);
  }
  gst_event_unref (event);
  return TRUE;
}

static void
note_flush_stop (GstGpuvecMix *self, GstGpuvecMixPad *pad)
{
  /* A rewind flushes its own pad, but not the output. */
  if (gst_gpuvec_runner_is_flushing (self->parts.runner))
    g_atomic_int_set (&pad->rewinding, FALSE);
  /* The flush may have cut short a wait for its turn. */
  if (!g_atomic_int_get (&pad->buffers))
    gst_pad_push_event (GST_PAD (pad), gst_event_new_reconfigure ());
}

static GstFlowReturn
sink_event_pre_queue (
    GstAggregator *base, GstAggregatorPad *base_pad, GstEvent *event)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);
  GstGpuvecMixPad *pad = GST_GPUVEC_MIX_PAD (base_pad);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_STREAM_START:
      gst_gpuvec_mix_pad_begin_stream (pad);
      break;
    case GST_EVENT_CAPS:
      if (pad->slot == 0) {
        /* Those who ask again must see them. */
        gst_pad_store_sticky_event (GST_PAD (pad), event);
        gst_gpuvec_mix_ask_again (self);
      }
      break;
    case GST_EVENT_SEGMENT:
      gst_gpuvec_mix_note_segment (self, pad, event);
      gst_gpuvec_mix_watch_wiring (self);
      break;
    case GST_EVENT_EOS:
      if (!g_atomic_int_get (&pad->buffers))
        gst_gpuvec_explain_end (&self->parts, GST_PAD (pad));
      gst_gpuvec_mix_watch_wiring (self);
      gst_gpuvec_mix_keep_last_frame (self, pad);
      break;
    case GST_EVENT_SEGMENT_DONE:
      gst_gpuvec_mix_keep_last_frame (self, pad);
      if (gst_gpuvec_mix_note_segment_done (pad))
        break;
      gst_event_unref (event);
      return GST_FLOW_OK;
    case GST_EVENT_FLUSH_STOP:
      note_flush_stop (self, pad);
      break;
    default:
      break;
  }
  return GST_GPUVEC_MIX_PARENT->sink_event_pre_queue (base, base_pad, event);
}

static gboolean
src_event (GstAggregator *base, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) != GST_EVENT_SEEK)
    return GST_GPUVEC_MIX_PARENT->src_event (base, event);

  const gboolean done = gst_gpuvec_mix_seek (GST_GPUVEC_MIX (base), event);
  gst_event_unref (event);
  return done;
}

void
gst_gpuvec_mix_install_events (GstAggregatorClass *klass)
{
  klass->sink_event = sink_event;
  klass->sink_event_pre_queue = sink_event_pre_queue;
  klass->src_event = src_event;
}
