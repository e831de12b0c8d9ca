/**
 * SECTION:element-gpuvecop
 *
 * Runs a chain of arithmetic steps on vectors, audio, video or tensors.
 *
 * |[
 * gst-launch-1.0 filesrc location=b.i32 ! gpuvecop op=addinc operand=100 ! \
 *     queue ! filesink location=d.i32
 * gst-launch-1.0 filesrc location=in.wav ! wavparse ! \
 *     gpuvecop op=sgemv matrix="<<0.5,0.5>>" ! queue ! wavenc ! \
 *     filesink location=mono.wav
 * ]|
 */
#include "gstgpuvecop.h"

#include <gst/base/gstbasetransform.h>

#include "caps/caps.h"
#include "caps/forms.h"
#include "element/bundles.h"
#include "element/context.h"
#include "element/properties.h"
#include "element/queries.h"
#include "element/refusal.h"
#include "stream/bytes.h"
#include "stream/debug.h"

typedef struct {
  GstBaseTransform parent;
  GstGpuvecParts parts;
  GstGpuvecFramer framer;
  GstGpuvecBundles bundles; /* which take the place of the framer */
  guint64 output_position; /* in a segment of bytes */
  GstPadChainFunction base_chain;
} GstGpuvecOp;

typedef struct {
  GstBaseTransformClass parent;
} GstGpuvecOpClass;

G_DEFINE_TYPE (GstGpuvecOp, gst_gpuvec_op, GST_TYPE_BASE_TRANSFORM)

#define SELF(object) ((GstGpuvecOp *) (object))
#define PARENT ((GstBaseTransformClass *) gst_gpuvec_op_parent_class)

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
    gst_gpuvec_count_bytes (*output, &self->output_position);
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
  flow = PARENT->submit_input_buffer (base, is_discont, buffer);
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

  if (!ensure_caps (self))
    return FALSE;
  gst_event_copy_segment (original, &segment);
  self->framer.in_bytes = segment.format == GST_FORMAT_BYTES;
  if (segment.format != GST_FORMAT_BYTES)
    return gst_gpuvec_bundles_pass_event (
        &self->bundles, g_steal_pointer (&original));

  gst_gpuvec_scale_segment (
      gst_gpuvec_setup_scale (self->parts.setup, 0), &segment);
  self->output_position = segment.start;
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

static gboolean
src_event (GstBaseTransform *base, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    event = gst_gpuvec_scale_seek (
        gst_gpuvec_setup_scale (SELF (base)->parts.setup, 0), event);
  return event && PARENT->src_event (base, event);
}

static gboolean
sink_query (GstGpuvecOp *self, GstQuery *query)
{
  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      gst_gpuvec_query_input_caps (&self->parts, self->parent.sinkpad, query);
      return TRUE;
    case GST_QUERY_ACCEPT_CAPS:
      gst_gpuvec_query_accept_caps (&self->parts, self->parent.sinkpad, query);
      return TRUE;
    case GST_QUERY_ALLOCATION:
      return gst_gpuvec_setup_propose_allocation (self->parts.setup, query);
    case GST_QUERY_CONTEXT:
      if (gst_gpuvec_context_answer (GST_ELEMENT (self), query))
        return TRUE;
      break;
    case GST_QUERY_DRAIN:
      if (gst_gpuvec_runner_drain (self->parts.runner) != GST_FLOW_OK)
        return FALSE;
      break;
    default:
      break;
  }
  return PARENT->query (&self->parent, GST_PAD_SINK, query);
}

static gboolean
query (GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
  GstGpuvecOp *self = SELF (base);

  if (direction == GST_PAD_SINK)
    return sink_query (self, query);

  if (gst_gpuvec_query_output (&self->parts, query))
    return TRUE;
  if (gst_gpuvec_scale_handles (query))
    return gst_gpuvec_scale_query (
        gst_gpuvec_setup_scale (self->parts.setup, 0), base->sinkpad, query);
  return PARENT->query (base, direction, query) &&
      gst_gpuvec_parts_amend_answer (&self->parts, query);
}

static GstCaps *
transform_caps (GstBaseTransform *base, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) other = gst_gpuvec_setup_transform_caps (
      SELF (base)->parts.setup, direction, caps);

  return direction == GST_PAD_SINK
      ? gst_gpuvec_query_offer_output (other, filter)
      : gst_gpuvec_caps_narrow (other, filter);
}

static GstCaps *
fixate_caps (GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
    GstCaps *other)
{
  const GstGpuvecParts *parts = &SELF (base)->parts;
  g_autoptr (GError) error = NULL;
  GstCaps *fixed = gst_gpuvec_changes_choose_output (parts->changes, &error);

  gst_caps_unref (other);
  if (!fixed && gst_gpuvec_runner_plan (parts->runner)->may_convert)
    gst_gpuvec_reporter_fail (parts->reporter, error);
  return fixed ? fixed : gst_caps_new_empty ();
}

/* The runner makes the output, so the base class needs no pool. */
static gboolean
decide_allocation (GstBaseTransform *base, GstQuery *query)
{
  if (!gst_gpuvec_runner_note_allocation (SELF (base)->parts.runner, query))
    gst_base_transform_reconfigure_src (base);
  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  return TRUE;
}

static gboolean
start (GstBaseTransform *base)
{
  return gst_gpuvec_parts_start (&SELF (base)->parts);
}

static gboolean
stop (GstBaseTransform *base)
{
  gst_gpuvec_framer_reset (&SELF (base)->framer);
  gst_gpuvec_bundles_reset (&SELF (base)->bundles);
  gst_gpuvec_parts_stop (&SELF (base)->parts);
  return TRUE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY)
    gst_gpuvec_runner_set_flushing (SELF (element)->parts.runner, TRUE);
  return GST_ELEMENT_CLASS (PARENT)->change_state (element, transition);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_gpuvec_properties_set (SELF (object)->parts.properties, id, value, spec);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_gpuvec_properties_get (SELF (object)->parts.properties, id, value);
}

static void
set_array (GObject *object, const gchar *name, GBytes *bytes)
{
  gst_gpuvec_properties_set_array (
      SELF (object)->parts.properties, name, bytes);
}

static void
finalize (GObject *object)
{
  gst_gpuvec_parts_clear (&SELF (object)->parts);
  G_OBJECT_CLASS (PARENT)->finalize (object);
}

static void
gst_gpuvec_op_class_init (GstGpuvecOpClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *base_class = &klass->parent;
  g_autoptr (GstCaps) sink_caps =
      gst_gpuvec_forms_template (GST_PAD_SINK, FALSE);
  g_autoptr (GstCaps) src_caps = gst_gpuvec_forms_template (GST_PAD_SRC, FALSE);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_gpuvec_settings_install (object_class, FALSE);
  gst_gpuvec_properties_install_set_array (object_class, set_array);

  element_class->change_state = change_state;
  gst_element_class_set_static_metadata (element_class, "Vector arithmetic",
      "Filter/Effect/Audio/Video",
      "Runs a chain of arithmetic steps on a GPU or the CPU",
      "The gpuvecop authors");
  gst_element_class_add_pad_template (element_class,
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, sink_caps));
  gst_element_class_add_pad_template (element_class,
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, src_caps));

  base_class->start = start;
  base_class->stop = stop;
  base_class->query = query;
  base_class->src_event = src_event;
  base_class->transform_caps = transform_caps;
  base_class->fixate_caps = fixate_caps;
  base_class->decide_allocation = decide_allocation;
  base_class->submit_input_buffer = submit_input_buffer;
  base_class->generate_output = generate_output;
  base_class->transform = transform;
}

static void
gst_gpuvec_op_init (GstGpuvecOp *self)
{
  gst_gpuvec_parts_init (
      &self->parts, GST_ELEMENT (self), self->parent.srcpad, FALSE);
  self->bundles = (GstGpuvecBundles){&self->parent, PARENT, &self->parts};
  gst_pad_set_event_full_function (self->parent.sinkpad, sink_event_flow);
  self->base_chain = GST_PAD_CHAINFUNC (self->parent.sinkpad);
  gst_pad_set_chain_function (self->parent.sinkpad, chain);
}
