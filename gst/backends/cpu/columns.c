#include "backends/cpu/columns.h"

#include "backends/cpu/access.h"
#include "engine/plan/lines.h"

#include <string.h>

#define NO_CHOICE 0x80
/* With more windows for each byte of an element, one at a time is faster. */
#define MOST_WINDOWS_TIMES_SIZE 12

/* Adds the steps of @index along the line to @values. */
static void
add_steps (const GvStage *stage, const GvIndex *index, gdouble *values)
{
  const gsize length = gv_line_length (stage);
  gsize period = length;

  for (guint axis = stage->line_axis; axis < stage->grid.rank; axis++) {
    const gsize side = stage->grid.sides[axis];

    period /= side;
    for (gsize i = 0; index->steps[axis] != 0 && i < length; i++)
      values[i] +=
          (gdouble) (index->steps[axis] * (gint64) (i / period % side));
  }
}

/* For each op, its value in each column, or NULL if it was not wanted. */
typedef struct {
  const GvLowering *lowering;
  gsize length;
  GPtrArray *values;
} Evaluation;

static gdouble *
evaluate_index (const Evaluation *self, const GvIndex *index)
{
  gdouble *values = g_new0 (gdouble, self->length);

  add_steps (self->lowering->stage, index, values);
  for (guint k = 0; k < index->n_variables; k++) {
    const gdouble *variable = self->values->pdata[index->variables[k].op];

    for (gsize i = 0; i < self->length; i++)
      values[i] += index->variables[k].factor * variable[i];
  }
  return values;
}

static gdouble *
evaluate_op (const Evaluation *self, const GvOp *op, guint tap)
{
  const GvArray *table = gv_plan_slot (self->lowering->plan, op->slot)->values;
  gdouble *values = evaluate_index (self, &op->element);

  for (gsize i = 0; i < self->length; i++) {
    gdouble args[GV_MAX_ARGS] = {0};

    values[i] += (gdouble) op->element.first;
    if (op->code == GV_OP_TAP) {
      values[i] = tap;
    } else if (op->code == GV_OP_LOAD) {
      values[i] = gv_array_real (table, (gsize) values[i]);
    } else if (op->code == GV_OP_CAST) {
      values[i] = ((const gdouble *) self->values->pdata[op->args[0]])[i];
    } else if (op->code == GV_OP_MATH) {
      for (guint k = 0; k < gv_op_n_args (op); k++)
        args[k] = ((const gdouble *) self->values->pdata[op->args[k]])[i];
      values[i] = gv_math_evaluate (op->math, args);
    }
  }
  return values;
}

/* Of the known ones among @count @ops, and of all that those take. */
static Evaluation
evaluate (const GvLowering *lowering, const guint *ops, guint count, guint tap)
{
  const GvStage *stage = lowering->stage;
  g_autofree gboolean *is_wanted = g_new0 (gboolean, stage->ops->len);
  const Evaluation self = {lowering, gv_line_length (stage),
      g_ptr_array_new_with_free_func (g_free)};

  for (guint k = 0; k < count; k++)
    is_wanted[ops[k]] =
        gv_line_is_known (stage, gv_stage_op (stage, ops[k])->depends);
  for (guint i = stage->ops->len; i-- > 0;) {
    for (guint k = 0; is_wanted[i] && k < gv_op_n_args (gv_stage_op (stage, i));
         k++)
      is_wanted[gv_stage_op (stage, i)->args[k]] = TRUE;
  }
  for (guint i = 0; i < stage->ops->len; i++) {
    g_ptr_array_add (self.values,
        is_wanted[i] ? evaluate_op (&self, gv_stage_op (stage, i), tap) : NULL);
  }
  return self;
}

/* A line of values, or one for each tap. */
typedef struct {
  const GvSpot *spot;
  guint8 *entries;
  gsize size, tap_bytes;
  GvPointer pointer;
} Known;

static void
locate_known (void *const *at, gsize n)
{
  const Known *self = at[0];

  gv_pointer_set (&self->pointer,
      self->entries + self->spot->tap * self->tap_bytes +
          self->spot->column * self->size);
}

GvTileValue
gv_columns_write_out (GvLowering *lowering, guint index)
{
  const GvOp *op = gv_stage_op (lowering->stage, index);
  const gsize length = gv_line_length (lowering->stage);
  const guint n_taps = gv_line_count_taps (lowering->stage, op->depends);
  const GvType type = !gv_type_is_integer (op->type) ? op->type
      : gv_bounds_fit (op->bounds, GV_TYPE_I16)      ? GV_TYPE_I16
                                                     : GV_TYPE_I32;
  const gsize size = gv_types[type].size;
  Known *self = gv_arena_alloc (lowering->arena, sizeof *self);

  *self = (Known){gv_sweep_spot (lowering->sweep),
      gv_arena_alloc (lowering->arena, n_taps * length * size), size,
      n_taps > 1 ? length * size : 0};
  for (guint tap = 0; tap < n_taps; tap++) {
    g_autoptr (GPtrArray) values = evaluate (lowering, &index, 1, tap).values;

    lowering->loops->convert->saturate[GV_TYPE_F64][type](
        (void *[]){self->entries + tap * self->tap_bytes, values->pdata[index]},
        length);
  }
  gv_sweep_add (lowering->sweep,
      &(GvPass){locate_known, 1, {gv_sweep_fixed (lowering->sweep, self)}});
  return (GvTileValue){
      type, op->bounds, gv_sweep_pointer (lowering->sweep, &self->pointer)};
}

/* What a line's windows are chosen by. */
typedef struct {
  gsize pitch; /* of the picked elements, which zeros fill up to that */
  gsize end; /* of the line's elements; all before it can be read */
  gsize register_parts;
} Cover;

/* Covers the elements of one part, the lowest first. Returns how many windows
 * that takes, and fills them in if @starts is not NULL. */
static gsize
cover_part (const GvPicks *picks, Cover cover, gsize part, guint32 *starts,
    guint8 *choices)
{
  const gsize size = picks->size, register_parts = cover.register_parts;
  const gsize first = part * GV_WINDOW / cover.pitch;
  const gsize count = MIN (GV_WINDOW / cover.pitch, picks->count - first);
  const guint32 *offsets = picks->offsets + first;
  gsize n_windows = 0;

  for (guint left = (1U << count) - 1; left != 0; n_windows++) {
    const gsize window =
        (part / register_parts * picks->n_windows + n_windows) *
            register_parts +
        part % register_parts;
    gsize start = cover.end - GV_WINDOW;

    for (gsize i = 0; i < count; i++)
      start = left & 1U << i ? MIN (start, offsets[i]) : start;
    if (starts)
      starts[window] = (guint32) start;
    for (gsize i = 0; i < count; i++) {
      if (!(left & 1U << i) || offsets[i] + size > start + GV_WINDOW)
        continue;
      left &= ~(1U << i);
      for (gsize byte = 0; starts && byte < size; byte++)
        choices[window * GV_WINDOW + i * cover.pitch + byte] =
            (guint8) (offsets[i] - start + byte);
    }
  }
  return n_windows;
}

static void
find_windows (
    const GvLowering *lowering, GvPicks *picks, gsize pitch, gsize most)
{
  Cover cover = {
      pitch, 0, lowering->loops->shuffle->register_bytes / GV_WINDOW};
  const gsize n_parts = (picks->count * pitch + GV_WINDOW - 1) / GV_WINDOW;
  gsize n_windows = 0;

  for (gsize i = 0; i < picks->count; i++)
    cover.end = MAX (cover.end, picks->offsets[i] + picks->size);
  for (gsize part = 0; cover.end >= GV_WINDOW && part < n_parts; part++)
    n_windows = MAX (n_windows, cover_part (picks, cover, part, NULL, NULL));
  if (n_windows == 0 || n_windows > most)
    return;
  picks->n_windows = n_windows;

  const gsize count = n_windows * (n_parts + cover.register_parts);
  guint32 *starts = gv_arena_alloc (lowering->arena, count * sizeof *starts);
  guint8 *choices = memset (gv_arena_alloc (lowering->arena, count * GV_WINDOW),
      NO_CHOICE, count * GV_WINDOW);
  for (gsize part = 0; part < n_parts; part++)
    cover_part (picks, cover, part, starts, choices);
  picks->starts = starts;
  picks->choices = choices;
}

/* Round the middle, where a mirror or padding does not reach. */
static void
find_straight (GvColumns *columns)
{
  const GvPicks *picks = &columns->picks;
  const guint32 *offsets = picks->offsets;
  gsize first = picks->count / 2, end = first + 1;

  while (first > 0 && offsets[first - 1] + picks->size == offsets[first])
    first--;
  while (end < picks->count && offsets[end - 1] + picks->size == offsets[end])
    end++;
  columns->straight_first = first;
  columns->straight_end = end;
}

GvColumnCache *
gv_column_cache_new (void)
{
  return g_hash_table_new_full (
      g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, g_free);
}

/* The column's part of the load's index, in each column. */
static gdouble *
evaluate_places (const GvLowering *lowering, const GvOp *load, guint tap)
{
  const GvIndex index =
      gv_line_take_part (lowering->stage, &load->element, GV_LINE_COLUMN);
  const Evaluation evaluation =
      evaluate (lowering, load->args, gv_op_n_args (load), tap);
  gdouble *places = evaluate_index (&evaluation, &index);

  g_ptr_array_unref (evaluation.values);
  return places;
}

static GvColumns
new_columns (const GvLowering *lowering, GvPicks picks, gboolean are_pairs)
{
  GvColumns columns = {.picks = picks};

  columns.picks.offsets = gv_arena_copy (
      lowering->arena, picks.offsets, picks.count * sizeof *picks.offsets);
  find_straight (&columns);
  if (are_pairs)
    find_windows (lowering, &columns.picks, sizeof (guint16), GV_MAX_WINDOWS);
  else if (columns.straight_end - columns.straight_first < picks.count)
    find_windows (lowering, &columns.picks, picks.size,
        MIN (GV_MAX_WINDOWS, MOST_WINDOWS_TIMES_SIZE / picks.size));
  return columns;
}

/* The @n_loads take turns. */
static GvColumns
find_columns (const GvLowering *lowering, GvColumnCache *cache,
    const GvOp *const *loads, guint n_loads, guint tap)
{
  const gsize size = gv_types[gv_access_stored_type (lowering, loads[0])].size;
  const gsize length = gv_line_length (lowering->stage);
  const gsize count = n_loads * length;
  g_autofree gdouble *places = g_new0 (gdouble, count);
  GvInterval range = {G_MAXINT, G_MININT};

  for (guint k = 0; k < n_loads; k++) {
    g_autofree gdouble *own = evaluate_places (lowering, loads[k], tap);

    for (gsize i = 0; i < length; i++)
      gv_interval_include (&range, places[i * n_loads + k] = own[i]);
  }

  /* The size comes last, so that these bytes say all. */
  guint32 *offsets = g_new (guint32, count + 1);
  for (gsize i = 0; i < count; i++)
    offsets[i] = (guint32) ((gsize) (places[i] - range.low) * size);
  offsets[count] = (guint32) size;

  g_autoptr (GBytes) key =
      g_bytes_new_take (offsets, (count + 1) * sizeof *offsets);
  GvColumns *known = g_hash_table_lookup (cache, key);
  if (!known) {
    known = g_new (GvColumns, 1);
    *known =
        new_columns (lowering, (GvPicks){count, size, offsets}, n_loads > 1);
    g_hash_table_insert (cache, g_bytes_ref (key), known);
  }
  known->least = (gint64) range.low * (gint64) size;
  return *known;
}

GvColumns
gv_columns_find (const GvLowering *lowering, GvColumnCache *cache,
    const GvOp *load, guint tap)
{
  return find_columns (lowering, cache, &load, 1, tap);
}

GvColumns
gv_columns_find_pairs (const GvLowering *lowering, GvColumnCache *cache,
    const GvOp *const loads[2])
{
  return find_columns (lowering, cache, loads, 2, 0);
}
