#include "reduce.h"

#include "ranking.h"
#include "sums.h"

/* Where the points of @axes lie in an item, in C order. Sets their *@count. */
static gsize *
list_offsets (const RefShape *shape, guint axes, gsize *count)
{
  gsize *offsets = g_new0 (gsize, ref_shape_count (shape));
  gsize stride = 1;

  *count = 1;
  for (guint axis = 0; axis < REF_MAX_RANK; axis++) {
    gsize inner = *count;

    if (axes >> axis & 1)
      for (; *count < inner * shape->axes[axis]; ++*count)
        offsets[*count] = offsets[*count - inner] + stride;
    stride *= shape->axes[axis];
  }
  return offsets;
}

/* For the steps that give as many values as they take. */
static void
rescale (RefRow *row, const RefStep *step)
{
  if (step->op == REF_SOFTMAX)
    ref_row_softmax (row);
  else if (step->op == REF_NORMALIZE)
    ref_row_normalize (row);
  else if (step->op == REF_STANDARDIZE)
    ref_row_standardize (row);
  else
    ref_row_autorange (row,
        ref_read_as (row->float_type, step->operand.values[0]),
        ref_read_as (row->float_type, step->second.values[0]));
}

void
ref_reduce (RefValues *values, const RefStep *step, const RefStream *next,
    const RefDevice *device)
{
  const RefStream *stream = &values->stream;
  RefValues result = {*next, values->items};
  RefRow row = {.type = stream->working,
      .float_type = ref_stream_float_type (stream),
      .device = device};
  gsize item = ref_shape_count (&stream->shape), rows;
  gsize best = MAX (step->best, 1);
  g_autofree gsize *starts = list_offsets (&stream->shape, ~step->axes, &rows);
  g_autofree gsize *offsets =
      list_offsets (&stream->shape, step->axes, &row.length);

  row.terms = g_new0 (RefRange, row.length);
  result.ranges = g_new0 (RefRange, ref_values_count (&result));
  for (gsize i = 0; i < values->items * rows; i++) {
    gsize start = i / rows * item + starts[i % rows];

    for (gsize j = 0; j < row.length; j++)
      row.terms[j] = ref_range_allow_flush (
          values->ranges[start + offsets[j]], row.type, device);
    if (ref_op_ranks (step->op)) {
      ref_row_rank (&row, step->op, best, &result.ranges[i * best]);
    } else if (ref_op_drops_axes (step->op)) {
      result.ranges[i] = ref_row_total (&row, step->op, next->working);
    } else {
      rescale (&row, step);
      for (gsize j = 0; j < row.length; j++)
        result.ranges[start + offsets[j]] = row.terms[j];
    }
  }
  g_free (row.terms);
  ref_values_replace (values, result);
}
