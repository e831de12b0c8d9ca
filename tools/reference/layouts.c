#include "layouts.h"

#include "draw.h"

static gsize
draw_divisor (GRand *rand, gsize number)
{
  gsize divisor = 1;

  for (gsize factor = 2; number > 1; factor++)
    for (; number % factor == 0; number /= factor)
      divisor *= g_rand_boolean (rand) ? factor : 1;
  return divisor;
}

/* @innermost is that axis, or 0 for any. */
static RefStep
draw_sides (
    GRand *rand, gsize count, guint rank, gsize innermost, GString *text)
{
  guint inferred = ref_draw_below (rand, 2 * (gsize) rank);
  gsize axes[REF_MAX_RANK] = {innermost};

  for (guint axis = 0; axis < rank; axis++) {
    if (axes[axis] == 0)
      axes[axis] = axis == rank - 1 ? count : draw_divisor (rand, count);
    count /= axes[axis];
  }
  for (guint axis = rank; axis-- > 0;)
    g_string_append_printf (text, ":%" G_GSSIZE_FORMAT,
        axis == inferred ? -1 : (gssize) axes[axis]);
  return (RefStep){REF_RESHAPE, .shape = ref_shape (rank, axes)};
}

RefStep
ref_draw_reshape (GRand *rand, const RefStream *stream, GString *text)
{
  return draw_sides (rand, ref_shape_count (&stream->shape),
      1 + ref_draw_below (rand, REF_MAX_RANK), 0, text);
}

RefStep
ref_draw_frame_reshape (GRand *rand, const RefStream *stream, GString *text)
{
  gsize count = ref_shape_count (&stream->shape);

  if (ref_draw_chance (rand, 3))
    return draw_sides (rand, count, 2, 0, text);
  return draw_sides (rand, count, 3, count % 3 == 0 ? 3 : 1, text);
}

/* @open says that the bound is the end that it would be if it were left out. */
static void
append_bound (
    GRand *rand, gsize bound, gsize length, gboolean open, GString *text)
{
  gsize excess = open && ref_draw_chance (rand, 3) ? 5 : 0;

  g_string_append_c (text, ':');
  if (open && g_rand_boolean (rand))
    return;
  if (bound < length && (excess > 0 || ref_draw_chance (rand, 3)))
    g_string_append_printf (text, "-%zu", length - bound + excess);
  else
    g_string_append_printf (text, "%zu", bound + excess);
}

RefStep
ref_draw_slice (GRand *rand, const RefStream *stream, GString *text)
{
  RefStep step = {REF_SLICE, .axis = ref_draw_below (rand, stream->shape.rank)};
  gsize length = stream->shape.axes[step.axis];
  gsize kept = 1 + ref_draw_below (rand, length);

  step.from = ref_draw_below (rand, length - kept + 1);
  step.to = step.from + kept;
  append_bound (rand, step.from, length, step.from == 0, text);
  append_bound (rand, step.to, length, step.to == length, text);
  if (step.axis > 0 || ref_draw_chance (rand, 4))
    g_string_append_printf (text, ":axis=-%u", step.axis + 1);
  return step;
}

static RefShape
draw_order (GRand *rand, guint rank)
{
  RefShape order = ref_shape (rank, (gsize[]){0, 1, 2, 3});

  for (guint axis = rank - 1; axis > 0; axis--) {
    guint other = ref_draw_below (rand, axis + 1);
    gsize moved = order.axes[other];

    order.axes[other] = order.axes[axis];
    order.axes[axis] = moved;
  }
  return order;
}

RefStep
ref_draw_transpose (GRand *rand, const RefStream *stream, GString *text)
{
  const RefShape *shape = &stream->shape;
  gboolean planes =
      stream->media == REF_TENSORS && shape->rank == 3 && shape->axes[2] == 3;
  RefStep step = {REF_TRANSPOSE};
  guint count;

  if (planes && !ref_draw_chance (rand, 4))
    step.order = ref_shape (3, (gsize[]){2, 0, 1});
  else if (ref_draw_chance (rand, 3))
    return (RefStep){REF_TRANSPOSE, .order = ref_shape (2, (gsize[]){1, 0})};
  else
    step.order = draw_order (rand,
        ref_draw_chance (rand, 3) ? 1 + ref_draw_below (rand, REF_MAX_RANK)
                                  : MAX (shape->rank, 2));

  /* NumPy counts from the outermost axis. */
  count = step.order.rank;
  for (guint axis = count; axis-- > 0;)
    g_string_append_printf (text, ":%zu", count - 1 - step.order.axes[axis]);
  return step;
}

gboolean
ref_stream_suits_video (const RefStream *stream)
{
  const gsize *axes = stream->shape.axes;
  gboolean pixels = axes[0] == 1 || axes[0] == 3;

  if (stream->media != REF_TENSORS)
    return stream->media == REF_VIDEO && pixels;
  return axes[3] == 1 && (pixels || axes[2] == 1);
}
