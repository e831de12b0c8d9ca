#include "backends/cpu/gather.h"

#include "backends/cpu/access.h"

#include <string.h>

/* Its addresses are the result, this, a tile for offsets, and the variables, as
 * i32. */
typedef struct {
  GvCursor cursor;
  const GvSpot *spot;
  const GvOp *op;
} Gather;

static void
add_variable (gint64 *offsets, const guint8 *values, gint64 step, gsize n)
{
  for (gsize i = 0; i < n; i++) {
    gint32 value;

    memcpy (&value, values + i * sizeof value, sizeof value);
    offsets[i] += value * step;
  }
}

/* From the start of the view. */
static void
find_offsets (
    const Gather *gather, void *const *values, gint64 *offsets, gsize n)
{
  const GvCursor *cursor = &gather->cursor;
  const GvIndex *row = &gather->op->row, *element = &gather->op->element;
  const gint64 stride = (gint64) cursor->view->stride;
  const gint64 first =
      cursor->first * cursor->size + cursor->first_row * stride;
  const gint64 step = gv_cursor_step (cursor, 0);
  const GvWalk *walk = &cursor->walk;

  for (gsize done = 0, count; done < n; done += count) {
    const gsize u = gather->spot->point + done;
    const gint64 start = first + gv_walk_offset (walk, u, cursor->size, stride);

    count = gv_walk_stretch (walk, u, n - done);
    for (gsize i = 0; i < count; i++)
      offsets[done + i] = start + (gint64) i * step;
  }
  for (guint i = 0; i < row->n_variables; i++)
    add_variable (offsets, *values++, row->variables[i].factor * stride, n);
  for (guint i = 0; i < element->n_variables; i++) {
    add_variable (
        offsets, *values++, element->variables[i].factor * cursor->size, n);
  }
}

static inline __attribute__ ((always_inline)) void
fetch (
    guint8 *to, const guint8 *from, const gint64 *offsets, gsize n, gsize size)
{
  for (gsize i = 0; i < n; i++)
    memcpy (to + i * size, from + offsets[i], size);
}

/* With a constant size, memcpy is one instruction. */
static void
gather_elements (void *const *at, gsize n)
{
  const Gather *gather = at[1];
  const guint8 *from = gather->cursor.view->data;
  gint64 *offsets = at[2];

  find_offsets (gather, at + 3, offsets, n);
  switch (gather->cursor.size) {
    case 1:
      fetch (at[0], from, offsets, n, 1);
      break;
    case 2:
      fetch (at[0], from, offsets, n, 2);
      break;
    case 4:
      fetch (at[0], from, offsets, n, 4);
      break;
    default:
      fetch (at[0], from, offsets, n, 8);
  }
}

static GvTileValue
load_anywhere (GvLowering *self, const GvOp *op, const GvTileValue *variables)
{
  const Gather gather = {
      gv_access_cursor (self, op), gv_sweep_spot (self->sweep), op};
  GvPass pass = {gather_elements, 3 + gv_op_n_args (op),
      {gv_sweep_tile (self->sweep),
          gv_sweep_fixed (
              self->sweep, gv_arena_copy (self->arena, &gather, sizeof gather)),
          gv_sweep_tile (self->sweep)}};

  for (guint i = 0; i < gv_op_n_args (op); i++) {
    pass.places[3 + i] =
        gv_tile_spread (self, gv_tile_convert (self, variables[i], GV_TYPE_I32))
            .place;
  }
  gv_sweep_add (self->sweep, &pass);
  return (GvTileValue){
      gv_access_stored_type (self, op), op->bounds, pass.places[0]};
}

static GvTileValue
look_up (GvLowering *self, const GvOp *op, GvTileValue key)
{
  const GvType type = gv_access_stored_type (self, op);
  const GvLookup lookup = {self->views[op->slot].data +
          op->element.first * (gint64) gv_types[type].size,
      op->element.variables[0].factor};

  if (!self->loops->shuffle->look_up[key.type][0])
    key = gv_tile_convert (self, key, GV_TYPE_I32);

  const GvPass pass = {
      self->loops->shuffle->look_up[key.type][gv_size_index (type)], 3,
      {gv_sweep_tile (self->sweep), key.place,
          gv_sweep_fixed (self->sweep,
              gv_arena_copy (self->arena, &lookup, sizeof lookup))},
      key.is_scalar};
  gv_sweep_add (self->sweep, &pass);
  return (GvTileValue){type, op->bounds, pass.places[0], key.is_scalar};
}

static GvTileValue
add_up_coord (GvLowering *self, const GvOp *op, const GvTileValue *variables)
{
  GvTileValue terms[2] = {gv_access_coord (self, op)};

  for (guint i = 0; i < op->element.n_variables; i++) {
    const GvNumber factor =
        gv_number_from_integer (op->element.variables[i].factor);
    const GvTileValue factors[] = {
        gv_tile_convert (self, variables[i], GV_TYPE_I32),
        gv_tile_number (self, factor, GV_TYPE_I32)};

    terms[1] = gv_tile_math (self, GV_MATH_MUL, factors, op->bounds);
    terms[0] = gv_tile_math (self, GV_MATH_ADD, terms, op->bounds);
  }
  return terms[0];
}

GvTileValue
gv_gather (GvLowering *self, const GvOp *op, const GvTileValue *variables)
{
  if (op->code == GV_OP_COORD)
    return add_up_coord (self, op, variables);
  /* A stream's memory comes only with the job. */
  if (gv_op_looks_up (op) &&
      gv_plan_slot (self->plan, op->slot)->kind != GV_SLOT_STREAM)
    return look_up (self, op, variables[0]);
  return load_anywhere (self, op, variables);
}
