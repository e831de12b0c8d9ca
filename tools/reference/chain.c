#include "chain.h"

gboolean
ref_step_weighs_pixels (const RefStep *step)
{
  if (step->op == REF_RESIZE || step->op == REF_LETTERBOX)
    return step->picture.filter != REF_NEAREST;
  return ref_op_is_colour (step->op) ||
      (step->op >= REF_REMAP && step->op <= REF_CONV);
}

gboolean
ref_step_needs_floats (const RefStep *step)
{
  if (!ref_op_is_arithmetic (step->op) && step->op != REF_LETTERBOX)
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
  if (ref_op_takes_rows (step->op))
    return ref_op_gives_indices (step->op) ||
        (from_integers && (step->op == REF_SUM || ref_op_ranks (step->op)));
  if (step->op == REF_SGEMV || step->op == REF_EMA || step->op >= REF_FIR ||
      ref_step_weighs_pixels (step))
    return FALSE;
  return ref_op_compares (step->op) ||
      (from_integers && !ref_step_needs_floats (step));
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

static void
cast (RefStream *stream, RefType type)
{
  ref_stream_set_type (stream, type);
  stream->was_cast = TRUE;
  stream->scales_back = FALSE;
}

static void
scale_to_unit (RefStream *stream)
{
  if (!ref_is_float (stream->type)) {
    ref_stream_set_type (stream, REF_F32);
    stream->scales_back = TRUE;
  } else if (!stream->was_cast) {
    stream->scales_back = TRUE;
  }
}

static void
recolour (RefStream *stream, RefOp op)
{
  gboolean stays_gray = op == REF_LUMA && stream->shape.axes[0] == 1;

  if (op != REF_DEMOSAIC && !stays_gray && ref_is_unsigned (stream->type)) {
    stream->type = REF_U8;
    stream->bits = 8;
  }
  stream->shape.axes[0] = op == REF_LUMA ? 1 : 3;
  stream->blue_first = op == REF_BGR;
  stream->coding.yuv = FALSE;
}

static RefShape
with_size (const RefShape *shape, gsize width, gsize height)
{
  return ref_shape (
      shape->rank, (gsize[]){shape->axes[0], width, height, shape->axes[3]});
}

static RefShape
shape_after_geometry (const RefShape *shape, const RefStep *step)
{
  const RefPictureArguments *picture = &step->picture;
  const gsize *map = step->operand.shape.axes;
  gsize width = shape->axes[1], height = shape->axes[2];

  if (step->op == REF_REMAP)
    return with_size (shape, map[1], map[2]);
  if (picture->short_side > 0)
    return with_size (shape, picture->short_side * width / MIN (width, height),
        picture->short_side * height / MIN (width, height));
  if (picture->width > 0)
    return with_size (shape, picture->width, picture->height);
  return picture->degrees % 180 == 90 ? with_size (shape, height, width)
                                      : *shape;
}

static RefShape
without_axes (const RefShape *shape, guint dropped)
{
  gsize axes[REF_MAX_RANK] = {1};
  guint rank = 0;

  for (guint axis = 0; axis < shape->rank; axis++)
    if (!(dropped >> axis & 1))
      axes[rank++] = shape->axes[axis];
  return ref_shape (MAX (rank, 1), axes);
}

/* The working type is already the result's. */
static void
reduce (RefStream *stream, const RefStep *step)
{
  gboolean keeps_media = stream->media < REF_VIDEO ||
      (stream->media == REF_VIDEO && step->axes == REF_VECTOR_AXIS);
  gboolean mixes_down =
      ref_op_drops_axes (step->op) && keeps_media && stream->media >= REF_AUDIO;

  if (ref_op_gives_indices (step->op))
    cast (stream, REF_I32);
  else if (!ref_op_ranks (step->op) && step->op != REF_AUTORANGE && !mixes_down)
    cast (stream, stream->type == REF_F64 ? REF_F64 : stream->working);

  if (ref_op_takes_the_best (step->op))
    stream->shape.axes[0] = step->best;
  else if (ref_op_drops_axes (step->op) && keeps_media)
    stream->shape.axes[0] = 1;
  else if (ref_op_drops_axes (step->op))
    make_tensor (stream, without_axes (&stream->shape, step->axes));
}

static void
make_frames (RefStream *stream, gsize length)
{
  gsize channels = stream->shape.axes[0];

  cast (stream, REF_F32);
  stream->media = REF_VECTORS;
  stream->shape.axes[0] = length;
  if (channels > 1)
    make_tensor (stream, ref_shape (2, (gsize[]){length, channels}));
}

gsize
ref_items_after (gsize items, const RefStep *step)
{
  const RefFrameArguments *frame = &step->frame;
  gsize padded = items + (frame->reflects ? frame->length / 2 * 2 : 0);

  if (step->op != REF_FRAME)
    return items;
  return padded < frame->length ? 0 : (padded - frame->length) / frame->hop + 1;
}

/* What is known of the pixels lasts only while they stay as they are. */
static void
forget_coding (RefStream *stream, RefOp op)
{
  if (ref_op_is_geometry (op))
    stream->coding.interlaced = 0;
  if (!ref_op_is_arithmetic (op) && op != REF_CAST && op != REF_UNIT)
    stream->coding.pattern = NULL;
  if (stream->media != REF_VIDEO || stream->shape.axes[0] != 1)
    stream->mosaic = FALSE;
}

RefStream
ref_stream_leaving (const RefStream *stream, gdouble *factor)
{
  gsize components = stream->media == REF_VIDEO ? stream->shape.axes[0] : 0;
  gboolean gray = components == 1 &&
      (stream->home_type == REF_U8 || stream->home_type == REF_U16);
  gboolean scales = stream->scales_back &&
      (stream->media == REF_AUDIO || gray || components == 3);
  RefStream result = *stream;

  if (scales) {
    result.type = components == 3 ? REF_U8 : stream->home_type;
    result.bits = components == 3 ? 8 : stream->home_bits;
  }
  if (factor)
    *factor = scales && !ref_is_float (result.type)
        ? ref_full_scale (result.type, result.bits)
        : 1;
  return result;
}

RefStream
ref_stream_after (const RefStream *stream, const RefStep *step)
{
  RefStream next = *stream;

  next.working = gives_integers (step, stream->working == REF_I64)
      ? REF_I64
      : ref_stream_float_type (stream);
  if (ref_op_needs_pictures (step->op))
    next.shape.rank = MAX (next.shape.rank, 3);

  switch (step->op) {
    case REF_CAST:
      cast (&next, step->type);
      break;
    case REF_SGEMV:
      next.shape.axes[0] = step->operand.shape.axes[1];
      if (next.media != REF_AUDIO && next.media != REF_VIDEO &&
          next.type != REF_F32)
        cast (&next, REF_F32);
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
      if (step->operand.values)
        cast (&next, REF_F32);
      next.working =
          ref_is_float (next.type) ? ref_stream_float_type (&next) : REF_I64;
      break;
    case REF_FIR:
      if (step->operand.shape.rank == 3)
        next.shape.axes[0] = step->operand.shape.axes[2];
      break;
    case REF_FRAME:
      make_frames (&next, step->frame.length);
      break;
    case REF_RFFT:
      cast (&next, REF_F32);
      next.shape.axes[0] =
          (stream->shape.axes[0] / 2 + 1) * (step->form == REF_COMPLEX ? 2 : 1);
      break;
    case REF_UNIT:
      scale_to_unit (&next);
      break;
    case REF_RESHAPE:
      make_tensor (&next, step->shape);
      break;
    case REF_SLICE:
      next.shape.axes[step->axis] = step->to - step->from;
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
      if (ref_op_is_colour (step->op))
        recolour (&next, step->op);
      else if (ref_op_is_geometry (step->op))
        next.shape = shape_after_geometry (&next.shape, step);
      else if (ref_op_takes_rows (step->op))
        reduce (&next, step);
  }
  forget_coding (&next, step->op);
  return next;
}
