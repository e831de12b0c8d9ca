#include "engine/steps/weights.h"

#include <math.h>

/* So many roundings stay within 2^-16 of a sum. */
#define MOST_TAPS_IN_A_SUM 256

typedef struct {
  gsize in, out;
  gdouble *weights; /* by source pixel */
} Scale;

/* The source pixels from @first to before @end. */
typedef struct {
  gsize first, end;
} Reach;

static Reach
weigh_linear (const Scale *scale, gsize pixel)
{
  const gsize unit = 2 * scale->out;
  const gsize place =
      MIN (MAX ((2 * pixel + 1) * scale->in, scale->out) - scale->out,
          unit * (scale->in - 1));
  const gsize first = place / unit;
  const gdouble fraction = (gdouble) (place % unit) / (gdouble) unit;

  scale->weights[first] = 1 - fraction;
  scale->weights[first + 1] = fraction;
  return (Reach){first, first + 2};
}

static Reach
weigh_nearest (const Scale *scale, gsize pixel)
{
  const gsize first = (2 * pixel + 1) * scale->in / (2 * scale->out);

  scale->weights[first] = 1;
  return (Reach){first, first + 1};
}

static Reach
weigh_area (const Scale *scale, gsize pixel)
{
  const gsize from = pixel * scale->in, to = from + scale->in;
  const Reach reach = {from / scale->out, (to - 1) / scale->out + 1};

  for (gsize i = reach.first; i < reach.end; i++) {
    scale->weights[i] = (gdouble) (MIN (to, (i + 1) * scale->out) -
                            MAX (from, i * scale->out)) /
        (gdouble) scale->in;
  }
  return reach;
}

static gdouble
triangle (gdouble x)
{
  return MAX (1 - x, 0);
}

/* Keys' kernel, with a = -0.5. */
static gdouble
cubic (gdouble x)
{
  if (x < 1)
    return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

static void
normalise (gdouble *weights, gsize count)
{
  gdouble sum = 0;

  for (gsize i = 0; i < count; i++)
    sum += weights[i];
  for (gsize i = 0; i < count; i++)
    weights[i] /= sum;
}

/* The kernel is widened as much as the picture shrinks. */
static Reach
weigh_antialiased (const Scale *scale, gsize pixel, gdouble (*kernel) (gdouble),
    gdouble radius)
{
  const gdouble ratio = (gdouble) scale->in / (gdouble) scale->out;
  const gdouble width = MAX (ratio, 1),
                centre = ((gdouble) pixel + 0.5) * ratio;
  const Reach reach = {(gsize) MAX (centre - radius * width + 0.5, 0),
      MIN ((gsize) (centre + radius * width + 0.5), scale->in)};

  for (gsize i = reach.first; i < reach.end; i++)
    scale->weights[i] = kernel (fabs (((gdouble) i - centre + 0.5) / width));
  normalise (scale->weights + reach.first, reach.end - reach.first);
  return reach;
}

static Reach
weigh (GvFilter filter, const Scale *scale, gsize pixel)
{
  switch (filter) {
    case GV_FILTER_LINEAR:
      return weigh_linear (scale, pixel);
    case GV_FILTER_NEAREST:
      return weigh_nearest (scale, pixel);
    case GV_FILTER_AREA:
      return weigh_area (scale, pixel);
    case GV_FILTER_PIL_LINEAR:
      return weigh_antialiased (scale, pixel, triangle, 1);
    default:
      return weigh_antialiased (scale, pixel, cubic, 2);
  }
}

/* Without the taps at its ends that have no weight. */
static Reach
find_reach (GvFilter filter, const Scale *scale, gsize pixel)
{
  Reach reach = weigh (filter, scale, pixel);

  while (scale->weights[reach.first] == 0)
    reach.first++;
  while (scale->weights[reach.end - 1] == 0)
    reach.end--;
  return reach;
}

gboolean
gv_weights_resample (
    GvFilter filter, gsize in, gsize out, GvTaps *taps, GError **error)
{
  g_autofree gdouble *weights = g_new0 (gdouble, in + 1);
  const Scale scale = {in, out, weights};
  gsize shape[] = {1, out};

  for (gsize pixel = 0; pixel < out; pixel++) {
    const Reach reach = find_reach (filter, &scale, pixel);

    shape[0] = MAX (shape[0], reach.end - reach.first);
  }
  taps->n_parts =
      shape[0] > MOST_TAPS_IN_A_SUM ? (gsize) sqrt ((gdouble) shape[0]) : 1;
  shape[0] += (taps->n_parts - shape[0] % taps->n_parts) % taps->n_parts;

  g_autoptr (GvArray) positions = gv_array_new (GV_TYPE_U16, 2, shape, error);
  if (!positions ||
      !(taps->weights = gv_array_new (GV_TYPE_F32, 2, shape, error)))
    return FALSE;
  taps->positions = g_steal_pointer (&positions);

  for (gsize pixel = 0; pixel < out; pixel++) {
    const Reach reach = find_reach (filter, &scale, pixel);

    for (gsize tap = 0, i = reach.first; tap < shape[0]; tap++, i++) {
      ((guint16 *) taps->positions->data)[tap * out + pixel] =
          (guint16) MIN (i, reach.end - 1);
      ((gfloat *) taps->weights->data)[tap * out + pixel] =
          i < reach.end ? (gfloat) weights[i] : 0;
    }
  }
  return TRUE;
}

void
gv_weights_gaussian (gsize count, gdouble sigma, gdouble *weights)
{
  /* From the centre outwards, in 256ths. */
  static const guint fixed[][5] = {
      {256}, {128, 64}, {96, 64, 16}, {72, 56, 28, 8}, {60, 51, 30, 13, 4}};
  const gsize radius = count / 2;
  const gboolean is_fixed = sigma == 0 && radius < G_N_ELEMENTS (fixed);

  if (sigma == 0)
    sigma = 0.3 * ((gdouble) radius - 1) + 0.8;
  for (gsize i = 0; i < count; i++) {
    const gsize distance = i < radius ? radius - i : i - radius;

    if (is_fixed)
      weights[i] = fixed[radius][distance];
    else
      weights[i] = distance
          ? exp (-(gdouble) (distance * distance) / (2 * sigma * sigma))
          : 1;
  }
  normalise (weights, count);
}
