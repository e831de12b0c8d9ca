#include "element/curves.h"

#include <math.h>

#include "element/driver.h"

/* A binding takes whole nanoseconds from one value to the next. So time starts
 * anew after this many samples, when it is at most a microsecond behind. */
#define STRETCH 1024
/* Loops of a fixed length are vectorised even at -O2. */
#define BLOCK 8

typedef struct {
  gdouble start, target;
  guint64 length, left; /* of a fade between those, in samples */
  guint64 followed; /* for this many more samples */
} Curve;

struct GstGpuvecCurves {
  GstElement *element;
  Curve curves[GV_N_CURVES];
  GstGpuvecDriver drivers[GV_N_CURVES];
  guint moving;

  /* As they were for the latest buffer. */
  gdouble properties[GV_N_PARAMS], ramp;
  gint rate;

  /* While there are bindings, the next sample is @count after the time @origin.
   */
  GstSegment segment;
  GstClockTime origin;
  guint64 count;
};

GstGpuvecCurves *
gst_gpuvec_curves_new (GstElement *element)
{
  GstGpuvecCurves *self = g_new (GstGpuvecCurves, 1);

  *self = (GstGpuvecCurves){element, .origin = GST_CLOCK_TIME_NONE};
  return self;
}

void
gst_gpuvec_curves_free (GstGpuvecCurves *self)
{
  gst_gpuvec_curves_reset (self);
  g_free (self);
}

static void
drop_drivers (GstGpuvecCurves *self)
{
  for (guint i = 0; i < GV_N_PARAMS; i++)
    gst_gpuvec_driver_clear (&self->drivers[i]);
}

void
gst_gpuvec_curves_reset (GstGpuvecCurves *self)
{
  drop_drivers (self);
  *self = (GstGpuvecCurves){self->element, .origin = GST_CLOCK_TIME_NONE};
}

static GstClockTime
position_of (const GstGpuvecCurves *self, guint64 sample)
{
  return self->origin +
      gst_util_uint64_scale_int (sample, GST_SECOND, self->rate);
}

/* Timestamps are rounded, so they count only if they are a sample or more off.
 */
static void
set_clock (GstGpuvecCurves *self, const GstSegment *segment, GstClockTime pts)
{
  self->segment = *segment;
  if (GST_CLOCK_TIME_IS_VALID (pts) &&
      (!GST_CLOCK_TIME_IS_VALID (self->origin) ||
          ABS (GST_CLOCK_DIFF (position_of (self, self->count), pts)) >=
              GST_SECOND / self->rate)) {
    self->origin = pts;
    self->count = 0;
  }
}

static guint64
count_ramp (const GstGpuvecCurves *self)
{
  return (guint64) llround (self->ramp * self->rate / 1000);
}

/* A difference of the ends would lose a small one beside a large one. */
static gdouble
value_after (const Curve *curve, guint64 samples)
{
  if (samples >= curve->left)
    return curve->target;

  const gdouble part =
      (gdouble) (curve->left - samples) / (gdouble) curve->length;
  return curve->start * part + curve->target * (1 - part);
}

static void
follow_for (GstGpuvecCurves *self, guint index, guint64 samples)
{
  self->curves[index].followed = MAX (self->curves[index].followed, samples);
  self->moving |= 1U << index;
}

static void
head_for (GstGpuvecCurves *self, guint param, gdouble target)
{
  Curve *curve = &self->curves[param];

  if (target != curve->target) {
    curve->start = value_after (curve, 0);
    curve->length = curve->left =
        isfinite (curve->start - target) ? count_ramp (self) : 0;
    if (curve->left)
      follow_for (self, param, curve->left + (guint64) self->rate);
  }
  curve->target = target;
}

static void
update_param (GstGpuvecCurves *self, guint param,
    const GstGpuvecControls *controls, gboolean is_in_use)
{
  Curve *curve = &self->curves[param];
  const gboolean is_driven = self->drivers[param].binding != NULL;

  if (!is_in_use) {
    curve->target = controls->params[param];
    curve->left = 0;
  } else if (!is_driven) {
    head_for (self, param, controls->params[param]);
  } else if (controls->unsynced[param] != self->properties[param]) {
    /* The application's value holds until the binding has one. */
    head_for (self, param, controls->unsynced[param]);
  }
  self->properties[param] = controls->params[param];
  if (is_driven)
    follow_for (self, param, (guint64) self->rate);
}

gboolean
gst_gpuvec_curves_update (GstGpuvecCurves *self, const GstSegment *segment,
    GstClockTime pts, gint rate, const GstGpuvecControls *controls,
    guint in_use)
{
  if (!controls->is_synced || rate != self->rate)
    self->origin = GST_CLOCK_TIME_NONE;
  self->rate = rate;
  self->ramp = controls->ramp;
  if (controls->is_synced)
    set_clock (self, segment, pts);
  if (GST_CLOCK_TIME_IS_VALID (self->origin))
    gst_gpuvec_drivers_update (self->element, self->drivers);
  else
    drop_drivers (self);
  for (guint i = 0; i < GV_N_PARAMS; i++)
    update_param (self, i, controls, (in_use & 1U << i) != 0);
  return self->moving != 0;
}

void
gst_gpuvec_curves_open_gaps (GstGpuvecCurves *self)
{
  const guint64 samples = count_ramp (self);

  self->curves[GV_CURVE_OF_GAPS] =
      (Curve){.start = 1, .length = samples, .left = samples};
  follow_for (self, GV_CURVE_OF_GAPS, samples);
}

void
gst_gpuvec_curves_close_gaps (GstGpuvecCurves *self)
{
  self->curves[GV_CURVE_OF_GAPS] = (Curve){0};
  self->moving &= ~(1U << GV_CURVE_OF_GAPS);
}

void
gst_gpuvec_curves_hold_gaps (GstGpuvecCurves *self, guint64 samples)
{
  follow_for (
      self, GV_CURVE_OF_GAPS, self->curves[GV_CURVE_OF_GAPS].left + samples);
}

guint64
gst_gpuvec_curves_gaps_last (const GstGpuvecCurves *self)
{
  return self->curves[GV_CURVE_OF_GAPS].followed;
}

gboolean
gst_gpuvec_curves_may_fade (const GstGpuvecCurves *self)
{
  return count_ramp (self) > 0;
}

guint
gst_gpuvec_curves_moving (const GstGpuvecCurves *self)
{
  return self->moving;
}

void
gst_gpuvec_curves_peek (
    const GstGpuvecCurves *self, gdouble values[GV_N_CURVES])
{
  for (guint i = 0; i < GV_N_CURVES; i++)
    values[i] = value_after (&self->curves[i], 0);
}

static gboolean
find_stream_time (
    const GstGpuvecCurves *self, guint64 sample, GstClockTime *time)
{
  return gst_segment_to_stream_time_full (&self->segment, GST_FORMAT_TIME,
             position_of (self, sample), time) > 0;
}

/* For the next @count samples of one stretch. NaN is where it has no value. */
static void
ask_driver (const GstGpuvecCurves *self, const GstGpuvecDriver *driver,
    gdouble *values, guint count)
{
  const GstClockTime interval = GST_SECOND / self->rate;
  const guint64 into = self->count % STRETCH;
  GstClockTime time;

  if (self->segment.applied_rate == 1 &&
      find_stream_time (self, self->count - into, &time)) {
    gst_gpuvec_driver_read (
        driver, time + into * interval, interval, count, values);
    return;
  }
  for (guint i = 0; i < count; i++) {
    values[i] = NAN;
    if (find_stream_time (self, self->count + i, &time))
      gst_gpuvec_driver_read (driver, time, interval, 1, &values[i]);
  }
}

/* Infinities may count too. */
static gboolean
has_nan (const gdouble *values, gsize count)
{
  gdouble sums[BLOCK] = {0};
  gsize i = 0;

  for (; i + BLOCK <= count; i += BLOCK) {
#pragma GCC unroll 8
    for (gsize k = 0; k < BLOCK; k++)
      sums[k] += values[i + k];
  }
  for (; i < count; i++)
    sums[0] += values[i];
  for (gsize k = 1; k < BLOCK; k++)
    sums[0] += sums[k];
  return isnan (sums[0]);
}

/* A driver's value holds until it has another. */
static void
compute (GstGpuvecCurves *self, guint index, gdouble *values, guint count)
{
  Curve *curve = &self->curves[index];
  const gboolean is_driven = self->drivers[index].binding != NULL;
  guint i = 0;

  if (is_driven)
    ask_driver (self, &self->drivers[index], values, count);
  for (; i < count && (!is_driven || isnan (values[i])); i++)
    values[i] = value_after (curve, i);
  if (i == count)
    return;
  if (G_UNLIKELY (has_nan (values, count))) {
    for (i++; i < count; i++)
      values[i] = isnan (values[i]) ? values[i - 1] : values[i];
  }
  curve->target = values[count - 1];
  curve->left = 0;
}

static void
write_floats (gfloat *to, gsize stride, const gdouble *values, gsize count)
{
  gsize i = 0;

  for (; stride == 1 && i + BLOCK <= count; i += BLOCK) {
    for (gsize k = 0; k < BLOCK; k++)
      to[i + k] = (gfloat) values[i + k];
  }
  for (; i < count; i++)
    to[i * stride] = (gfloat) values[i];
}

static void
write_lane (
    gpointer to, gsize stride, GvType type, const gdouble *values, gsize count)
{
  if (type == GV_TYPE_F32) {
    write_floats (to, stride, values, count);
    return;
  }
  for (gsize i = 0; i < count; i++)
    ((gdouble *) to)[i * stride] = values[i];
}

void
gst_gpuvec_curves_skip (GstGpuvecCurves *self, gsize items)
{
  self->count += items;
  for (guint i = 0; self->moving >> i; i++) {
    Curve *curve = &self->curves[i];

    curve->left -= MIN (curve->left, items);
    if (!self->drivers[i].binding)
      curve->followed -= MIN (curve->followed, items);
    if (curve->followed == 0)
      self->moving &= ~(1U << i);
  }
}

void
gst_gpuvec_curves_take (GstGpuvecCurves *self, gsize items, guint curves,
    GvType type, gpointer values)
{
  const gsize size = gv_types[type].size;
  const gsize n_lanes = (gsize) __builtin_popcount (curves);
  gdouble stretch[STRETCH];

  for (guint8 *row = values; items > 0;) {
    const guint count = (guint) MIN (items, STRETCH - self->count % STRETCH);

    for (guint i = 0, lane = 0; curves >> i; i++) {
      if (!(curves & 1U << i))
        continue;
      compute (self, i, stretch, count);
      write_lane (row + size * lane++, n_lanes, type, stretch, count);
    }
    gst_gpuvec_curves_skip (self, count);
    row += count * n_lanes * size;
    items -= count;
  }
}
