#include "engine/plan/fuse.h"

#include "engine/plan/lines.h"
#include "engine/plan/substitute.h"

/* Filters of filters multiply their ops, and soon run out of registers. */
#define MAX_FILTER_OPS 768
/* A fold's ops are unrolled for a grain of terms. */
#define MAX_GRAIN_COST 512

/* What computing values again may cost: for each store of the producer, and on
 * top of that in all. */
typedef struct {
  gdouble for_each_store, in_all;
} Allowance;

typedef struct {
  guint for_each_reader; /* of a store that has several */
  Allowance for_filters;
  gboolean spares_lines; /* without which the CPU loads elements one by one */
} Budget;

static const Allowance as_a_rule = {8};
static const Budget for_all_devices = {8, {8}, TRUE};
/* It covers an exponential and a blur of 5 x 5, and a launch is worth millions
 * of additions. */
static const Budget for_gpus = {40, {128, 1 << 25}};

static gboolean
only_moves (const GvStage *stage)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOpCode code = gv_stage_op (stage, i)->code;

    if (code != GV_OP_LOAD && code != GV_OP_STORE)
      return FALSE;
  }
  return stage->kind == GV_STAGE_LOOP;
}

/* Whether it copies a slot as it is, or with a cast to @cast. */
static gboolean
is_copy (const GvPlan *plan, const GvStage *stage, GvType cast)
{
  const GvOp *ops = (const GvOp *) stage->ops->data;

  return stage->kind == GV_STAGE_LOOP &&
      (stage->ops->len == 2 ||
          (stage->ops->len == 3 && ops[1].code == GV_OP_CAST &&
              ops[1].type == cast)) &&
      ops[0].code == GV_OP_LOAD && gv_plan_is_flat (plan, stage, &ops[0]) &&
      gv_plan_is_flat (plan, stage, gv_stage_last_store (stage));
}

/* A product or kernel reads what the producer only copies. A product converts
 * to f32 as it does so. */
static GvStage *
skip_copy (const GvPlan *plan, const GvStage *producer, const GvStage *reader)
{
  if (!is_copy (plan, producer,
          reader->kind == GV_STAGE_PRODUCT ? GV_TYPE_F32 : GV_TYPE_NONE))
    return NULL;

  GvStage *stage = gv_stage_copy (reader);
  for (guint i = 0; i < stage->sources->len; i++) {
    if (gv_stage_source (stage, i) == gv_stage_written_slot (producer))
      g_array_index (stage->sources, guint, i) =
          gv_stage_op (producer, 0)->slot;
  }
  return stage;
}

/* A kernel writes where its reader only copies to. */
static GvStage *
join_kernel (const GvPlan *plan, const GvStage *producer, const GvStage *reader)
{
  if (!is_copy (plan, reader, GV_TYPE_NONE))
    return NULL;

  GvStage *stage = gv_stage_copy (producer);
  stage->result = gv_stage_written_slot (reader);
  return stage;
}

/* A product runs the ops of a reader that keeps its results in their order. */
static GvStage *
join_product (
    const GvPlan *plan, const GvStage *producer, const GvStage *reader)
{
  gsize n_points;
  g_autoptr (GvStage) joined = gv_stage_substitute (
      reader, producer, gv_stage_written_slot (producer), &n_points);

  if (!joined || gv_stage_n_stores (joined) != 1 ||
      !gv_plan_is_flat (plan, joined, gv_stage_last_store (joined)) ||
      gv_grid_points (&joined->grid) != gv_grid_points (&producer->grid))
    return NULL;

  const GvIndex flat = gv_index_flat (&joined->grid);
  for (guint i = 0; i < joined->ops->len; i++) {
    const GvOp *op = gv_stage_op (joined, i);

    if (op->code == GV_OP_RESULT && !gv_index_equal (&op->element, &flat))
      return NULL;
  }

  GvStage *stage = gv_stage_new_like (producer, &joined->grid);
  g_array_append_vals (stage->ops, joined->ops->data, joined->ops->len);
  return stage;
}

static GvStage *
join_loop (const GvPlan *plan, const GvStage *producer, const GvStage *reader,
    Budget budget)
{
  const guint slot = gv_stage_written_slot (producer);
  const gboolean filters = gv_stage_gathers (reader, slot);
  const gdouble own = (gdouble) gv_grid_points (&producer->grid);
  const Allowance allowance = filters ? budget.for_filters : as_a_rule;
  gsize n_points;
  g_autoptr (GvStage) stage =
      gv_stage_substitute (reader, producer, slot, &n_points);
  if (stage && filters && budget.spares_lines &&
      gv_lines_are_thwarted (plan, stage) &&
      !gv_lines_are_thwarted (plan, reader) &&
      !gv_lines_are_thwarted (plan, producer))
    return NULL;
  if (!stage || only_moves (producer))
    return g_steal_pointer (&stage);
  if ((filters && stage->ops->len > MAX_FILTER_OPS) ||
      gv_stage_cost (stage) * stage->fold.grain >
          (gsize) MAX_GRAIN_COST * gv_stage_n_stores (stage) ||
      ((gdouble) n_points - own) * gv_stage_cost (producer) >
          own * gv_stage_n_stores (producer) * allowance.for_each_store +
              allowance.in_all)
    return NULL;
  return g_steal_pointer (&stage);
}

static gboolean
writes_state (const GvPlan *plan, const GvStage *stage)
{
  return gv_plan_result (plan, stage)->kind == GV_SLOT_STATE;
}

/* Whether each of several readers may do its work again. */
static gboolean
is_cheap (const GvStage *stage, Budget budget)
{
  return only_moves (stage) ||
      (stage->kind == GV_STAGE_LOOP &&
          gv_stage_cost (stage) <=
              budget.for_each_reader * gv_stage_n_stores (stage));
}

/* What @reader becomes if it does the producer's work too, or NULL. */
static GvStage *
join (const GvPlan *plan, const GvStage *producer, const GvStage *reader,
    Budget budget)
{
  const guint slot = gv_stage_written_slot (producer);

  if (writes_state (plan, producer) || producer->kind == GV_STAGE_FOLD ||
      (!is_cheap (producer, budget) && gv_plan_count_readers (plan, slot) > 1))
    return NULL;
  if (gv_stage_has_source (reader, slot))
    return skip_copy (plan, producer, reader);
  if (producer->kind == GV_STAGE_LOOP)
    return join_loop (plan, producer, reader, budget);
  if (reader->kind != GV_STAGE_LOOP)
    return NULL;
  return producer->kind == GV_STAGE_PRODUCT
      ? join_product (plan, producer, reader)
      : join_kernel (plan, producer, reader);
}

/* Lets the stage at @index take in its producers, and returns where it is then.
 */
static guint
fuse_stage (GvPlan *plan, guint index, Budget budget)
{
  for (guint earlier = index; earlier-- > 0;) {
    const GvStage *producer = gv_plan_stage (plan, earlier);
    GvStage *reader = gv_plan_stage (plan, index);
    const guint slot = gv_stage_written_slot (producer);

    if (!(plan->fuses || !producer->first_part || !reader->first_part ||
            producer->last_part == reader->first_part) ||
        !gv_stage_reads (reader, slot))
      continue;

    GvStage *joined = join (plan, producer, reader, budget);
    if (!joined)
      continue;
    joined->first_part =
        producer->first_part ? producer->first_part : reader->first_part;
    joined->last_part = MAX (producer->last_part, reader->last_part);
    gv_stage_free (reader);
    plan->stages->pdata[index] = joined;
    if (gv_plan_count_readers (plan, slot) == 0) {
      g_ptr_array_remove_index (plan->stages, earlier);
      index--;
    }
  }
  return index;
}

static void
drop_unread_stages (GvPlan *plan)
{
  for (guint i = plan->stages->len - 1; i-- > 0;) {
    const GvStage *stage = gv_plan_stage (plan, i);

    if (!writes_state (plan, stage) &&
        gv_plan_count_readers (plan, gv_stage_written_slot (stage)) == 0)
      g_ptr_array_remove_index (plan->stages, i);
  }
}

static void
fuse_stages (GvPlan *plan, Budget budget)
{
  for (guint i = 0; i < plan->stages->len; i++)
    i = fuse_stage (plan, i, budget);
  drop_unread_stages (plan);
}

void
gv_plan_fuse (GvPlan *plan)
{
  for (guint i = 0; i < plan->stages->len; i++)
    gv_stage_simplify ((GvStage **) &plan->stages->pdata[i]);
  drop_unread_stages (plan);
  fuse_stages (plan, for_all_devices);
}

void
gv_plan_fuse_for_gpu (GvPlan *plan)
{
  fuse_stages (plan, for_gpus);
}
