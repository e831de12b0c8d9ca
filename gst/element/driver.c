#include "element/driver.h"

#include <math.h>

static void
note_new_source (GObject *binding, GParamSpec *spec, gpointer is_stale)
{
  g_atomic_int_set ((gint *) is_stale, TRUE);
}

static void
release_flag (gpointer flag, GClosure *closure)
{
  g_atomic_rc_box_release (flag);
}

/* An absolute direct binding calls a function to copy each value, which takes
 * half as long again as its source does. */
static void
watch_plain_source (GstGpuvecDriver *driver)
{
  gboolean is_absolute = FALSE;

  if (g_str_equal (
          G_OBJECT_TYPE_NAME (driver->binding), "GstDirectControlBinding"))
    g_object_get (driver->binding, "absolute", &is_absolute, NULL);
  if (!is_absolute)
    return;

  /* The handler owns the flag, since it may run while it is disconnected. */
  driver->is_stale = g_atomic_rc_box_dup (sizeof (gint), &(gint){TRUE});
  driver->handler = g_signal_connect_data (driver->binding,
      "notify::control-source", G_CALLBACK (note_new_source),
      g_atomic_rc_box_acquire (driver->is_stale), release_flag, 0);
}

void
gst_gpuvec_driver_clear (GstGpuvecDriver *driver)
{
  if (driver->handler)
    g_signal_handler_disconnect (driver->binding, driver->handler);
  g_clear_pointer (&driver->is_stale, g_atomic_rc_box_release);
  gst_clear_object (&driver->binding);
  gst_clear_object (&driver->source);
  driver->handler = 0;
}

/* Takes @binding, which may be NULL. */
static void
replace_binding (GstGpuvecDriver *driver, GstControlBinding *binding)
{
  gst_gpuvec_driver_clear (driver);
  driver->binding = binding;
  if (binding)
    watch_plain_source (driver);
}

static void
update_source (GstGpuvecDriver *driver)
{
  if (!driver->is_stale || G_LIKELY (!g_atomic_int_get (driver->is_stale)))
    return;
  g_atomic_int_set (driver->is_stale, FALSE);
  gst_clear_object (&driver->source);
  g_object_get (driver->binding, "control-source", &driver->source, NULL);
}

/* Only pN are controllable. A binding that gives no arrays just sets the
 * property for each buffer. */
void
gst_gpuvec_drivers_update (
    GstElement *element, GstGpuvecDriver drivers[GV_N_PARAMS])
{
  GstControlBinding *found[GV_N_PARAMS] = {NULL};

  GST_OBJECT_LOCK (element);
  for (GList *link = GST_OBJECT_CAST (element)->control_bindings; link;
       link = link->next) {
    GstControlBinding *binding = link->data;
    const guint param = (guint) (binding->name[1] - '0');

    if (param >= GV_N_PARAMS || gst_control_binding_is_disabled (binding))
      continue;
    if (G_LIKELY (binding == drivers[param].binding))
      found[param] = binding;
    else if (GST_CONTROL_BINDING_GET_CLASS (binding)->get_value_array)
      found[param] = gst_object_ref (binding);
  }
  GST_OBJECT_UNLOCK (element);

  for (guint i = 0; i < GV_N_PARAMS; i++) {
    if (G_UNLIKELY (found[i] != drivers[i].binding))
      replace_binding (&drivers[i], found[i]);
    update_source (&drivers[i]);
  }
}

static gboolean
read_array (const GstGpuvecDriver *driver, GstClockTime start,
    GstClockTime interval, guint count, gdouble *values)
{
  if (driver->source)
    return gst_control_source_get_value_array (
        driver->source, start, interval, count, values);

  /* A binding passes over the places that have no value. */
  for (guint i = 0; i < count; i++)
    values[i] = NAN;
  return gst_control_binding_get_value_array (
      driver->binding, start, interval, count, values);
}

void
gst_gpuvec_driver_read (const GstGpuvecDriver *driver, GstClockTime start,
    GstClockTime interval, guint count, gdouble *values)
{
  if (read_array (driver, start, interval, count, values))
    return;

  /* A trigger source also fails an array that starts before its first point. */
  for (guint i = 0; i < count; i++) {
    if (!read_array (driver, start + i * interval, interval, 1, &values[i]))
      values[i] = NAN;
  }
}
