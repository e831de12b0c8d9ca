#include "element/inputs.h"

GstPad *
gst_gpuvec_input_pad (GstElement *element, guint slot)
{
  g_autofree gchar *name = g_strdup_printf ("sink_%u", slot);
  GstPad *pad = gst_element_get_static_pad (element, name);

  return pad || slot > 0 ? pad : gst_element_get_static_pad (element, "sink");
}
