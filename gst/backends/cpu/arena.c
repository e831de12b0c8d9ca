#include "backends/cpu/arena.h"

#include "engine/backend.h"

#include <string.h>

GvArena *
gv_arena_new (void)
{
  return g_ptr_array_new_with_free_func (g_free);
}

void
gv_arena_free (GvArena *arena)
{
  g_ptr_array_unref (arena);
}

static gpointer
adopt (GvArena *arena, guint8 *memory)
{
  g_ptr_array_add (arena, memory);
  return memory + (0 - (guintptr) memory) % GV_ALIGNMENT;
}

gpointer
gv_arena_alloc (GvArena *arena, gsize size)
{
  return adopt (arena, g_malloc0 (size + GV_ALIGNMENT));
}

gpointer
gv_arena_copy (GvArena *arena, gconstpointer data, gsize size)
{
  return memcpy (gv_arena_alloc (arena, size), data, size);
}

gpointer
gv_arena_try_alloc (GvArena *arena, gsize size, GError **error)
{
  guint8 *memory =
      size <= G_MAXSSIZE ? g_try_malloc (size + GV_ALIGNMENT) : NULL;

  if (memory)
    return adopt (arena, memory);
  gv_fail (error, GV_ERROR_MEMORY,
      "the host has no room for %zu more bytes; use smaller buffers or "
      "operands",
      size);
  return NULL;
}
