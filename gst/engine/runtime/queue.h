/* The end of a stream in one piece of device memory, to which each job adds.
 *
 * What is kept moves back to the start only once it has left its own length
 * behind. So a deep history costs at most one copy of each item. */
#pragma once

#include "engine/runtime/block.h"

/* It starts as zeros. All is in bytes. */
typedef struct {
  GvBlock *block;
  gsize end;
  gsize filled; /* before @end; 0 forgets them */

  GvBlock *retired, *zeros; /* what the latest copies read */
} GvQueue;

typedef struct {
  gsize kept; /* before the new bytes */
  gboolean starts_as_zeros; /* else those that it never had are undefined */
  gsize added;
  gsize before, after; /* the new bytes: memory that must be there */
  guint section; /* for the copies */
} GvAddition;

void gv_queue_clear (GvQueue *self);

/* Moves the end past the new bytes. The job has to make the copies that this
 * appends to @carries before it writes them. */
gboolean gv_queue_add (GvQueue *self, GvDevice *device,
    const GvAddition *addition, GArray *carries, GError **error);
/* The byte @distance before the end. */
GvView gv_queue_view (const GvQueue *self, gsize distance);
