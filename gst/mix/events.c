/* Events of gpuvecmix, in both directions. */
#include "mix/mix.h"

#include "gstgpuvecbytes.h"
#include "gstgpuveccaps.h"
#include "gstgpuvecdebug.h"

/* A padded item would have nothing to pair with. */
static void
abandon_partial_item (GstGpuvecMixPad *pad)
{
  const gsize carried = pad->framer.carried;

  if (gst_gpuvec_framer_finish (&pad->framer) == GST_FLOW_OK &&
      pad->framer.items)
    gst_gpuvec_warn (pad->framer.runner->element,
        "the caps of %s changed inside a vector; dropped %zu bytes",
        GST_PAD_NAME (pad), carried);
  gst_gpuvec_framer_reset (&pad->framer);
}

static void
take_caps (GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event)
{
  GstCaps *caps;
  GvLayout layout;

  gst_event_parse_caps (event, &caps);
  if (pad->caps && gst_caps_is_equal (caps, pad->caps))
    return;
  if (!gst_gpuvec_caps_to_layout (caps, &layout, NULL) ||
      !gv_layout_equal (&layout, &pad->framer.layout)) {
    abandon_partial_item (pad);
    gst_clear_buffer (&pad->held.buffer);
    self->may_time_out = FALSE;
  }
  gst_caps_replace (&pad->caps, caps);
  pad->synced = FALSE;
  self->needs_program = TRUE;
}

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
                GST_GPUVEC_PAIR_ITEMS))
      GST_GPUVEC_MIX_PARENT->sink_event (
          &self->parent, &other->parent, gst_event_new_eos ());
  }
}

/* FALSE if the event must go no further. */
static gboolean
follow_first_input (GstGpuvecMix *self, GstGpuvecMixPad *first, GstEvent *event)
{
  GstTagList *tags;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_SEGMENT:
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
    case GST_EVENT_SEGMENT_DONE:
      return gst_gpuvec_job_drain (&self->runner) == GST_FLOW_OK;
    default:
      break;
  }
  return TRUE;
}

static gboolean
sink_event (GstAggregator *base, GstAggregatorPad *base_pad, GstEvent *event)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);
  GstGpuvecMixPad *pad = GST_GPUVEC_MIX_PAD (base_pad);
  const GstEventType type = GST_EVENT_TYPE (event);
  gboolean passes = pad->slot == 0 ? follow_first_input (self, pad, event)
                                   : type != GST_EVENT_SEGMENT_DONE;

  if (type == GST_EVENT_CAPS) {
    take_caps (self, pad, event);
    passes = FALSE;
  } else if (type == GST_EVENT_SEGMENT) {
    pad->synced = FALSE;
  }
  if (passes)
    return GST_GPUVEC_MIX_PARENT->sink_event (base, base_pad, event);
  gst_event_unref (event);
  return TRUE;
}

static GstFlowReturn
sink_event_pre_queue (
    GstAggregator *base, GstAggregatorPad *pad, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    g_atomic_int_set (&GST_GPUVEC_MIX_PAD (pad)->ended, FALSE);
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT ||
      GST_EVENT_TYPE (event) == GST_EVENT_EOS)
    gst_gpuvec_mix_watch_wiring (GST_GPUVEC_MIX (base));
  return GST_GPUVEC_MIX_PARENT->sink_event_pre_queue (base, pad, event);
}

static gboolean
refuses_seeks (GstGpuvecMixPad *pad, GstFormat format)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (format);
  gboolean seekable = TRUE;

  if (gst_pad_peer_query (GST_PAD (pad), query))
    gst_query_parse_seeking (query, NULL, &seekable, NULL, NULL);
  return !seekable;
}

/* A seek that reaches some inputs only stalls the base class, and one without a
 * flush takes effect at a different position in each. */
static gboolean
can_seek (GstGpuvecMix *self, const GstGpuvecMixPads *pads, GstEvent *event)
{
  GstSeekFlags flags;
  GstFormat format;
  gdouble rate;

  gst_event_parse_seek (event, &rate, &format, &flags, NULL, NULL, NULL, NULL);
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    GstGpuvecMixPad *pad = pads->pad[slot];

    if (!pad)
      continue;

    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (GST_PAD (pad));
    GvLayout layout;
    const gboolean is_timed = gst_gpuvec_caps_to_layout (caps, &layout, NULL) &&
        (layout.media == GV_MEDIA_AUDIO || layout.media == GV_MEDIA_VIDEO);

    if (refuses_seeks (pad, format) ||
        (!is_timed && !(flags & GST_SEEK_FLAG_FLUSH)) ||
        (format == GST_FORMAT_BYTES &&
            !gst_gpuvec_scale_of (&self->runner, slot).input))
      return FALSE;
  }
  return rate > 0;
}

typedef struct {
  GstGpuvecScale scale;
  GstEvent *seek;
} SeekTranslation;

static GstPadProbeReturn
translate_seek (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const SeekTranslation *translation = data;

  if (info->data == translation->seek)
    info->data = gst_gpuvec_scale_seek (translation->scale, info->data);
  return GST_PAD_PROBE_OK;
}

/* The base class sends one event to every input's peer, but in bytes each needs
 * its own positions. */
static gboolean
forward_seek (GstGpuvecMix *self, const GstGpuvecMixPads *pads, GstEvent *event)
{
  GstPad *peers[GV_MAX_INPUTS] = {NULL};
  gulong probes[GV_MAX_INPUTS] = {0};

  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    const SeekTranslation translation = {
        gst_gpuvec_scale_of (&self->runner, slot), event};

    if (pads->pad[slot] && translation.scale.input &&
        (peers[slot] = gst_pad_get_peer (GST_PAD (pads->pad[slot]))))
      probes[slot] = gst_pad_add_probe (peers[slot],
          GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, translate_seek,
          g_memdup2 (&translation, sizeof translation), g_free);
  }

  const gboolean done =
      GST_GPUVEC_MIX_PARENT->src_event (&self->parent, gst_event_ref (event));
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    if (peers[slot])
      gst_pad_remove_probe (peers[slot], probes[slot]);
    gst_clear_object (&peers[slot]);
  }
  return done;
}

static gboolean
seek (GstGpuvecMix *self, GstEvent *event)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);
  GstSegment *segment = &GST_AGGREGATOR_PAD (self->parent.srcpad)->segment;
  g_autoptr (GError) error = NULL;
  GstSeekFlags flags;
  GstFormat format;

  if (!can_seek (self, &pads, event))
    return FALSE;

  /* The base class seeks in its segment, which sink_0's next one replaces. */
  gst_event_parse_seek (event, NULL, &format, &flags, NULL, NULL, NULL, NULL);
  GST_OBJECT_LOCK (self);
  if (segment->format != format)
    gst_segment_init (segment, format);
  GST_OBJECT_UNLOCK (self);
  g_atomic_int_set (&self->needs_segment, TRUE);

  if (forward_seek (self, &pads, event))
    return TRUE;
  gv_fail (&error, GV_ERROR_STREAM,
      "an input refused a seek, so the inputs no longer pair; restart the "
      "pipeline, and seek in a format that all its sources know");
  gst_gpuvec_runner_fail (&self->runner, error);
  return FALSE;
}

static gboolean
src_event (GstAggregator *base, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) != GST_EVENT_SEEK)
    return GST_GPUVEC_MIX_PARENT->src_event (base, event);

  const gboolean done = seek (GST_GPUVEC_MIX (base), event);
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
