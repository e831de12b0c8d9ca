/* One stream's way to its surfaces: it opens one for the device at a time, and
 * remembers what the guard has found. For the streaming thread. */
#pragma once

#include "stream/import/guard.h"

/* Starts as zeros. */
typedef struct {
  GvFrame frame; /* while a surface is open; else its kind is GV_NO_SURFACE */

  /* Private. */
  GstGpuvecSurface surface;
  GstGpuvecGuard guard;
  GError *refusal;
} GstGpuvecPort;

/* @slice has a frame of @plan's input @stream, or of its output. It stays until
 * the port is closed. A failure says why it has to be copied, and leaves the
 * port closed; it is GV_ERROR_DOUBT once, when the guard finds a difference. */
gboolean gst_gpuvec_port_open (GstGpuvecPort *port,
    const GstGpuvecSupply *supply, const GvPlan *plan, guint stream,
    const GstGpuvecSlice *slice, const gint *interrupt, GError **error);
/* Does nothing if it is closed. */
void gst_gpuvec_port_close (GstGpuvecPort *port);

/* From now on, opening fails for @reason. */
void gst_gpuvec_port_refuse (GstGpuvecPort *port, const GError *reason);
/* Ends that, unless the guard has found a difference. */
void gst_gpuvec_port_retry (GstGpuvecPort *port);
/* The end of a closed port: gives up its imports. */
void gst_gpuvec_port_clear (GstGpuvecPort *port);
