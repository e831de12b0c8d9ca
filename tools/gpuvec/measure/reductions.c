#include "reductions.h"

#include <math.h>

#define FLOATS(self) ((const gfloat *) (self)->inputs[0]->data)
#define LEVELS(self) ((const guint16 *) (self)->inputs[0]->data)

/* As a share of the result: the documented bound on a sum, and the roundings
 * around it. */
#define SUM_ERROR (0x1p-16 + 0x1p-18)

#define MAX_LOGIT 8
/* A thermal camera's 14 bits, of which a scene takes a quarter. */
#define SCENE_LOW 6000
#define SCENE_HIGH 10000
#define MAX_OUTLIER 3000

/* Of the vector that has element @index. */
static inline gdouble
total_at (const GvWorkload *self, gsize index)
{
  return self->totals[index / self->inputs[0]->shape[1]];
}

gboolean
gv_define_softmax (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  if (!gv_kind_add_vectors (self, type, sizes[0], sizes[1], error))
    return FALSE;

  gfloat *logit = self->inputs[0]->data;

  self->totals = g_new0 (gdouble, sizes[0]);
  for (gsize row = 0; row < sizes[0]; row++) {
    for (gsize i = 0; i < sizes[1]; i++, logit++) {
      *logit *= MAX_LOGIT;
      self->totals[row] += expf (*logit);
    }
  }
  return TRUE;
}

gdouble
gv_expect_softmax (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gdouble value = expf (FLOATS (self)[index]) / total_at (self, index);

  *tolerance = SUM_ERROR * value;
  return value;
}

gboolean
gv_define_normalize (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  if (!gv_kind_add_vectors (self, type, sizes[0], sizes[1], error))
    return FALSE;

  const gfloat *value = FLOATS (self);

  self->totals = g_new (gdouble, sizes[0]);
  for (gsize row = 0; row < sizes[0]; row++) {
    gdouble squares = 0;

    for (gsize i = 0; i < sizes[1]; i++, value++)
      squares += (gdouble) *value * *value;
    self->totals[row] = MAX (sqrt (squares), 1e-12);
  }
  return TRUE;
}

gdouble
gv_expect_normalize (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gdouble value = FLOATS (self)[index] / total_at (self, index);

  *tolerance = SUM_ERROR * fabs (value);
  return value;
}

/* Of f32, with two or three @sides. */
static gboolean
add_tensor (GvWorkload *self, const gsize *sides, GError **error)
{
  const gsize shape[] = {sides[0], sides[1], sides[2], 0};
  GString *caps = g_string_new ("other/tensors,format=static,num_tensors=1,"
                                "framerate=0/1,types=float32,"
                                "dimensions=(string)");

  if (sides[2] > 0)
    g_string_append_printf (caps, "%zu:", sides[2]);
  g_string_append_printf (caps, "%zu:%zu", sides[1], sides[0]);
  self->items = 1;
  self->caps = g_string_free (caps, FALSE);
  return gv_kind_add_inputs (self, GV_TYPE_F32, shape, error);
}

gboolean
gv_define_argmax (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  const gboolean made = add_tensor (self, sizes, error);

  self->output_type = GV_TYPE_I32;
  self->output_count = sizes[1] * sizes[2];
  return made;
}

gdouble
gv_expect_argmax (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gfloat *scores = FLOATS (self) + index;
  const gsize area = self->output_count;
  gsize best = 0;

  for (gsize plane = 1; plane < self->inputs[0]->shape[0]; plane++) {
    if (scores[plane * area] > scores[best * area])
      best = plane;
  }
  return (gdouble) best;
}

/* One cold and one hot pixel lie anywhere, so that a part of the frame does not
 * give its range. The totals are their levels. */
gboolean
gv_define_autorange (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  if (!gv_kind_add_video (self, type, sizes, error))
    return FALSE;

  const gsize count = self->inputs[0]->count;
  const gsize cold = (gsize) g_random_double_range (0, (gdouble) count);
  const gsize other = (gsize) g_random_double_range (0, (gdouble) count - 1);
  guint16 *levels = self->inputs[0]->data;

  for (gsize i = 0; i < count; i++)
    levels[i] = SCENE_LOW + levels[i] % (SCENE_HIGH - SCENE_LOW);
  self->totals = g_new (gdouble, 2);
  self->totals[0] = levels[cold] =
      (guint16) (SCENE_LOW - g_random_int_range (1, MAX_OUTLIER));
  self->totals[1] = levels[other + (other >= cold)] =
      (guint16) (SCENE_HIGH + g_random_int_range (1, MAX_OUTLIER));
  self->output_type = GV_TYPE_U8;
  return TRUE;
}

gdouble
gv_expect_autorange (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gdouble least = self->totals[0], greatest = self->totals[1];

  /* f32 may round what is close to a tie either way. */
  *tolerance = 0.5 + 1e-3;
  return (LEVELS (self)[index] - least) / (greatest - least) * G_MAXUINT8;
}

gboolean
gv_define_transpose (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  return add_tensor (self, sizes, error);
}

gdouble
gv_expect_transpose (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gsize *shape = self->inputs[0]->shape;

  return FLOATS (self)[index % shape[0] * shape[1] + index / shape[0]];
}
