#include "evaluate.h"

#include "arithmetic.h"
#include "colour.h"
#include "geometry.h"
#include "product.h"
#include "reduce.h"
#include "signals.h"
#include "smoothing.h"

#define DEFAULT_PADDING 114
#define OPAQUE 255

typedef struct {
  RefValues values;
  gboolean wrap;
  const RefDevice *device;
  gboolean is_alpha;

  /* A colour step on YUV leaves its matrix and its clip until the geometry
   * steps behind it are done. */
  const RefStream *input;
  const RefStep *waiting_matrix;
  gboolean unclipped;
} Machine;

static void
convert (Machine *machine, RefType type)
{
  ref_values_convert (&machine->values, type, machine->wrap, machine->device);
}

static void
apply (Machine *machine, RefOp op, const RefStep *step)
{
  const RefOperand *operands[] = {&step->operand, &step->second};
  RefValues *values = &machine->values;
  RefType type = values->stream.working;

  /* Backwards, so that `prev` is still what entered the step. */
  for (gsize i = ref_values_count (values); i-- > 0;) {
    RefRange arguments[REF_MAX_ARGUMENTS] = {values->ranges[i]};

    if (step->operand.previous)
      arguments[1] = values->ranges[ref_stream_previous (&values->stream, i)];
    for (gsize j = 0; j < G_N_ELEMENTS (operands) && operands[j]->values; j++)
      arguments[j + 1] = ref_range_of (
          ref_read_as (type, ref_operand_at (operands[j], &values->stream, i)));
    values->ranges[i] = ref_range_apply (op, type, arguments, machine->device);
  }
}

static void
sgemv (Machine *machine, const RefStep *step, const RefStream *next)
{
  RefValues *values = &machine->values;
  gsize columns = values->stream.shape.axes[0], rows = next->shape.axes[0];
  gsize count = ref_values_count (values) / columns * rows;
  gdouble alpha = (gdouble) ref_read_as (REF_F32, step->alpha);
  gdouble beta = (gdouble) ref_read_as (REF_F32, step->beta);
  g_autofree gdouble *matrix = g_new0 (gdouble, rows * columns);
  RefRange *results = g_new0 (RefRange, count);

  for (gsize i = 0; i < rows * columns; i++)
    matrix[i] = (gdouble) ref_read_as (REF_F32, step->operand.values[i]);
  convert (machine, REF_F32);

  for (gsize i = 0; i < count; i++) {
    RefRange y = ref_range_of (0);

    if (beta != 0 && step->second.previous)
      y = values->ranges[ref_stream_previous (&values->stream, i)];
    else if (beta != 0)
      y = ref_range_of (
          ref_read_as (REF_F32, ref_operand_at (&step->second, next, i)));
    results[i] = ref_dot_product (&values->ranges[i / rows * columns],
        &matrix[i % rows * columns], columns, alpha, beta, y);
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
      if (step->operand.previous)
        index = ref_stream_previous (stream, index);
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
scale (Machine *machine, RefOp op, gdouble factor)
{
  RefNumber number = factor;

  convert (machine, ref_stream_float_type (&machine->values.stream));
  apply (machine, op, &(RefStep){op, {ref_shape (0, NULL), FALSE, &number}});
}

static void
apply_waiting_matrix (Machine *machine)
{
  if (machine->waiting_matrix)
    ref_apply_matrix (&machine->values, machine->input, machine->waiting_matrix,
        machine->device);
  machine->waiting_matrix = NULL;
}

static void
finish_colour (Machine *machine)
{
  apply_waiting_matrix (machine);
  if (machine->unclipped)
    ref_clip (&machine->values, machine->device);
  machine->unclipped = FALSE;
}

static void
recolour (Machine *machine, const RefStep *step)
{
  if (machine->values.stream.coding.yuv) {
    ref_gather_yuv (&machine->values, step);
    machine->waiting_matrix = step;
    machine->unclipped = TRUE;
  } else {
    ref_recolour (&machine->values, step->op, machine->device);
  }
}

static void
letterbox (Machine *machine, const RefStep *step, const RefStream *next)
{
  const RefPictureArguments *box = &step->picture;
  RefValues *values = &machine->values;
  RefWindow window = ref_letterbox_window (step, &values->stream.shape);
  RefNumber padding =
      step->operand.values ? step->operand.values[0] : DEFAULT_PADDING;

  ref_resize (
      values, box->filter, window.width, window.height, machine->device);
  if (window.width == box->width && window.height == box->height)
    return;
  apply_waiting_matrix (machine);
  ref_pad (values, window, box->width, box->height,
      machine->is_alpha ? OPAQUE : ref_read_as (next->working, padding));
}

static void
remap (Machine *machine, const RefStep *step)
{
  RefNumber outside[2] = {machine->is_alpha ? OPAQUE : 0};

  if (machine->waiting_matrix)
    ref_find_yuv_black (machine->input, machine->waiting_matrix, outside);
  ref_remap (&machine->values, &step->operand, outside, machine->device);
}

static void
run_picture_step (Machine *machine, const RefStep *step, const RefStream *next)
{
  const RefPictureArguments *picture = &step->picture;
  RefValues *values = &machine->values;

  convert (machine, ref_step_weighs_pixels (step) ? REF_F32 : next->working);
  switch (step->op) {
    case REF_RGB:
    case REF_BGR:
    case REF_LUMA:
      recolour (machine, step);
      break;
    case REF_DEMOSAIC:
      ref_demosaic (values,
          picture->pattern ? picture->pattern : values->stream.coding.pattern,
          machine->device);
      break;
    case REF_RESIZE:
      ref_resize (values, picture->filter, next->shape.axes[1],
          next->shape.axes[2], machine->device);
      break;
    case REF_LETTERBOX:
      letterbox (machine, step, next);
      break;
    case REF_REMAP:
      remap (machine, step);
      break;
    case REF_BLUR:
      ref_blur (values, picture->taps, picture->sigma, machine->device);
      break;
    case REF_CONV:
      ref_correlate (values, &step->operand, machine->device);
      break;
    default:
      ref_move_pixels (values, step);
  }
}

static void
run_other_step (Machine *machine, const RefStep *step, const RefStream *next)
{
  const RefStream *stream = &machine->values.stream;

  switch (step->op) {
    case REF_UNIT:
      if (!ref_is_float (stream->type))
        scale (machine, REF_DIV, ref_full_scale (stream->type, stream->bits));
      break;
    case REF_CAST:
      convert (machine, step->type);
      break;
    case REF_SGEMV:
      sgemv (machine, step, next);
      break;
    case REF_LUT:
    case REF_EXPR:
    case REF_SLICE:
    case REF_PLANAR:
    case REF_TRANSPOSE:
      gather (machine, step, next);
      break;
    case REF_RESHAPE:
    case REF_TENSOR:
    case REF_FLATTEN:
    case REF_VIDEO_STEP:
      break;
    case REF_EMA:
      convert (machine, next->working);
      ref_smooth (&machine->values, step, machine->device);
      break;
    case REF_DELAY:
      ref_delay (&machine->values, step);
      break;
    case REF_FIR:
      convert (machine, REF_F32);
      ref_filter (&machine->values, step, next);
      break;
    case REF_FRAME:
      convert (machine, REF_F32);
      ref_frame (&machine->values, step, next, machine->device);
      break;
    case REF_RFFT:
      convert (machine, REF_F32);
      ref_transform (&machine->values, step, next);
      break;
    case REF_KERNEL:
      convert (machine, stream->type);
      gather (machine, step, next);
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
}

static void
run_step (Machine *machine, const RefStep *step)
{
  RefStream next = ref_stream_after (&machine->values.stream, step);

  if (!ref_op_is_geometry (step->op))
    finish_colour (machine);
  if (ref_op_needs_pictures (step->op))
    run_picture_step (machine, step, &next);
  else if (ref_op_takes_rows (step->op))
    ref_reduce (&machine->values, step, &next, machine->device);
  else
    run_other_step (machine, step, &next);
  machine->values.stream = next;
}

static RefValues
load (const RefStream *stream, const RefNumber *input, gsize items)
{
  RefValues values = {*stream, items};

  values.ranges = g_new0 (RefRange, ref_values_count (&values));
  for (gsize i = 0; i < ref_values_count (&values); i++)
    values.ranges[i] = ref_range_of (input[i]);
  return values;
}

RefValues
ref_evaluate (const RefStream *stream, const RefNumber *input, gsize items,
    const RefStep *steps, guint n_steps, gboolean wrap, const RefDevice *device)
{
  Machine machine = {
      load (stream, input, items), wrap, device, .input = stream};
  RefStream leaving;
  gdouble factor;

  for (guint i = 0; i < n_steps; i++)
    run_step (&machine, &steps[i]);
  finish_colour (&machine);

  leaving = ref_stream_leaving (&machine.values.stream, &factor);
  if (factor != 1)
    scale (&machine, REF_MUL, factor);
  convert (&machine, leaving.type);
  machine.values.stream.type = leaving.type;
  return machine.values;
}

RefValues
ref_evaluate_alpha (const RefStream *stream, const RefNumber *input,
    gsize items, const RefStep *steps, guint n_steps, const RefDevice *device)
{
  RefStream plane = *stream;
  Machine machine = {.device = device, .is_alpha = TRUE};

  plane.shape.axes[0] = 1;
  machine.values = load (&plane, input, items);
  for (guint i = 0; i < n_steps; i++)
    if (ref_op_is_geometry (steps[i].op) ||
        (steps[i].op == REF_SLICE && steps[i].axis > 0))
      run_step (&machine, &steps[i]);
  convert (&machine, REF_U8);
  return machine.values;
}
