/* An open device. Reference counted; every function is safe from any thread.
 *
 * The first failure of a submit or a wait is latched, and all later ones fail
 * with it. To go on, open the device again. */
#pragma once

#include "engine/backend.h"
#include "engine/runtime/counters.h"

typedef struct GvDevice GvDevice;

GvDevice *gv_device_open (const GvDeviceInfo *info, GvMemoryMode memory,
    GvSubmitMode submit, GError **error);
GvDevice *gv_device_ref (GvDevice *device);
/* The last reference waits for unfinished work. */
void gv_device_unref (GvDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvDevice, gv_device_unref)

const GvDeviceInfo *gv_device_info (const GvDevice *device);
/* Whether it runs plans in the caller's thread, on any memory. */
gboolean gv_device_is_host (const GvDevice *device);
/* How often the driver has been asked for memory. */
guint64 gv_device_allocations (GvDevice *device);

/* FALSE with the latched error, if there is one. */
gboolean gv_device_check (GvDevice *device, GError **error);

/* Sleeps until all work up to @ticket has finished. A device that finishes
 * nothing for 30 s, or GPUVECOP_TIMEOUT_MS, has failed. If @interrupt is not
 * NULL, setting it atomically ends the wait with GV_ERROR_INTERRUPTED. */
gboolean gv_device_wait (
    GvDevice *device, GvTicket ticket, const gint *interrupt, GError **error);
