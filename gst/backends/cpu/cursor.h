/* Where the points of a stage are in memory, and the loops that move those that
 * do not lie side by side. */
#pragma once

#include "backends/cpu/loops/loops.h"
#include "engine/backend.h"
#include "engine/plan/walk.h"

typedef struct {
  const GvView *view; /* read at each run; NULL for coordinates */
  gint64 size; /* of an element */
  gint64 first, first_row;
  GvWalk walk;
  gboolean overhangs; /* a whole tile can be read from any point on */
} GvCursor;

static inline gint64
gv_cursor_step (const GvCursor *cursor, guint leg)
{
  return cursor->walk.legs[leg].step * cursor->size +
      cursor->walk.legs[leg].row_step * (gint64) cursor->view->stride;
}

/* The address of point @u. Lowers *@count to those from there that are one step
 * apart. */
static inline guint8 *
gv_cursor_find (const GvCursor *cursor, gsize u, gsize *count)
{
  const GvWalk *walk = &cursor->walk;
  const gint64 stride = (gint64) cursor->view->stride;
  const gint64 step = gv_cursor_step (cursor, 0);
  guint8 *start = cursor->view->data +
      (cursor->first * cursor->size + cursor->first_row * stride);

  /* Rows without padding are one stretch. */
  if (walk->n_legs == 1 ||
      (walk->n_legs == 2 &&
          gv_cursor_step (cursor, 1) == step * (gint64) walk->legs[0].count))
    return start + (gint64) u * step;
  if (!cursor->overhangs)
    *count = MIN (*count, walk->legs[0].count - u % walk->legs[0].count);
  return start + gv_walk_offset (walk, u, cursor->size, stride);
}

/* In each, @at[0] is a tile, @at[1] a cursor, and @at[2] a gsize with the
 * number of the tile's first point. */
void gv_cursor_gather (void *const *at, gsize n);
void gv_cursor_scatter (void *const *at, gsize n);
/* Writes the elements' indices, as i32. */
void gv_cursor_count (void *const *at, gsize n);
