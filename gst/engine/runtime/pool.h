/* Where blocks come from and go back to. Any thread; a block's fields are under
 * its device's lock. */
#pragma once

#include "engine/runtime/device.h"

typedef struct GvBlock GvBlock;

struct GvBlock {
  GList link;
  GvDevice *device;
  GvStorage *storage;
  GvStorageUse use;
  gboolean constant;
  gsize size;

  GvTicket last_use;
  GvTicket last_change; /* of what the host sees */
  gboolean host_stale, device_stale; /* of mirrored storage */
  guint readers, writers, claims;
  GvCounters *writer; /* is charged for a late download */
  guint8 *zeros; /* stands in for a result that was lost */
};

/* A block that keeps its device open; a constant if there are @contents. */
GvBlock *gv_pool_acquire (GvDevice *device, gsize size, GvStorageUse use,
    gconstpointer contents, GError **error);
/* Never waits. */
void gv_pool_release (GvBlock *block);
