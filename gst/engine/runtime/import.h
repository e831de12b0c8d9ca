/* Blocks over dma-bufs. A device has one for each, whichever descriptor names
 * it, and counts its users. Only kernels touch them, and they need no claim.
 * Safe from any thread. */
#pragma once

#include "engine/runtime/block.h"

/* @fd is not empty, and stays the caller's. The block keeps its device open. */
GvBlock *gv_import_get (GvDevice *device, gint fd, GError **error);
GvBlock *gv_import_ref (GvBlock *block);
/* Never waits: the device keeps the block while a work still uses it. */
void gv_import_unref (GvBlock *block);
