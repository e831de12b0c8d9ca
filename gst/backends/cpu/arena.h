/* Aligned memory that is freed all at once. */
#pragma once

#include <glib.h>

typedef GPtrArray GvArena;

GvArena *gv_arena_new (void);
void gv_arena_free (GvArena *arena);

/* Zeroed. Only for sizes that the user's data does not set. */
gpointer gv_arena_alloc (GvArena *arena, gsize size);
gpointer gv_arena_copy (GvArena *arena, gconstpointer data, gsize size);
/* Not zeroed. A shortage is GV_ERROR_MEMORY. */
gpointer gv_arena_try_alloc (GvArena *arena, gsize size, GError **error);

static inline gpointer
gv_arena_try_floats (GvArena *arena, gsize count, GError **error)
{
  return gv_arena_try_alloc (arena, count * sizeof (gfloat), error);
}
