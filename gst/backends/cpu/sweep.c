#include "backends/cpu/sweep.h"

#include "backends/cpu/fusion.h"

/* A few tiles of f32 fit in 32 KiB. The factor 3 keeps the usual vector lengths
 * in step with the tiles. */
#define TILE_ELEMENTS ((gsize) 1536)
/* Whole blocks of every loop, so that only a stream's last tile has a tail. */
#define UNIT_MULTIPLE ((gsize) 256)
/* The extra lines keep tiles from falling on the same cache sets. */
#define TILE_BYTES (GV_MAX_PLANES * UNIT_MULTIPLE * sizeof (gdouble) + 320)

typedef enum {
  PLACE_TILE,
  PLACE_FIXED,
  PLACE_CURSOR,
} PlaceKind;

typedef struct {
  PlaceKind kind;
  gpointer address;
  GvCursor cursor;
  guint first_pass, last_pass, uses;
} Place;

typedef struct {
  GvLoop loop;
  gsize width;
  void *at[GV_MAX_ADDRESSES];
} Call;

/* An address of a call that follows a cursor. */
typedef struct {
  void **address;
  GvCursor cursor;
} Follower;

struct GvSweep {
  GvArena *arena;
  gsize tile_units;
  gsize position;
  GArray *places, *passes;

  Call *calls;
  GArray *followers;
};

GvSweep *
gv_sweep_new (GvArena *arena, guint width)
{
  GvSweep *sweep = g_new0 (GvSweep, 1);

  sweep->arena = arena;
  sweep->tile_units =
      MAX (TILE_ELEMENTS / width / UNIT_MULTIPLE, 1) * UNIT_MULTIPLE;
  sweep->places = g_array_new (FALSE, FALSE, sizeof (Place));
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
gv_sweep_tile_units (const GvSweep *sweep)
{
  return sweep->tile_units;
}

static GvPlace
add_place (GvSweep *sweep, Place place)
{
  g_array_append_val (sweep->places, place);
  return sweep->places->len - 1;
}

static Place *
place_at (GvSweep *sweep, GvPlace place)
{
  return &g_array_index (sweep->places, Place, place);
}

GvPlace
gv_sweep_tile (GvSweep *sweep)
{
  return add_place (sweep, (Place){PLACE_TILE});
}

GvPlace
gv_sweep_fixed (GvSweep *sweep, gconstpointer address)
{
  return add_place (sweep, (Place){PLACE_FIXED, (gpointer) address});
}

GvPlace
gv_sweep_cursor (GvSweep *sweep, const GvCursor *cursor)
{
  return add_place (sweep, (Place){PLACE_CURSOR, .cursor = *cursor});
}

GvPlace
gv_sweep_position (GvSweep *sweep)
{
  return gv_sweep_fixed (sweep, &sweep->position);
}

gboolean
gv_sweep_redirect (GvSweep *sweep, GvPlace place, const GvCursor *cursor)
{
  if (place_at (sweep, place)->kind != PLACE_TILE)
    return FALSE;
  place_at (sweep, place)->kind = PLACE_CURSOR;
  place_at (sweep, place)->cursor = *cursor;
  return TRUE;
}

void
gv_sweep_add (GvSweep *sweep, const GvPass *pass)
{
  for (guint i = 0; i < pass->n_places; i++) {
    Place *place = place_at (sweep, pass->places[i]);

    if (place->uses++ == 0)
      place->first_pass = sweep->passes->len;
  }
  g_array_append_vals (sweep->passes, pass, 1);
}

gboolean
gv_sweep_is_cursor (GvSweep *sweep, GvPlace place)
{
  return place_at (sweep, place)->kind == PLACE_CURSOR;
}

gboolean
gv_sweep_is_handover (GvSweep *sweep, GvPlace place, guint *writer)
{
  const Place *tile = place_at (sweep, place);

  *writer = tile->first_pass;
  return tile->kind == PLACE_TILE && tile->uses == 2;
}

/* Tiles take the memory of those that are no longer read. */
static void
bind_call (GvSweep *sweep, guint index, GPtrArray *spare)
{
  const GvPass *pass = &g_array_index (sweep->passes, GvPass, index);
  Call *call = &sweep->calls[index];

  call->loop = pass->loop;
  call->width = pass->width;
  for (guint i = 0; i < pass->n_places; i++) {
    Place *place = place_at (sweep, pass->places[i]);

    if (place->kind == PLACE_CURSOR) {
      const Follower follower = {&call->at[i], place->cursor};

      g_array_append_val (sweep->followers, follower);
    } else if (place->kind == PLACE_TILE && !place->address) {
      place->address = spare->len
          ? g_ptr_array_steal_index (spare, spare->len - 1)
          : gv_arena_alloc (sweep->arena, TILE_BYTES);
    }
    call->at[i] = place->address;
  }
  for (guint i = 0; i < pass->n_places; i++) {
    Place *place = place_at (sweep, pass->places[i]);

    if (place->kind == PLACE_TILE && place->last_pass == index &&
        place->address)
      g_ptr_array_add (spare, g_steal_pointer (&place->address));
  }
}

void
gv_sweep_finish (GvSweep *sweep, const GvLoops *loops)
{
  g_autoptr (GPtrArray) spare = g_ptr_array_new ();

  if (loops->fused->run)
    gv_fuse_passes (sweep, sweep->passes, loops->fused->run, sweep->arena);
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

/* Returns how many of @units lie in one piece there. */
static inline gsize
follow (const Follower *follower, const GvSlots *slots, gsize unit, gsize units)
{
  const GvCursor *cursor = &follower->cursor;
  guint8 *start = cursor->start ? cursor->start
                                : slots->data[cursor->slot] + cursor->offset;
  const gsize jump =
      cursor->jumps_by_stride ? slots->stride[cursor->slot] : cursor->jump;

  if (jump == cursor->span * cursor->step) {
    *follower->address = start + unit * cursor->step;
    return units;
  }

  const gsize along = unit % cursor->span;
  *follower->address =
      start + unit / cursor->span * jump + along * cursor->step;
  return cursor->overhangs ? units : MIN (units, cursor->span - along);
}

void
gv_sweep_run (GvSweep *sweep, const GvSlots *slots, gsize first, gsize end)
{
  const Follower *followers = (const Follower *) sweep->followers->data;
  const guint n_followers = sweep->followers->len;
  const Call *last = sweep->calls + sweep->passes->len;

  while (first < end) {
    gsize units = MIN (sweep->tile_units, end - first);

    for (guint i = 0; i < n_followers; i++)
      units = follow (&followers[i], slots, first, units);
    sweep->position = first;
    for (const Call *call = sweep->calls; call < last; call++)
      call->loop (call->at, MAX (units * call->width, 1));
    first += units;
  }
}
