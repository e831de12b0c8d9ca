#include "reasons.h"

#include <gst/gst.h>
#include <string.h>

static GData *reasons;

static void
note_reason (GstDebugCategory *category, GstDebugLevel level, const gchar *file,
    const gchar *function, gint line, GObject *object, GstDebugMessage *message,
    gpointer unused)
{
  const gchar *text = gst_debug_message_get (message);

  if (g_getenv ("GST_DEBUG"))
    gst_debug_log_default (
        category, level, file, function, line, object, message, NULL);
  if (!g_str_equal (gst_debug_category_get_name (category), "gpuvec-memory") ||
      !g_str_has_prefix (text, "copying "))
    return;

  g_auto (GStrv) parts = g_strsplit (text + strlen ("copying "), ": ", 2);
  if (parts[1])
    g_datalist_set_data (
        &reasons, parts[0], (gpointer) g_intern_string (parts[1]));
}

/* Before GStreamer has a list of log functions, since each change leaks it. */
__attribute__ ((constructor)) static void
replace_log_function (void)
{
  gst_debug_remove_log_function (gst_debug_log_default);
  gst_debug_add_log_function (note_reason, NULL, NULL);
}

void
watch_reasons (void)
{
  g_datalist_clear (&reasons);
  gst_debug_set_threshold_for_name ("gpuvec-memory", GST_LEVEL_DEBUG);
}

const gchar *
reason_for (const gchar *stream)
{
  return g_datalist_get_data (&reasons, stream);
}
