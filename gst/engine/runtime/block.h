/* Memory that a device can use, recycled through the device's pool.
 *
 * A block knows the last work that used it and on which side its bytes are
 * current. It keeps its device open. Every function is safe from any thread. */
#pragma once

#include "engine/runtime/device.h"

/* At least @size bytes of undefined content. */
GvBlock *gv_block_new (
    GvDevice *device, gsize size, GvStorageUse use, GError **error);
/* Bytes that only kernels read. */
GvBlock *gv_block_new_constant (
    GvDevice *device, gconstpointer contents, gsize size, GError **error);
/* The same in a stream block, which is recycled and travels with its job. */
GvBlock *gv_block_new_filled (
    GvDevice *device, gconstpointer contents, gsize size, GError **error);
/* Makes or replaces *@block, which may be NULL, if it is under @size bytes. */
gboolean gv_block_fit (GvBlock **block, GvDevice *device, gsize size,
    GvStorageUse use, GError **error);
/* Never waits: the pool holds the block back while a work still uses it. */
void gv_block_free (GvBlock *block);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvBlock, gv_block_free)

GvStorage *gv_block_storage (const GvBlock *block);

/* Waits for the device, and gives the host's address of a stream block. If the
 * device has failed it sets @error, and still gives memory, full of zeros. */
guint8 *gv_block_map (GvBlock *block, gboolean write, GError **error);
void gv_block_unmap (GvBlock *block, gboolean write);

/* Reserves a block as a work's input, so that mapping waits for the work.
 * Fails if the host has it mapped in a way that forbids that: copy it then. */
gboolean gv_block_claim (GvBlock *block);
void gv_block_unclaim (GvBlock *block);

typedef struct {
  GvBlock *block;
  gboolean written; /* all of the block that matters is replaced */
  gboolean read_back; /* if @written: the host will want it, so fetch it now */
} GvAccess;

/* Submits @commands with the transfers that they need. @accesses lists every
 * block that they touch, perhaps more than once. Returns 0 on failure. */
GvTicket gv_blocks_submit (GvDevice *device, const GvAccess *accesses,
    guint n_accesses, const GvCommand *commands, guint n_commands,
    GvCounters *counters, GError **error);
