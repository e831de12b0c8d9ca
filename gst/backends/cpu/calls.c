#include "backends/cpu/calls.h"

typedef struct {
  GArray *passes, *places;
  GvArena *arena;
  gsize tile_bytes;
  GvCalls calls;
} Binder;

static GvPlaceInfo *
place_at (const Binder *self, GvPlace place)
{
  return &g_array_index (self->places, GvPlaceInfo, place);
}

static const GvPass *
pass_at (const Binder *self, guint index)
{
  return &g_array_index (self->passes, GvPass, index);
}

/* Tiles take the memory of those that are no longer read. */
static void
bind_call (Binder *self, guint index, GPtrArray *spare)
{
  const GvPass *pass = pass_at (self, index);
  GvCall *call = &self->calls.for_line[index];

  call->loop = pass->loop;
  call->is_scalar = pass->is_scalar;
  for (guint i = 0; i < pass->n_places; i++) {
    GvPlaceInfo *place = place_at (self, pass->places[i]);

    if (place->kind == GV_PLACE_CURSOR) {
      const GvFollower follower = {&call->at[i], place->address};

      g_array_append_val (self->calls.followers, follower);
    } else if (place->kind == GV_PLACE_POINTER) {
      GvPointer *pointer = place->address;

      if (!pointer->users)
        pointer->users =
            gv_arena_alloc (self->arena, place->uses * sizeof (void **));
      pointer->users[pointer->n_users++] = &call->at[i];
    } else if (place->kind == GV_PLACE_TILE && call < self->calls.for_tile) {
      place->kind = GV_PLACE_FIXED;
      place->address = gv_arena_alloc (self->arena, sizeof (gdouble));
    } else if (place->kind == GV_PLACE_TILE && !place->address) {
      place->address = spare->len
          ? g_ptr_array_steal_index (spare, spare->len - 1)
          : gv_arena_alloc (self->arena, self->tile_bytes);
    }
    call->at[i] = place->address;
  }
  for (guint i = 0; i < pass->n_places; i++) {
    GvPlaceInfo *place = place_at (self, pass->places[i]);

    if (place->kind == GV_PLACE_TILE && place->last_pass == index &&
        place->address)
      g_ptr_array_add (spare, g_steal_pointer (&place->address));
  }
}

/* What was made before the loop and is read in it lives until the pass after.
 */
static void
find_lifetimes (Binder *self, guint loop, guint after_loop)
{
  g_autofree gboolean *is_early = g_new0 (gboolean, self->places->len);

  for (guint index = 0; index < self->passes->len; index++) {
    const GvPass *pass = pass_at (self, index);

    for (guint i = 0; i < pass->n_places; i++) {
      is_early[pass->places[i]] |= index < loop;
      place_at (self, pass->places[i])->last_pass =
          pass->is_in_loop && is_early[pass->places[i]] ? after_loop : index;
    }
  }
}

/* In a line, a scalar takes only other scalars, so all can come first. */
static guint
hoist_scalars (Binder *self)
{
  guint count = 0;

  for (guint i = 0; i < self->passes->len; i++) {
    const GvPass pass = *pass_at (self, i);

    if (pass.is_scalar && !pass.is_in_loop) {
      g_array_remove_index (self->passes, i);
      g_array_insert_val (self->passes, count++, pass);
    }
  }
  return count;
}

GvCalls
gv_calls_bind (GArray *passes, GArray *places, gboolean has_lines,
    GvArena *arena, gsize tile_bytes)
{
  Binder self = {passes, places, arena, tile_bytes};
  g_autoptr (GPtrArray) spare = g_ptr_array_new ();
  const guint count = passes->len,
              n_hoisted = has_lines ? hoist_scalars (&self) : 0;
  GvCall *calls = gv_arena_alloc (arena, count * sizeof (GvCall));
  guint loop = 0, after_loop;

  while (loop < count && !pass_at (&self, loop)->is_in_loop)
    loop++;
  for (after_loop = loop;
       after_loop < count && pass_at (&self, after_loop)->is_in_loop;)
    after_loop++;
  find_lifetimes (&self, loop, after_loop);

  self.calls =
      (GvCalls){calls, calls + n_hoisted, calls + loop, calls + after_loop,
          calls + count, g_array_new (FALSE, FALSE, sizeof (GvFollower))};
  for (guint index = 0; index < count; index++)
    bind_call (&self, index, spare);
  return self.calls;
}
