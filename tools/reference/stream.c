#include "stream.h"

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

RefShape
ref_shape_without_leading_ones (const RefShape *shape)
{
  guint rank = shape->rank;

  while (rank > 1 && shape->axes[rank - 1] == 1)
    rank--;
  return ref_shape (rank, shape->axes);
}

void
ref_stream_set_type (RefStream *stream, RefType type)
{
  stream->type = type;
  stream->bits = 8 * ref_types[type].size;
  if (type == REF_F64)
    stream->working = REF_F64;
  else
    stream->working = ref_is_float (type) ? REF_F32 : REF_I64;
}

RefType
ref_stream_float_type (const RefStream *stream)
{
  return stream->type == REF_F64 ? REF_F64 : REF_F32;
}

gsize
ref_stream_previous (const RefStream *stream, gsize index)
{
  gsize item = ref_shape_count (&stream->shape);

  return index < item ? index : index - item;
}

RefNumber
ref_read_as (RefType type, RefNumber value)
{
  return type == REF_I64 ? value : ref_round (type, (gdouble) value);
}

RefNumber
ref_operand_at (const RefOperand *operand, const RefStream *stream, gsize index)
{
  RefShape shape = operand->shape;
  gsize offset = 0, stride = 1;

  if (stream->media == REF_VIDEO && shape.rank == 2)
    shape = ref_shape (3, (gsize[]){1, shape.axes[0], shape.axes[1]});
  for (guint axis = 0; axis < shape.rank; axis++) {
    offset += index % stream->shape.axes[axis] % shape.axes[axis] * stride;
    index /= stream->shape.axes[axis];
    stride *= shape.axes[axis];
  }
  return operand->values[offset];
}
