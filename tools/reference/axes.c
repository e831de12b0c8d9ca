#include "axes.h"

#define MAX_BEST 1024

static gsize
draw_best (RefCase *self, gsize length)
{
  gsize limit = MIN (length, MAX_BEST);

  if (self->recipe.best > 0)
    return MIN (self->recipe.best, limit);
  if (ref_draw_chance (self->rand, 8))
    return limit;
  return ref_draw_size (
      self->rand, g_rand_boolean (self->rand) ? MIN (limit, 9) : limit);
}

static void
append_axes (GRand *rand, guint axes, GString *text)
{
  while (axes != 0) {
    guint axis = ref_draw_below (rand, REF_MAX_RANK);

    if (axes >> axis & 1)
      g_string_append_printf (text, ":-%u", axis + 1);
    axes &= ~(1U << axis);
  }
}

RefStep
ref_draw_row_step (
    RefCase *self, RefOp op, const RefStream *stream, GString *text)
{
  guint own = (1U << stream->shape.rank) - 1;
  /* A tensor has as many leading 1s as the axes need. */
  guint allowed = stream->media == REF_TENSORS ? REF_ALL_AXES : own;
  RefStep step = {op, .axes = self->recipe.axes & allowed};

  if (ref_op_takes_the_best (op)) {
    step.axes = REF_VECTOR_AXIS;
    step.best = draw_best (self, stream->shape.axes[0]);
    g_string_append_printf (text, ":%zu", step.best);
    return step;
  }
  if (step.axes == 0 && ref_draw_chance (self->rand, 4))
    step.axes = REF_VECTOR_AXIS;
  else if (step.axes == 0)
    step.axes = 1 +
        ref_draw_below (
            self->rand, ref_draw_chance (self->rand, 6) ? allowed : own);

  if ((step.axes & own) == own && g_rand_boolean (self->rand))
    g_string_append (text, ":all");
  else if (step.axes != REF_VECTOR_AXIS || ref_draw_chance (self->rand, 3))
    append_axes (self->rand, step.axes, text);
  return step;
}
