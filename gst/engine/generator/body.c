#include "engine/generator/body.h"

GvBody
gv_body_new (GvRoutine *routine, guint run, gboolean fast)
{
  const guint n_ops = routine->stage->ops->len;

  return (GvBody){routine, run, fast, g_string_new (NULL), g_string_new (NULL),
      g_string_new (NULL), 0, g_new0 (GvType, n_ops), g_new0 (gboolean, n_ops),
      .values_fit = TRUE};
}

void
gv_body_clear (GvBody *body)
{
  g_string_free (body->head, TRUE);
  g_string_free (body->code, TRUE);
  g_string_free (body->tail, TRUE);
  g_free (body->held);
  g_free (body->has_words);
  g_clear_error (&body->error);
}

void
gv_body_line (GvBody *body, const gchar *format, ...)
{
  va_list arguments;

  g_string_append_printf (
      body->code, "%*s", 2 * (gint) (1 + (body->run > 1) + body->depth), "");
  va_start (arguments, format);
  g_string_append_vprintf (body->code, format, arguments);
  va_end (arguments);
  g_string_append_c (body->code, '\n');
}
