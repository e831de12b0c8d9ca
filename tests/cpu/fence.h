/* Bytes among guard bytes, between two pages that fault. */
#pragma once

#include <glib.h>

typedef struct {
  guint8 *pages, *data;
  gsize room, size;
} Fence;

/* With room for up to @size bytes. */
Fence fence_new (gsize size);
void fence_free (const Fence *fence);

/* Puts the data, by @turn, against the last page, against the first, or at
 * some multiple of @alignment. */
void fence_place (Fence *fence, gsize size, gsize alignment, guint turn);
gboolean fence_is_intact (const Fence *fence);
