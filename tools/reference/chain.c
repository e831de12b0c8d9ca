#include "chain.h"

const gchar *const ref_op_names[REF_N_OPS] = {"add", "sub", "mul", "min", "max",
    "inc", "addinc", "neg", "abs", "clamp", "div", "pow", "sqrt", "exp", "log",
    "tanh", "sigmoid", "cast", "sgemv", "tensor", "planar", "flatten",
    "kernel"};

RefShape
ref_shape (guint rank, const gsize *axes)
{
  RefShape shape = {rank};

  for (guint i = 0; i < REF_MAX_RANK; i++)
    shape.axes[i] = i < rank ? axes[i] : 1;
  return shape;
}

gsize
ref_shape_count (const RefShape *shape)
{
  return shape->axes[0] * shape->axes[1] * shape->axes[2] * shape->axes[3];
}

void
ref_stream_set_type (RefStream *stream, RefType type)
{
  stream->type = type;
  if (type == REF_F64)
    stream->working = REF_F64;
  else
    stream->working = ref_is_float (type) ? REF_F32 : REF_I64;
}

gboolean
ref_step_needs_floats (const RefStep *step)
{
  if (step->op > REF_SIGMOID)
    return FALSE;
  return step->op >= REF_DIV ||
      (step->operand.values && !step->operand.integer) ||
      (step->second.values && !step->second.integer);
}

RefStream
ref_stream_after (const RefStream *stream, const RefStep *step)
{
  const gsize *axes = stream->shape.axes;
  RefStream next = *stream;

  if (next.working == REF_I64 &&
      (step->op == REF_SGEMV || ref_step_needs_floats (step)))
    next.working = REF_F32;

  switch (step->op) {
    case REF_CAST:
      ref_stream_set_type (&next, step->type);
      break;
    case REF_SGEMV:
      next.shape.axes[0] = step->operand.shape.axes[1];
      if (next.media != REF_AUDIO && next.media != REF_VIDEO)
        ref_stream_set_type (&next, REF_F32);
      break;
    case REF_KERNEL:
      ref_stream_set_type (&next, step->operand.values ? REF_F32 : next.type);
      break;
    case REF_PLANAR:
      next.shape = ref_shape (3, (gsize[]){axes[1], axes[2], axes[0]});
      next.media = REF_TENSORS;
      break;
    case REF_FLATTEN:
      next.shape = ref_shape (1, (gsize[]){ref_shape_count (&stream->shape)});
      next.media = REF_TENSORS;
      break;
    case REF_TENSOR:
      next.media = REF_TENSORS;
      break;
    default:
      break;
  }
  return next;
}
