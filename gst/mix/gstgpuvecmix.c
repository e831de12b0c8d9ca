/**
 * SECTION:element-gpuvecmix
 *
 * Runs a chain of arithmetic steps on sink_0, with sink_1 to sink_7 as
 * operands.
 *
 * |[
 * gst-launch-1.0 gpuvecmix name=m op=addinc ! queue ! filesink location=d.i32 \
 *     filesrc location=a.i32 ! m.sink_0  filesrc location=b.i32 ! m.sink_1
 * ]|
 */
#include "mix/gstgpuvecmix.h"

#include "caps/forms.h"
#include "element/properties.h"
#include "mix/aggregate.h"
#include "mix/events.h"
#include "mix/queries.h"
#include "mix/wiring.h"

typedef struct {
  GstAggregatorClass parent;
} GstGpuvecMixClass;

G_DEFINE_TYPE (GstGpuvecMix, gst_gpuvec_mix, GST_TYPE_AGGREGATOR)

static GstPadProbeReturn
watch_output (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const GstGpuvecParts *parts = data;
  const GstEventType type = GST_EVENT_TYPE (info->data);

  if (type == GST_EVENT_FLUSH_START || type == GST_EVENT_FLUSH_STOP)
    gst_gpuvec_runner_set_flushing (
        parts->runner, type == GST_EVENT_FLUSH_START);
  /* The base class sends EOS after an error, as if the output were whole. */
  return type == GST_EVENT_EOS &&
          gst_gpuvec_reporter_has_failed (parts->reporter)
      ? GST_PAD_PROBE_DROP
      : GST_PAD_PROBE_OK;
}

static gboolean
negotiate (GstAggregator *base)
{
  GST_GPUVEC_MIX (base)->needs_caps = TRUE;
  return TRUE;
}

/* The aggregator's thread is stopped. */
static void
forget_data (GstGpuvecMix *self, gboolean with_caps)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    GstGpuvecMixPad *pad = pads.pad[slot];

    if (pad)
      gst_gpuvec_mix_pad_restart (pad);
    if (pad && with_caps) {
      gst_gpuvec_mix_pad_clear_caps (pad);
      gst_gpuvec_mix_pad_begin_stream (pad);
      g_atomic_int_set (&pad->buffers, 0);
      g_atomic_int_set (&pad->waited_us, 0);
      g_atomic_int_set (&pad->chose_early, FALSE);
      g_atomic_int_set (&pad->rewinding, FALSE);
      gst_gpuvec_mix_pad_set_repeats (pad, TRUE);
    }
  }
  self->may_time_out = FALSE;
  self->sent = (GstGpuvecByteCount){0};
  g_atomic_int_set (&self->needs_segment, TRUE);
}

static GstFlowReturn
flush (GstAggregator *base)
{
  forget_data (GST_GPUVEC_MIX (base), FALSE);
  gst_gpuvec_reporter_forget_failure (GST_GPUVEC_MIX (base)->parts.reporter);
  return GST_FLOW_OK;
}

static gboolean
start (GstAggregator *base)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);

  self->first_attempt = 0;
  self->warned_of_scale = FALSE;
  GST_OBJECT_LOCK (self);
  self->seeks = (GstGpuvecSeeks){.latest = GST_SEQNUM_INVALID,
      .passes = g_array_set_size (self->seeks.passes, 0),
      .stop = GST_CLOCK_TIME_NONE};
  GST_OBJECT_UNLOCK (self);
  return gst_gpuvec_parts_start (&self->parts);
}

static gboolean
stop (GstAggregator *base)
{
  GstGpuvecMix *self = GST_GPUVEC_MIX (base);

  gst_gpuvec_parts_stop (&self->parts);
  gst_gpuvec_mix_stop_watching (self);
  forget_data (self, TRUE);
  gst_clear_tag_list (&self->tags);
  return TRUE;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY)
    gst_gpuvec_runner_set_flushing (
        GST_GPUVEC_MIX (element)->parts.runner, TRUE);
  return GST_ELEMENT_CLASS (gst_gpuvec_mix_parent_class)
      ->change_state (element, transition);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gst_gpuvec_properties_set (
      GST_GPUVEC_MIX (object)->parts.properties, id, value, spec);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gst_gpuvec_properties_get (
      GST_GPUVEC_MIX (object)->parts.properties, id, value);
}

static void
set_array (GObject *object, const gchar *name, GBytes *bytes)
{
  gst_gpuvec_properties_set_array (
      GST_GPUVEC_MIX (object)->parts.properties, name, bytes);
}

static void
finalize (GObject *object)
{
  gst_gpuvec_mix_stop_watching (GST_GPUVEC_MIX (object));
  gst_gpuvec_parts_clear (&GST_GPUVEC_MIX (object)->parts);
  g_array_unref (GST_GPUVEC_MIX (object)->seeks.passes);
  g_mutex_clear (&GST_GPUVEC_MIX (object)->pass_lock);
  G_OBJECT_CLASS (gst_gpuvec_mix_parent_class)->finalize (object);
}

static void
gst_gpuvec_mix_class_init (GstGpuvecMixClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *base_class = &klass->parent;
  g_autoptr (GstCaps) sink_caps =
      gst_gpuvec_forms_template (GST_PAD_SINK, TRUE);
  g_autoptr (GstCaps) src_caps = gst_gpuvec_forms_template (GST_PAD_SRC, TRUE);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  gst_gpuvec_settings_install (object_class, TRUE);
  gst_gpuvec_properties_install_set_array (object_class, set_array);

  element_class->change_state = change_state;
  gst_element_class_set_static_metadata (element_class,
      "Vector arithmetic between streams", "Filter/Editor/Audio/Video",
      "Runs a chain of arithmetic steps on several streams, on a GPU or the "
      "CPU",
      "The gpuvecop authors");
  gst_element_class_add_pad_template (element_class,
      gst_pad_template_new_with_gtype ("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST,
          sink_caps, gst_gpuvec_mix_pad_get_type ()));
  gst_element_class_add_pad_template (element_class,
      gst_pad_template_new_with_gtype ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
          src_caps, GST_TYPE_AGGREGATOR_PAD));

  base_class->start = start;
  base_class->stop = stop;
  base_class->flush = flush;
  base_class->negotiate = negotiate;
  base_class->create_new_pad = gst_gpuvec_mix_create_pad;
  base_class->aggregate = gst_gpuvec_mix_aggregate;
  base_class->get_next_time = gst_gpuvec_mix_next_time;
  gst_gpuvec_mix_install_events (base_class);
  gst_gpuvec_mix_install_queries (base_class);
}

static void
gst_gpuvec_mix_init (GstGpuvecMix *self)
{
  gst_gpuvec_parts_init (
      &self->parts, GST_ELEMENT (self), self->parent.srcpad, TRUE);
  self->needs_segment = TRUE;
  self->seeks.passes = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_mutex_init (&self->pass_lock);
  gst_pad_add_probe (self->parent.srcpad,
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH,
      watch_output, &self->parts, NULL);
}
