#include "backends/cpu/access.h"

#include "backends/cpu/band.h"
#include "backends/cpu/folder.h"

#include <string.h>

/* A tile ends with its stretch of memory. Shorter ones are gathered. */
#define MIN_STRETCH 64

GvType
gv_access_stored_type (const GvLowering *self, const GvOp *op)
{
  const GvSlot *slot = gv_plan_slot (self->plan, op->slot);

  return slot->values ? slot->values->type : slot->type;
}

GvCursor
gv_access_cursor (const GvLowering *self, const GvOp *op)
{
  return (GvCursor){&self->views[op->slot],
      (gint64) gv_types[gv_access_stored_type (self, op)].size,
      op->element.first, op->row.first,
      gv_walk_of (self->plan, self->stage, op)};
}

static gboolean
has_long_stretches (const GvCursor *cursor)
{
  const GvWalk *walk = &cursor->walk;

  return walk->n_legs == 1 ||
      walk->legs[0].count * MAX (walk->legs[0].step, 1) >= MIN_STRETCH;
}

GvCursor
gv_access_ring (GvLowering *self, gpointer data, GvType type, gsize count)
{
  return (GvCursor){
      gv_arena_copy (self->arena, &(GvView){.data = data}, sizeof (GvView)),
      (gint64) gv_types[type].size, .walk = {2, {{1, count, 1}, {count}}}};
}

gboolean
gv_access_is_pattern (const GvLowering *self, const GvOp *op)
{
  return gv_plan_number (self->plan, op, NULL) ||
      (!self->stage->line_axis &&
          gv_walk_is_pattern (self->plan, self->stage, op));
}

GvTileValue
gv_access_pattern (GvLowering *self, const GvOp *op, GvType type)
{
  GvNumber number;

  if (gv_plan_number (self->plan, op, &number))
    return gv_tile_number (self, number, type);

  const GvSlot *slot = gv_plan_slot (self->plan, op->slot);
  const GvWalk walk = gv_walk_of (self->plan, self->stage, op);
  const gsize period = gv_walk_period (&walk);
  const gsize count = period + gv_sweep_tile_points (self->sweep);
  const gsize size = gv_types[type].size;
  guint8 *entries = gv_arena_alloc (self->arena, count * size);

  for (gsize u = 0; u < count; u++) {
    const gint64 entry =
        op->element.first + gv_walk_offset (&walk, u % period, 1, 0);

    gv_tile_write_number (self, entries + u * size, type,
        gv_array_entry (slot->values, slot->params, (gsize) entry));
  }

  GvCursor cursor = gv_access_ring (self, entries, type, period);
  cursor.overhangs = TRUE;
  return (GvTileValue){
      type, op->bounds, gv_sweep_cursor (self->sweep, &cursor)};
}

/* One of the loops in cursor.h. */
static GvPlace
add_cursor_pass (
    GvLowering *self, GvLoop loop, GvPlace tile, const GvCursor *cursor)
{
  gv_sweep_add (self->sweep,
      &(GvPass){loop, 3,
          {tile,
              gv_sweep_fixed (self->sweep,
                  gv_arena_copy (self->arena, cursor, sizeof *cursor)),
              gv_sweep_fixed (
                  self->sweep, &gv_sweep_spot (self->sweep)->point)}});
  return tile;
}

GvPlace
gv_access_bundle_place (GvLowering *self, const GvOp *op)
{
  GvCursor cursor = gv_access_cursor (self, op);

  cursor.first -= op->lane;
  return gv_sweep_cursor (self->sweep, &cursor);
}

/* Between the bundle's planes and its @interleaved elements. */
static void
add_shuffle (GvLowering *self, GvLoop loop, const GvOp *op, GvPlace interleaved,
    const GvBundle *bundle)
{
  GvPass pass = {loop, 1 + op->n_lanes, {interleaved}};

  memcpy (pass.places + 1, bundle->planes, op->n_lanes * sizeof (GvPlace));
  gv_sweep_add (self->sweep, &pass);
}

gboolean
gv_access_is_wide (const GvLowering *self, const GvOp *op)
{
  const GvCursor cursor = gv_access_cursor (self, op);

  return op->n_lanes > 0 && has_long_stretches (&cursor);
}

GvTileValue
gv_access_load (GvLowering *self, const GvOp *op, GvBundle *bundle)
{
  const GvCursor cursor = gv_access_cursor (self, op);
  const GvLeg leg = cursor.walk.legs[0];
  GvTileValue value = {gv_access_stored_type (self, op), op->bounds};
  const gboolean stays = leg.step == 0 && leg.row_step == 0;

  /* Rows, and a fold's columns, are made in many short runs. */
  if (gv_band_suits (&cursor) && self->stage->fold.inner <= GV_MAX_LANES &&
      !gv_plan_makes_rows (self->plan, self->stage)) {
    value.place = gv_band_load (self->sweep, self->arena, &cursor);
  } else if (!has_long_stretches (&cursor) || (op->n_lanes == 0 && !stays)) {
    value.place = add_cursor_pass (
        self, gv_cursor_gather, gv_sweep_tile (self->sweep), &cursor);
  } else if (op->n_lanes <= 1) {
    value.place = gv_sweep_cursor (self->sweep, &cursor);
    value.is_scalar = stays;
  } else {
    if (bundle->n_planes == 0) {
      while (bundle->n_planes < op->n_lanes)
        bundle->planes[bundle->n_planes++] = gv_sweep_tile (self->sweep);
      add_shuffle (self,
          self->loops->shuffle->split[gv_size_index (value.type)][op->n_lanes],
          op, gv_access_bundle_place (self, op), bundle);
    }
    value.place = bundle->planes[op->lane];
  }
  return value;
}

GvTileValue
gv_access_coord (GvLowering *self, const GvOp *op)
{
  const GvCursor cursor = {.first = op->element.first,
      .walk = gv_walk_of (self->plan, self->stage, op)};

  return (GvTileValue){GV_TYPE_I32, op->bounds,
      add_cursor_pass (
          self, gv_cursor_count, gv_sweep_tile (self->sweep), &cursor)};
}

static void
copy_elements (void *const *at, gsize n)
{
  memmove (at[0], at[1], n * *(const gsize *) at[2]);
}

/* Whether the bundle then has all its planes. */
static gboolean
add_plane (GvBundle *bundle, const GvOp *op, GvPlace place)
{
  bundle->planes[op->lane] = place;
  return ++bundle->n_planes == op->n_lanes;
}

static void
add_merge (GvLowering *self, const GvOp *op, GvPlace to, const GvBundle *bundle)
{
  add_shuffle (self,
      self->loops->shuffle->merge[gv_size_index (op->type)][op->n_lanes], op,
      to, bundle);
}

static void
store_terms (GvLowering *self, const GvOp *op, GvBundle *bundle, GvPlace place)
{
  if (!add_plane (bundle, op, place))
    return;
  if (op->n_lanes > 1) {
    place = gv_sweep_fixed (self->sweep,
        gv_sweep_new_room (self->sweep, op->n_lanes * gv_types[op->type].size));
    add_merge (self, op, place, bundle);
  }
  gv_folder_add_pass (self->folder, self->sweep, place);
}

void
gv_access_store (
    GvLowering *self, const GvOp *op, GvBundle *bundle, GvTileValue value)
{
  const GvCursor cursor = gv_access_cursor (self, op);
  const GvPlace place = gv_tile_spread (self, value).place;

  if (self->folder) {
    store_terms (self, op, bundle, place);
  } else if (op->n_lanes == 0 || !has_long_stretches (&cursor)) {
    add_cursor_pass (self, gv_cursor_scatter, place, &cursor);
  } else if (op->n_lanes > 1) {
    if (add_plane (bundle, op, place))
      add_merge (self, op, gv_access_bundle_place (self, op), bundle);
  } else if (!gv_sweep_redirect (self->sweep, place, &cursor)) {
    gv_sweep_add (self->sweep,
        &(GvPass){copy_elements, 3,
            {gv_sweep_cursor (self->sweep, &cursor), place,
                gv_sweep_fixed (self->sweep, &gv_types[op->type].size)}});
  }
}
