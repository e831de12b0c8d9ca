#include "signals.h"

#include "product.h"

/* Of rfft, as a share of the spectrum's norm. */
#define TRANSFORM_ERROR 0x1p-19
/* Of the operations from a pair to its power or magnitude. */
#define PAIR_ERROR (4 * FLT_EPSILON)

static RefValues
new_values (const RefStream *stream, gsize items)
{
  RefValues values = {*stream, items};

  values.ranges = g_new0 (RefRange, ref_values_count (&values));
  return values;
}

/* Element @index as it was @items items earlier. */
static RefRange
earlier (const RefValues *values, gsize index, gsize items)
{
  gsize distance = items * ref_shape_count (&values->stream.shape);

  return index < distance ? ref_range_of (0) : values->ranges[index - distance];
}

void
ref_delay (RefValues *values, const RefStep *step)
{
  for (gsize i = ref_values_count (values); i-- > 0;)
    values->ranges[i] = earlier (
        values, i, (gsize) ref_operand_at (&step->operand, &values->stream, i));
}

void
ref_filter (RefValues *values, const RefStep *step, const RefStream *next)
{
  const RefShape *shape = &step->operand.shape;
  gboolean sums = shape->rank == 3;
  gsize taps = shape->axes[0], terms = taps * (sums ? shape->axes[1] : 1);
  gsize inputs = values->stream.shape.axes[0], outputs = next->shape.axes[0];
  g_autofree gdouble *weights = g_new0 (gdouble, ref_shape_count (shape));
  g_autofree RefRange *x = g_new0 (RefRange, terms);
  RefValues result = new_values (next, values->items);

  for (gsize i = 0; i < ref_shape_count (shape); i++)
    weights[i] = (gdouble) ref_read_as (REF_F32, step->operand.values[i]);
  for (gsize i = 0; i < ref_values_count (&result); i++) {
    gsize first = sums ? i / outputs * inputs : i;
    gsize row = shape->rank > 1 ? i % outputs : 0;

    for (gsize term = 0; term < terms; term++)
      x[term] = earlier (values, first + term / taps, term % taps);
    result.ranges[i] = ref_dot_product (
        x, weights + row * terms, terms, 1, 0, ref_range_of (0));
  }
  ref_values_replace (values, result);
}

/* A window of one point is 1, as in SciPy and PyTorch. */
static gdouble
window_at (const RefFrameArguments *frame, gsize index)
{
  gdouble mean = frame->window == REF_HANN ? 0.5 : 0.54;
  gdouble angle = 2 * G_PI * (gdouble) index / (gdouble) frame->length;

  return frame->length == 1 ? 1 : mean - (1 - mean) * cos (angle);
}

void
ref_frame (RefValues *values, const RefStep *step, const RefStream *next,
    const RefDevice *device)
{
  const RefFrameArguments *frame = &step->frame;
  gsize channels = values->stream.shape.axes[0];
  gsize padding = frame->reflects ? frame->length / 2 : 0;
  RefValues result = new_values (next, ref_items_after (values->items, step));

  for (gsize i = 0; i < ref_values_count (&result); i++) {
    gsize place = i % frame->length, row = i / frame->length;
    gssize item =
        ref_mirror ((gssize) (row / channels * frame->hop + place - padding),
            values->items);
    RefRange x = values->ranges[item * channels + row % channels];

    result.ranges[i] = frame->window == REF_NO_WINDOW
        ? x
        : ref_times (x, window_at (frame, place), device);
  }
  ref_values_replace (values, result);
}

/* A vector's exact spectrum, and how far off a bin may be. */
typedef struct {
  gsize length, bins;
  gdouble *cosines, *sines, *samples, *pairs;
  gdouble error;
} Spectrum;

/* Returns FALSE if nothing is promised, since a partial sum may not be finite.
 */
static gboolean
find_spectrum (Spectrum *self, const RefRange *x)
{
  gdouble size = 0, doubt = 0, squares = 0;

  for (gsize i = 0; i < self->length; i++) {
    size += x[i].nan ? INFINITY : (gdouble) ref_range_size (&x[i]);
    doubt += (gdouble) (x[i].high - x[i].low) / 2;
    self->samples[i] = (gdouble) (x[i].high + x[i].low) / 2;
  }
  if (!(size < FLT_MAX / 4))
    return FALSE;

  for (gsize bin = 0; bin < self->bins; bin++) {
    gdouble real = 0, imaginary = 0;

    for (gsize i = 0, turn = 0; i < self->length; i++) {
      real += self->samples[i] * self->cosines[turn];
      imaginary -= self->samples[i] * self->sines[turn];
      turn += turn + bin < self->length ? bin : bin - self->length;
    }
    self->pairs[2 * bin] = real;
    self->pairs[2 * bin + 1] = imaginary;
    squares += real * real + imaginary * imaginary;
  }
  /* The last term allows for underflow. */
  self->error = doubt +
      TRANSFORM_ERROR * (sqrt (squares) + doubt * sqrt ((gdouble) self->bins)) +
      4.0 * (gdouble) self->length * FLT_MIN;
  return TRUE;
}

/* The squares of a magnitude overflow and underflow as those of `norm` do. */
static RefRange
spectrum_element (const Spectrum *self, RefSpectrumForm form, gsize index)
{
  if (form == REF_COMPLEX)
    return ref_range_between (REF_F32, self->pairs[index] - self->error,
        self->pairs[index] + self->error);

  RefNumber size = hypot (self->pairs[2 * index], self->pairs[2 * index + 1]);
  RefNumber least = MAX (size - self->error, 0), most = size + self->error;
  RefNumber low = MAX (least * least * (1 - PAIR_ERROR) - 2 * FLT_MIN, 0);
  RefNumber high = most * most * (1 + PAIR_ERROR) + 2 * FLT_MIN;

  if (form == REF_POWER)
    return ref_range_between (REF_F32, low, high);
  return ref_range_between (
      REF_F32, sqrtl (low), high > FLT_MAX ? INFINITY : sqrtl (high));
}

void
ref_transform (RefValues *values, const RefStep *step, const RefStream *next)
{
  gsize length = values->stream.shape.axes[0], width = next->shape.axes[0];
  g_autofree gdouble *room = g_new0 (gdouble, 4 * length + 2);
  Spectrum spectrum = {length, length / 2 + 1, room, room + length,
      room + 2 * length, room + 3 * length};
  RefValues result = new_values (next, values->items);

  for (gsize i = 0; i < length; i++) {
    spectrum.cosines[i] = cos (2 * G_PI * (gdouble) i / (gdouble) length);
    spectrum.sines[i] = sin (2 * G_PI * (gdouble) i / (gdouble) length);
  }
  for (gsize row = 0; row * length < ref_values_count (values); row++) {
    gboolean known = find_spectrum (&spectrum, values->ranges + row * length);

    for (gsize i = 0; i < width; i++)
      result.ranges[row * width + i] =
          known ? spectrum_element (&spectrum, step->form, i) : REF_ANYTHING;
  }
  ref_values_replace (values, result);
}
