#include "engine/log.h"

static GvLogFunc log_func;

void
gv_log_set_func (GvLogFunc func)
{
  log_func = func;
}

void
gv_log_at (GvLogArea area, const gchar *file, const gchar *function, gint line,
    const gchar *format, ...)
{
  va_list arguments;

  if (!log_func)
    return;
  va_start (arguments, format);
  log_func (area, file, function, line, format, arguments);
  va_end (arguments);
}
