#include "element/driver.h"

#include <math.h>

/* An absolute direct binding calls a function to copy each value, which takes
 * half as long again as its source does. */
static GstControlSource *
find_plain_source (GstControlBinding *binding)
{
  g_autoptr (GstControlSource) source = NULL;
  gboolean is_absolute = FALSE;

  if (g_str_equal (G_OBJECT_TYPE_NAME (binding), "GstDirectControlBinding"))
    g_object_get (
        binding, "absolute", &is_absolute, "control-source", &source, NULL);
  return is_absolute ? g_steal_pointer (&source) : NULL;
}

/* Only pN are controllable. A binding that gives no arrays just sets the
 * property for each buffer. */
void
gst_gpuvec_drivers_find (
    GstElement *element, GstGpuvecDriver drivers[GV_N_PARAMS])
{
  GST_OBJECT_LOCK (element);
  for (GList *link = GST_OBJECT_CAST (element)->control_bindings; link;
       link = link->next) {
    GstControlBinding *binding = link->data;
    const guint param = (guint) g_ascii_digit_value (binding->name[1]);

    if (param < GV_N_PARAMS && !gst_control_binding_is_disabled (binding) &&
        GST_CONTROL_BINDING_GET_CLASS (binding)->get_value_array)
      drivers[param] = (GstGpuvecDriver){
          gst_object_ref (binding), find_plain_source (binding)};
  }
  GST_OBJECT_UNLOCK (element);
}

void
gst_gpuvec_driver_clear (GstGpuvecDriver *driver)
{
  gst_clear_object (&driver->binding);
  gst_clear_object (&driver->source);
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
