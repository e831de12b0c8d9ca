#include "op/flow.h"

#include "caps/caps.h"
#include "caps/forms.h"
#include "element/refusal.h"
#include "stream/bytes.h"

static GstFlowReturn
run_items (GstGpuvecOp *self, GstBuffer **output)
{
  GstGpuvecRunner *runner = self->parts.runner;
  GstGpuvecSlice slices[GV_MAX_INPUTS];
  GstFlowReturn flow = GST_FLOW_OK;

  for (*output = NULL; !*output && flow == GST_FLOW_OK;) {
    const gboolean has_backlog = gst_gpuvec_runner_has_backlog (runner);

    if (!has_backlog && self->framer.items == 0)
      return GST_FLOW_OK;
    flow = gst_gpuvec_parts_make_output (&self->parts, &self->framer, slices,
        has_backlog ? 0
                    : MIN (self->framer.items,
                          gst_gpuvec_follower_max_items (self->parts.follower)),
        output);
  }
  return flow == GST_FLOW_OK
      ? gst_gpuvec_parts_post_result (
            &self->parts, &self->parent.segment, self->framer.rate, output)
      : flow;
}

static GstFlowReturn
generate_output (GstBaseTransform *base, GstBuffer **output)
{
  GstGpuvecOp *self = SELF (base);
  const GstFlowReturn flow = base->queued_buf
      ? gst_gpuvec_bundles_run (
            &self->bundles, g_steal_pointer (&base->queued_buf), output)
      : run_items (self, output);

  if (*output && base->segment.format == GST_FORMAT_BYTES)
    gst_gpuvec_count_bytes (*output, &self->sent.position);
  return flow;
}

/* Items stay behind when downstream refuses a part of a buffer. */
static void
drop_unsent_items (GstGpuvecOp *self)
{
  if (G_UNLIKELY (self->framer.items))
    gst_buffer_unref (
        gst_gpuvec_framer_take (&self->framer, self->framer.items, NULL)
            .buffer);
}

/* Outside the base class's loop. What downstream refuses is no failure here. */
static gboolean
push_all (GstGpuvecOp *self)
{
  GstBuffer *output;

  do {
    if (generate_output (&self->parent, &output) != GST_FLOW_OK)
      return FALSE;
  } while (output && gst_pad_push (self->parent.srcpad, output) == GST_FLOW_OK);
  return TRUE;
}

/* Pushes the frames that waited to know where their items end. */
static gboolean
finish_frames (GstGpuvecOp *self)
{
  gst_gpuvec_runner_end (self->parts.runner);
  return push_all (self);
}

/* Ends the current run of bytes, and pushes what `partial` makes of its tail.
 */
static gboolean
finish_bytes (GstGpuvecOp *self)
{
  /* If downstream has stopped the stream, it ends wherever a buffer did. */
  if (gst_pad_get_last_flow_return (self->parent.srcpad) != GST_FLOW_OK)
    gst_gpuvec_framer_reset (&self->framer);
  drop_unsent_items (self);
  return gst_gpuvec_framer_finish (&self->framer) == GST_FLOW_OK &&
      push_all (self) && finish_frames (self);
}

/* filesrc sends no caps, which the base class takes as not negotiated. */
static gboolean
ensure_caps (GstGpuvecOp *self)
{
  if (G_LIKELY (gst_gpuvec_runner_plan (self->parts.runner)) ||
      self->bundles.caps)
    return TRUE;
  if (gst_gpuvec_reporter_has_failed (self->parts.reporter))
    return FALSE;

  g_autoptr (GstCaps) untyped = gst_caps_new_empty_simple (GST_GPUVEC_UNTYPED);
  return gst_pad_send_event (
      self->parent.sinkpad, gst_event_new_caps (untyped));
}

static GstFlowReturn
admit (GstGpuvecOp *self, GstBuffer *buffer)
{
  const gboolean negotiated = ensure_caps (self);

  if (G_UNLIKELY (gst_gpuvec_reporter_has_failed (self->parts.reporter)))
    return GST_FLOW_ERROR;
  if (!negotiated)
    return GST_FLOW_FLUSHING;

  const GstFlowReturn flow = gst_gpuvec_bundles_admit (&self->bundles, buffer);
  if (flow != GST_FLOW_OK)
    return flow;
  if (gst_gpuvec_changes_update (self->parts.changes, &self->parent.segment,
          GST_BUFFER_PTS (buffer)) == GST_GPUVEC_CHANGED_OUTPUT)
    gst_base_transform_reconfigure_src (&self->parent);
  return GST_FLOW_OK;
}

static GstFlowReturn
submit_input_buffer (
    GstBaseTransform *base, gboolean is_discont, GstBuffer *buffer)
{
  GstGpuvecOp *self = SELF (base);
  /* @is_discont stays set until there is output, which frames may delay. */
  const gboolean breaks_off = GST_BUFFER_IS_DISCONT (buffer);
  GstFlowReturn flow = GST_FLOW_OK;

  drop_unsent_items (self);
  if (breaks_off && !finish_frames (self))
    flow = gst_gpuvec_runner_is_flushing (self->parts.runner)
        ? GST_FLOW_FLUSHING
        : GST_FLOW_ERROR;
  if (flow == GST_FLOW_OK)
    flow = admit (self, buffer);
  if (flow != GST_FLOW_OK) {
    gst_buffer_unref (buffer);
    return flow;
  }
  flow =
      self->bundles.base_class->submit_input_buffer (base, is_discont, buffer);
  if (breaks_off || flow == GST_BASE_TRANSFORM_FLOW_DROPPED)
    gst_gpuvec_runner_note_discont (self->parts.runner);
  if (flow != GST_FLOW_OK || !base->queued_buf || self->bundles.caps)
    return flow;
  return gst_gpuvec_framer_push (
      &self->framer, g_steal_pointer (&base->queued_buf));
}

/* Never called, but without it the base class starts in passthrough. */
static GstFlowReturn
transform (GstBaseTransform *base, GstBuffer *input, GstBuffer *output)
{
  return GST_FLOW_NOT_SUPPORTED;
}

static gboolean
take_caps (GstGpuvecOp *self, GstEvent *event)
{
  const GstGpuvecInputCaps *current =
      gst_gpuvec_setup_inputs (self->parts.setup);
  GstGpuvecInputCaps inputs = {.present = 1};
  GvLayout layout;

  gst_event_parse_caps (event, &inputs.caps[0]);
  if (gst_gpuvec_caps_are_bundles (inputs.caps[0]))
    return finish_bytes (self) &&
        gst_gpuvec_bundles_take_caps (&self->bundles, inputs.caps[0]);
  gst_gpuvec_bundles_end (&self->bundles);
  if (current && gst_caps_is_equal (inputs.caps[0], current->caps[0]))
    return TRUE;

  const gboolean same_items =
      gst_gpuvec_caps_to_layout (inputs.caps[0], &layout, NULL) &&
      gv_layout_equal (&layout, &self->framer.layout);
  if ((!same_items && !finish_bytes (self)) ||
      !gst_gpuvec_changes_configure (self->parts.changes, &inputs))
    return FALSE;
  return gst_gpuvec_setup_configure_framer (self->parts.setup, &self->framer, 0,
             self->parent.sinkpad) == GST_FLOW_OK;
}

static gboolean
forward_segment (GstGpuvecOp *self, GstEvent *event)
{
  g_autoptr (GstEvent) original = event;
  GstSegment segment;

  if (!ensure_caps (self) ||
      (gst_gpuvec_segment_is_new (event, &self->parent.segment) &&
          !finish_frames (self)))
    return FALSE;
  gst_event_copy_segment (original, &segment);
  self->framer.in_bytes = segment.format == GST_FORMAT_BYTES;
  if (segment.format != GST_FORMAT_BYTES)
    return gst_gpuvec_bundles_pass_event (
        &self->bundles, g_steal_pointer (&original));

  gst_gpuvec_scale_segment (
      gst_gpuvec_setup_scale (self->parts.setup, 0), &self->sent, &segment);
  self->sent.position = segment.start;
  event = gst_event_new_segment (&segment);
  gst_event_set_seqnum (event, gst_event_get_seqnum (original));
  return gst_gpuvec_bundles_pass_event (&self->bundles, event);
}

static gboolean
sink_event (GstBaseTransform *base, GstEvent *event)
{
  GstGpuvecOp *self = SELF (base);
  gboolean passes = TRUE;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
      gst_gpuvec_runner_set_flushing (self->parts.runner, TRUE);
      break;
    case GST_EVENT_FLUSH_STOP:
      self->sent = (GstGpuvecByteCount){0};
      gst_gpuvec_framer_reset (&self->framer);
      gst_gpuvec_runner_set_flushing (self->parts.runner, FALSE);
      gst_gpuvec_reporter_forget_failure (self->parts.reporter);
      break;
    case GST_EVENT_STREAM_START:
      passes = finish_bytes (self);
      gst_gpuvec_runner_restart (self->parts.runner);
      break;
    case GST_EVENT_CAPS:
      passes = take_caps (self, event);
      break;
    case GST_EVENT_SEGMENT:
      return forward_segment (self, event);
    case GST_EVENT_EOS:
      gst_gpuvec_changes_give_up (self->parts.changes);
      gst_gpuvec_explain_end (&self->parts, base->sinkpad);
      G_GNUC_FALLTHROUGH;
    case GST_EVENT_SEGMENT_DONE:
      passes = finish_bytes (self) &&
          gst_gpuvec_runner_drain (self->parts.runner) == GST_FLOW_OK;
      break;
    default:
      break;
  }
  if (passes)
    return gst_gpuvec_bundles_pass_event (&self->bundles, event);
  gst_event_unref (event);
  return FALSE;
}

/* The base class can only say that an event failed, which upstream reports as
 * an error even if a flush or a stop was the cause. */
static GstFlowReturn
sink_event_flow (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstGpuvecOp *self = SELF (parent);
  const gboolean is_caps = GST_EVENT_TYPE (event) == GST_EVENT_CAPS;

  if (sink_event (&self->parent, event))
    return GST_FLOW_OK;
  if (gst_gpuvec_runner_is_flushing (self->parts.runner))
    return GST_FLOW_FLUSHING;
  return is_caps ? GST_FLOW_NOT_NEGOTIATED : GST_FLOW_ERROR;
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstGpuvecOp *self = SELF (parent);
  const GstFlowReturn flow = self->base_chain (pad, parent, buffer);

  if (G_UNLIKELY (flow == GST_FLOW_NOT_NEGOTIATED))
    gst_gpuvec_explain_output (&self->parts);
  return flow;
}

void
gst_gpuvec_op_install_flow (GstBaseTransformClass *klass)
{
  klass->submit_input_buffer = submit_input_buffer;
  klass->generate_output = generate_output;
  klass->transform = transform;
}

void
gst_gpuvec_op_init_flow (GstGpuvecOp *self)
{
  self->bundles = (GstGpuvecBundles){&self->parent, PARENT, &self->parts};
  gst_pad_set_event_full_function (self->parent.sinkpad, sink_event_flow);
  self->base_chain = GST_PAD_CHAINFUNC (self->parent.sinkpad);
  gst_pad_set_chain_function (self->parent.sinkpad, chain);
}

void
gst_gpuvec_op_reset_flow (GstGpuvecOp *self)
{
  self->sent = (GstGpuvecByteCount){0};
  gst_gpuvec_framer_reset (&self->framer);
  gst_gpuvec_bundles_reset (&self->bundles);
}
