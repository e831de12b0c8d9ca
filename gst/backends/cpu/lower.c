#include "backends/cpu/lower.h"

#include "backends/cpu/access.h"
#include "backends/cpu/gather.h"
#include "backends/cpu/idioms.h"
#include "backends/cpu/locate.h"
#include "engine/plan/lines.h"

/* What is known of an op. Most are translated in their turn. A pattern, a sum
 * with an integer and a part of a mix wait until a reader says how. */
typedef struct {
  gboolean is_made;
  GvTileValue value;
  GvBundle bundle;
  guint n_readers;
  gboolean is_in_mix;
  gboolean is_needed; /* as a value in the sweep */
} Node;

typedef struct {
  GvLowering *lowering;
  const GvPlan *plan;
  const GvStage *stage;
  Node *nodes;
  GvColumnCache *columns;
  const GvOp *condition; /* that is taken to be @holds; or NULL */
  gboolean holds;
  gboolean has_loop; /* of which it needs a sum */
} Translator;

static const GvOp *
op_at (const Translator *self, guint index)
{
  return gv_stage_op (self->stage, index);
}

static GvType
narrowest_type (GvBounds bounds)
{
  if (gv_bounds_fit (bounds, GV_TYPE_I16))
    return GV_TYPE_I16;
  return gv_bounds_fit (bounds, GV_TYPE_I32) ? GV_TYPE_I32 : GV_TYPE_I64;
}

static gboolean
adds_integer (const Translator *self, const GvOp *op)
{
  return op->code == GV_OP_MATH && op->type == GV_TYPE_I64 &&
      (op->math == GV_MATH_ADD || op->math == GV_MATH_SUB) &&
      gv_plan_number (self->plan, op_at (self, op->args[1]), NULL);
}

/* Several integer additions in a row, as one. */
typedef struct {
  guint base;
  gint64 addend;
} Sum;

static Sum
find_sum (const Translator *self, guint index)
{
  guint64 total = 0;

  for (;
       !self->nodes[index].is_made && adds_integer (self, op_at (self, index));
       index = op_at (self, index)->args[0]) {
    const GvOp *op = op_at (self, index);
    const guint64 number = (guint64) op_at (self, op->args[1])->bounds.min;

    total += op->math == GV_MATH_ADD ? number : 0 - number;
  }
  return (Sum){index, (gint64) total};
}

static GvBounds
terms_bounds (const Translator *self, Sum sum)
{
  return gv_bounds_join (
      op_at (self, sum.base)->bounds, (GvBounds){sum.addend, sum.addend});
}

static GvTileValue
with_integer (Translator *self, GvMath math, GvTileValue value, gint64 number,
    GvBounds bounds)
{
  return gv_tile_math (self->lowering, math,
      (GvTileValue[]){value,
          gv_tile_number (
              self->lowering, gv_number_from_integer (number), value.type)},
      bounds);
}

/* Of an op that is no waiting sum. @type holds it. */
static GvTileValue
plain_value_as (Translator *self, guint index, GvType type)
{
  Node *node = &self->nodes[index];

  if (!node->is_made && node->value.type != type)
    node->value = gv_access_pattern (self->lowering, op_at (self, index), type);
  return gv_tile_convert (self->lowering, node->value, type);
}

static void
make_sum (Translator *self, guint index)
{
  const GvBounds bounds = op_at (self, index)->bounds;
  const Sum sum = find_sum (self, index);
  const GvType type =
      narrowest_type (gv_bounds_join (bounds, terms_bounds (self, sum)));

  self->nodes[index].value = with_integer (self, GV_MATH_ADD,
      plain_value_as (self, sum.base, type), sum.addend, bounds);
  self->nodes[index].is_made = TRUE;
}

static GvTileValue
value_as (Translator *self, guint index, GvType type)
{
  if (!self->nodes[index].is_made && adds_integer (self, op_at (self, index)))
    make_sum (self, index);
  return plain_value_as (self, index, type);
}

/* In whatever type it has. */
static GvTileValue
value_of (Translator *self, guint index)
{
  const GvOp *op = op_at (self, index);

  if (!self->nodes[index].is_made && !adds_integer (self, op))
    return plain_value_as (self, index, op->type);
  if (!self->nodes[index].is_made)
    make_sum (self, index);
  return self->nodes[index].value;
}

/* A sum that would need 64 bits only to be narrowed to 32 stays in 32 if it is
 * saturated beforehand, or is left to wrap. */
static gboolean
make_narrowed_sum (Translator *self, const GvOp *cast, GvTileValue *result)
{
  const Sum sum = find_sum (self, cast->args[0]);
  const GvBounds all = gv_type_bounds (GV_TYPE_I32);

  if (cast->type != GV_TYPE_I32 || sum.base == cast->args[0] ||
      gv_bounds_fit (op_at (self, cast->args[0])->bounds, GV_TYPE_I32) ||
      !gv_bounds_fit (terms_bounds (self, sum), GV_TYPE_I32))
    return FALSE;

  *result = plain_value_as (self, sum.base, GV_TYPE_I32);
  if (!self->plan->wrap) {
    *result = sum.addend > 0
        ? with_integer (self, GV_MATH_MIN, *result, all.max - sum.addend, all)
        : with_integer (self, GV_MATH_MAX, *result, all.min - sum.addend, all);
  }
  *result = with_integer (self, GV_MATH_ADD, *result, sum.addend, cast->bounds);
  return TRUE;
}

static GvTileValue
make_cast (Translator *self, const GvOp *op)
{
  const GvFixedPoint fixed = gv_idiom_fixed_point (self->plan, self->stage, op);
  GvTileValue value;

  if (make_narrowed_sum (self, op, &value))
    return value;
  value = fixed.bits ? gv_tile_round_shift (self->lowering,
                           value_of (self, fixed.integer), fixed.bits)
                     : value_of (self, op->args[0]);
  /* Its readers convert it anyway. */
  if (gv_type_is_integer (value.type) && gv_type_is_integer (op->type) &&
      gv_bounds_fit (value.bounds, op->type))
    return value;
  value = gv_tile_convert (self->lowering, value, op->type);
  value.bounds = op->bounds;
  return value;
}

/* Whether @op multiplies by a number, and perhaps adds that to a sum. */
static gboolean
weighs (const Translator *self, const GvOp *op)
{
  return op->code == GV_OP_MATH && op->type == GV_TYPE_F32 &&
      (op->math == GV_MATH_MUL || op->math == GV_MATH_MULADD) &&
      gv_plan_number (self->plan, op_at (self, op->args[1]), NULL);
}

/* The terms of a row of a small matrix that ends in @op, last first; or 0. */
static guint
find_mix (const Translator *self, guint index, guint terms[GV_MAX_LANES])
{
  for (guint count = 0; count < GV_MAX_LANES; count++) {
    const GvOp *op = op_at (self, index);

    if (!weighs (self, op) || (count > 0 && self->nodes[index].n_readers > 1))
      return 0;
    terms[count] = index;
    if (op->math == GV_MATH_MUL)
      return count > 0 ? count + 1 : 0;
    index = op->args[2];
  }
  return 0;
}

static GvTileValue
make_mix (Translator *self, const guint *terms, guint count)
{
  GvLowering *lowering = self->lowering;
  gfloat *weights = gv_arena_alloc (lowering->arena, count * sizeof (gfloat));
  GvPass pass = {lowering->loops->product->mix[count], 2 + count,
      {gv_sweep_tile (lowering->sweep),
          gv_sweep_fixed (lowering->sweep, weights)},
      self->stage->line_axis &&
          gv_line_is_uniform (self->stage, op_at (self, terms[0])->depends),
      GV_PASS_MIX, .from = GV_TYPE_F32, .to = GV_TYPE_F32};

  for (guint k = 0; k < count; k++) {
    const GvOp *term = op_at (self, terms[count - 1 - k]);
    GvNumber weight;

    gv_plan_number (self->plan, op_at (self, term->args[1]), &weight);
    gv_tile_write_number (lowering, &weights[k], GV_TYPE_F32, weight);

    const GvTileValue value = value_as (self, term->args[0], GV_TYPE_F32);
    pass.places[2 + k] =
        (pass.is_scalar ? value : gv_tile_spread (lowering, value)).place;
  }
  gv_sweep_add (lowering->sweep, &pass);
  return (GvTileValue){GV_TYPE_F32, .place = pass.places[0], pass.is_scalar};
}

/* As a sum of its own, which the fused loop can join to a mix. */
static GvTileValue
make_scaled_sum (Translator *self, const GvOp *op)
{
  const GvNumber nothing = {GV_NUMBER_REAL, .real = -0.0};
  GvTileValue terms[] = {value_as (self, op->args[2], op->type),
      value_as (self, op->args[0], op->type)};

  if (!gv_idiom_is_literal (self->plan, op_at (self, op->args[1]), 1)) {
    terms[1] = gv_tile_math (self->lowering, GV_MATH_ADD_SCALED,
        (GvTileValue[]){terms[1], value_as (self, op->args[1], op->type),
            gv_tile_number (self->lowering, nothing, op->type)},
        op->bounds);
  }
  return gv_tile_math (self->lowering, GV_MATH_ADD, terms, op->bounds);
}

/* The argument that a choice makes in this branch, or -1. */
static gint
find_chosen (const Translator *self, const GvOp *op)
{
  return op->code == GV_OP_MATH && op->math == GV_MATH_SELECT &&
          op_at (self, op->args[0]) == self->condition
      ? (gint) op->args[self->holds ? 1 : 2]
      : -1;
}

/* Sums and products have the same bits, signed or not. */
static GvTileValue
make_unsigned_math (Translator *self, const GvOp *op)
{
  GvTileValue args[2], result;

  for (guint i = 0; i < 2; i++) {
    args[i] = value_as (self, op->args[i], GV_TYPE_U16);
    args[i].type = GV_TYPE_I16;
  }
  result = gv_tile_math (self->lowering, op->math, args, op->bounds);
  result.type = GV_TYPE_U16;
  return result;
}

static GvTileValue
make_math (Translator *self, guint index)
{
  GvOp op = *op_at (self, index);
  const gint passed_on = MAX (find_chosen (self, &op),
      gv_idiom_passed_on (self->plan, self->stage, &op));
  GvType type = gv_op_domain (self->stage, &op);
  GvTileValue args[GV_MAX_ARGS];
  guint terms[GV_MAX_LANES];
  const guint n_terms = find_mix (self, index, terms);

  if (n_terms > 0)
    return make_mix (self, terms, n_terms);
  if (passed_on >= 0)
    return value_of (self, (guint) passed_on);
  if (op.math == GV_MATH_ADD_SCALED)
    return make_scaled_sum (self, &op);
  if (op.math == GV_MATH_POW &&
      gv_idiom_is_literal (self->plan, op_at (self, op.args[1]), 2)) {
    op.math = GV_MATH_MUL;
    op.args[1] = op.args[0];
  }

  if (type == GV_TYPE_I64) {
    GvBounds all = op.bounds;

    for (guint i = 0; i < gv_op_n_args (&op); i++)
      all = gv_bounds_join (all, op_at (self, op.args[i])->bounds);
    type = narrowest_type (all);
    if (type == GV_TYPE_I32 && gv_bounds_fit (all, GV_TYPE_U16) &&
        (op.math == GV_MATH_ADD || op.math == GV_MATH_MUL))
      return make_unsigned_math (self, &op);
  }
  for (guint i = 0; i < gv_op_n_args (&op); i++)
    args[i] = value_as (self, op.args[i], type);
  return gv_tile_math (self->lowering, op.math, args, op.bounds);
}

/* Of an op's variables, those that it takes from the sweep. */
static void
find_variables (Translator *self, const GvOp *op, GvTileValue *values)
{
  for (guint i = 0; i < gv_op_n_args (op); i++) {
    if (gv_locate_needs (self->lowering, op, i))
      values[i] = value_of (self, op->args[i]);
  }
}

static GvTileValue
make_access (Translator *self, const GvOp *op)
{
  GvLowering *lowering = self->lowering;
  GvTileValue variables[G_N_ELEMENTS (op->args)];

  find_variables (self, op, variables);
  if (gv_locate_suits (lowering, op))
    return gv_locate (lowering, self->columns, op, variables);
  if (gv_op_has_variables (op))
    return gv_gather (lowering, op, variables);
  return op->code == GV_OP_COORD
      ? gv_access_coord (lowering, op)
      : gv_access_load (lowering, op, &self->nodes[op->leader].bundle);
}

static GvTileValue
open_loop (Translator *self, const GvOp *tap)
{
  GvLowering *lowering = self->lowering;

  for (guint i = 0; i < self->stage->ops->len; i++) {
    /* What waits for a reader must not end up inside. */
    if (op_at (self, i) < tap && self->nodes[i].is_needed &&
        adds_integer (self, op_at (self, i)))
      value_of (self, i);
    if (op_at (self, i)->code == GV_OP_SUM && self->nodes[i].is_needed)
      self->nodes[i].value = gv_tile_new_sum (lowering);
  }
  gv_sweep_set_in_loop (lowering->sweep, TRUE);
  return (GvTileValue){GV_TYPE_I32, tap->bounds,
      gv_sweep_fixed (lowering->sweep, &gv_sweep_spot (lowering->sweep)->tap),
      TRUE};
}

static void
add_to_sum (Translator *self, guint index)
{
  gv_tile_add_to_sum (self->lowering, self->nodes[index].value,
      value_as (self, op_at (self, index)->args[0], GV_TYPE_F32));
}

static void
translate (Translator *self, guint index, const GvCursor *results)
{
  GvLowering *lowering = self->lowering;
  const GvOp *op = op_at (self, index);
  Node *node = &self->nodes[index];

  if (index > 0 && op[-1].code == GV_OP_SUM && op->code != GV_OP_SUM)
    gv_sweep_set_in_loop (lowering->sweep, FALSE);
  if (!node->is_needed || node->is_in_mix || adds_integer (self, op) ||
      gv_access_is_pattern (lowering, op))
    return;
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
      node->value = make_cast (self, op);
      break;
    case GV_OP_MATH:
      node->value = make_math (self, index);
      break;
    case GV_OP_STORE:
      gv_access_store (lowering, op, &self->nodes[op->leader].bundle,
          value_as (self, op->args[0], op->type));
  }
}

static void
need_arguments (Translator *self, const GvOp *op)
{
  const GvFixedPoint fixed = gv_idiom_fixed_point (self->plan, self->stage, op);
  const gint only = fixed.bits ? (gint) fixed.integer : find_chosen (self, op);

  if (only >= 0) {
    self->nodes[only].is_needed = TRUE;
    return;
  }
  for (guint k = 0; k < gv_op_n_args (op); k++)
    self->nodes[op->args[k]].is_needed |=
        gv_locate_needs (self->lowering, op, k);
}

/* The ops that are wanted for their own sake are marked as needed. */
static void
survey (Translator *self)
{
  for (guint i = self->stage->ops->len; i-- > 0;) {
    const GvOp *op = op_at (self, i);

    self->nodes[i].is_needed |= op->code == GV_OP_TAP && self->has_loop;
    self->has_loop |= op->code == GV_OP_SUM && self->nodes[i].is_needed;
    if (self->nodes[i].is_needed &&
        !gv_line_is_known (self->stage, op->depends))
      need_arguments (self, op);
  }
  for (guint i = 0; i < self->stage->ops->len; i++) {
    for (guint k = 0; k < gv_op_n_args (op_at (self, i)); k++)
      self->nodes[op_at (self, i)->args[k]].n_readers++;
  }
  for (guint i = 0; i < self->stage->ops->len; i++) {
    guint terms[GV_MAX_LANES];

    for (guint k = find_mix (self, i, terms); k > 1; k--)
      self->nodes[terms[k - 1]].is_in_mix = TRUE;
  }
}

static guint
count_lanes (const GvStage *stage)
{
  guint lanes = gv_stage_n_stores (stage);

  for (guint i = 0; i < stage->ops->len; i++)
    lanes = MAX (lanes, gv_stage_op (stage, i)->n_lanes);
  return lanes;
}

/* With @decides, the sweep only finds out whether the condition holds. */
static GvSweep *
lower_branch (Translator self, const GvCursor *results, gboolean decides)
{
  GvLowering *lowering = self.lowering;
  const GvStage *stage = self.stage;
  g_autofree Node *nodes = g_new0 (Node, stage->ops->len);
  g_autoptr (GHashTable) locators = g_hash_table_new (NULL, NULL);

  self.nodes = nodes;
  lowering->locators = locators;
  lowering->sweep = gv_sweep_new (lowering->arena, stage, count_lanes (stage));
  for (guint i = 0; i < stage->ops->len; i++) {
    nodes[i].is_needed = decides ? op_at (&self, i) == self.condition
                                 : op_at (&self, i)->code == GV_OP_STORE;
  }
  survey (&self);
  for (guint i = 0; i < stage->ops->len; i++)
    translate (&self, i, results);
  if (decides) {
    const GvTileValue condition = value_as (
        &self, (guint) (self.condition - op_at (&self, 0)), GV_TYPE_F64);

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
  Translator self = {lowering, lowering->plan, lowering->stage,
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
