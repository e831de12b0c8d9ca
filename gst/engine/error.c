#include "engine/error.h"

GQuark
gv_error_quark (void)
{
  return g_quark_from_static_string ("gpuvec-error");
}

gboolean
gv_fail (GError **error, GvError code, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *message = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree gchar *valid = g_utf8_make_valid (message, -1);
  g_set_error_literal (error, GV_ERROR, (gint) code, valid);
  return FALSE;
}
