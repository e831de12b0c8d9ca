#include "engine/plan/check.h"

#include "engine/plan/teams.h"

typedef struct {
  const GvPlan *plan;
  const GvStage *stage;
  guint *tenants; /* for each home, the slot whose values it holds now */
} Checker;

static gboolean
is_inside (GvBounds bounds, gsize count)
{
  return bounds.min >= 0 && bounds.max < (gint64) count;
}

static gboolean
is_past (const GvPlan *plan, guint slot)
{
  for (guint i = 0; i < plan->states->len; i++) {
    const GvState *state = gv_plan_state (plan, i);

    if (state->past == slot)
      return state->present != slot;
  }
  return FALSE;
}

static gboolean
is_readable (const Checker *self, guint index)
{
  const GvSlot *slot = gv_plan_slot (self->plan, index);

  if (slot->kind == GV_SLOT_CONSTANT)
    return slot->count == slot->values->count;
  if (slot->kind == GV_SLOT_STREAM)
    return index != GV_SLOT_OUTPUT && slot->type != GV_TYPE_NONE;
  return self->tenants[slot->home] == index || is_past (self->plan, index);
}

static const gchar *
check_address (const Checker *self, const GvOp *op)
{
  const GvGrid *grid = &self->stage->grid;
  const GvSlot *slot = gv_plan_slot (self->plan, op->slot);
  const gboolean has_items = slot->n_rows == 0 &&
      slot->kind != GV_SLOT_CONSTANT && slot->kind != GV_SLOT_TABLE;
  GvBounds bounds = gv_index_bounds (&op->element, grid);

  if (op->n_lanes > 0) {
    bounds.min -= op->lane;
    bounds.max += op->n_lanes - 1 - op->lane;
  }

  if (op->type != slot->type)
    return "an access has another type than its slot";
  if (op->element.steps[0] != (has_items ? (gint64) slot->count : 0) ||
      op->row.steps[0] != 0 ||
      (slot->n_rows > 0 && !gv_plan_is_framed (self->plan, 0)) ||
      (has_items && slot->section != self->stage->section))
    return "an access loses step with the items";
  if (!is_inside (bounds, slot->lead + slot->count) ||
      !is_inside (gv_index_bounds (&op->row, grid), MAX (slot->n_rows, 1)))
    return "an address is outside its slot";
  return NULL;
}

static gboolean
variables_hold (const GvStage *stage, const GvIndex *index)
{
  for (guint i = 0; i < index->n_variables; i++) {
    const GvVariable *variable = &index->variables[i];
    const GvOp *op = gv_stage_op (stage, variable->op);

    if (!gv_type_is_integer (op->type) || op->bounds.min < variable->min ||
        op->bounds.max > variable->max)
      return FALSE;
  }
  return !index->has_lost_variables;
}

static const gchar *
check_arguments (const GvStage *stage, guint index)
{
  const GvOp *op = gv_stage_op (stage, index);

  for (guint i = 0; i < gv_op_n_args (op); i++) {
    if (op->args[i] >= index)
      return "an op takes a later one";

    const GvOp *arg = gv_stage_op (stage, op->args[i]);
    const gboolean is_integer = gv_type_is_integer (arg->type);
    if (arg->code == GV_OP_STORE ||
        (op->code == GV_OP_STORE && arg->type != op->type) ||
        (op->code == GV_OP_SUM && arg->type != GV_TYPE_F32) ||
        (op->code == GV_OP_MATH &&
            ((is_integer ? GV_TYPE_I64 : arg->type) !=
                    gv_op_domain (stage, op) ||
                !(is_integer ? gv_maths[op->math].integer_code
                             : gv_maths[op->math].float_code))))
      return "an op has an argument of the wrong type";
  }
  if (!variables_hold (stage, &op->row) ||
      !variables_hold (stage, &op->element))
    return "a variable leaves its bounds";
  if (op->depends & GV_ON_TAP &&
      (op->depends & GV_ON_SUM || op->code == GV_OP_STORE))
    return "a value leaves the loop, or a sum enters it";
  return op->code == GV_OP_STORE && gv_op_has_variables (op)
      ? "a store has variables"
      : NULL;
}

static const gchar *
check_op (const Checker *self, guint index)
{
  const GvOp *op = gv_stage_op (self->stage, index);
  const gchar *fault = check_arguments (self->stage, index);

  if (fault)
    return fault;
  if (op->code == GV_OP_RESULT && self->stage->kind != GV_STAGE_PRODUCT)
    return "a loop takes a product's result";
  if (op->code == GV_OP_STORE &&
      op->slot != gv_stage_last_store (self->stage)->slot)
    return "a stage writes two slots";
  if (gv_op_reads (op) && !is_readable (self, op->slot))
    return "a slot is read that holds nothing";
  return gv_op_reads (op) || op->code == GV_OP_STORE ? check_address (self, op)
                                                     : NULL;
}

static const gchar *
check_sources (const Checker *self)
{
  const GvPlan *plan = self->plan;
  const GvStage *stage = self->stage;

  for (guint i = 0; i < stage->sources->len; i++) {
    const guint source = gv_stage_source (stage, i);

    if (stage->ops->len > 0 && source == gv_stage_last_store (stage)->slot &&
        gv_plan_slot (plan, source)->kind == GV_SLOT_TERMS)
      continue;
    if (!is_readable (self, source) || gv_plan_slot (plan, source)->n_rows > 0)
      return "a source is not tight, or holds nothing";
  }
  if (stage->kind != GV_STAGE_PRODUCT && stage->kind != GV_STAGE_FIR)
    return NULL;

  const GvSlot *input = gv_plan_slot (plan, gv_stage_source (stage, 0));
  const gsize points = gv_grid_points (&stage->grid);
  if (gv_plan_slot (plan, gv_stage_source (stage, 1))->count !=
      stage->rows * stage->columns)
    return "a stage has too few or too many weights";
  if (stage->kind == GV_STAGE_FIR)
    return input->count == points && points % stage->columns == 0 &&
            gv_plan_result (plan, stage)->count == points &&
            stage->start + (stage->rows - 1) * points <= input->lead
        ? NULL
        : "a filter does not fit its slots";
  return input->count * stage->rows == points * stage->stride &&
          stage->start + stage->columns <= input->lead + stage->stride &&
          gv_plan_is_flat (plan, stage, gv_stage_last_store (stage))
      ? NULL
      : "a product does not fit its slots";
}

static const gchar *
check_fold (const GvPlan *plan, const GvStage *stage)
{
  const GvFold *fold = &stage->fold;
  const gsize width = gv_fold_width (fold), lanes = gv_stage_n_stores (stage);

  if (!gv_stage_stores_in_order (stage) ||
      gv_grid_points (&stage->grid) * lanes !=
          fold->outer * fold->length * fold->inner ||
      gv_plan_slot (plan, stage->result)->count !=
          gv_fold_n_parts (fold) * width * fold->n_ranks ||
      fold->n_ranks > fold->span || fold->n_spans * fold->span > fold->length)
    return "a fold does not fit its slots";
  if (fold->grain % lanes != 0 || fold->inner % width != 0 ||
      fold->span * width % fold->grain != 0 ||
      fold->length * width % fold->grain != 0)
    return "a grain straddles an edge";
  return NULL;
}

static const gchar *
check_fourier (const GvPlan *plan, const GvStage *stage)
{
  const GvFourier *fourier = &stage->fourier;
  const GvSlot *input = gv_plan_slot (plan, gv_stage_source (stage, 0));
  const GvSlot *result = gv_plan_result (plan, stage);
  gsize n_points = 1;

  for (guint i = 0; i < fourier->n_passes; i++)
    n_points *= fourier->radices[i];
  if (n_points != fourier->n_points ||
      n_points * (2 - fourier->length % 2) != fourier->length ||
      gv_plan_slot (plan, gv_stage_source (stage, 1))->count !=
          2 * gv_fourier_n_twiddles (fourier))
    return "a transform's passes do not fit its length";
  if (input->type != GV_TYPE_F32 || result->type != GV_TYPE_F32 ||
      input->lead + result->lead > 0 ||
      input->count != gv_grid_points (&stage->grid) ||
      input->count % fourier->length != 0 ||
      input->count / fourier->length * gv_fourier_n_results (fourier) !=
          result->count)
    return "a transform does not fit its slots";
  if (stage->ops->len > 0 &&
      (input->kind != GV_SLOT_TERMS ||
          !gv_plan_is_flat (plan, stage, gv_stage_last_store (stage))))
    return "a transform's ops do not store its input";
  return NULL;
}

static const gchar *
check_stores (const Checker *self)
{
  const GvPlan *plan = self->plan;
  const GvStage *stage = self->stage;
  const GvSlot *slot = gv_plan_result (plan, stage);
  GvPlane planes[GV_MAX_PLANES];
  gsize padding = 0;

  for (guint i = gv_plan_padded_planes (plan, stage, planes); i-- > 0;) {
    padding += (planes[i].stride - planes[i].row_size) * planes[i].n_rows /
        gv_types[slot->type].size;
  }
  if (slot->kind != GV_SLOT_STREAM && slot->kind != GV_SLOT_STATE &&
      (!slot->is_local ||
          gv_plan_has_home (plan, gv_stage_written_slot (stage))) &&
      gv_plan_slot (plan, slot->home)->room < gv_slot_room (slot))
    return "a slot is larger than its memory";
  if (stage->kind == GV_STAGE_FOLD)
    return check_fold (plan, stage);
  if (stage->kind == GV_STAGE_FOURIER)
    return check_fourier (plan, stage);
  if (stage->ops->len > 0 &&
      gv_grid_points (&stage->grid) * gv_stage_n_stores (stage) + padding !=
          slot->count * MAX (slot->n_rows, 1))
    return "a stage does not store all of its slot";
  return NULL;
}

static const gchar *
check_local_reads (const Checker *self, const GvStage *last)
{
  const GvPlan *plan = self->plan;
  guint count;
  const GvStage *const *members = gv_plan_list_kernel (plan, last, &count);

  for (guint slot = 0; slot < plan->slots->len; slot++) {
    guint writer = 0;

    if (!gv_plan_slot (plan, slot)->is_local ||
        !gv_stage_reads (self->stage, slot))
      continue;
    while (writer < count && gv_stage_written_slot (members[writer]) != slot)
      writer++;
    if (writer == count ? !gv_plan_has_home (plan, slot)
                        : !gv_plan_reads_own_part (plan, self->stage, slot,
                              gv_fold_n_parts (&members[0]->fold)))
      return "a local slot is read outside its work-group";
  }
  return NULL;
}

/* The stage at @index, and those that run within it. */
static GPtrArray *
list_running (const GvPlan *plan, guint index)
{
  GPtrArray *running = g_ptr_array_new ();
  guint count;
  const GvStage *const *members =
      gv_plan_list_kernel (plan, gv_plan_stage (plan, index), &count);

  while (count-- > 0)
    g_ptr_array_add (running, (gpointer) members[count]);
  for (guint next = 0; next < running->len; next++) {
    for (guint i = 0; i < index; i++) {
      GvStage *earlier = gv_plan_stage (plan, i);

      if (gv_plan_makes_rows (plan, earlier) &&
          gv_stage_reads (
              running->pdata[next], gv_stage_written_slot (earlier)))
        g_ptr_array_add (running, earlier);
    }
  }
  return running;
}

static const gchar *
check_stage (Checker *self, guint index)
{
  g_autoptr (GPtrArray) running = list_running (self->plan, index);
  const gchar *fault = NULL;

  /* While the stage itself writes memory, that holds nothing to be read. */
  for (guint i = running->len; i-- > 0;) {
    const guint written = gv_stage_written_slot (running->pdata[i]);

    self->tenants[gv_plan_slot (self->plan, written)->home] = i ? written : 0;
  }
  for (guint next = 0; !fault && next < running->len; next++) {
    self->stage = running->pdata[next];
    if (!(fault = check_stores (self)) && !(fault = check_sources (self)))
      fault = check_local_reads (self, running->pdata[0]);
    for (guint i = 0; !fault && i < self->stage->ops->len; i++)
      fault = check_op (self, i);
  }
  return fault;
}

gboolean
gv_plan_check (const GvPlan *plan, GError **error)
{
  g_autofree guint *tenants = g_new0 (guint, plan->slots->len);

  for (guint i = 0; i < plan->stages->len; i++) {
    const guint written = gv_stage_written_slot (gv_plan_stage (plan, i));

    if (gv_plan_runs_within (plan, gv_plan_stage (plan, i)))
      continue;

    const gchar *fault =
        (written == GV_SLOT_OUTPUT) != (i + 1 == plan->stages->len)
        ? "the output is not written last"
        : check_stage (&(Checker){plan, NULL, tenants}, i);
    tenants[gv_plan_slot (plan, written)->home] = written;
    if (fault)
      return gv_fail (error, GV_ERROR_BUILD,
          "stage %u of the plan is faulty: %s. That is a bug in gpuvecop; "
          "report it with op and the caps, and try fuse=false",
          i + 1, fault);
  }
  return TRUE;
}
