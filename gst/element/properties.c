#include "element/properties.h"

#include <string.h>

#include "stream/debug.h"

struct GstGpuvecProperties {
  GstElement *element;
  GstGpuvecStats *stats;

  /* Under the object lock. */
  GstGpuvecSettings settings;
  guint serial;
  gboolean device_changed;
  gboolean streaming;
  gint is_touched; /* since the last buffer; also read without the lock */
};

GstGpuvecProperties *
gst_gpuvec_properties_new (GstElement *element, GstGpuvecStats *stats)
{
  GstGpuvecProperties *self = g_new0 (GstGpuvecProperties, 1);

  self->element = element;
  self->stats = stats;
  gst_gpuvec_settings_init (&self->settings);
  return self;
}

void
gst_gpuvec_properties_free (GstGpuvecProperties *self)
{
  gst_gpuvec_settings_clear (&self->settings);
  g_free (self);
}

void
gst_gpuvec_properties_set (
    GstGpuvecProperties *self, guint id, const GValue *value, GParamSpec *spec)
{
  const gboolean is_fixed = id >= GST_GPUVEC_PROP_TYPE;

  GST_OBJECT_LOCK (self->element);
  const gboolean too_late = is_fixed && self->streaming;

  gst_gpuvec_settings_set (&self->settings, id, value);
  if (id < GST_GPUVEC_PROP_P0 || (is_fixed && !too_late))
    self->serial++;
  g_atomic_int_set (&self->is_touched, TRUE);
  self->device_changed |= id >= GST_GPUVEC_PROP_BACKEND;
  GST_OBJECT_UNLOCK (self->element);

  if (too_late)
    gst_gpuvec_warn (self->element,
        "the `%s` property cannot change while a stream runs; it takes effect "
        "after the element has been in READY",
        spec->name);
}

void
gst_gpuvec_properties_get (GstGpuvecProperties *self, guint id, GValue *value)
{
  if (id == GST_GPUVEC_PROP_STATS) {
    g_value_take_boxed (value, gst_gpuvec_stats_to_structure (self->stats));
  } else if (id == GST_GPUVEC_PROP_DEVICE_NAME) {
    g_value_take_string (value, gst_gpuvec_stats_device_name (self->stats));
  } else {
    GST_OBJECT_LOCK (self->element);
    gst_gpuvec_settings_get (&self->settings, id, value);
    GST_OBJECT_UNLOCK (self->element);
  }
}

void
gst_gpuvec_properties_install_set_array (GObjectClass *klass,
    void (*handler) (GObject *element, const gchar *name, GBytes *bytes))
{
  g_signal_new_class_handler ("set-array", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION, G_CALLBACK (handler), NULL, NULL,
      NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_BYTES);
}

void
gst_gpuvec_properties_set_array (
    GstGpuvecProperties *self, const gchar *name, GBytes *bytes)
{
  if (!name || !*name || *name == '@') {
    gst_gpuvec_warn (self->element,
        "set-array needs a name, without the @ that it has in op; the array "
        "is not set");
    return;
  }

  GST_OBJECT_LOCK (self->element);
  /* So that the application's free function does not run under the lock. */
  g_autoptr (GHashTable) before =
      self->settings.arrays ? g_hash_table_ref (self->settings.arrays) : NULL;
  gst_gpuvec_settings_set_array (&self->settings, name, bytes);
  self->serial++;
  g_atomic_int_set (&self->is_touched, TRUE);
  GST_OBJECT_UNLOCK (self->element);
}

void
gst_gpuvec_properties_set_streaming (
    GstGpuvecProperties *self, gboolean streaming)
{
  GST_OBJECT_LOCK (self->element);
  self->streaming = streaming;
  GST_OBJECT_UNLOCK (self->element);
}

gboolean
gst_gpuvec_properties_is_streaming (GstGpuvecProperties *self)
{
  GST_OBJECT_LOCK (self->element);
  const gboolean streaming = self->streaming;
  GST_OBJECT_UNLOCK (self->element);
  return streaming;
}

gboolean
gst_gpuvec_properties_take_device_change (GstGpuvecProperties *self)
{
  GST_OBJECT_LOCK (self->element);
  const gboolean changed = self->device_changed;
  self->device_changed = FALSE;
  GST_OBJECT_UNLOCK (self->element);
  return changed;
}

guint
gst_gpuvec_properties_serial (GstGpuvecProperties *self)
{
  GST_OBJECT_LOCK (self->element);
  const guint serial = self->serial;
  GST_OBJECT_UNLOCK (self->element);
  return serial;
}

guint
gst_gpuvec_properties_copy (
    GstGpuvecProperties *self, GstGpuvecSettings *settings)
{
  GST_OBJECT_LOCK (self->element);
  const guint serial = self->serial;
  gst_gpuvec_settings_copy (settings, &self->settings);
  GST_OBJECT_UNLOCK (self->element);
  return serial;
}

gboolean
gst_gpuvec_properties_are_at_rest (GstGpuvecProperties *self)
{
  return !g_atomic_int_get (&self->is_touched) &&
      !g_atomic_pointer_get (
          &GST_OBJECT_CAST (self->element)->control_bindings);
}

guint
gst_gpuvec_properties_sample (GstGpuvecProperties *self,
    const GstSegment *segment, GstClockTime pts, GstGpuvecControls *controls)
{
  GstObject *object = GST_OBJECT_CAST (self->element);

  GST_OBJECT_LOCK (object);
  *controls = self->settings.controls;
  if (segment)
    g_atomic_int_set (&self->is_touched, FALSE);
  if (object->control_bindings && segment &&
      segment->format == GST_FORMAT_TIME) {
    const GstClockTime time =
        gst_segment_to_stream_time (segment, GST_FORMAT_TIME, pts);

    GST_OBJECT_UNLOCK (object);
    if (GST_CLOCK_TIME_IS_VALID (time))
      gst_object_sync_values (object, time);
    GST_OBJECT_LOCK (object);

    const GstGpuvecControls before = *controls;
    *controls = self->settings.controls;
    controls->is_synced = TRUE;
    memcpy (controls->unsynced, before.params, sizeof before.params);
  }
  const guint serial = self->serial;
  GST_OBJECT_UNLOCK (object);
  return serial;
}
