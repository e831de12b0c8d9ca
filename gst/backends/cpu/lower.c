#include "backends/cpu/lower.h"

#include "backends/cpu/compute.h"
#include "backends/cpu/folder.h"
#include "backends/cpu/gather.h"
#include "backends/cpu/idioms.h"
#include "backends/cpu/locate.h"
#include "backends/cpu/matrix.h"
#include "backends/cpu/mix.h"
#include "backends/cpu/motifs/find.h"
#include "backends/cpu/narrow.h"
#include "engine/plan/lines.h"

static GvTileValue
make_access (GvTranslator *self, const GvOp *op)
{
  GvLowering *lowering = self->lowering;
  GvTileValue variables[G_N_ELEMENTS (op->args)];

  gv_value_take_variables (self, op, variables);
  if (gv_locate_suits (lowering, op))
    return gv_locate (lowering, self->columns, op, variables);
  if (gv_op_has_variables (op))
    return gv_gather (lowering, op, variables);
  return op->code == GV_OP_COORD
      ? gv_access_coord (lowering, op)
      : gv_access_load (lowering, op, &self->nodes[op->leader].bundle);
}

static GvTileValue
open_loop (GvTranslator *self, const GvOp *tap)
{
  GvLowering *lowering = self->lowering;

  for (guint i = 0; i < self->stage->ops->len; i++) {
    /* What waits for a reader must not end up inside. */
    if (gv_op_at (self, i) < tap && self->nodes[i].is_needed &&
        gv_value_adds_integer (self, gv_op_at (self, i)))
      gv_value_of (self, i);
    if (gv_op_at (self, i)->code == GV_OP_SUM && self->nodes[i].is_needed)
      self->nodes[i].value = gv_tile_new_sum (lowering);
  }
  gv_sweep_set_in_loop (lowering->sweep, TRUE);
  return (GvTileValue){GV_TYPE_I32, tap->bounds,
      gv_sweep_fixed (lowering->sweep, &gv_sweep_spot (lowering->sweep)->tap),
      TRUE};
}

static void
add_to_sum (GvTranslator *self, guint index)
{
  gv_tile_add_to_sum (self->lowering, self->nodes[index].value,
      gv_value_as (self, gv_op_at (self, index)->args[0], GV_TYPE_F32));
}

static void
make_store (GvTranslator *self, const GvOp *op)
{
  const GvFolder *folder = self->lowering->folder;
  const GvOp store = folder ? gv_folder_adapt (folder, op) : *op;

  gv_access_store (self->lowering, &store, &self->nodes[op->leader].bundle,
      gv_value_as (self, op->args[0], store.type));
}

static void
translate (GvTranslator *self, guint index, const GvCursor *results)
{
  GvLowering *lowering = self->lowering;
  const GvOp *op = gv_op_at (self, index);
  GvNode *node = &self->nodes[index];

  if (index > 0 && op[-1].code == GV_OP_SUM && op->code != GV_OP_SUM)
    gv_sweep_set_in_loop (lowering->sweep, FALSE);
  if (!node->is_needed || node->is_in_mix || gv_value_adds_integer (self, op) ||
      gv_access_is_pattern (lowering, op))
    return;
  if (node->motif) {
    if (!node->is_made)
      gv_motif_make (self, node->motif);
    return;
  }
  node->is_made = TRUE;
  if (gv_line_is_known (self->stage, op->depends)) {
    node->value = gv_columns_write_out (lowering, index);
    return;
  }
  switch (op->code) {
    case GV_OP_LOAD:
    case GV_OP_COORD:
      node->value = make_access (self, op);
      break;
    case GV_OP_TAP:
      node->value = open_loop (self, op);
      break;
    case GV_OP_SUM:
      add_to_sum (self, index);
      break;
    case GV_OP_RESULT:
      node->value = (GvTileValue){
          op->type, .place = gv_sweep_cursor (lowering->sweep, results)};
      break;
    case GV_OP_CAST:
      node->value = gv_compute_cast (self, op);
      break;
    case GV_OP_MATH:
      node->value = gv_compute_math (self, index);
      break;
    case GV_OP_STORE:
      make_store (self, op);
  }
}

static void
need_arguments (GvTranslator *self, const GvOp *op)
{
  const GvFixedPoint fixed = gv_idiom_fixed_point (self->plan, self->stage, op);
  const GvNarrow narrow = gv_narrow_find (self, op);
  const gint only =
      fixed.bits ? (gint) fixed.integer : gv_compute_find_chosen (self, op);

  if (only >= 0)
    self->nodes[only].is_needed = TRUE;
  for (guint k = 0; k < narrow.n_inputs; k++)
    self->nodes[narrow.inputs[k]].is_needed = TRUE;
  if (only >= 0 || narrow.n_inputs > 0)
    return;
  for (guint k = 0; k < gv_op_n_args (op); k++)
    self->nodes[op->args[k]].is_needed |=
        gv_locate_needs (self->lowering, op, k);
}

/* The ops that are wanted for their own sake are marked as needed. */
static void
survey (GvTranslator *self)
{
  for (guint i = self->stage->ops->len; i-- > 0;) {
    const GvOp *op = gv_op_at (self, i);

    self->nodes[i].is_needed |= op->code == GV_OP_TAP && self->has_loop;
    self->has_loop |= op->code == GV_OP_SUM && self->nodes[i].is_needed;
    if (self->nodes[i].is_needed && self->nodes[i].motif)
      gv_motif_need_inputs (self, self->nodes[i].motif);
    else if (self->nodes[i].is_needed &&
        !gv_line_is_known (self->stage, op->depends))
      need_arguments (self, op);
  }
  for (guint i = 0; i < self->stage->ops->len; i++) {
    for (guint k = 0; k < gv_op_n_args (gv_op_at (self, i)); k++)
      self->nodes[gv_op_at (self, i)->args[k]].n_readers++;
  }
  for (guint i = 0; i < self->stage->ops->len; i++) {
    guint terms[GV_MAX_LANES];

    for (guint k = gv_mix_find (self, i, terms); k > 1; k--)
      self->nodes[terms[k - 1]].is_in_mix = TRUE;
  }
}

/* Of the values that change along a line. */
static gsize
find_widest_size (const GvTranslator *self)
{
  gsize widest = 1;

  for (guint i = 0; i < self->stage->ops->len; i++) {
    const GvOp *op = gv_op_at (self, i);
    const GvType type =
        op->type == GV_TYPE_I64 ? gv_narrowest_type (op->bounds) : op->type;

    if (self->nodes[i].is_needed &&
        !gv_line_is_uniform (self->stage, op->depends))
      widest = MAX (widest, gv_types[type].size);
  }
  return widest;
}

/* Each tile of a line has to find its loads, so narrow values get longer ones.
 */
static guint
count_lanes (const GvTranslator *self)
{
  const GvStage *stage = self->stage;
  guint lanes = gv_stage_n_stores (stage);

  for (guint i = 0; i < stage->ops->len; i++)
    lanes = MAX (lanes, gv_stage_op (stage, i)->n_lanes);
  if (stage->line_axis)
    lanes = CLAMP (lanes * find_widest_size (self) / sizeof (gfloat), 1, lanes);
  return lanes;
}

static gboolean
is_wanted (const GvLowering *lowering, const GvOp *op)
{
  return op->code == GV_OP_STORE &&
      (!lowering->folder || gv_folder_wants (lowering->folder, op));
}

/* With @decides, the sweep only finds out whether the condition holds. */
static GvSweep *
lower_branch (GvTranslator self, const GvCursor *results, gboolean decides)
{
  GvLowering *lowering = self.lowering;
  const GvStage *stage = self.stage;
  g_autofree GvNode *nodes = g_new0 (GvNode, stage->ops->len);
  g_autoptr (GHashTable) locators = g_hash_table_new (NULL, NULL);

  self.nodes = nodes;
  lowering->locators = locators;
  for (guint i = 0; i < stage->ops->len; i++) {
    nodes[i].is_needed = decides ? gv_op_at (&self, i) == self.condition
                                 : is_wanted (lowering, gv_op_at (&self, i));
  }

  g_autoptr (GPtrArray) motifs = gv_motifs_find (&self);
  survey (&self);
  lowering->sweep = gv_sweep_new (lowering->arena, stage, count_lanes (&self));
  if (!gv_matrix_lower_stage (&self)) {
    for (guint i = 0; i < stage->ops->len; i++)
      translate (&self, i, results);
  }
  if (decides) {
    const GvTileValue condition = gv_value_as (
        &self, (guint) (self.condition - gv_op_at (&self, 0)), GV_TYPE_F64);

    g_assert (condition.is_scalar);
    gv_sweep_decide (lowering->sweep, condition.place);
  }
  gv_sweep_finish (lowering->sweep, lowering->loops);
  return lowering->sweep;
}

GvSweep *
gv_lower_stage (GvLowering *lowering, const GvCursor *results)
{
  g_autoptr (GvColumnCache) columns = gv_column_cache_new ();
  GvTranslator self = {lowering, lowering->plan, lowering->stage,
      .columns = columns,
      .condition = gv_idiom_line_condition (lowering->stage)};
  GvSweep *sweep = lower_branch (self, results, self.condition != NULL);

  if (self.condition) {
    gv_sweep_set_branch (sweep, FALSE, lower_branch (self, results, FALSE));
    self.holds = TRUE;
    gv_sweep_set_branch (sweep, TRUE, lower_branch (self, results, FALSE));
  }
  return sweep;
}
