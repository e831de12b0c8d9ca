#include "mix/aggregate.h"

#include "caps/caps.h"
#include "mix/configure.h"
#include "mix/last.h"
#include "mix/push.h"
#include "mix/scales.h"
#include "stream/bytes.h"

#define LINGER_US 50
#define ROUNDS_WITHOUT_LINGERING 16

static GstFlowReturn
send_caps (GstGpuvecMix *self)
{
  GstPad *srcpad = self->parent.srcpad;
  g_autoptr (GError) error = NULL;
  g_autoptr (GstCaps) caps =
      gst_gpuvec_changes_choose_output (self->parts.changes, &error);

  if (!caps)
    return gst_gpuvec_reporter_fail (self->parts.reporter, error);

  g_autoptr (GstCaps) current = gst_pad_get_current_caps (srcpad);
  if (!current || !gst_caps_is_equal (current, caps))
    gst_aggregator_set_src_caps (&self->parent, caps);

  g_autoptr (GstQuery) allocation = gst_query_new_allocation (caps, TRUE);
  gst_pad_peer_query (srcpad, allocation);
  self->needs_caps =
      !gst_gpuvec_runner_note_allocation (self->parts.runner, allocation);
  return GST_FLOW_OK;
}

static GstSegment
output_segment (GstGpuvecMix *self, GstGpuvecMixPad *first)
{
  GST_OBJECT_LOCK (first);
  GstSegment segment = first->parent.segment;
  GST_OBJECT_UNLOCK (first);

  if (segment.format == GST_FORMAT_UNDEFINED)
    gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_gpuvec_scale_segment (
      gst_gpuvec_setup_scale (self->parts.setup, 0), &self->sent, &segment);
  return segment;
}

/* The base class sends the segment only with a buffer. */
static void
push_in_segment (GstGpuvecMix *self, GstGpuvecMixPad *first, GstEvent *event)
{
  const GstSegment segment = output_segment (self, first);
  g_autoptr (GstEvent) sent =
      gst_pad_get_sticky_event (self->parent.srcpad, GST_EVENT_SEGMENT, 0);
  const GstSegment *current = NULL;

  if (sent)
    gst_event_parse_segment (sent, &current);
  if (!current || !gst_segment_is_equal (current, &segment))
    gst_pad_push_event (self->parent.srcpad, gst_event_new_segment (&segment));
  gst_pad_push_event (self->parent.srcpad, event);
}

/* The output follows sink_0's segment and tags. */
static GstFlowReturn
announce_output (GstGpuvecMix *self, GstGpuvecMixPad *first)
{
  const GstFlowReturn flow = self->needs_caps ? send_caps (self) : GST_FLOW_OK;

  if (g_atomic_int_compare_and_exchange (&self->needs_segment, TRUE, FALSE)) {
    const GstSegment segment = output_segment (self, first);

    self->sent.position = segment.start;
    gst_aggregator_update_segment (&self->parent, &segment);
  }
  if (self->tags && flow == GST_FLOW_OK)
    push_in_segment (
        self, first, gst_event_new_tag (g_steal_pointer (&self->tags)));
  return flow;
}

static GstFlowReturn
forward_gap (GstGpuvecMix *self, GstGpuvecMixPad *first, GstBuffer *gap)
{
  const GstFlowReturn flow = announce_output (self, first);

  if (flow == GST_FLOW_OK)
    push_in_segment (self, first,
        gst_event_new_gap (GST_BUFFER_PTS (gap), GST_BUFFER_DURATION (gap)));
  return flow;
}

static GstFlowReturn
begin_input_buffer (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads, GstBuffer *buffer)
{
  GstGpuvecMixPad *first = pads->pad[0];
  const GstFlowReturn flow = GST_BUFFER_IS_DISCONT (buffer)
      ? gst_gpuvec_mix_finish_frames (self, first)
      : GST_FLOW_OK;

  if (flow != GST_FLOW_OK)
    return flow;

  const GstGpuvecChanged changed = gst_gpuvec_changes_update (
      self->parts.changes, &first->parent.segment, GST_BUFFER_PTS (buffer));
  self->needs_caps |= changed == GST_GPUVEC_CHANGED_OUTPUT;
  if (changed != GST_GPUVEC_CHANGED_NOTHING &&
      gst_gpuvec_mix_follow_plan (self, pads) != GST_FLOW_OK)
    return GST_FLOW_ERROR;

  if (GST_BUFFER_IS_DISCONT (buffer))
    gst_gpuvec_runner_note_discont (self->parts.runner);

  /* In audio, the other inputs go on against silence. */
  if (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) &&
      GST_BUFFER_PTS_IS_VALID (buffer) && !first->framer.rate &&
      gst_buffer_get_size (buffer) == 0)
    return forward_gap (self, first, buffer);
  self->gap_pts = GST_BUFFER_PTS (buffer);
  self->gap_done = 0;
  return GST_FLOW_OK;
}

/* After a seek, parsers and demuxers start at a key frame. Frames before the
 * segment would shift those that pair by position. */
static gboolean
precedes_segment (GstGpuvecMix *self, const GstGpuvecMixPads *pads,
    GstGpuvecMixPad *pad, GstBuffer *buffer)
{
  return gv_layout_is_framed (&pad->framer.layout) &&
      gst_gpuvec_mix_pad_is_before_segment (pad, buffer) &&
      (pad->slot == 0 ||
          gst_gpuvec_mix_pairing (self, pads, pad->slot) !=
              GST_GPUVEC_PAIR_TIMES);
}

/* Gives a pad its next items. NEED_DATA if a buffer held none. */
static GstFlowReturn
fill (GstGpuvecMix *self, const GstGpuvecMixPads *pads, GstGpuvecMixPad *pad)
{
  GstFlowReturn flow = GST_FLOW_OK;

  if (gst_gpuvec_mix_pad_items (pad) || pad->passes_ahead > 0 || pad->next_caps)
    return GST_FLOW_OK;
  if (pad->passes_ahead < 0 && gst_aggregator_pad_drop_buffer (&pad->parent))
    return GST_AGGREGATOR_FLOW_NEED_DATA;

  if (!pad->reading) {
    g_autoptr (GstBuffer) buffer =
        gst_aggregator_pad_peek_buffer (&pad->parent);

    if (!buffer)
      return gst_aggregator_pad_is_eos (&pad->parent)
          ? gst_gpuvec_framer_finish (&pad->framer)
          : GST_FLOW_OK;
    if (precedes_segment (self, pads, pad, buffer)) {
      gst_aggregator_pad_drop_buffer (&pad->parent);
      return GST_AGGREGATOR_FLOW_NEED_DATA;
    }
    if (pad->slot == 0)
      flow = begin_input_buffer (self, pads, buffer);
    else if (pad->converted_caps &&
        !(buffer = gst_gpuvec_mix_convert_input (self, pad, buffer)))
      flow = GST_FLOW_ERROR;
    if (flow == GST_FLOW_OK)
      flow = gst_gpuvec_mix_pad_read (pad, g_steal_pointer (&buffer));
  }
  if (flow != GST_FLOW_OK || gst_gpuvec_mix_pad_items (pad))
    return flow;
  gst_gpuvec_mix_pad_advance (pad, 0);
  return GST_AGGREGATOR_FLOW_NEED_DATA;
}

static gboolean
fill_gap (GstGpuvecMix *self, GstGpuvecMixPad *first, gsize items)
{
  const gint rate = first->framer.rate;
  GstBuffer *zeros = gst_gpuvec_silence_new (first, items);

  if (!zeros)
    return FALSE;

  const GstClockTime from =
      gst_util_uint64_scale_int_round (self->gap_done, GST_SECOND, rate);
  self->gap_done += items;
  GST_BUFFER_PTS (zeros) = self->gap_pts + from;
  GST_BUFFER_DURATION (zeros) =
      gst_util_uint64_scale_int_round (self->gap_done, GST_SECOND, rate) - from;
  gst_gpuvec_framer_reset (&first->framer);
  return gst_gpuvec_framer_push (&first->framer, zeros) == GST_FLOW_OK;
}

static GstFlowReturn
count_items (GstGpuvecMix *self, const GstGpuvecMixPads *pads, gboolean timeout,
    GstGpuvecPairing *pairings, guint64 *items)
{
  GstGpuvecMixPad *first = pads->pad[0];
  GstFlowReturn result = GST_FLOW_OK;

  *items = MIN (gst_gpuvec_mix_pad_items (first),
      gst_gpuvec_follower_max_items (self->parts.follower));
  if (first->silence)
    *items = MIN (*items, gst_gpuvec_silence_limit (first));
  self->may_time_out = gv_layout_is_framed (&first->framer.layout);

  for (guint slot = 1; slot < GV_MAX_INPUTS && result != GST_FLOW_ERROR;
       slot++) {
    GstGpuvecMixPad *other = pads->pad[slot];

    if (!other)
      continue;
    pairings[slot] = gst_gpuvec_mix_pairing (self, pads, slot);

    GstFlowReturn flow = GST_FLOW_OK;
    if (gst_gpuvec_pairing_holds_frames (pairings[slot]) &&
        !other->held.buffer && gst_gpuvec_mix_pad_is_spent (other))
      flow = gst_gpuvec_mix_recall_last_frame (self, first, other);
    if (flow == GST_FLOW_OK)
      flow = gst_gpuvec_pairing_limit (
          pairings[slot], first, other, timeout, items);
    if (flow != GST_FLOW_OK)
      result = flow;
    self->may_time_out &=
        pairings[slot] == GST_GPUVEC_PAIR_TIMES && other->held.buffer;
  }
  return result;
}

static GstFlowReturn
make_output (GstGpuvecMix *self, const GstGpuvecMixPads *pads,
    const GstGpuvecPairing *pairings, gsize items, GstBuffer **output)
{
  GstGpuvecMixPad *first = pads->pad[0];
  GstGpuvecSlice slices[GV_MAX_INPUTS] = {{NULL}};
  gboolean complete = TRUE;
  GstFlowReturn flow = GST_FLOW_ERROR;

  for (guint slot = 1; slot < GV_MAX_INPUTS; slot++) {
    if (!pads->pad[slot])
      continue;
    slices[slot] =
        gst_gpuvec_pairing_take (pairings[slot], first, pads->pad[slot], items);
    complete &= slices[slot].buffer != NULL;
  }
  if (complete && (!first->silence || fill_gap (self, first, items))) {
    gst_gpuvec_mix_pad_advance (first, items);
    flow = gst_gpuvec_parts_make_output (
        &self->parts, &first->framer, slices, items, output);
  }
  for (guint slot = 1; slot < GV_MAX_INPUTS; slot++)
    gst_clear_buffer (&slices[slot].buffer);
  return flow;
}

/* A pad queues one buffer, so with small ones the waking of threads takes
 * longer than the arithmetic. Staying awake for the next saves one of the two,
 * and is seldom tried where upstream is slow. */
static void
linger (GstGpuvecMix *self, const GstGpuvecMixPads *pads)
{
  if (self->rounds_until_lingering > 0) {
    self->rounds_until_lingering--;
    return;
  }

  const gint64 deadline = g_get_monotonic_time () + LINGER_US;
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    GstGpuvecMixPad *pad = pads->pad[slot];

    while (pad && !gst_aggregator_pad_has_buffer (&pad->parent)) {
      if (g_get_monotonic_time () > deadline) {
        self->rounds_until_lingering = ROUNDS_WITHOUT_LINGERING;
        return;
      }
      g_thread_yield ();
    }
  }
}

static GstFlowReturn
push_output (GstGpuvecMix *self, const GstGpuvecMixPads *pads, gboolean timeout)
{
  GstGpuvecPairing pairings[GV_MAX_INPUTS] = {0};
  GstBuffer *output = NULL;
  guint64 items;
  GstFlowReturn flow = count_items (self, pads, timeout, pairings, &items);

  if (flow == GST_FLOW_OK)
    flow = announce_output (self, pads->pad[0]);
  if (flow == GST_FLOW_OK)
    flow = make_output (self, pads, pairings, items, &output);
  if (flow == GST_FLOW_OK)
    flow = gst_gpuvec_mix_push (self, pads->pad[0], output);
  if (flow == GST_FLOW_OK)
    flow = gst_gpuvec_mix_push_backlog (self, pads->pad[0]);
  if (flow == GST_FLOW_OK)
    linger (self, pads);
  return flow;
}

static GstFlowReturn
end_output (GstGpuvecMix *self, const GstGpuvecMixPads *pads)
{
  GstFlowReturn flow = announce_output (self, pads->pad[0]);

  if (flow == GST_FLOW_OK)
    flow = gst_gpuvec_mix_finish_frames (self, pads->pad[0]);
  if (flow == GST_FLOW_OK)
    flow = gst_gpuvec_runner_drain (self->parts.runner);
  if (flow != GST_FLOW_OK)
    return flow;

  for (guint slot = 1; slot < GV_MAX_INPUTS; slot++) {
    if (!pads->pad[slot])
      continue;
    gst_gpuvec_pairing_finish (gst_gpuvec_mix_pairing (self, pads, slot),
        pads->pad[0], pads->pad[slot]);
    gst_gpuvec_mix_pad_end (pads->pad[slot]);
  }
  return GST_FLOW_EOS;
}

/* Caps that come after sink_0's end meet nothing, so they need not fit. */
static gboolean
only_caps_remain (GstGpuvecMix *self, const GstGpuvecMixPads *pads)
{
  return self->needs_program && pads->pad[0] &&
      gst_gpuvec_mix_has_plan_for (self, pads) &&
      gst_gpuvec_mix_pad_is_spent (pads->pad[0]) &&
      !pads->pad[0]->framer.carried;
}

GstFlowReturn
gst_gpuvec_mix_aggregate (GstAggregator *base, gboolean timeout)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  if (gst_gpuvec_reporter_has_failed (self->parts.reporter))
    return GST_FLOW_ERROR;
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    if (pads.pad[slot] && gst_gpuvec_mix_pad_heed_flush (pads.pad[slot]))
      self->may_time_out = FALSE;
  }
  gst_gpuvec_mix_apply_due_caps (self, &pads);
  if (only_caps_remain (self, &pads))
    return end_output (self, &pads);

  GstFlowReturn flow = gst_gpuvec_mix_configure (self, &pads);
  for (guint slot = 0; slot < GV_MAX_INPUTS && flow == GST_FLOW_OK; slot++) {
    if (pads.pad[slot])
      flow = fill (self, &pads, pads.pad[slot]);
  }
  if (flow != GST_FLOW_OK)
    return flow;

  if (gst_gpuvec_mix_pad_items (pads.pad[0]))
    return push_output (self, &pads, timeout);
  return gst_gpuvec_mix_pad_is_spent (pads.pad[0])
      ? end_output (self, &pads)
      : GST_AGGREGATOR_FLOW_NEED_DATA;
}

/* Only frames may go on without an input, by repeating its last. */
GstClockTime
gst_gpuvec_mix_next_time (GstAggregator *base)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);

  if (!self->may_time_out)
    return GST_CLOCK_TIME_NONE;

  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);
  g_autoptr (GstBuffer) next = pads.pad[0]
      ? gst_aggregator_pad_peek_buffer (&pads.pad[0]->parent)
      : NULL;
  const GstClockTimeDiff time = next
      ? gst_gpuvec_mix_pad_running_time (pads.pad[0], GST_BUFFER_PTS (next))
      : GST_CLOCK_STIME_NONE;

  return GST_CLOCK_STIME_IS_VALID (time) ? (GstClockTime) MAX (time, 0)
                                         : GST_CLOCK_TIME_NONE;
}
