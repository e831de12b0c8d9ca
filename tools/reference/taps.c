#include "taps.h"

#include <math.h>
#include <string.h>

static RefTaps
new_taps (gssize first, gssize end)
{
  return (RefTaps){first, end - first, g_new0 (gdouble, end - first)};
}

static RefTaps
without_idle_ends (RefTaps taps)
{
  gsize idle = 0;

  while ((gfloat) taps.weights[taps.count - 1] == 0)
    taps.count--;
  while ((gfloat) taps.weights[idle] == 0)
    idle++;
  taps.first += (gssize) idle;
  taps.count -= idle;
  memmove (taps.weights, taps.weights + idle, taps.count * sizeof (gdouble));
  return taps;
}

static RefTaps
normalised (RefTaps taps)
{
  gdouble sum = 0;

  for (gsize i = 0; i < taps.count; i++)
    sum += taps.weights[i];
  for (gsize i = 0; i < taps.count; i++)
    taps.weights[i] /= sum;
  return taps;
}

static RefTaps
nearest_taps (gssize in, gssize out, gssize at)
{
  gssize source = (2 * at + 1) * in / (2 * out);
  RefTaps taps = new_taps (source, source + 1);

  taps.weights[0] = 1;
  return taps;
}

static RefTaps
linear_taps (gssize in, gssize out, gssize at)
{
  gssize whole = 2 * out;
  gssize position = CLAMP ((2 * at + 1) * in - out, 0, whole * (in - 1));
  RefTaps taps = new_taps (position / whole, position / whole + 2);

  taps.weights[1] = (gdouble) (position % whole) / (gdouble) whole;
  taps.weights[0] = 1 - taps.weights[1];
  return taps;
}

static RefTaps
area_taps (gssize in, gssize out, gssize at)
{
  gssize from = at * in, to = from + in;
  RefTaps taps = new_taps (from / out, (to + out - 1) / out);

  for (gsize i = 0; i < taps.count; i++) {
    gssize start = (taps.first + (gssize) i) * out;

    taps.weights[i] =
        (gdouble) (MIN (to, start + out) - MAX (from, start)) / (gdouble) in;
  }
  return taps;
}

static gdouble
pillow_kernel (RefFilter filter, gdouble x)
{
  if (filter == REF_PIL_LINEAR)
    return x < 1 ? 1 - x : 0;
  if (x < 1)
    return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

static RefTaps
pillow_taps (RefFilter filter, gssize in, gssize out, gssize at)
{
  gdouble scale = (gdouble) in / (gdouble) out, stretch = MAX (scale, 1);
  gdouble support = filter == REF_PIL_CUBIC ? 2 * stretch : stretch;
  gdouble centre = ((gdouble) at + 0.5) * scale;
  gssize first = (gssize) trunc (centre - support + 0.5);
  gssize end = (gssize) trunc (centre + support + 0.5);
  RefTaps taps = new_taps (MAX (first, 0), MIN (end, in));

  for (gsize i = 0; i < taps.count; i++)
    taps.weights[i] = pillow_kernel (
        filter, fabs (((gdouble) (taps.first + i) - centre + 0.5) / stretch));
  return normalised (taps);
}

RefTaps
ref_resampling_taps (RefFilter filter, gsize in, gsize out, gsize at)
{
  gssize from = (gssize) in, to = (gssize) out, position = (gssize) at;

  switch (filter) {
    case REF_NEAREST:
      return nearest_taps (from, to, position);
    case REF_LINEAR:
      return without_idle_ends (linear_taps (from, to, position));
    case REF_AREA:
      return area_taps (from, to, position);
    default:
      return without_idle_ends (pillow_taps (filter, from, to, position));
  }
}

RefTaps
ref_gaussian_taps (gsize count, gdouble sigma, gsize at)
{
  /* OpenCV's, from the centre outwards. */
  static const gdouble tables[][5] = {
      {1}, {2, 1}, {6, 4, 1}, {18, 14, 7, 2}, {60, 51, 30, 13, 4}};
  gsize radius = count / 2;
  gboolean tabled = sigma == 0 && radius < G_N_ELEMENTS (tables);
  gssize first = (gssize) at - (gssize) radius;
  RefTaps taps = new_taps (first, first + (gssize) count);

  if (sigma == 0)
    sigma = 0.3 * ((gdouble) radius - 1) + 0.8;
  for (gsize i = 0; i < count; i++) {
    gsize distance = MAX (i, radius) - MIN (i, radius);

    taps.weights[i] = tabled
        ? tables[radius][distance]
        : exp (-(gdouble) (distance * distance) / (2 * sigma * sigma));
  }
  return normalised (taps);
}
