#include "geometry.h"

enum {
  ACROSS = 1,
  DOWN = 2,
};

static gsize
rounded_ratio (gsize above, gsize below)
{
  return (gsize) rintl ((RefNumber) above / below);
}

RefWindow
ref_letterbox_window (const RefStep *step, const RefShape *input)
{
  const RefPictureArguments *box = &step->picture;
  gsize width = input->axes[ACROSS], height = input->axes[DOWN];
  RefWindow window = {0, 0, box->width, box->height};

  if (box->width * height < box->height * width)
    window.height = MAX (rounded_ratio (height * box->width, width), 1);
  else
    window.width = MAX (rounded_ratio (width * box->height, height), 1);
  if (!box->top_left) {
    window.left = (box->width - window.width) / 2;
    window.top = (box->height - window.height) / 2;
  }
  return window;
}

static gsize
crop_start (const RefOperand *written, gsize room)
{
  RefNumber start;

  if (!written->values)
    return rounded_ratio (room, 2);
  start = rintl (ref_read_as (REF_F32, written->values[0]));
  return (gsize) CLAMP (start, 0, room);
}

RefWindow
ref_crop_window (const RefStep *step, const RefShape *input)
{
  gsize width = step->picture.width, height = step->picture.height;

  return (RefWindow){crop_start (&step->operand, input->axes[ACROSS] - width),
      crop_start (&step->second, input->axes[DOWN] - height), width, height};
}

/* A device may add taps of weight 0, which make NaN of an infinity. */
static RefRange
excuse_infinity (RefRange sum)
{
  sum.nan |= isinf (sum.low) || isinf (sum.high);
  return sum;
}

static RefRange
weigh (const RefValues *values, RefPlace place, guint axis, const RefTaps *taps,
    gsize n_parts, const RefDevice *device)
{
  gssize *position = axis == ACROSS ? &place.x : &place.y;
  RefRange total = REF_NOTHING, sum = REF_NOTHING;

  for (gsize part = 0; part < MIN (n_parts, taps->count); part++) {
    for (gsize i = part; i < taps->count; i += n_parts) {
      RefRange term;

      *position = taps->first + (gssize) i;
      term = ref_values_mirrored_at (values, place);
      /* Integers pass through `nearest`. */
      if (taps->count > 1 || taps->weights[0] != 1)
        term = ref_times (term, taps->weights[i], device);
      sum = i == part ? term : ref_plus (sum, term, device);
    }
    total = part == 0 ? sum : ref_plus (total, sum, device);
  }
  return total;
}

/* Over 256 taps are dealt out to several sums. */
static gsize
count_parts (const RefTaps *taps, gsize size)
{
  gsize most = 0, root = 1;

  for (gsize i = 0; i < size; i++)
    most = MAX (most, taps[i].count);
  while (most > 256 && (root + 1) * (root + 1) <= most)
    root++;
  return root;
}

/* Takes @taps, which has those of each of the @size new positions. */
static void
filter_axis (RefValues *values, guint axis, RefTaps *taps, gsize size,
    const RefDevice *device)
{
  const gsize *axes = values->stream.shape.axes;
  const gsize n_parts = count_parts (taps, size);
  RefValues result = ref_values_with_pixels (values, axes[0],
      axis == ACROSS ? size : axes[ACROSS], axis == DOWN ? size : axes[DOWN]);

  for (gsize i = 0; i < ref_values_count (&result); i++) {
    RefPlace place = ref_values_place (&result, i);

    result.ranges[i] = weigh (values, place, axis,
        &taps[axis == ACROSS ? place.x : place.y], n_parts, device);
  }
  ref_values_replace (values, result);
  for (gsize i = 0; i < size; i++)
    g_free (taps[i].weights);
  g_free (taps);
}

static void
excuse_infinities (RefValues *values)
{
  for (gsize i = 0; i < ref_values_count (values); i++)
    values->ranges[i] = excuse_infinity (values->ranges[i]);
}

static void
resample_axis (RefValues *values, guint axis, RefFilter filter, gsize size,
    const RefDevice *device)
{
  gsize old_size = values->stream.shape.axes[axis];
  RefTaps *taps;

  if (size == old_size)
    return;
  taps = g_new0 (RefTaps, size);
  for (gsize i = 0; i < size; i++)
    taps[i] = ref_resampling_taps (filter, old_size, size, i);
  filter_axis (values, axis, taps, size, device);
  if (filter != REF_NEAREST)
    excuse_infinities (values);
}

void
ref_resize (RefValues *values, RefFilter filter, gsize width, gsize height,
    const RefDevice *device)
{
  resample_axis (values, DOWN, filter, height, device);
  resample_axis (values, ACROSS, filter, width, device);
}

void
ref_blur (
    RefValues *values, gsize count, gdouble sigma, const RefDevice *device)
{
  for (guint axis = DOWN; axis >= ACROSS; axis--) {
    gsize size = values->stream.shape.axes[axis];
    RefTaps *taps = g_new0 (RefTaps, size);

    for (gsize i = 0; i < size; i++)
      taps[i] = ref_gaussian_taps (count, sigma, i);
    filter_axis (values, axis, taps, size, device);
  }
  excuse_infinities (values);
}

void
ref_correlate (
    RefValues *values, const RefOperand *kernel, const RefDevice *device)
{
  const gsize *axes = values->stream.shape.axes;
  gsize columns = kernel->shape.axes[0], rows = kernel->shape.axes[1];
  g_autofree gdouble *weights = g_new0 (gdouble, rows * columns);
  RefValues result =
      ref_values_with_pixels (values, axes[0], axes[ACROSS], axes[DOWN]);

  for (gsize i = 0; i < rows * columns; i++)
    weights[i] = (gdouble) kernel->values[i];
  for (gsize i = 0; i < ref_values_count (&result); i++) {
    RefPlace place = ref_values_place (&result, i);
    RefTaps taps = {place.x - (gssize) (columns / 2), columns};

    place.y -= (gssize) (rows / 2);
    for (gsize row = 0; row < rows; row++, place.y++) {
      RefRange sum;

      taps.weights = &weights[row * columns];
      sum = weigh (values, place, ACROSS, &taps, 1, device);
      result.ranges[i] =
          row == 0 ? sum : ref_plus (result.ranges[i], sum, device);
    }
  }
  ref_values_replace (values, result);
  excuse_infinities (values);
}

static RefRange
value_or (const RefValues *values, RefPlace place, RefNumber outside)
{
  const gsize *axes = values->stream.shape.axes;

  if (place.x < 0 || place.x >= (gssize) axes[ACROSS] || place.y < 0 ||
      place.y >= (gssize) axes[DOWN])
    return ref_range_of (outside);
  return ref_values_at (values, place);
}

void
ref_pad (RefValues *values, RefWindow window, gsize width, gsize height,
    RefNumber padding)
{
  RefValues result = ref_values_with_pixels (
      values, values->stream.shape.axes[0], width, height);

  for (gsize i = 0; i < ref_values_count (&result); i++) {
    RefPlace place = ref_values_place (&result, i);

    place.x -= (gssize) window.left;
    place.y -= (gssize) window.top;
    result.ranges[i] = value_or (values, place, padding);
  }
  ref_values_replace (values, result);
}

static RefPlace
find_source (const RefStep *step, const RefShape *input, RefPlace place)
{
  gssize right = (gssize) input->axes[ACROSS] - 1;
  gssize bottom = (gssize) input->axes[DOWN] - 1, x = place.x, y = place.y;
  guint degrees = step->picture.degrees;

  if (step->op == REF_CROP) {
    RefWindow window = ref_crop_window (step, input);

    place.x += (gssize) window.left;
    place.y += (gssize) window.top;
  } else if (step->op == REF_FLIP) {
    place.x = step->picture.vertical ? x : right - x;
    place.y = step->picture.vertical ? bottom - y : y;
  } else if (degrees == 180) {
    place.x = right - x;
    place.y = bottom - y;
  } else {
    place.x = degrees == 90 ? y : right - y;
    place.y = degrees == 90 ? bottom - x : x;
  }
  return place;
}

void
ref_move_pixels (RefValues *values, const RefStep *step)
{
  RefShape shape = ref_stream_after (&values->stream, step).shape;
  RefValues result = ref_values_with_pixels (
      values, shape.axes[0], shape.axes[ACROSS], shape.axes[DOWN]);

  for (gsize i = 0; i < ref_values_count (&result); i++)
    result.ranges[i] = ref_values_at (values,
        find_source (
            step, &values->stream.shape, ref_values_place (&result, i)));
  ref_values_replace (values, result);
}

/* Returns the fraction. fmaxf () puts NaN outside. */
static gfloat
split_coordinate (RefNumber entry, gsize size, gssize *whole)
{
  gfloat coordinate = (gfloat) ref_read_as (REF_F32, entry);

  coordinate = fminf (fmaxf (coordinate, -2), (gfloat) (size + 1));
  *whole = (gssize) floorf (coordinate);
  return coordinate - floorf (coordinate);
}

static RefRange
blend (const RefRange pair[2], gfloat fraction, const RefDevice *device)
{
  return ref_plus (ref_times (pair[0], 1 - fraction, device),
      ref_times (pair[1], fraction, device), device);
}

static RefRange
sample (const RefValues *values, RefPlace place, const RefNumber point[2],
    RefNumber outside, const RefDevice *device)
{
  const gsize *axes = values->stream.shape.axes;
  gssize left, top;
  gfloat across = split_coordinate (point[0], axes[ACROSS], &left);
  gfloat down = split_coordinate (point[1], axes[DOWN], &top);
  RefRange rows[2], pair[2];

  for (gssize row = 0; row < 2; row++) {
    for (gssize column = 0; column < 2; column++) {
      place.x = left + column;
      place.y = top + row;
      pair[column] = value_or (values, place, outside);
    }
    rows[row] = blend (pair, across, device);
  }
  return blend (rows, down, device);
}

void
ref_remap (RefValues *values, const RefOperand *map, const RefNumber outside[2],
    const RefDevice *device)
{
  gsize width = map->shape.axes[ACROSS];
  RefValues result = ref_values_with_pixels (
      values, values->stream.shape.axes[0], width, map->shape.axes[DOWN]);

  for (gsize i = 0; i < ref_values_count (&result); i++) {
    RefPlace place = ref_values_place (&result, i);

    result.ranges[i] =
        sample (values, place, &map->values[2 * (place.y * width + place.x)],
            outside[MIN (place.component, 1)], device);
  }
  ref_values_replace (values, result);
  excuse_infinities (values);
}
