#include "engine/plan/stage.h"

#include <string.h>

#define LOOKUP_COST 6

GvStage *
gv_stage_new (GvStageKind kind, const GvGrid *grid)
{
  GvStage *stage = g_new0 (GvStage, 1);

  stage->kind = kind;
  stage->grid = *grid;
  stage->ops = g_array_new (FALSE, FALSE, sizeof (GvOp));
  stage->sources = g_array_new (FALSE, FALSE, sizeof (guint));
  stage->known = g_hash_table_new (NULL, NULL);
  return stage;
}

GvStage *
gv_stage_new_like (const GvStage *model, const GvGrid *grid)
{
  GvStage *stage = gv_stage_new (model->kind, grid);

  g_array_append_vals (
      stage->sources, model->sources->data, model->sources->len);
  stage->rows = model->rows;
  stage->columns = model->columns;
  stage->start = model->start;
  stage->stride = model->stride;
  stage->section = model->section;
  if (model->kernel)
    stage->kernel = g_atomic_rc_box_acquire (model->kernel);
  stage->fold = model->fold;
  stage->fourier = model->fourier;
  stage->result = model->result;
  stage->n_stacked = model->n_stacked;
  stage->first_part = model->first_part;
  stage->last_part = model->last_part;
  return stage;
}

GvStage *
gv_stage_copy (const GvStage *stage)
{
  GvStage *copy = gv_stage_new_like (stage, &stage->grid);

  g_array_append_vals (copy->ops, stage->ops->data, stage->ops->len);
  return copy;
}

static void
clear_kernel (gpointer data)
{
  GvUserKernel *kernel = data;

  g_free (kernel->path);
  g_free (kernel->text);
  g_clear_pointer (&kernel->spirv, gv_spirv_unref);
  g_free (kernel->name);
}

void
gv_stage_free (GvStage *stage)
{
  if (stage->kernel)
    g_atomic_rc_box_release_full (stage->kernel, clear_kernel);
  g_array_unref (stage->ops);
  g_array_unref (stage->sources);
  g_hash_table_unref (stage->known);
  g_free (stage);
}

guint
gv_op_n_args (const GvOp *op)
{
  if (op->code == GV_OP_MATH)
    return gv_maths[op->math].n_args;
  if (op->code == GV_OP_LOAD || op->code == GV_OP_COORD)
    return op->row.n_variables + op->element.n_variables;
  return op->code == GV_OP_SUM || op->code == GV_OP_CAST ||
      op->code == GV_OP_STORE;
}

gboolean
gv_op_looks_up (const GvOp *op)
{
  return op->code == GV_OP_LOAD && op->element.n_variables == 1 &&
      gv_index_has_no_steps (&op->element) && gv_index_is_fixed (&op->row);
}

GvType
gv_op_domain (const GvStage *stage, const GvOp *op)
{
  return gv_types[gv_stage_op (stage, op->args[0])->type].domain;
}

guint
gv_op_cost (const GvOp *op)
{
  switch (op->code) {
    case GV_OP_MATH:
      return gv_maths[op->math].cost;
    case GV_OP_SUM:
    case GV_OP_CAST:
      return 1;
    case GV_OP_LOAD:
    case GV_OP_COORD:
      return gv_op_looks_up (op) ? LOOKUP_COST
                                 : !gv_index_is_fixed (&op->element);
    default:
      return 0;
  }
}

guint
gv_stage_cost (const GvStage *stage)
{
  guint cost = 0;

  for (guint i = 0; i < stage->ops->len; i++)
    cost += gv_op_cost (gv_stage_op (stage, i));
  return cost * MAX (gv_stage_n_taps (stage), 1);
}

gboolean
gv_stage_has_coordinates (const GvStage *stage)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    for (guint k = 0; gv_op_has_variables (op) && k < gv_op_n_args (op); k++) {
      if (!(gv_stage_op (stage, op->args[k])->depends & GV_ON_DATA))
        return TRUE;
    }
  }
  return FALSE;
}

guint
gv_stage_n_taps (const GvStage *stage)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    if (gv_stage_op (stage, i)->code == GV_OP_TAP)
      return gv_stage_op (stage, i)->n_taps;
  }
  return 0;
}

guint
gv_stage_n_stores (const GvStage *stage)
{
  guint count = 0;

  for (guint i = 0; i < stage->ops->len; i++)
    count += gv_stage_op (stage, i)->code == GV_OP_STORE;
  return count;
}

gboolean
gv_stage_stores_in_order (const GvStage *stage)
{
  const GvIndex flat = gv_index_flat (&stage->grid);
  GvIndex index = {gv_stage_last_store (stage)->element.first};

  gv_index_add (&index, &flat, gv_stage_n_stores (stage));
  return gv_index_equal (&index, &gv_stage_last_store (stage)->element);
}

gboolean
gv_stage_has_source (const GvStage *stage, guint slot)
{
  for (guint i = 0; i < stage->sources->len; i++) {
    if (gv_stage_source (stage, i) == slot)
      return TRUE;
  }
  return FALSE;
}

gboolean
gv_stage_reads (const GvStage *stage, guint slot)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (gv_op_loads (op, slot))
      return TRUE;
  }
  return gv_stage_has_source (stage, slot);
}

gboolean
gv_stage_gathers (const GvStage *stage, guint slot)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (gv_op_loads (op, slot) && gv_op_has_variables (op))
      return TRUE;
  }
  return FALSE;
}

static guint
hash_op (const GvOp *op)
{
  const gint64 fields[] = {op->code, op->type, op->args[0], op->args[1],
      op->args[2], op->math, op->slot, op->row.first, op->element.first};
  guint64 hash = 0;

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++)
    hash = (hash ^ (guint64) fields[i]) * 0x9e3779b97f4a7c15;
  for (guint axis = 0; axis < GV_MAX_AXES; axis++)
    hash = (hash ^ (guint64) op->element.steps[axis]) * 0x9e3779b97f4a7c15;
  return (guint) (hash >> 32);
}

gboolean
gv_op_equal (const GvOp *a, const GvOp *b)
{
  return a->code == b->code && a->type == b->type && a->math == b->math &&
      memcmp (a->args, b->args, sizeof a->args) == 0 && a->slot == b->slot &&
      a->n_taps == b->n_taps && gv_index_equal (&a->row, &b->row) &&
      gv_index_equal (&a->element, &b->element);
}

void
gv_op_list_variables (GvOp *op)
{
  guint count = 0;

  if (op->code != GV_OP_LOAD && op->code != GV_OP_COORD)
    return;
  memset (op->args, 0, sizeof op->args);
  for (guint i = 0; i < op->row.n_variables; i++)
    op->args[count++] = op->row.variables[i].op;
  for (guint i = 0; i < op->element.n_variables; i++)
    op->args[count++] = op->element.variables[i].op;
}

/* Ops that share a hash only miss each other. */
guint
gv_stage_add (GvStage *stage, const GvOp *given)
{
  GvOp op = *given;

  gv_op_list_variables (&op);

  gpointer key = GUINT_TO_POINTER (hash_op (&op));
  const guint known =
      GPOINTER_TO_UINT (g_hash_table_lookup (stage->known, key));

  if (known && gv_op_equal (gv_stage_op (stage, known - 1), &op))
    return known - 1;
  g_array_append_val (stage->ops, op);
  g_hash_table_insert (stage->known, key, GUINT_TO_POINTER (stage->ops->len));
  return stage->ops->len - 1;
}

void
gv_stage_add_copy (GvStage *stage, const GvStage *from, guint index,
    const GvIndex *coords, guint *copies)
{
  GvOp op = *gv_stage_op (from, index);

  for (guint i = 0; i < gv_op_n_args (&op); i++)
    op.args[i] = copies[op.args[i]];
  if (gv_op_has_variables (&op)) {
    op.row = gv_index_renumber (&op.row, copies);
    op.element = gv_index_renumber (&op.element, copies);
  }
  if (coords && op.code != GV_OP_MATH && op.code != GV_OP_CAST) {
    op.row = gv_index_compose (&op.row, from->grid.rank, coords);
    op.element = gv_index_compose (&op.element, from->grid.rank, coords);
  }
  copies[index] = gv_stage_add (stage, &op);
}

static gboolean *
find_used (const GvStage *stage)
{
  gboolean *used = g_new0 (gboolean, stage->ops->len + 1);

  for (guint i = stage->ops->len; i-- > 0;) {
    const GvOp *op = gv_stage_op (stage, i);

    used[i] |= op->code == GV_OP_STORE;
    for (guint arg = 0; used[i] && arg < gv_op_n_args (op); arg++)
      used[op->args[arg]] = TRUE;
  }
  return used;
}

static void
add_used_ops (GvStage *stage, const GvStage *from, const GvIndex *coords)
{
  g_autofree gboolean *used = find_used (from);
  g_autofree guint *copies = g_new0 (guint, from->ops->len + 1);

  for (guint i = 0; i < from->ops->len; i++) {
    if (used[i])
      gv_stage_add_copy (stage, from, i, coords, copies);
  }
}

static void
regrid (GvStage **stage, const GvGrid *grid, const GvIndex *coords)
{
  g_autoptr (GvStage) old = *stage;

  *stage = gv_stage_new_like (old, grid);
  add_used_ops (*stage, old, coords);
}

typedef enum {
  BEFORE,
  TAP,
  INSIDE,
  SUMS,
  AFTER,
} Phase;

static Phase
phase_of (const GvOp *op)
{
  if (op->code == GV_OP_TAP || op->code == GV_OP_SUM)
    return op->code == GV_OP_TAP ? TAP : SUMS;
  if (op->depends & GV_ON_TAP)
    return INSIDE;
  return op->depends & GV_ON_SUM || op->code == GV_OP_STORE ? AFTER : BEFORE;
}

void
gv_stage_sort (GvStage **stage)
{
  g_autoptr (GvStage) old = *stage;
  g_autofree guint *copies = g_new0 (guint, old->ops->len);

  *stage = gv_stage_new_like (old, &old->grid);
  for (Phase phase = BEFORE; phase <= AFTER; phase++) {
    for (guint i = 0; i < old->ops->len; i++) {
      if (phase_of (gv_stage_op (old, i)) == phase)
        gv_stage_add_copy (*stage, old, i, NULL, copies);
    }
  }
}

static gboolean
runs_on (const GvStage *stage, const gboolean *used, guint outer, guint inner)
{
  const gint64 side = (gint64) stage->grid.sides[inner];

  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (used[i] &&
        (op->row.steps[outer] != op->row.steps[inner] * side ||
            op->element.steps[outer] != op->element.steps[inner] * side))
      return FALSE;
  }
  return TRUE;
}

void
gv_stage_simplify (GvStage **stage)
{
  const GvGrid old = (*stage)->grid;
  g_autofree gboolean *used = find_used (*stage);
  GvIndex coords[GV_MAX_AXES] = {gv_index_along (0)};
  GvGrid grid = {1, {1}};

  /* The innermost of the axes that merge carries their whole coordinate. */
  for (guint axis = 1, outer = 0; axis < old.rank; axis++) {
    if (old.sides[axis] == 1)
      continue;
    if (outer && runs_on (*stage, used, outer, axis))
      coords[outer] = (GvIndex){0};
    else
      grid.sides[grid.rank++] = 1;
    grid.sides[grid.rank - 1] *= old.sides[axis];
    coords[axis] = gv_index_along (grid.rank - 1);
    outer = axis;
  }
  regrid (stage, &grid, coords);
}

void
gv_stage_split (GvStage **stage, guint axis, gsize inner)
{
  const GvGrid old = (*stage)->grid;
  GvIndex coords[GV_MAX_AXES];
  GvGrid grid = {old.rank + 1};

  for (guint from = 0; from < old.rank; from++) {
    coords[from] = gv_index_along (from + (from >= axis));
    grid.sides[from + (from >= axis)] = old.sides[from];
  }
  coords[axis].steps[axis] = (gint64) inner;
  grid.sides[axis] = old.sides[axis] / inner;
  grid.sides[axis + 1] = inner;
  regrid (stage, &grid, coords);
}

guint
gv_stage_split_off (GvStage **stage, gsize points)
{
  const GvGrid *grid = &(*stage)->grid;
  guint axis = grid->rank - 1;

  for (; axis > 0 && points % grid->sides[axis] == 0; axis--)
    points /= grid->sides[axis];
  if (points > 1) {
    if (grid->sides[axis] % points != 0 || grid->rank == GV_MAX_AXES)
      return 0;
    gv_stage_split (stage, axis, points);
  }
  return axis + 1;
}

/* Terms must stay in their order, and a grain must be whole points. */
static gboolean
keeps_terms (const GvStage *fold, guint axis)
{
  const gsize lanes = gv_stage_n_stores (fold);

  return gv_stage_last_store (fold)->element.steps[axis] == (gint64) lanes &&
      fold->fold.grain % (fold->grid.sides[axis] * lanes) == 0;
}

gboolean
gv_stage_can_unroll (const GvStage *stage, guint axis)
{
  const gsize side = stage->grid.sides[axis];

  return (stage->kind == GV_STAGE_FOLD ? keeps_terms (stage, axis)
                                       : stage->kind == GV_STAGE_LOOP) &&
      side * gv_stage_n_stores (stage) <=
      (gsize) GV_MAX_LANES * MAX (stage->n_stacked, 1) &&
      side * stage->ops->len <= GV_MAX_STAGE_OPS;
}

void
gv_stage_unroll (GvStage **stage, guint axis)
{
  g_autoptr (GvStage) old = *stage;
  GvIndex coords[GV_MAX_AXES];

  *stage = gv_stage_new_like (old, &old->grid);
  (*stage)->grid.sides[axis] = 1;
  for (guint other = 0; other < old->grid.rank; other++)
    coords[other] = gv_index_along (other);
  for (gsize lane = 0; lane < old->grid.sides[axis]; lane++) {
    coords[axis] = (GvIndex){(gint64) lane};
    add_used_ops (*stage, old, coords);
  }
}
