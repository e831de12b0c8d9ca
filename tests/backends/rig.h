/* A back end without the engine, and memfds that stand for dma-bufs. */
#pragma once

#include "engine/backend.h"
#include "gvtest.h"

/* Enough for a transfer of its own on OpenCL's upload and download lanes. */
#define GV_RIG_SIZE ((gsize) 640 << 10)

typedef struct {
  const GvBackend *backend;
  GvSession *session;
  GvCode *code;
  GvStorage *stream;
  GvTicket ticket;
} GvRig;

GvDeviceInfo gv_rig_device (const GvBackend *backend, guint index);
GvRig gv_rig_open (GvDeviceInfo device, GvMemoryMode memory);
void gv_rig_close (GvRig *rig);

/* Of GV_RIG_SIZE bytes. */
gint gv_rig_dma_buf (void);
/* How many other descriptors of the same file are open. */
guint gv_rig_duplicates (gint fd);

GvStorage *gv_rig_import (GvRig *rig, gint fd);
void gv_rig_free (GvRig *rig, GvStorage *storage);
/* The import fails with an error that has @word, and leaves no descriptor. */
void gv_rig_assert_refused (GvRig *rig, gint fd, const gchar *word);

/* Makes the code and the stream, unless that has been done. */
void gv_rig_prepare (GvRig *rig);
/* Starts a work that reads @import, or writes it. */
gboolean gv_rig_submit (GvRig *rig, GvStorage *import, gboolean write);
gboolean gv_rig_wait (GvRig *rig);
/* Kernels see what is written to the file now, and the file sees theirs. */
void gv_rig_assert_in_place (GvRig *rig, GvStorage *import, gint fd);

/* any-driver.c: what holds whatever the driver does with descriptors. Each
 * leaves no import behind. */

void gv_rig_check_bad_descriptors (GvRig *rig);
void gv_rig_check_without_standard_input (GvRig *rig);
void gv_rig_check_low_file_limit (GvRig *rig);
/* Sessions on several threads import @fd, which another thread duplicates. If
 * @shared is FALSE, each session has a dma-buf of its own. */
void gv_rig_check_threads (GvDeviceInfo device, gint fd, gboolean shared);
/* Waits until the driver has closed what it may close late. */
void gv_rig_assert_no_duplicates (gint fd);
