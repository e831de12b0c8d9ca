/* dma-bufs from vgem, the kernel's driver that lets a test play the device that
 * writes or reads them. */
#pragma once

#include <glib.h>

typedef struct {
  int fd; /* the dma-buf */
  guint32 handle;
  guint8 *data; /* access to this waits for no fence */
  gsize size;
} VgemBuffer;

typedef enum {
  VGEM_READER,
  VGEM_WRITER
} VgemRole;

void vgem_buffer_init (VgemBuffer *buffer, gsize size);
void vgem_buffer_clear (VgemBuffer *buffer);

guint32 vgem_attach_fence (const VgemBuffer *buffer, VgemRole role);
/* The kernel signals a fence by itself after 10 s. That fails the test here, so
 * whatever happened before this call did so while the fence was pending. */
void vgem_signal_fence (guint32 fence);
