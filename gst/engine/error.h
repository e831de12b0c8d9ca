/* The engine's error domain. A message names the step, property or file, the
 * cause, and what to do. */
#pragma once

#include <glib.h>

#define GV_ERROR (gv_error_quark ())

typedef enum {
  GV_ERROR_SETTINGS, /* the chain or a property is wrong in itself */
  GV_ERROR_FILE, /* an operand or kernel file is missing or corrupt */
  GV_ERROR_STREAM, /* the chain and the stream do not fit each other */
  GV_ERROR_DOUBT, /* for warnings: it runs, but hardly as it was meant */
  GV_ERROR_NO_DEVICE,
  GV_ERROR_BUILD, /* the message holds the compiler's log */
  GV_ERROR_MEMORY,
  GV_ERROR_DEVICE, /* a driver call failed, or the device is lost or hung */
  GV_ERROR_FENCE, /* another device never finished with a frame */
  GV_ERROR_INTERRUPTED,
} GvError;

GQuark gv_error_quark (void);

/* Sets @error and returns FALSE. The message is made valid UTF-8, since it may
 * quote bytes from a file. */
gboolean gv_fail (GError **error, GvError code, const gchar *format, ...)
    G_GNUC_PRINTF (3, 4);
