#include "backends/cpu/gather.h"

#include "backends/cpu/access.h"

#include <string.h>

/* Its addresses are the result, this, and the variables, as i32. */
typedef struct {
  GvCursor cursor;
  const GvSpot *spot;
  const GvOp *op;
} Gather;

static inline __attribute__ ((always_inline)) void
fetch (void *const *at, gsize n, gsize size, guint n_variables)
{
  const Gather *gather = at[1];
  const GvCursor *cursor = &gather->cursor;
  const GvIndex *row = &gather->op->row, *element = &gather->op->element;
  const gint64 stride = (gint64) cursor->view->stride;
  const gint64 step = gv_cursor_step (cursor, 0);
  const guint8 *data = cursor->view->data, *values[2 * GV_MAX_VARIABLES];
  gint64 factors[2 * GV_MAX_VARIABLES];
  guint8 *to = at[0];

  for (guint k = 0; k < n_variables; k++) {
    values[k] = at[2 + k];
    factors[k] = k < row->n_variables
        ? row->variables[k].factor * stride
        : element->variables[k - row->n_variables].factor * cursor->size;
  }
  for (gsize i = 0; i < n;) {
    const gsize u = gather->spot->point + i;
    const gsize end = i + gv_walk_stretch (&cursor->walk, u, n - i);
    gint64 start = cursor->first * cursor->size + cursor->first_row * stride +
        gv_walk_offset (&cursor->walk, u, cursor->size, stride);

    for (; i < end; i++, start += step) {
      gint64 offset = start;

      for (guint k = 0; k < n_variables; k++) {
        gint32 value;

        memcpy (&value, values[k] + i * sizeof value, sizeof value);
        offset += value * factors[k];
      }
      memcpy (to + i * size, data + offset, size);
    }
  }
}

/* With constants the innermost loop is a few instructions. A map has an x and a
 * y. */
static void
gather_elements (void *const *at, gsize n)
{
  const Gather *gather = at[1];
  const guint n_variables = gv_op_n_args (gather->op);

  if (n_variables == 2 && gather->cursor.size == 1)
    fetch (at, n, 1, 2);
  else if (n_variables == 2 && gather->cursor.size == 2)
    fetch (at, n, 2, 2);
  else if (n_variables == 2 && gather->cursor.size == 4)
    fetch (at, n, 4, 2);
  else
    fetch (at, n, (gsize) gather->cursor.size, n_variables);
}

static GvTileValue
load_anywhere (GvLowering *self, const GvOp *op, const GvTileValue *variables)
{
  const Gather gather = {
      gv_access_cursor (self, op), gv_sweep_spot (self->sweep), op};
  GvPass pass = {gather_elements, 2 + gv_op_n_args (op),
      {gv_sweep_tile (self->sweep),
          gv_sweep_fixed (self->sweep,
              gv_arena_copy (self->arena, &gather, sizeof gather))}};

  for (guint i = 0; i < gv_op_n_args (op); i++) {
    pass.places[2 + i] =
        gv_tile_spread (self, gv_tile_convert (self, variables[i], GV_TYPE_I32))
            .place;
  }
  gv_sweep_add (self->sweep, &pass);
  return (GvTileValue){
      gv_access_stored_type (self, op), op->bounds, pass.places[0]};
}

/* The loop from bytes to bytes reads 256 neighbouring entries at once. */
static gboolean
would_overrun (const GvLowering *self, const GvOp *op, GvType key)
{
  const gint64 count = (gint64) gv_plan_slot (self->plan, op->slot)->count;

  return key == GV_TYPE_U8 && op->element.variables[0].factor == 1 &&
      gv_types[gv_access_stored_type (self, op)].size == 1 &&
      (op->element.first < 0 || op->element.first + G_MAXUINT8 >= count);
}

static GvTileValue
look_up (GvLowering *self, const GvOp *op, GvTileValue key)
{
  const GvType type = gv_access_stored_type (self, op);
  const GvLookup lookup = {self->views[op->slot].data +
          op->element.first * (gint64) gv_types[type].size,
      op->element.variables[0].factor};

  if (!self->loops->shuffle->look_up[key.type][0] ||
      would_overrun (self, op, key.type))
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
