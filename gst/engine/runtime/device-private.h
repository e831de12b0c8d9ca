/* What the engine's files share about a device. Functions that end in _locked
 * need the device's lock. */
#pragma once

#include "engine/runtime/device.h"

struct GvDevice {
  GvDeviceInfo info;
  GvMemoryMode memory;
  GvSubmitMode submit;
  GvSession *session;
  gint64 timeout_us;

  GMutex compile_lock; /* taken before @lock */

  GMutex lock; /* guards the session, the fields below and all blocks */
  GCond unclaimed;
  GvTicket submitted, finished;
  gint64 last_probe;
  GCond closing;
  GThread *watcher; /* while the device is open, if it hides kills */
  GError *failure;
  guint64 allocations;
  GQueue idle_blocks; /* the most recently freed first */
  guint64 idle_bytes;
  GQueue spent_constants;
  GQueue imports;
  GQueue modules; /* the most recently used first */
  GArray *uploads, *downloads; /* of GvRange, for the work being submitted */

  /* Set by the pool, the imports and the module cache once they hold something,
   * which these give back to the driver as the device closes. */
  void (*clear_pool) (GvDevice *device);
  void (*clear_imports) (GvDevice *device);
  void (*clear_modules) (GvDevice *device);
};

/* Drivers fail if threads race their first calls. */
G_LOCK_EXTERN (gv_drivers);

gboolean gv_device_check_locked (GvDevice *device, GError **error);
/* Gives @work its ticket and starts it. */
gboolean gv_device_submit_locked (
    GvDevice *device, GvWork *work, GError **error);
/* Whether the driver has no more use for what @ticket's work touched. */
gboolean gv_device_is_past_locked (const GvDevice *device, GvTicket ticket);
/* Waits for all that has been submitted. */
gboolean gv_device_finish (GvDevice *device, GError **error);
