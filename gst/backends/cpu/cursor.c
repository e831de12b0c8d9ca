#include "backends/cpu/cursor.h"

#include <string.h>

/* The bytes of a register that every CPU has. */
#define BLOCK 16

/* Gathers one element for each short row, such as a gain for all channels. */
static inline __attribute__ ((always_inline)) void
repeat_sized (void *const *at, gsize n, gsize size)
{
  const GvCursor *cursor = at[1];
  const gsize width = cursor->walk.legs[0].count;
  const gint64 step = gv_cursor_step (cursor, 1);
  gsize count = n;
  const guint8 *first = gv_cursor_find (cursor, *(const gsize *) at[2], &count);
  guint8 *tile = at[0];

  for (gint64 row = 0; n > 0; row++, n -= count, count = MIN (n, width)) {
    const guint8 *end = tile + count * size;
    guint8 block[BLOCK];

#pragma GCC unroll 16
    for (gsize i = 0; i < BLOCK; i += size)
      memcpy (block + i, first + row * step, size);
    for (; end - tile >= BLOCK; tile += BLOCK)
      memcpy (tile, block, BLOCK);
    for (; tile < end; tile += size)
      memcpy (tile, block, size);
  }
}

static inline __attribute__ ((always_inline)) void
move_sized (void *const *at, gsize n, gsize size, gboolean gathers)
{
  const GvCursor *cursor = at[1];
  const gint64 step = gv_cursor_step (cursor, 0);
  guint8 *tile = at[0];

  if (gathers && step == 0 && cursor->walk.n_legs == 2) {
    repeat_sized (at, n, size);
    return;
  }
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
