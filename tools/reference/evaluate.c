#include "evaluate.h"

#include "arithmetic.h"

/* f32 holds every integer below this. */
#define EXACT_INTEGERS 16777216.0

typedef struct {
  RefValues values;
  gboolean wrap;
  const RefDevice *device;
} Machine;

static gsize
count_elements (const RefValues *values)
{
  return values->items * ref_shape_count (&values->stream.shape);
}

static void
convert (Machine *machine, RefType type)
{
  RefValues *values = &machine->values;

  for (gsize i = 0; i < count_elements (values); i++)
    values->ranges[i] = ref_range_convert (values->ranges[i],
        values->stream.working, type, machine->wrap, machine->device);
  values->stream.working = type;
}

static void
apply (Machine *machine, RefOp op, const RefStep *step)
{
  const RefOperand *operands[] = {&step->operand, &step->second};
  RefValues *values = &machine->values;
  RefType type = values->stream.working;

  for (gsize i = 0; i < count_elements (values); i++) {
    RefRange arguments[REF_MAX_ARGUMENTS] = {values->ranges[i]};

    for (gsize j = 0; j < G_N_ELEMENTS (operands) && operands[j]->values; j++)
      arguments[j + 1] = ref_range_of (
          ref_read_as (type, ref_operand_at (operands[j], &values->stream, i)));
    values->ranges[i] = ref_range_apply (op, type, arguments, machine->device);
  }
}

static gboolean
is_whole (gdouble value)
{
  return value == rint (value);
}

/* Doubles hold the products exactly, and their sums lose next to nothing. */
static RefRange
dot_product (const RefRange *x, const gdouble *row, gsize columns,
    gdouble alpha, gdouble addend)
{
  gdouble low = 0, high = 0, size = 0, error;
  gboolean nan = FALSE, whole = is_whole (alpha) && is_whole (addend);

  for (gsize i = 0; i < columns; i++) {
    gdouble first = row[i] * (gdouble) x[i].low;
    gdouble last = row[i] * (gdouble) x[i].high;

    if (x[i].low > x[i].high)
      return ref_range_of (NAN);
    nan |= x[i].nan;
    whole = whole && first == last && is_whole (first);
    low += MIN (first, last);
    high += MAX (first, last);
    size += MAX (fabs (first), fabs (last));
    nan |= isnan (first) || isnan (last);
  }

  /* Nothing is promised once a partial sum may overflow. */
  if (nan || !(size * MAX (1, fabs (alpha)) + fabs (addend) < FLT_MAX / 2))
    return REF_ANYTHING;

  size = fabs (alpha) * size + fabs (addend);
  /* Small integers sum exactly in any order. The bound alone would let a long
   * row lose a column. The last term allows for underflow. */
  error = whole && size < EXACT_INTEGERS ? 0
                                         : (gdouble) (columns + 4) *
          (FLT_EPSILON * size + FLT_MIN * MAX (1, fabs (alpha)));
  size = MAX (alpha * low, alpha * high) + addend + error;
  low = MIN (alpha * low, alpha * high) + addend - error;
  high = size;
  return (RefRange){
      low == 0 ? -0.0F : (gfloat) low, high == 0 ? 0.0F : (gfloat) high, FALSE};
}

static void
sgemv (Machine *machine, const RefStep *step, const RefStream *next)
{
  RefValues *values = &machine->values;
  gsize columns = values->stream.shape.axes[0], rows = next->shape.axes[0];
  gsize count = count_elements (values) / columns * rows;
  gdouble alpha = (gdouble) ref_read_as (REF_F32, step->alpha);
  gdouble beta = (gdouble) ref_read_as (REF_F32, step->beta);
  g_autofree gdouble *matrix = g_new0 (gdouble, rows * columns);
  RefRange *results = g_new0 (RefRange, count);

  for (gsize i = 0; i < rows * columns; i++)
    matrix[i] = (gdouble) ref_read_as (REF_F32, step->operand.values[i]);
  convert (machine, REF_F32);

  for (gsize i = 0; i < count; i++) {
    RefNumber y = beta == 0 ? 0 : ref_operand_at (&step->second, next, i);

    results[i] = dot_product (&values->ranges[i / rows * columns],
        &matrix[i % rows * columns], columns, alpha,
        beta * (gdouble) ref_read_as (REF_F32, y));
  }
  g_free (values->ranges);
  values->ranges = results;
}

/* Where element @index of a slice, a transpose or planar comes from. */
static gsize
find_source (const RefStep *step, const RefShape *input, const RefShape *output,
    gsize index)
{
  gsize place[REF_MAX_RANK] = {0};

  for (guint axis = 0; axis < REF_MAX_RANK; axis++) {
    place[axis < step->order.rank ? step->order.axes[axis] : axis] =
        index % output->axes[axis];
    index /= output->axes[axis];
  }
  place[step->axis] += step->from;
  for (guint axis = REF_MAX_RANK; axis-- > 0;)
    index = index * input->axes[axis] + place[axis];
  return index;
}

static RefRange
gather_element (const Machine *machine, const RefStep *step,
    const RefStream *next, gsize index)
{
  const RefStream *stream = &machine->values.stream;
  const RefRange *x = machine->values.ranges;
  const RefShape *table = &step->operand.shape;
  gsize length = stream->shape.axes[0];
  gsize width = table->rank == 2 ? table->axes[0] : 1;

  switch (step->op) {
    case REF_EXPR:
      return ref_formulas_evaluate (
          step->formulas, stream, x, next, index, machine->device);
    case REF_LUT:
      return ref_range_look_up (
          x[index / width], &step->operand, index % width, next->working);
    case REF_KERNEL:
      return x[index / length * length + length - 1 - index % length];
    default:
      return x[find_source (step, &stream->shape, &next->shape, index)];
  }
}

/* For the steps whose results come from other places than their own. */
static void
gather (Machine *machine, const RefStep *step, const RefStream *next)
{
  gsize count = machine->values.items * ref_shape_count (&next->shape);
  RefRange *results = g_new0 (RefRange, count);

  for (gsize i = 0; i < count; i++)
    results[i] = gather_element (machine, step, next, i);
  g_free (machine->values.ranges);
  machine->values.ranges = results;
}

static void
run_step (Machine *machine, const RefStep *step)
{
  const RefStream *stream = &machine->values.stream;
  RefStream next = ref_stream_after (stream, step);

  switch (step->op) {
    case REF_CAST:
      convert (machine, step->type);
      break;
    case REF_SGEMV:
      sgemv (machine, step, &next);
      break;
    case REF_LUT:
    case REF_EXPR:
    case REF_SLICE:
    case REF_PLANAR:
    case REF_TRANSPOSE:
      gather (machine, step, &next);
      break;
    case REF_RESHAPE:
    case REF_TENSOR:
    case REF_FLATTEN:
    case REF_VIDEO_STEP:
      break;
    case REF_KERNEL:
      convert (machine, stream->type);
      gather (machine, step, &next);
      if (step->operand.values) {
        convert (machine, REF_F32);
        apply (machine, REF_MUL, step);
      }
      break;
    default:
      if (ref_step_needs_floats (step))
        convert (machine, ref_stream_float_type (stream));
      apply (machine, step->op, step);
  }
  machine->values.stream = next;
}

RefValues
ref_evaluate (const RefStream *stream, const RefNumber *input, gsize items,
    const RefStep *steps, guint n_steps, gboolean wrap, const RefDevice *device)
{
  Machine machine = {{*stream, items}, wrap, device};
  gsize count = count_elements (&machine.values);

  machine.values.ranges = g_new0 (RefRange, count);
  for (gsize i = 0; i < count; i++)
    machine.values.ranges[i] = ref_range_of (input[i]);
  for (guint i = 0; i < n_steps; i++)
    run_step (&machine, &steps[i]);
  convert (&machine, machine.values.stream.type);
  return machine.values;
}
