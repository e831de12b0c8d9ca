/* What the va plugin asks of libgudev. The node is the only device, so a real
 * GPU is never opened. */
#include "node.h"

#include <glib-object.h>

INTERPOSED GObject *g_udev_client_new (const gchar *const *subsystems);
INTERPOSED GList *g_udev_client_query_by_subsystem (
    GObject *client, const gchar *subsystem);
INTERPOSED const gchar *g_udev_device_get_device_file (GObject *device);
INTERPOSED const gchar *g_udev_device_get_name (GObject *device);

GObject *
g_udev_client_new (const gchar *const *subsystems)
{
  return g_object_new (G_TYPE_OBJECT, NULL);
}

GList *
g_udev_client_query_by_subsystem (GObject *client, const gchar *subsystem)
{
  if (g_strcmp0 (subsystem, "drm") != 0)
    return NULL;
  return g_list_append (NULL, g_object_new (G_TYPE_OBJECT, NULL));
}

const gchar *
g_udev_device_get_device_file (GObject *device)
{
  return g_getenv ("GPUVEC_TEST_VA_NODE");
}

const gchar *
g_udev_device_get_name (GObject *device)
{
  return "renderD128";
}
