#include "engine/plan/tabulate.h"

/* A look-up does not vectorise, and 16 bits of them leave the nearest cache. */
#define MIN_COST_FOR_8_BITS 17
#define MIN_COST_FOR_16_BITS 25
/* A table with a pN in it may be filled for every job. */
#define MIN_POINTS_PER_ENTRY 4
/* Each takes a kernel argument, a compile and room in the cache. */
#define MAX_TABLES 8
/* Each try goes through the whole stage. */
#define MAX_TRIES 32

enum {
  FIXED = -1,
  MIXED = -2,
};

typedef struct {
  GvPlan *plan;
  const GvStage *stage;
  gint *keys; /* for each op, the one that it is a function of, or the above */
  GPtrArray *fillers;
  gboolean corrects_division;
  guint first_filler, n_tries;
} Tabulator;

/* A row of a small matrix stays whole, since a back end may round it as one. */
static gboolean *
find_row_starts (const GvStage *stage)
{
  gboolean *starts = g_new0 (gboolean, stage->ops->len);

  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (op->code == GV_OP_MATH && op->math == GV_MATH_MULADD)
      starts[op->args[2]] = TRUE;
  }
  return starts;
}

static gint *
find_keys (const GvPlan *plan, const GvStage *stage)
{
  g_autofree gboolean *starts_row = find_row_starts (stage);
  gint *keys = g_new (gint, stage->ops->len);

  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);
    const gboolean reads_constant = gv_op_reads (op) &&
        gv_plan_slot (plan, op->slot)->kind == GV_SLOT_CONSTANT;
    gint key = op->code == GV_OP_MATH || op->code == GV_OP_CAST ||
            (reads_constant && gv_op_looks_up (op)) ||
            gv_plan_number (plan, op, NULL)
        ? FIXED
        : MIXED;

    for (guint arg = 0; arg < gv_op_n_args (op); arg++) {
      const gint other = keys[op->args[arg]];

      if (other != FIXED)
        key = key == FIXED || key == other ? other : MIXED;
    }
    if (op->code == GV_OP_STORE || starts_row[i])
      key = MIXED;
    else if (key == MIXED && !reads_constant && gv_type_is_integer (op->type) &&
        gv_types[op->type].size <= 2)
      key = (gint) i;
    keys[i] = key;
  }
  return keys;
}

/* The ops whose value goes on to something that is no function of their key. */
static gboolean *
find_results (const GvStage *stage, const gint *keys)
{
  gboolean *results = g_new0 (gboolean, stage->ops->len);

  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    for (guint k = 0; k < gv_op_n_args (op); k++) {
      const gint key = keys[op->args[k]];

      results[op->args[k]] |=
          key >= 0 && key != (gint) op->args[k] && key != keys[i];
    }
  }
  return results;
}

static gsize
count_entries (GvType type)
{
  return (gsize) 1 << (8 * gv_types[type].size);
}

/* Computes op @result for every value of its key. Its store has no slot yet. */
static GvStage *
write_filler (const Tabulator *self, guint result)
{
  const GvStage *stage = self->stage;
  const guint key = (guint) self->keys[result];
  const GvType type = gv_stage_op (stage, key)->type;
  GvStage *filler =
      gv_stage_new (GV_STAGE_LOOP, &(GvGrid){2, {1, count_entries (type)}});
  g_autofree guint *copies = g_new0 (guint, result + 1);
  const guint entry = gv_stage_add (filler,
      &(GvOp){
          GV_OP_COORD, GV_TYPE_I32, .element = {gv_types[type].min, {0, 1}}});

  filler->first_part = stage->first_part;
  filler->last_part = stage->last_part;
  copies[key] = gv_stage_add (filler, &(GvOp){GV_OP_CAST, type, {entry}});
  /* Numbers first, so that like lanes have their ops in one order. */
  for (guint i = 0; i < result; i++) {
    if (self->keys[i] == FIXED)
      gv_stage_add_copy (filler, stage, i, NULL, copies);
  }
  for (guint i = key + 1; i <= result; i++) {
    if (self->keys[i] == (gint) key)
      gv_stage_add_copy (filler, stage, i, NULL, copies);
  }
  gv_stage_add (filler,
      &(GvOp){GV_OP_STORE, gv_stage_op (stage, result)->type, {copies[result]},
          .element = gv_index_along (1)});
  gv_stage_simplify (&filler);
  return filler;
}

/* That alone costs more than a look-up among 256. */
static gboolean
is_corrected (const Tabulator *self, const GvOp *op)
{
  return self->corrects_division && op->code == GV_OP_MATH &&
      op->type == GV_TYPE_F32 &&
      (op->math == GV_MATH_DIV || op->math == GV_MATH_SQRT);
}

static gboolean
pays (const Tabulator *self, const GvStage *filler)
{
  const gsize entries = gv_grid_points (&filler->grid);
  /* Not counting the two ops that make the key. */
  guint cost = gv_stage_cost (filler) - 2;

  for (guint i = 0; entries <= 256 && i < filler->ops->len; i++) {
    if (is_corrected (self, gv_stage_op (filler, i)))
      cost += MIN_COST_FOR_8_BITS;
  }
  if (cost < (entries > 256 ? MIN_COST_FOR_16_BITS : MIN_COST_FOR_8_BITS))
    return FALSE;
  return !gv_plan_reads_params (self->plan, filler) ||
      gv_grid_points (&self->stage->grid) >= MIN_POINTS_PER_ENTRY * entries;
}

/* But for the slot that they store to. */
static gboolean
are_alike (const GvStage *a, const GvStage *b)
{
  gboolean alike =
      a->ops->len == b->ops->len && a->grid.sides[1] == b->grid.sides[1];

  for (guint i = 0; alike && i + 1 < a->ops->len; i++)
    alike = gv_op_equal (gv_stage_op (a, i), gv_stage_op (b, i));
  return alike;
}

/* The table for op @result, or 0 if it gets none. Lanes often share one. */
static guint
find_table (Tabulator *self, guint result)
{
  GPtrArray *fillers = self->fillers;

  if (++self->n_tries > MAX_TRIES)
    return 0;

  g_autoptr (GvStage) filler = write_filler (self, result);
  if (!pays (self, filler))
    return 0;
  for (guint i = self->first_filler; i < fillers->len; i++) {
    if (are_alike (fillers->pdata[i], filler))
      return gv_stage_written_slot (fillers->pdata[i]);
  }
  if (fillers->len - self->first_filler == MAX_TABLES)
    return 0;

  GvOp *store = gv_stage_op (filler, filler->ops->len - 1);
  const gsize count = gv_grid_points (&filler->grid);
  store->slot = gv_plan_add_slot (self->plan,
      &(GvSlot){GV_SLOT_TABLE, store->type, count,
          .home = self->plan->slots->len,
          .room = count * gv_types[store->type].size});
  g_ptr_array_add (fillers, g_steal_pointer (&filler));
  return store->slot;
}

/* An upper bound on each op's cost from its key on, which spares most of them
 * a closer look. */
static guint *
bound_costs (const Tabulator *self)
{
  const GvStage *stage = self->stage;
  guint *costs = g_new0 (guint, stage->ops->len);

  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (self->keys[i] == (gint) i)
      continue;
    costs[i] = is_corrected (self, op) ? MIN_COST_FOR_8_BITS : gv_op_cost (op);
    for (guint k = 0; k < gv_op_n_args (op); k++)
      costs[i] = MIN (costs[i] + costs[op->args[k]], MIN_COST_FOR_16_BITS);
  }
  return costs;
}

gboolean
gv_stage_tabulate (GvPlan *plan, GvStage **stage, GPtrArray *fillers,
    gboolean corrects_division)
{
  const GvStage *old = *stage;
  g_autofree gint *keys = find_keys (plan, old);
  g_autofree gboolean *results = find_results (old, keys);
  g_autofree guint *copies = g_new0 (guint, old->ops->len);
  g_autoptr (GvStage) changed = gv_stage_new_like (old, &old->grid);
  Tabulator self = {plan, old, keys, fillers, corrects_division, fillers->len};
  g_autofree guint *costs = bound_costs (&self);

  for (guint i = 0; i < old->ops->len; i++) {
    const guint table = results[i] && costs[i] >= MIN_COST_FOR_8_BITS
        ? find_table (&self, i)
        : 0;

    if (!table) {
      gv_stage_add_copy (changed, old, i, NULL, copies);
      continue;
    }

    const GvBounds all = gv_type_bounds (gv_stage_op (old, keys[i])->type);
    GvIndex entry = gv_index_of_op (copies[keys[i]], all);
    entry.first = -all.min;
    copies[i] = gv_stage_add (changed,
        &(GvOp){GV_OP_LOAD, gv_stage_op (old, i)->type, .slot = table,
            .element = entry});
  }
  if (fillers->len == self.first_filler)
    return FALSE;

  gv_stage_free (*stage);
  *stage = g_steal_pointer (&changed);
  gv_stage_simplify (stage);
  return TRUE;
}
