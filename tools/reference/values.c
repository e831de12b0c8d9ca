#include "values.h"

#include "arithmetic.h"

gsize
ref_values_count (const RefValues *values)
{
  return values->items * ref_shape_count (&values->stream.shape);
}

RefPlace
ref_values_place (const RefValues *values, gsize index)
{
  const gsize *axes = values->stream.shape.axes;
  gsize pixel = index / axes[0], row = pixel / axes[1];

  return (RefPlace){row / axes[2], (gssize) (row % axes[2]),
      (gssize) (pixel % axes[1]), index % axes[0]};
}

RefRange
ref_values_at (const RefValues *values, RefPlace place)
{
  const gsize *axes = values->stream.shape.axes;
  gsize row = place.frame * axes[2] + place.y;

  return values->ranges[(row * axes[1] + place.x) * axes[0] + place.component];
}

gssize
ref_mirror (gssize position, gsize size)
{
  gssize last = (gssize) size - 1;

  while (last > 0 && (position < 0 || position > last))
    position = position < 0 ? -position : 2 * last - position;
  return last > 0 ? position : 0;
}

RefRange
ref_values_mirrored_at (const RefValues *values, RefPlace place)
{
  place.x = ref_mirror (place.x, values->stream.shape.axes[1]);
  place.y = ref_mirror (place.y, values->stream.shape.axes[2]);
  return ref_values_at (values, place);
}

RefValues
ref_values_with_pixels (
    const RefValues *values, gsize components, gsize width, gsize height)
{
  RefValues other = *values;

  other.stream.shape.axes[0] = components;
  other.stream.shape.axes[1] = width;
  other.stream.shape.axes[2] = height;
  other.ranges = g_new0 (RefRange, ref_values_count (&other));
  return other;
}

void
ref_values_replace (RefValues *values, RefValues other)
{
  g_free (values->ranges);
  *values = other;
}

void
ref_values_convert (
    RefValues *values, RefType type, gboolean wrap, const RefDevice *device)
{
  for (gsize i = 0; i < ref_values_count (values); i++)
    values->ranges[i] = ref_range_convert (
        values->ranges[i], values->stream.working, type, wrap, device);
  values->stream.working = type;
}

static gboolean
is_one_number (const RefRange *range)
{
  return range->low == range->high && !range->nan;
}

static RefRange
operate (RefOp op, RefRange a, RefRange b, const RefDevice *device)
{
  gfloat x = (gfloat) a.low, y = (gfloat) b.low;
  RefRange result;

  /* Filters have too many of these for the general way. */
  if ((op == REF_ADD || op == REF_MUL) && is_one_number (&a) &&
      is_one_number (&b) && !device->flushes_subnormals)
    result = ref_range_of (op == REF_ADD ? x + y : x * y);
  else
    result = ref_range_combine (op, REF_F32, a, b, device);
  if (result.low <= 0 && result.high >= 0)
    ref_range_include_zeros (&result);
  return result;
}

RefRange
ref_plus (RefRange a, RefRange b, const RefDevice *device)
{
  return operate (REF_ADD, a, b, device);
}

RefRange
ref_with_constant (
    RefOp op, RefRange a, gdouble constant, const RefDevice *device)
{
  return operate (op, a, ref_range_of ((gfloat) constant), device);
}

RefRange
ref_times (RefRange a, gdouble constant, const RefDevice *device)
{
  return ref_with_constant (REF_MUL, a, constant, device);
}
