/* Debug output of the engine and the back ends, which do not know GStreamer.
 * The plugin routes each area to a debug category. */
#pragma once

#include <glib.h>

typedef enum {
  GV_LOG_DEVICE, /* which device was chosen, and why */
  GV_LOG_PLAN, /* stages, builds and cache hits */
  GV_LOG_MEMORY, /* each allocation and copy */
  GV_N_LOG_AREAS,
} GvLogArea;

typedef void (*GvLogFunc) (GvLogArea area, const gchar *file,
    const gchar *function, gint line, const gchar *format, va_list arguments);

/* Call before any other thread uses the engine. */
void gv_log_set_func (GvLogFunc func);

void gv_log_at (GvLogArea area, const gchar *file, const gchar *function,
    gint line, const gchar *format, ...) G_GNUC_PRINTF (5, 6);

#define GV_LOG(area, ...) \
  gv_log_at (area, __FILE__, __func__, __LINE__, __VA_ARGS__)
