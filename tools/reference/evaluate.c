#include "evaluate.h"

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

static RefNumber
read_as (RefType type, RefNumber value)
{
  return type == REF_I64 ? value : ref_round (type, (gdouble) value);
}

/* The value of @operand that meets element @index of @stream. */
static RefNumber
broadcast (const RefOperand *operand, const RefStream *stream, gsize index)
{
  RefShape shape = operand->shape;
  gsize offset = 0, stride = 1;

  if (stream->media == REF_VIDEO && shape.rank == 2)
    shape = ref_shape (3, (gsize[]){1, shape.axes[0], shape.axes[1]});
  for (guint axis = 0; axis < shape.rank; axis++) {
    if (shape.axes[axis] > 1)
      offset += index % stream->shape.axes[axis] * stride;
    index /= stream->shape.axes[axis];
    stride *= shape.axes[axis];
  }
  return operand->values[offset];
}

static void
apply (Machine *machine, RefOp op, const RefOperand *operand)
{
  RefValues *values = &machine->values;
  RefType type = values->stream.working;

  for (gsize i = 0; i < count_elements (values); i++) {
    RefNumber b = operand->values ? broadcast (operand, &values->stream, i) : 0;

    values->ranges[i] = ref_range_apply (
        op, type, values->ranges[i], read_as (type, b), machine->device);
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
  gdouble alpha = (gdouble) read_as (REF_F32, step->alpha);
  gdouble beta = (gdouble) read_as (REF_F32, step->beta);
  g_autofree gdouble *matrix = g_new0 (gdouble, rows * columns);
  RefRange *results = g_new0 (RefRange, count);

  for (gsize i = 0; i < rows * columns; i++)
    matrix[i] = (gdouble) read_as (REF_F32, step->operand.values[i]);
  convert (machine, REF_F32);

  for (gsize i = 0; i < count; i++) {
    RefNumber y = beta == 0 ? 0 : broadcast (&step->second, next, i);

    results[i] = dot_product (&values->ranges[i / rows * columns],
        &matrix[i % rows * columns], columns, alpha,
        beta * (gdouble) read_as (REF_F32, y));
  }
  g_free (values->ranges);
  values->ranges = results;
}

static void
make_planar (RefValues *values)
{
  gsize components = values->stream.shape.axes[0];
  gsize item = ref_shape_count (&values->stream.shape);
  gsize pixels = item / components;
  g_autofree RefRange *old = values->ranges;

  values->ranges = g_new0 (RefRange, count_elements (values));
  for (gsize i = 0; i < count_elements (values); i++) {
    gsize pixel = i % item / components, component = i % components;

    values->ranges[i / item * item + component * pixels + pixel] = old[i];
  }
}

static void
reverse_vectors (RefValues *values)
{
  gsize length = values->stream.shape.axes[0];
  g_autofree RefRange *old = values->ranges;

  values->ranges = g_new0 (RefRange, count_elements (values));
  for (gsize i = 0; i < count_elements (values); i++)
    values->ranges[i] = old[i / length * length + length - 1 - i % length];
}

static void
run_step (Machine *machine, const RefStep *step)
{
  RefStream next = ref_stream_after (&machine->values.stream, step);
  RefNumber one = 1;
  const RefOperand increment = {.values = &one};

  if (ref_step_needs_floats (step))
    convert (machine, next.working);

  switch (step->op) {
    case REF_INC:
      apply (machine, REF_ADD, &increment);
      break;
    case REF_ADDINC:
      apply (machine, REF_ADD, &step->operand);
      apply (machine, REF_ADD, &increment);
      break;
    case REF_CLAMP:
      apply (machine, REF_MAX, &step->operand);
      apply (machine, REF_MIN, &step->second);
      break;
    case REF_CAST:
      convert (machine, step->type);
      break;
    case REF_SGEMV:
      sgemv (machine, step, &next);
      break;
    case REF_PLANAR:
      make_planar (&machine->values);
      break;
    case REF_TENSOR:
    case REF_FLATTEN:
      break;
    case REF_KERNEL:
      convert (machine, machine->values.stream.type);
      reverse_vectors (&machine->values);
      if (step->operand.values) {
        convert (machine, REF_F32);
        apply (machine, REF_MUL, &step->operand);
      }
      break;
    default:
      apply (machine, step->op, &step->operand);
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
