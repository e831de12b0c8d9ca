#include "backends/cpu/cursor.h"

#include <string.h>

static inline __attribute__ ((always_inline)) void
move_sized (void *const *at, gsize n, gsize size, gboolean gathers)
{
  const GvCursor *cursor = at[1];
  const gint64 step = gv_cursor_step (cursor, 0);
  guint8 *tile = at[0];

  for (gsize u = *(const gsize *) at[2], count; n > 0; u += count, n -= count) {
    count = n;

    guint8 *start = gv_cursor_find (cursor, u, &count);
    if (step == (gint64) size) {
      memcpy (gathers ? tile : start, gathers ? start : tile, count * size);
      tile += count * size;
      continue;
    }
    for (gsize i = 0; i < count; i++, tile += size) {
      guint8 *element = start + (gint64) i * step;

      memcpy (gathers ? tile : element, gathers ? element : tile, size);
    }
  }
}

/* With a constant size, memcpy is one instruction. */
static inline __attribute__ ((always_inline)) void
move (void *const *at, gsize n, gboolean gathers)
{
  switch (((const GvCursor *) at[1])->size) {
    case 1:
      move_sized (at, n, 1, gathers);
      break;
    case 2:
      move_sized (at, n, 2, gathers);
      break;
    case 4:
      move_sized (at, n, 4, gathers);
      break;
    default:
      move_sized (at, n, 8, gathers);
  }
}

void
gv_cursor_gather (void *const *at, gsize n)
{
  move (at, n, TRUE);
}

void
gv_cursor_scatter (void *const *at, gsize n)
{
  move (at, n, FALSE);
}

void
gv_cursor_count (void *const *at, gsize n)
{
  const GvCursor *cursor = at[1];
  const GvWalk *walk = &cursor->walk;
  const GvLeg leg = walk->legs[0];
  guint8 *tile = at[0];

  for (gsize u = *(const gsize *) at[2], count; n > 0; u += count, n -= count) {
    const gint64 first = cursor->first + gv_walk_offset (walk, u, 1, 0);

    count = gv_walk_stretch (walk, u, n);
    for (gsize i = 0; i < count; i++, tile += sizeof (gint32)) {
      const gint32 index = (gint32) (first + (gint64) i * leg.step);

      memcpy (tile, &index, sizeof index);
    }
  }
}
