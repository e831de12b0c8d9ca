#include "backends/cpu/sweep.h"

#include "backends/cpu/fusion.h"

/* A few tiles of f32 fit in 32 KiB. The factor 3 keeps the usual vector lengths
 * in step with the tiles. */
#define TILE_ELEMENTS ((gsize) 1536)
/* Whole blocks of every loop, so that only a stream's last tile has a tail. */
#define POINT_MULTIPLE ((gsize) 256)
/* These keep tiles from falling on the same cache sets. */
#define SPARE_BYTES 320

typedef struct {
  GvLoop loop;
  gboolean is_scalar;
  void *at[GV_MAX_ADDRESSES];
} Call;

/* An address of a call that follows a cursor. */
typedef struct {
  void **address;
  const GvCursor *cursor;
} Follower;

struct GvSweep {
  GvArena *arena;
  gsize tile_points;
  gsize position;
  GArray *places, *passes;

  Call *calls;
  GArray *followers;
};

GvSweep *
gv_sweep_new (GvArena *arena, guint lanes)
{
  GvSweep *sweep = g_new0 (GvSweep, 1);

  sweep->arena = arena;
  sweep->tile_points =
      MAX (TILE_ELEMENTS / lanes / POINT_MULTIPLE, 1) * POINT_MULTIPLE;
  sweep->places = g_array_new (FALSE, FALSE, sizeof (GvPlaceInfo));
  sweep->passes = g_array_new (FALSE, FALSE, sizeof (GvPass));
  sweep->followers = g_array_new (FALSE, FALSE, sizeof (Follower));
  return sweep;
}

void
gv_sweep_free (GvSweep *sweep)
{
  g_array_unref (sweep->places);
  g_array_unref (sweep->passes);
  g_array_unref (sweep->followers);
  g_free (sweep);
}

gsize
gv_sweep_tile_points (const GvSweep *sweep)
{
  return sweep->tile_points;
}

static GvPlace
add_place (GvSweep *sweep, GvPlaceInfo place)
{
  g_array_append_val (sweep->places, place);
  return sweep->places->len - 1;
}

static GvPlaceInfo *
place_at (GvSweep *sweep, GvPlace place)
{
  return &g_array_index (sweep->places, GvPlaceInfo, place);
}

GvPlace
gv_sweep_tile (GvSweep *sweep)
{
  return add_place (sweep, (GvPlaceInfo){GV_PLACE_TILE});
}

GvPlace
gv_sweep_fixed (GvSweep *sweep, gconstpointer address)
{
  return add_place (sweep, (GvPlaceInfo){GV_PLACE_FIXED, (gpointer) address});
}

GvPlace
gv_sweep_cursor (GvSweep *sweep, const GvCursor *cursor)
{
  return add_place (sweep,
      (GvPlaceInfo){GV_PLACE_CURSOR,
          gv_arena_copy (sweep->arena, cursor, sizeof *cursor)});
}

GvPlace
gv_sweep_position (GvSweep *sweep)
{
  return gv_sweep_fixed (sweep, &sweep->position);
}

gboolean
gv_sweep_redirect (GvSweep *sweep, GvPlace place, const GvCursor *cursor)
{
  if (place_at (sweep, place)->kind != GV_PLACE_TILE)
    return FALSE;
  place_at (sweep, place)->kind = GV_PLACE_CURSOR;
  place_at (sweep, place)->address =
      gv_arena_copy (sweep->arena, cursor, sizeof *cursor);
  return TRUE;
}

void
gv_sweep_add (GvSweep *sweep, const GvPass *pass)
{
  for (guint i = 0; i < pass->n_places; i++) {
    GvPlaceInfo *place = place_at (sweep, pass->places[i]);

    if (place->uses++ == 0)
      place->first_pass = sweep->passes->len;
  }
  g_array_append_vals (sweep->passes, pass, 1);
}

/* Tiles take the memory of those that are no longer read. */
static void
bind_call (GvSweep *sweep, guint index, GPtrArray *spare)
{
  const GvPass *pass = &g_array_index (sweep->passes, GvPass, index);
  Call *call = &sweep->calls[index];

  call->loop = pass->loop;
  call->is_scalar = pass->is_scalar;
  for (guint i = 0; i < pass->n_places; i++) {
    GvPlaceInfo *place = place_at (sweep, pass->places[i]);

    if (place->kind == GV_PLACE_CURSOR) {
      const Follower follower = {&call->at[i], place->address};

      g_array_append_val (sweep->followers, follower);
    } else if (place->kind == GV_PLACE_TILE && !place->address) {
      place->address = spare->len
          ? g_ptr_array_steal_index (spare, spare->len - 1)
          : gv_arena_alloc (sweep->arena,
                sweep->tile_points * sizeof (gdouble) + SPARE_BYTES);
    }
    call->at[i] = place->address;
  }
  for (guint i = 0; i < pass->n_places; i++) {
    GvPlaceInfo *place = place_at (sweep, pass->places[i]);

    if (place->kind == GV_PLACE_TILE && place->last_pass == index &&
        place->address)
      g_ptr_array_add (spare, g_steal_pointer (&place->address));
  }
}

void
gv_sweep_finish (GvSweep *sweep, const GvLoops *loops)
{
  g_autoptr (GPtrArray) spare = g_ptr_array_new ();

  if (loops->fused->run)
    gv_fuse_passes (
        sweep->passes, sweep->places, loops->fused->run, sweep->arena);
  for (guint index = 0; index < sweep->passes->len; index++) {
    const GvPass *pass = &g_array_index (sweep->passes, GvPass, index);

    for (guint i = 0; i < pass->n_places; i++)
      place_at (sweep, pass->places[i])->last_pass = index;
  }
  sweep->calls =
      gv_arena_alloc (sweep->arena, sweep->passes->len * sizeof (Call));
  for (guint index = 0; index < sweep->passes->len; index++)
    bind_call (sweep, index, spare);
}

void
gv_sweep_run (GvSweep *sweep, gsize first, gsize end)
{
  const Follower *followers = (const Follower *) sweep->followers->data;
  const guint n_followers = sweep->followers->len;
  const Call *last = sweep->calls + sweep->passes->len;

  while (first < end) {
    gsize points = MIN (sweep->tile_points, end - first);

    for (guint i = 0; i < n_followers; i++)
      *followers[i].address =
          gv_cursor_find (followers[i].cursor, first, &points);
    sweep->position = first;
    for (const Call *call = sweep->calls; call < last; call++)
      call->loop (call->at, call->is_scalar ? 1 : points);
    first += points;
  }
}
