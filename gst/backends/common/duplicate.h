/* A descriptor of a dma-buf for a driver, which may or may not close it. */
#pragma once

#include "engine/error.h"

#include <sys/types.h>

typedef struct {
  gint fd; /* -1 once it is known to be closed */
  dev_t device;
  ino_t inode;
} GvDuplicate;

/* A number that a driver has closed could go to another duplicate of the same
 * dma-buf, and no check would tell. So hold this lock round the functions
 * below, and from any driver call that may close one until the next of them. */
GMutexLocker *gv_duplicates_lock (void);

/* The number is never 0, and is far from those that the process gets next. */
gboolean gv_duplicate_init (GvDuplicate *self, gint fd, GError **error);
/* Forgets the number if it no longer stands for the dma-buf. */
void gv_duplicate_check (GvDuplicate *self);
/* Closes it, unless the driver has. */
void gv_duplicate_close (GvDuplicate *self);
