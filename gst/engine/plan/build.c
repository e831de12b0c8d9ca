#include "engine/plan/build.h"

void
gv_build_fail (GvBuilder *builder, const gchar *format, ...)
{
  g_autofree gchar *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  gv_fail (gv_build_error (builder), GV_ERROR_STREAM, "%s", message);
}

guint
gv_build_scratch (GvBuilder *builder, GvType type, gsize count)
{
  if (count > GV_MAX_JOB_ELEMENTS)
    gv_build_fail (builder,
        "a value on the way has more than 2^30 elements; use smaller frames, "
        "or "
        "resize one side at a time");
  return gv_plan_add_slot (
      builder->plan, &(GvSlot){GV_SLOT_SCRATCH, type, count});
}

guint
gv_build_constant (GvBuilder *builder, GvArray *values, guint8 *params)
{
  GvSlot slot = {GV_SLOT_CONSTANT, .values = values, .params = params,
      .meets = builder->before.type};

  if (values) {
    slot.type = gv_types[values->type].domain;
    slot.count = values->count;
  }
  return gv_plan_add_slot (builder->plan, &slot);
}

guint
gv_build_typed_constant (GvBuilder *builder, GvArray *values)
{
  const guint slot = gv_build_constant (builder, values, NULL);

  if (values)
    gv_plan_slot (builder->plan, slot)->type = values->type;
  return slot;
}

guint
gv_build_list (
    GvBuilder *builder, const GvNumber *numbers, gsize count, GvType domain)
{
  GvArray *values = gv_array_new (domain, 1, &count, gv_build_error (builder));
  guint8 *params = NULL;

  for (gsize i = 0; values && i < count; i++) {
    if (domain == GV_TYPE_I64)
      ((gint64 *) values->data)[i] = numbers[i].integer;
    else if (domain == GV_TYPE_F32)
      ((gfloat *) values->data)[i] = (gfloat) numbers[i].real;
    else
      ((gdouble *) values->data)[i] = numbers[i].real;

    if (numbers[i].kind == GV_NUMBER_PARAM) {
      params = params ? params : g_malloc0 (count);
      params[i] = (guint8) (numbers[i].param + 1);
    }
  }

  const guint slot = gv_build_constant (builder, values, params);
  gv_plan_slot (builder->plan, slot)->is_number = count == 1;
  return slot;
}

GvGrid
gv_grid_over (const GvLayout *layout, gboolean by_vector)
{
  GvGrid grid = {layout->rank + 1, {1}};

  for (guint axis = 0; axis < layout->rank; axis++)
    grid.sides[axis + 1] = layout->shape[axis];
  if (by_vector)
    grid.sides[layout->rank] = 1;
  return grid;
}

void
gv_build_open (GvBuilder *builder, GvStageKind kind, GvGrid grid)
{
  GPtrArray *parts = builder->plan->parts;

  if (!builder->part && builder->input == 0) {
    g_ptr_array_add (parts, g_strdup (builder->step_text));
    builder->part = parts->len;
  }
  builder->stage = gv_stage_new (kind, &grid);
  builder->stage->first_part = builder->stage->last_part = builder->part;
}

void
gv_build_open_implied (GvBuilder *builder, GvGrid grid)
{
  builder->stage = gv_stage_new (GV_STAGE_LOOP, &grid);
}

void
gv_build_close (GvBuilder *builder)
{
  builder->stage->section = builder->plan->last_section;
  g_ptr_array_add (builder->plan->stages, g_steal_pointer (&builder->stage));
}

void
gv_build_next_part (GvBuilder *builder)
{
  g_ptr_array_add (builder->plan->parts, NULL);
  builder->part = builder->plan->parts->len;
}

GvIndex
gv_build_index (
    const GvBuilder *builder, guint slot, const gsize *sides, gssize element)
{
  const guint last = builder->stage->grid.rank - 1;
  const GvSlot *array = gv_plan_slot (builder->plan, slot);
  GvIndex index = {sides[last - 1] > 1 ? MAX (element, 0) : 0};
  gint64 step = 1;

  for (guint axis = last; axis > 0; axis--) {
    if (sides[axis - 1] > 1 && (axis < last || element == GV_EACH))
      index.steps[axis] = step;
    step *= (gint64) sides[axis - 1];
  }
  if (array->kind != GV_SLOT_CONSTANT)
    index.steps[0] = (gint64) array->count;
  return index;
}

GvValue
gv_build_op (GvBuilder *builder, const GvOp *op)
{
  return (GvValue){gv_stage_add (builder->stage, op), op->type};
}

GvValue
gv_build_load (GvBuilder *builder, guint slot, GvIndex element)
{
  return gv_build_op (builder,
      &(GvOp){GV_OP_LOAD, gv_build_slot_type (builder, slot), .slot = slot,
          .element = element});
}

GvValue
gv_build_number (GvBuilder *builder, GvNumber number, GvType domain)
{
  return gv_build_load (
      builder, gv_build_list (builder, &number, 1, domain), (GvIndex){0});
}

GvValue
gv_build_real (GvBuilder *builder, gdouble real)
{
  return gv_build_number (
      builder, (GvNumber){GV_NUMBER_REAL, .real = real}, GV_TYPE_F32);
}

GvValue
gv_build_whole (GvBuilder *builder, gint64 whole)
{
  return gv_build_coord (builder, (GvIndex){whole});
}

GvValue
gv_build_coord (GvBuilder *builder, GvIndex index)
{
  return gv_build_op (
      builder, &(GvOp){GV_OP_COORD, GV_TYPE_I32, .element = index});
}

GvValue
gv_build_cast (GvBuilder *builder, GvValue value, GvType type)
{
  if (value.type == type)
    return value;
  return gv_build_op (builder, &(GvOp){GV_OP_CAST, type, {value.op}});
}

GvValue
gv_build_math (GvBuilder *builder, GvMath math, const GvValue *args)
{
  GvOp op = {GV_OP_MATH, gv_types[args[0].type].domain, .math = math};

  if (gv_maths[math].range == GV_RANGE_TRUTH)
    op.type = GV_TYPE_U8;
  for (guint i = 0; i < gv_maths[math].n_args; i++)
    op.args[i] = args[i].op;
  return gv_build_op (builder, &op);
}

GvValue
gv_build_pair (GvBuilder *builder, GvMath math, GvValue a, GvValue b)
{
  return gv_build_math (builder, math, (GvValue[GV_MAX_ARGS]){a, b});
}

GvValue
gv_build_with_real (GvBuilder *builder, GvMath math, GvValue a, gdouble b)
{
  return gv_build_pair (builder, math, a, gv_build_real (builder, b));
}

GvValue
gv_build_clamp_index (GvBuilder *builder, GvValue value, gsize count)
{
  if (gv_types[value.type].min < 0)
    value = gv_build_pair (
        builder, GV_MATH_MAX, value, gv_build_whole (builder, 0));
  return gv_build_pair (builder, GV_MATH_MIN, value,
      gv_build_whole (builder, (gint64) count - 1));
}

GvValue
gv_build_parity (GvBuilder *builder, guint axis, gint64 offset)
{
  GvIndex index = gv_index_along (axis);

  index.first = offset;

  const GvValue place = gv_build_coord (builder, index);
  return gv_build_pair (
      builder, GV_MATH_MASK, place, gv_build_whole (builder, 1));
}

GvIndex
gv_build_variable (GvValue value, gsize count)
{
  return gv_index_of_op (value.op, (GvBounds){0, (gint64) count - 1});
}

GvValue
gv_build_sum (GvBuilder *builder, gsize n_taps, gsize most_unrolled,
    GvTapWriter write, gconstpointer data)
{
  if (n_taps > most_unrolled) {
    const GvValue tap = gv_build_op (
        builder, &(GvOp){GV_OP_TAP, GV_TYPE_I32, .n_taps = (guint) n_taps});
    const GvValue term = write (builder, gv_build_variable (tap, n_taps), data);

    return gv_build_op (builder, &(GvOp){GV_OP_SUM, GV_TYPE_F32, {term.op}});
  }

  GvValue sum = write (builder, (GvIndex){0}, data);
  for (gint64 tap = 1; tap < (gint64) n_taps; tap++) {
    sum = gv_build_pair (
        builder, GV_MATH_ADD, sum, write (builder, (GvIndex){tap}, data));
  }
  return sum;
}

void
gv_build_store (GvBuilder *builder, guint slot, GvIndex element, GvValue value)
{
  const GvType type = gv_build_slot_type (builder, slot);

  gv_build_op (builder,
      &(GvOp){GV_OP_STORE, type, {gv_build_cast (builder, value, type).op},
          .slot = slot, .element = element});
}

guint
gv_build_finish (GvBuilder *builder, const GvValue *values, guint count)
{
  const GvGrid *grid = &builder->stage->grid;
  const guint slot =
      gv_build_scratch (builder, values[0].type, gv_grid_points (grid) * count);
  GvIndex index = gv_index_flat (grid);

  for (guint axis = 0; axis < grid->rank; axis++)
    index.steps[axis] *= count;
  for (; index.first < count; index.first++)
    gv_build_store (builder, slot, index, values[index.first]);
  gv_build_close (builder);
  return slot;
}

guint
gv_build_copy (GvBuilder *builder, guint slot, GvIndex index)
{
  const GvValue value = gv_build_load (builder, slot, index);

  return gv_build_finish (builder, &value, 1);
}

GvValue
gv_build_open_each (GvBuilder *builder, guint slot)
{
  const GvGrid grid = {2, {1, gv_plan_slot (builder->plan, slot)->count}};

  gv_build_open_implied (builder, grid);
  return gv_build_load (builder, slot, gv_index_flat (&grid));
}

guint
gv_build_convert (GvBuilder *builder, guint slot, GvType type)
{
  if (gv_build_slot_type (builder, slot) == type)
    return slot;

  const GvValue value =
      gv_build_cast (builder, gv_build_open_each (builder, slot), type);
  return gv_build_finish (builder, &value, 1);
}
