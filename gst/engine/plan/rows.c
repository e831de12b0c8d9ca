#include "engine/plan/rows.h"

#include "engine/plan/depends.h"
#include "engine/plan/lines.h"

/* The parts of @index that are multiples of @divisor, divided by it; or if not
 * @multiples, the others. Neither has a first, or a step for the item. */
static GvIndex
take_parts (const GvIndex *index, gint64 divisor, gboolean multiples)
{
  const gint64 scale = multiples ? divisor : 1;
  GvIndex parts = {0};

  for (guint axis = 1; axis < GV_MAX_AXES; axis++) {
    if ((index->steps[axis] % divisor == 0) == multiples)
      parts.steps[axis] = index->steps[axis] / scale;
  }
  for (guint i = 0; i < index->n_variables; i++) {
    GvVariable variable = index->variables[i];

    if ((variable.factor % divisor == 0) == multiples) {
      variable.factor /= (gint) scale;
      parts.variables[parts.n_variables++] = variable;
    }
  }
  return parts;
}

/* Addresses @op's tight slot as rows of @length, if it stays inside them. */
static gboolean
cut (GvOp *op, const GvGrid *grid, gint64 length)
{
  const gint64 first = op->element.first;

  op->row = take_parts (&op->element, length, TRUE);
  op->element = take_parts (&op->element, length, FALSE);

  const GvBounds reach = gv_index_bounds (&op->element, grid);
  const gint64 within = ((first + reach.min) % length + length) % length;
  op->element.first = within - reach.min;
  op->row.first = (first - op->element.first) / length;
  return within + reach.max - reach.min < length;
}

/* The outermost axis must move the rows on, or they would be made many times.
 */
static gboolean
reads_rows_of (const GvStage *reader, guint slot, gint64 length)
{
  for (guint i = 0; i < reader->ops->len; i++) {
    GvOp load = *gv_stage_op (reader, i);

    if (gv_op_loads (&load, slot) &&
        !(cut (&load, &reader->grid, length) &&
            gv_line_locates (reader, &load) &&
            gv_index_depends (&load.row, reader) & 1U << 1))
      return FALSE;
  }
  return TRUE;
}

/* The shortest that suits, among the steps of the first load; or 0. */
static gint64
find_length (const GvStage *reader, guint slot, gint64 count)
{
  const GvOp *load = gv_stage_op (reader, 0);
  gint64 best = 0;

  while (!gv_op_loads (load, slot))
    load++;
  for (guint i = 1; i < GV_MAX_AXES + load->element.n_variables; i++) {
    const gint64 length =
        ABS (i < GV_MAX_AXES ? load->element.steps[i]
                             : load->element.variables[i - GV_MAX_AXES].factor);

    if (length > 0 && count % length == 0 && (!best || length < best) &&
        reads_rows_of (reader, slot, length))
      best = length;
  }
  return best;
}

static gboolean
reads_one_lane_each (const GvStage *reader, guint slot, gint64 lanes)
{
  for (guint i = 0; i < reader->ops->len; i++) {
    const GvOp *op = gv_stage_op (reader, i);

    if (gv_op_loads (op, slot)) {
      const GvIndex rest = take_parts (&op->element, lanes, FALSE);

      if (!gv_index_is_fixed (&rest))
        return FALSE;
    }
  }
  return TRUE;
}

/* A row has @n_parts: one, or one for each lane, which spares the shuffles. */
static void
address_by_rows (GvStage *stage, guint slot, gint64 length, gint64 n_parts)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    GvOp *op = gv_stage_op (stage, i);

    if (op->slot != slot)
      continue;
    cut (op, &stage->grid, length);

    const gint64 first = op->element.first;
    op->element = take_parts (&op->element, n_parts, TRUE);
    op->element.first = first % n_parts * (length / n_parts) + first / n_parts;
    gv_op_list_variables (op);
  }
}

/* No row may be dropped while a point still needs it. */
static gsize
count_rows_in_use (const GvStage *reader, guint slot)
{
  gsize count = 0;

  for (guint i = 0; i < reader->ops->len; i++) {
    const GvOp *op = gv_stage_op (reader, i);
    gboolean is_new = gv_op_loads (op, slot);

    for (guint k = 0; is_new && k < i; k++) {
      const GvOp *earlier = gv_stage_op (reader, k);

      is_new = !gv_op_loads (earlier, slot) ||
          !gv_index_equal (&earlier->row, &op->row);
    }
    if (is_new) {
      count += gv_index_depends (&op->row, reader) & GV_ON_TAP
          ? gv_stage_n_taps (reader)
          : 1;
    }
  }
  return count;
}

static void
keep_rows (GvPlan *plan, GvStage **producer, GvStage *reader)
{
  const guint index = gv_stage_written_slot (*producer);
  GvSlot *slot = gv_plan_slot (plan, index);
  const gint64 lanes = gv_stage_n_stores (*producer);
  const gint64 length = find_length (reader, index, (gint64) slot->count);

  if (length == 0 || length % lanes != 0 ||
      !gv_stage_stores_in_order (*producer) ||
      !gv_stage_split_off (producer, (gsize) (length / lanes)))
    return;

  const gint64 n_parts = reads_one_lane_each (reader, index, lanes) ? lanes : 1;
  address_by_rows (*producer, index, length, n_parts);
  address_by_rows (reader, index, length, n_parts);
  slot->n_rows = slot->count / (gsize) length;
  slot->count = (gsize) length;
  /* Those of two lines overlap, and a flipped picture asks from the far end. */
  slot->n_kept_rows =
      MIN (2 * count_rows_in_use (reader, index) - 1, slot->n_rows);
}

void
gv_plan_keep_rows (GvPlan *plan, guint index)
{
  GvStage **stages = (GvStage **) plan->stages->pdata;

  for (guint i = plan->n_table_stages; i < index; i++) {
    const guint slot = gv_stage_written_slot (stages[i]);

    if (stages[i]->kind == GV_STAGE_LOOP &&
        gv_plan_slot (plan, slot)->kind == GV_SLOT_SCRATCH &&
        gv_stage_gathers (stages[index], slot) &&
        gv_plan_count_readers (plan, slot) == 1)
      keep_rows (plan, &stages[i], stages[index]);
  }
}
