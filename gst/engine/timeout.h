/* How long a device may finish nothing before it counts as hung. */
#pragma once

#include <glib.h>

#define GV_TIMEOUT_VARIABLE "GPUVECOP_TIMEOUT_MS"
#define GV_DEFAULT_TIMEOUT_MS 30000

static inline gint64
gv_timeout_us (void)
{
  const gchar *text = g_getenv (GV_TIMEOUT_VARIABLE);
  gint64 ms;

  if (!text || !g_ascii_string_to_signed (text, 10, 1, G_MAXINT, &ms, NULL))
    ms = GV_DEFAULT_TIMEOUT_MS;
  return ms * G_TIME_SPAN_MILLISECOND;
}
