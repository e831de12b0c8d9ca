#include "backends/cpu/locate.h"

#include "backends/cpu/access.h"
#include "engine/plan/lines.h"

#include <string.h>

/* An index, as far as it is the same along a line. */
typedef struct {
  gint64 first;
  const gint64 *steps;
  guint n_variables;
  gint factors[GV_MAX_VARIABLES];
} Origin;

/* A scalar pass finds the line's start. Its addresses are this, and the
 * origins' variables as i32. Another then finds each tile in it. */
typedef struct Locator Locator;
struct Locator {
  const GvSpot *spot;
  guint line_axis;
  Origin row, element;

  const GvView *view;
  GvRows *rows; /* instead */
  gint64 size;
  GvLineStart start;

  const GvColumns *columns; /* NULL if one element stands for the line */
  gboolean has_taps; /* and columns for each */
  const Locator *twin; /* the last one before with the same offsets */
  const GvShuffleLoops *loops;
  guint8 *room;
  GvPointer pointer;
};

static inline gint64
find_origin (const Locator *self, const Origin *origin, void *const *values)
{
  gint64 place = origin->first;

  for (guint axis = 1; axis < self->line_axis; axis++)
    place += origin->steps[axis] * self->spot->coords[axis];
  for (guint i = 0; i < origin->n_variables; i++) {
    gint32 value;

    memcpy (&value, values[i], sizeof value);
    place += (gint64) origin->factors[i] * value;
  }
  return place;
}

static void
locate_coord (void *const *at, gsize n)
{
  const Locator *self = at[0];

  *(gint32 *) self->room = (gint32) find_origin (self, &self->element, at + 1);
}

static void
locate_line (void *const *at, gsize n)
{
  Locator *self = at[0];
  const gint64 row = find_origin (self, &self->row, at + 1);
  guint8 *address = self->rows
      ? gv_rows_fetch (self->rows, (gsize) row)
      : self->view->data + row * (gint64) self->view->stride;

  address += self->size *
      find_origin (self, &self->element, at + 1 + self->row.n_variables);
  if (self->columns)
    address += self->columns[self->has_taps ? self->spot->tap : 0].least;
  else
    gv_pointer_set (&self->pointer, address);
  self->start = (GvLineStart){
      address, (guintptr) address - (guintptr) self->start.address};
}

/* Neighbouring taps often have the same chroma, which is then picked once. */
static guint8 *
pick (const Locator *self, const GvColumns *columns, gsize n)
{
  const Locator *first = self;

  for (const Locator *twin = self->twin; twin; twin = twin->twin)
    first = twin->start.address == self->start.address ? twin : first;
  if (first == self)
    self->loops->pick (&columns->picks, self->room, self->start.address,
        self->start.ahead, self->spot->column, n);
  return first->room;
}

static void
locate_tile (void *const *at, gsize n)
{
  const Locator *self = at[0];
  const GvColumns *columns =
      &self->columns[self->has_taps ? self->spot->tap : 0];
  const gsize column = self->spot->column;

  gv_pointer_set (&self->pointer,
      column >= columns->straight_first && column + n <= columns->straight_end
          ? self->start.address + columns->picks.offsets[column]
          : pick (self, columns, n));
}

gboolean
gv_locate_suits (const GvLowering *lowering, const GvOp *op)
{
  const GvStage *stage = lowering->stage;

  if (!stage->line_axis)
    return FALSE;
  if (op->code == GV_OP_COORD)
    return gv_line_is_uniform (stage, op->depends);
  return op->code == GV_OP_LOAD && gv_line_locates (stage, op) &&
      (lowering->rows[op->slot] || !gv_access_is_wide (lowering, op));
}

gboolean
gv_locate_needs (const GvLowering *lowering, const GvOp *op, guint arg)
{
  const GvStage *stage = lowering->stage;

  return !gv_locate_suits (lowering, op) ||
      gv_line_is_uniform (stage, gv_stage_op (stage, op->args[arg])->depends);
}

/* @pass gets the variables that it takes, and *@others what the rest depend on.
 */
static Origin
take_origin (GvLowering *lowering, const GvIndex *index,
    const GvTileValue *variables, GvPass *pass, guint *others)
{
  Origin origin = {index->first, index->steps};

  for (guint i = 0; i < index->n_variables; i++) {
    const guint depends =
        gv_stage_op (lowering->stage, index->variables[i].op)->depends;

    if (!gv_line_is_uniform (lowering->stage, depends)) {
      *others |= depends;
      continue;
    }
    g_assert (variables[i].is_scalar);
    origin.factors[origin.n_variables++] = index->variables[i].factor;
    pass->places[pass->n_places++] =
        gv_tile_convert (lowering, variables[i], GV_TYPE_I32).place;
  }
  return origin;
}

/* A stencil reads in place everywhere but at the ends of a line. */
static const GvColumns *
find_columns (
    GvLowering *lowering, GvColumnCache *cache, const GvOp *load, guint n_taps)
{
  GvColumns *columns =
      gv_arena_alloc (lowering->arena, n_taps * sizeof *columns);

  for (guint tap = 0; tap < n_taps; tap++) {
    const GvColumns found = gv_columns_find (lowering, cache, load, tap);

    if (found.straight_end - found.straight_first > found.picks.count * 3 / 4)
      gv_sweep_set_interior (
          lowering->sweep, found.straight_first, found.straight_end);
    columns[tap] = found;
  }
  return columns;
}

static void
find_twin (GvLowering *lowering, Locator *self)
{
  gpointer offsets = (gpointer) self->columns->picks.offsets;

  self->twin = g_hash_table_lookup (lowering->locators, offsets);
  g_hash_table_insert (lowering->locators, offsets, self);
}

/* With its scalar pass. *@along gets what the other variables depend on. */
static Locator *
new_locator (GvLowering *lowering, const GvOp *op, const GvTileValue *variables,
    guint *along)
{
  const gboolean is_load = op->code == GV_OP_LOAD;
  const GvType type = is_load ? gv_access_stored_type (lowering, op) : op->type;
  Locator *self = gv_arena_alloc (lowering->arena, sizeof *self);
  GvPass pass = {is_load ? locate_line : locate_coord, 1,
      {gv_sweep_fixed (lowering->sweep, self)}, TRUE};

  *self = (Locator){gv_sweep_spot (lowering->sweep), lowering->stage->line_axis,
      .view = &lowering->views[op->slot], .rows = lowering->rows[op->slot],
      .size = (gint64) gv_types[type].size, .loops = lowering->loops->shuffle};
  self->row = take_origin (lowering, &op->row, variables, &pass, along);
  self->element = take_origin (
      lowering, &op->element, variables + op->row.n_variables, &pass, along);
  gv_sweep_add (lowering->sweep, &pass);
  return self;
}

const GvLineStart *
gv_locate_start (
    GvLowering *lowering, const GvOp *load, const GvTileValue *variables)
{
  guint along = 0;

  return &new_locator (lowering, load, variables, &along)->start;
}

GvTileValue
gv_locate (GvLowering *lowering, GvColumnCache *cache, const GvOp *op,
    const GvTileValue *variables)
{
  const GvStage *stage = lowering->stage;
  GvSweep *sweep = lowering->sweep;
  const gboolean is_load = op->code == GV_OP_LOAD;
  GvTileValue value = {
      is_load ? gv_access_stored_type (lowering, op) : op->type, op->bounds,
      .is_scalar = gv_line_is_uniform (stage, op->depends)};
  const gsize size = gv_types[value.type].size;
  guint along = 0;
  Locator *self = new_locator (lowering, op, variables, &along);

  self->room = value.is_scalar ? gv_arena_alloc (lowering->arena, size)
                               : gv_sweep_new_room (sweep, size);
  if (!value.is_scalar) {
    self->has_taps = (along & GV_ON_TAP) != 0;
    self->columns =
        find_columns (lowering, cache, op, gv_line_count_taps (stage, along));
    if (!(op->depends & GV_ON_TAP))
      find_twin (lowering, self);
    gv_sweep_add (
        sweep, &(GvPass){locate_tile, 1, {gv_sweep_fixed (sweep, self)}});
  }
  value.place = is_load ? gv_sweep_pointer (sweep, &self->pointer)
                        : gv_sweep_fixed (sweep, self->room);
  return value;
}
