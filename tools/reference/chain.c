#include "chain.h"

gboolean
ref_step_needs_floats (const RefStep *step)
{
  if (!ref_op_is_arithmetic (step->op))
    return FALSE;
  return ref_op_is_always_float (step->op) ||
      (step->operand.values && !step->operand.integer) ||
      (step->second.values && !step->second.integer);
}

static gboolean
gives_integers (const RefStep *step, gboolean from_integers)
{
  if (step->op == REF_EXPR)
    return ref_formulas_give_integers (step->formulas, from_integers);
  if (step->op == REF_LUT)
    return from_integers && step->operand.integer;
  return ref_op_compares (step->op) ||
      (from_integers && step->op != REF_SGEMV && !ref_step_needs_floats (step));
}

static void
make_tensor (RefStream *stream, RefShape shape)
{
  stream->media = REF_TENSORS;
  stream->shape = shape;
  stream->was_tensor = TRUE;
}

static void
widen_by_table (RefStream *stream, gsize width)
{
  const gsize *axes = stream->shape.axes;

  if (axes[0] == 1)
    stream->shape.axes[0] = width;
  else
    make_tensor (stream,
        ref_shape (stream->shape.rank + 1,
            (gsize[]){width, axes[0], axes[1], axes[2]}));
}

static RefShape
permuted (const RefShape *shape, const RefShape *order)
{
  RefShape result = *shape;

  result.rank = MAX (shape->rank, order->rank);
  for (guint axis = 0; axis < order->rank; axis++)
    result.axes[axis] = shape->axes[order->axes[axis]];
  return result;
}

static RefShape
as_frame (const RefShape *shape)
{
  const gsize *axes = shape->axes;

  if (shape->rank >= 3 && (axes[0] == 1 || axes[0] == 3))
    return ref_shape (3, axes);
  return ref_shape (3, (gsize[]){1, axes[0], axes[1]});
}

RefStream
ref_stream_after (const RefStream *stream, const RefStep *step)
{
  RefStream next = *stream;

  next.working = gives_integers (step, stream->working == REF_I64)
      ? REF_I64
      : ref_stream_float_type (stream);

  switch (step->op) {
    case REF_CAST:
      ref_stream_set_type (&next, step->type);
      break;
    case REF_SGEMV:
      next.shape.axes[0] = step->operand.shape.axes[1];
      if (next.media != REF_AUDIO && next.media != REF_VIDEO)
        ref_stream_set_type (&next, REF_F32);
      break;
    case REF_LUT:
      if (step->operand.shape.rank == 2)
        widen_by_table (&next, step->operand.shape.axes[0]);
      break;
    case REF_EXPR:
      if (!step->formulas->per_element)
        next.shape.axes[0] = step->formulas->roots->len;
      break;
    case REF_KERNEL:
      ref_stream_set_type (&next, step->operand.values ? REF_F32 : next.type);
      break;
    case REF_RESHAPE:
      make_tensor (&next, step->shape);
      break;
    case REF_SLICE:
      next.shape.axes[step->axis] = step->to - step->from;
      next.left += step->axis == 1 ? step->from : 0;
      next.top += step->axis == 2 ? step->from : 0;
      break;
    case REF_PLANAR:
    case REF_TRANSPOSE:
      make_tensor (&next, permuted (&stream->shape, &step->order));
      break;
    case REF_FLATTEN:
      make_tensor (
          &next, ref_shape (1, (gsize[]){ref_shape_count (&stream->shape)}));
      break;
    case REF_TENSOR:
      make_tensor (&next, stream->shape);
      break;
    case REF_VIDEO_STEP:
      next.shape = as_frame (&stream->shape);
      next.media = REF_VIDEO;
      break;
    default:
      break;
  }
  return next;
}
