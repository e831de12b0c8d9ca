#include "backends/cpu/band.h"

#include <string.h>

#define CACHE_LINE 64
/* Shorter columns stay in the nearest cache anyway. */
#define MIN_LENGTH 64
#define MAX_BYTES ((gsize) 1 << 20)
/* Rows that are read together, and how far ahead they are asked for. */
#define BLOCK 8
#define AHEAD 16

typedef struct {
  GvCursor cursor;
  const GvSpot *spot;
  guint8 *room;
  gsize pitch; /* from a column to the next, in the room */
  gsize first, end; /* the columns that it holds */
  guint64 run; /* in which it fetched them */
} Band;

static gsize
count_columns (const GvCursor *cursor)
{
  return CACHE_LINE / (gsize) (ABS (cursor->walk.legs[1].step) * cursor->size);
}

gboolean
gv_band_suits (const GvCursor *cursor)
{
  const GvLeg *down = &cursor->walk.legs[0], *across = down + 1;

  return cursor->walk.n_legs > 1 && down->count >= MIN_LENGTH &&
      (down->row_step != 0 || ABS (down->step) * cursor->size >= CACHE_LINE) &&
      across->count > 0 && across->row_step == 0 && across->step != 0 &&
      count_columns (cursor) > 1 && down->count <= MAX_BYTES / CACHE_LINE;
}

static inline __attribute__ ((always_inline)) void
fetch_sized (const Band *self, const guint8 *from, gsize size)
{
  const gint64 down = gv_cursor_step (&self->cursor, 0);
  const gint64 across = gv_cursor_step (&self->cursor, 1);
  const gsize length = self->cursor.walk.legs[0].count, pitch = self->pitch;
  const gint64 n_columns = (gint64) (self->end - self->first);

  /* The last block may overlap the one before. */
  for (gsize next = 0; next < length; next += BLOCK) {
    const gsize row = MIN (next, length - BLOCK);
    const guint8 *block = from + (gint64) row * down;
    guint8 *to = self->room + row * size;

    for (gint64 i = AHEAD; i < AHEAD + BLOCK; i++) {
      const guintptr ahead = (guintptr) block + (guintptr) (i * down);

      __builtin_prefetch ((gpointer) ahead);
      __builtin_prefetch (
          (gpointer) (ahead + (guintptr) ((n_columns - 1) * across)));
    }
    for (gint64 column = 0; column < n_columns; column++, to += pitch) {
#pragma GCC unroll 8
      for (gint64 i = 0; i < BLOCK; i++)
        memcpy (
            to + i * (gint64) size, block + i * down + column * across, size);
    }
  }
}

static void
fetch (Band *self, gsize column)
{
  const GvCursor *cursor = &self->cursor;
  const gsize width = cursor->walk.legs[1].count;
  gsize one = 1;
  const guint8 *from =
      gv_cursor_find (cursor, column * cursor->walk.legs[0].count, &one);

  self->first = column;
  self->end = column + MIN (count_columns (cursor), width - column % width);
  self->run = self->spot->run;
  /* With a constant size, memcpy is one instruction. */
  if (cursor->size == 1)
    fetch_sized (self, from, 1);
  else if (cursor->size == 2)
    fetch_sized (self, from, 2);
  else if (cursor->size == 4)
    fetch_sized (self, from, 4);
  else
    fetch_sized (self, from, 8);
}

static void
load (void *const *at, gsize n)
{
  Band *self = at[1];
  const gsize length = self->cursor.walk.legs[0].count;
  const gsize size = (gsize) self->cursor.size;
  guint8 *tile = at[0];

  for (gsize u = self->spot->point, count; n > 0; u += count, n -= count) {
    const gsize column = u / length, row = u % length;

    if (self->run != self->spot->run || column < self->first ||
        column >= self->end)
      fetch (self, column);
    count = MIN (n, length - row);
    memcpy (tile,
        self->room + (column - self->first) * self->pitch + row * size,
        count * size);
    tile += count * size;
  }
}

GvPlace
gv_band_load (GvSweep *sweep, GvArena *arena, const GvCursor *cursor)
{
  /* An odd number of cache lines, so that columns fall on different sets. */
  const gsize pitch =
      ((cursor->walk.legs[0].count * (gsize) cursor->size / CACHE_LINE + 1) |
          1) *
      CACHE_LINE;
  const Band band = {*cursor, gv_sweep_spot (sweep),
      gv_arena_alloc (arena, count_columns (cursor) * pitch), pitch};
  const GvPass pass = {load, 2,
      {gv_sweep_tile (sweep),
          gv_sweep_fixed (sweep, gv_arena_copy (arena, &band, sizeof band))}};

  gv_sweep_add (sweep, &pass);
  return pass.places[0];
}
