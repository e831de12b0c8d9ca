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

#include "caps/caps.h"
#include "caps/forms.h"
#include "element/answers.h"
#include "element/context.h"
#include "element/properties.h"
#include "element/queries.h"
#include "op/flow.h"
#include "stream/bytes.h"

typedef struct {
  GstBaseTransformClass parent;
} GstGpuvecOpClass;

G_DEFINE_TYPE (GstGpuvecOp, gst_gpuvec_op, GST_TYPE_BASE_TRANSFORM)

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
  gst_gpuvec_op_reset_flow (SELF (base));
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
  gst_gpuvec_op_install_flow (base_class);
}

static void
gst_gpuvec_op_init (GstGpuvecOp *self)
{
  gst_gpuvec_parts_init (
      &self->parts, GST_ELEMENT (self), self->parent.srcpad, FALSE);
  gst_gpuvec_op_init_flow (self);
}
