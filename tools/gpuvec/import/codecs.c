#include "codecs.h"

#include <gst/gst.h>

static gboolean
has_element (const gchar *name)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (name);

  return factory != NULL;
}

static const gchar *
read_path (const gchar *variable, const gchar *fallback)
{
  g_autofree gchar *versioned = g_strconcat (variable, "_1_0", NULL);
  const gchar *path = g_getenv (versioned);

  path = path ? path : g_getenv (variable);
  return path ? path : fallback;
}

/* Loads this one file, where a scan of all plugins would take seconds. */
static GstPlugin *
load_plugin (void)
{
  g_autofree gchar *path =
      g_strjoin (G_SEARCHPATH_SEPARATOR_S, read_path ("GST_PLUGIN_PATH", ""),
          read_path ("GST_PLUGIN_SYSTEM_PATH", GV_SYSTEM_PLUGINS), NULL);
  g_auto (GStrv) folders = g_strsplit (path, G_SEARCHPATH_SEPARATOR_S, -1);
  GstPlugin *plugin = NULL;

  for (gchar **folder = folders; *folder && !plugin; folder++) {
    g_autofree gchar *file = g_build_filename (*folder, "libgstva.so", NULL);

    if (**folder && g_file_test (file, G_FILE_TEST_EXISTS))
      plugin = gst_plugin_load_file (file, NULL);
  }
  return plugin;
}

const gchar *
gv_decoder_problem (void)
{
  g_autoptr (GstPlugin) plugin =
      gst_registry_find_plugin (gst_registry_get (), "va");

  if (!plugin)
    plugin = load_plugin ();
  if (!plugin)
    return "GStreamer's va plugin is missing: install gstreamer1.0-plugins-bad";
  if (!has_element (GV_DECODER))
    return "no VA device decodes H.264; an Intel GPU needs "
           "intel-media-va-driver";
  return NULL;
}

const gchar *
gv_encoder_name (void)
{
  static const gchar *const names[] = {"vah264lpenc", "vah264enc"};

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    if (has_element (names[i]))
      return names[i];
  }
  return NULL;
}
