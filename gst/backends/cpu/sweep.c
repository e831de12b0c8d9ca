#include "backends/cpu/sweep.h"

#include "backends/cpu/calls.h"
#include "backends/cpu/fusion.h"
#include "engine/plan/lines.h"

#include <string.h>

/* A few tiles of f32 fit in 32 KiB. The factor 3 keeps the usual vector lengths
 * in step with the tiles. */
#define TILE_ELEMENTS ((gsize) 1536)
/* Whole blocks of every loop, so that only a stream's last tile has a tail. */
#define POINT_MULTIPLE ((gsize) 256)
/* A block of the fused loop, in any tier. */
#define EDGE_MULTIPLE ((gsize) 128)
#define PIECE_TILES 4
/* These keep tiles from falling on the same cache sets. */
#define SPARE_BYTES 320

struct GvSweep {
  GvArena *arena;
  gsize tile_points;
  GArray *places, *passes;
  gboolean is_in_loop;
  gboolean runs_whole; /* without tiles */

  const GvStage *stage;
  gsize line_length; /* 0 if there are no lines */
  gsize interior_first, interior_end;
  guint n_taps;
  GvSpot spot;

  GvCalls calls;
  GvSweep *branches[2], *chosen;
};

/* Each tile has to find its rows, so a line has no short one at its end. */
static gsize
count_tile_points (gsize line_length, guint lanes)
{
  const gsize points =
      MAX (TILE_ELEMENTS / lanes / POINT_MULTIPLE, 1) * POINT_MULTIPLE;
  const gsize n_tiles = MAX ((line_length + points / 2) / points, 1);

  return MAX (
      points, (line_length / n_tiles / EDGE_MULTIPLE + 1) * EDGE_MULTIPLE);
}

GvSweep *
gv_sweep_new (GvArena *arena, const GvStage *stage, guint lanes)
{
  GvSweep *sweep = g_new0 (GvSweep, 1);

  sweep->arena = arena;
  sweep->stage = stage;
  sweep->line_length = sweep->interior_end =
      stage->line_axis ? gv_line_length (stage) : 0;
  sweep->n_taps = gv_stage_n_taps (stage);
  sweep->tile_points = count_tile_points (sweep->line_length, lanes);
  sweep->places = g_array_new (FALSE, FALSE, sizeof (GvPlaceInfo));
  sweep->passes = g_array_new (FALSE, FALSE, sizeof (GvPass));
  return sweep;
}

void
gv_sweep_free (GvSweep *sweep)
{
  for (guint i = 0; i < G_N_ELEMENTS (sweep->branches); i++)
    g_clear_pointer (&sweep->branches[i], gv_sweep_free);
  g_array_unref (sweep->places);
  g_array_unref (sweep->passes);
  g_array_unref (sweep->calls.followers);
  g_free (sweep);
}

gsize
gv_sweep_tile_points (const GvSweep *sweep)
{
  return sweep->tile_points;
}

static gsize
room_bytes (const GvSweep *sweep, gsize size)
{
  return sweep->tile_points * size + SPARE_BYTES;
}

gpointer
gv_sweep_new_room (GvSweep *sweep, gsize size)
{
  return gv_arena_alloc (sweep->arena, room_bytes (sweep, size));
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
gv_sweep_pointer (GvSweep *sweep, GvPointer *pointer)
{
  return add_place (sweep, (GvPlaceInfo){GV_PLACE_POINTER, pointer});
}

const GvSpot *
gv_sweep_spot (const GvSweep *sweep)
{
  return &sweep->spot;
}

void
gv_sweep_set_interior (GvSweep *sweep, gsize first, gsize end)
{
  first = (first + EDGE_MULTIPLE - 1) / EDGE_MULTIPLE * EDGE_MULTIPLE;
  sweep->interior_first = MAX (sweep->interior_first, first);
  if (end < sweep->interior_end)
    sweep->interior_end = end / EDGE_MULTIPLE * EDGE_MULTIPLE;
}

void
gv_sweep_set_in_loop (GvSweep *sweep, gboolean is_in_loop)
{
  sweep->is_in_loop = is_in_loop;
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
  g_array_index (sweep->passes, GvPass, sweep->passes->len - 1).is_in_loop =
      sweep->is_in_loop;
}

static void
choose_branch (void *const *at, gsize n)
{
  GvSweep *sweep = at[0];
  gdouble condition;

  memcpy (&condition, at[1], sizeof condition);
  sweep->chosen = sweep->branches[condition != 0];
}

void
gv_sweep_decide (GvSweep *sweep, GvPlace condition)
{
  gv_sweep_add (sweep,
      &(GvPass){
          choose_branch, 2, {gv_sweep_fixed (sweep, sweep), condition}, TRUE});
}

void
gv_sweep_set_branch (GvSweep *sweep, gboolean holds, GvSweep *branch)
{
  sweep->branches[holds] = branch;
}

/* A lone pass hands nothing on. But a pattern lasts only for a tile, and which
 * NaN a float op gives may depend on where a stretch of memory is cut. */
static gboolean
can_run_whole (GvSweep *sweep)
{
  const GvPass *pass = (const GvPass *) sweep->passes->data;

  if (sweep->passes->len != 1 || pass->kind == GV_PASS_OTHER)
    return FALSE;
  for (guint i = 0; i < pass->n_places; i++) {
    const GvPlaceInfo *place = place_at (sweep, pass->places[i]);
    const GvCursor *cursor = place->address;

    if (place->kind != GV_PLACE_FIXED &&
        (place->kind != GV_PLACE_CURSOR || cursor->overhangs ||
            (cursor->walk.n_legs > 1 && pass->to >= GV_TYPE_F16)))
      return FALSE;
  }
  return TRUE;
}

void
gv_sweep_finish (GvSweep *sweep, const GvLoops *loops)
{
  if (loops->fused->run)
    gv_fuse_passes (
        sweep->passes, sweep->places, loops->fused->run, sweep->arena);
  sweep->runs_whole = can_run_whole (sweep);
  sweep->calls =
      gv_calls_bind (sweep->passes, sweep->places, sweep->line_length > 0,
          sweep->arena, room_bytes (sweep, sizeof (gdouble)));
}

static void
find_line (GvSweep *sweep, gsize point)
{
  const GvGrid *grid = &sweep->stage->grid;
  gsize line = point / sweep->line_length;

  sweep->spot.column = point % sweep->line_length;
  for (guint axis = sweep->stage->line_axis; axis-- > 1;
       line /= grid->sides[axis])
    sweep->spot.coords[axis] = (gint64) (line % grid->sides[axis]);
}

/* How many points from the spot on a tile may have. */
static gsize
count_columns (const GvSweep *sweep)
{
  const gsize column = sweep->spot.column;
  gsize end = sweep->line_length;

  if (column < sweep->interior_end)
    end = sweep->interior_end;
  if (column < sweep->interior_first)
    end = MIN (end, sweep->interior_first);
  return end - column;
}

static inline void
run_calls (const GvCall *call, const GvCall *end, gsize points)
{
  for (; call < end; call++)
    call->loop (call->at, call->is_scalar ? 1 : points);
}

/* Returns how many of @points it has run. */
static inline gsize
run_tile (GvSweep *sweep, gsize first, gsize points)
{
  const GvFollower *followers =
      (const GvFollower *) sweep->calls.followers->data;
  const guint n_followers = sweep->calls.followers->len;
  GvSpot *spot = &sweep->spot;

  for (guint i = 0; i < n_followers; i++)
    *followers[i].address =
        gv_cursor_find (followers[i].cursor, first, &points);

  spot->point = first;
  run_calls (sweep->calls.for_tile, sweep->calls.loop, points);
  for (spot->tap = 0; spot->tap < (gint32) sweep->n_taps; spot->tap++)
    run_calls (sweep->calls.loop, sweep->calls.after_loop, points);
  run_calls (sweep->calls.after_loop, sweep->calls.end, points);
  return points;
}

/* From the spot on, which is @first, and at most to the end of its line. */
static gsize
run_line (GvSweep *sweep, gsize first, gsize end)
{
  run_calls (sweep->calls.for_line, sweep->calls.for_tile, 1);
  if (sweep->chosen) {
    sweep->chosen->spot = sweep->spot;
    sweep = sweep->chosen;
    run_calls (sweep->calls.for_line, sweep->calls.for_tile, 1);
  }
  while (first < end && sweep->spot.column < sweep->line_length) {
    const gsize points = run_tile (sweep, first,
        MIN (MIN (sweep->tile_points, end - first), count_columns (sweep)));

    sweep->spot.column += points;
    first += points;
  }
  return first;
}

gsize
gv_sweep_piece_points (const GvSweep *sweep)
{
  return sweep->line_length ? sweep->line_length
                            : PIECE_TILES * sweep->tile_points;
}

static void
run_tiles (GvSweep *sweep, gsize first, gsize end)
{
  const gsize piece = gv_sweep_piece_points (sweep);

  while (sweep->runs_whole && first < end)
    first += run_tile (sweep, first, end - first);
  for (gsize edge = gv_count_pieces (first + 1, piece) * piece; first < end;
       edge += piece) {
    while (first < MIN (edge, end))
      first += run_tile (
          sweep, first, MIN (sweep->tile_points, MIN (edge, end) - first));
  }
}

void
gv_sweep_run (GvSweep *sweep, gsize first, gsize end)
{
  sweep->spot.run++;
  if (sweep->line_length == 0) {
    run_tiles (sweep, first, end);
    return;
  }
  while (first < end) {
    find_line (sweep, first);
    first = run_line (sweep, first, end);
  }
}
