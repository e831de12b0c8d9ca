/* The end of a stream in one piece of device memory, to which each job adds.
 *
 * What is kept moves back to the start only once it has left its own length
 * behind. So a deep history costs at most one copy of each item. */
#pragma once

#include "engine/runtime/block.h"

/* All is in bytes. An empty one is all zeros. */
typedef struct {
  GvBlock *block;
  gsize end;
  gsize filled; /* before @end; lowering it forgets the oldest */
} GvQueue;

/* The copies that the next job has to make before it writes to its queues. */
typedef struct {
  GvDevice *device;
  GvCounters *counters;
  guint section; /* of those that are added now */
  GArray *carries;
  GPtrArray *sources; /* blocks that nothing but these needs any more */
} GvCopies;

typedef struct {
  gsize kept; /* before the new bytes */
  gboolean starts_as_zeros; /* else those that it never had are undefined */
  gsize added;
  gsize before, after; /* the new bytes: memory that must be there */
} GvAddition;

void gv_queue_clear (GvQueue *self);

/* Moves the end past the new bytes. */
gboolean gv_queue_add (GvQueue *self, const GvAddition *addition,
    GvCopies *copies, GError **error);
/* Gives what is filled another type, other than f16. It waits for the device.
 */
gboolean gv_queue_convert (
    GvQueue *self, GvType from, GvType to, GvCopies *copies, GError **error);
/* The byte @distance before the end. */
GvView gv_queue_view (const GvQueue *self, gsize distance);
