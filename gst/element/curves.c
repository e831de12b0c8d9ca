#include "element/curves.h"

#include <math.h>

/* A binding takes whole nanoseconds from one value to the next. So time starts
 * anew after this many samples, when it is at most a microsecond behind. */
#define STRETCH 1024

typedef struct {
  /* With @left samples of a fade to go, it is @target + @left * @slope. */
  gdouble target, slope;
  guint64 left;
  guint64 followed; /* for this many more samples */
  GstControlBinding *binding; /* that drives it, or NULL */
  gdouble property; /* as it was for the latest buffer */
} Curve;

struct GstGpuvecCurves {
  GstElement *element;
  Curve curves[GV_N_CURVES];
  guint moving;
  gint rate;
  guint64 ramp; /* in samples */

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
drop_bindings (GstGpuvecCurves *self)
{
  for (guint i = 0; i < GV_N_PARAMS; i++)
    gst_clear_object (&self->curves[i].binding);
}

void
gst_gpuvec_curves_reset (GstGpuvecCurves *self)
{
  drop_bindings (self);
  *self = (GstGpuvecCurves){self->element, .origin = GST_CLOCK_TIME_NONE};
}

/* Only pN are controllable. A binding that has no arrays only sets the
 * property. */
static void
find_bindings (GstGpuvecCurves *self)
{
  GST_OBJECT_LOCK (self->element);
  for (GList *link = GST_OBJECT_CAST (self->element)->control_bindings; link;
       link = link->next) {
    GstControlBinding *binding = link->data;
    const guint param = (guint) g_ascii_digit_value (binding->name[1]);

    if (param < GV_N_PARAMS && !gst_control_binding_is_disabled (binding) &&
        GST_CONTROL_BINDING_GET_CLASS (binding)->get_value_array)
      g_set_object (&self->curves[param].binding, binding);
  }
  GST_OBJECT_UNLOCK (self->element);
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

static gdouble
value_after (const Curve *curve, guint64 samples)
{
  return samples < curve->left
      ? curve->target + (gdouble) (curve->left - samples) * curve->slope
      : curve->target;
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
    const gdouble gap = value_after (curve, 0) - target;

    curve->left = isfinite (gap) ? self->ramp : 0;
    if (curve->left) {
      curve->slope = gap / (gdouble) curve->left;
      follow_for (self, param, curve->left + (guint64) self->rate);
    }
  }
  curve->target = target;
}

static void
update_param (GstGpuvecCurves *self, guint param,
    const GstGpuvecControls *controls, gboolean is_in_use)
{
  Curve *curve = &self->curves[param];

  if (!is_in_use) {
    curve->target = controls->params[param];
    curve->left = 0;
  } else if (!curve->binding) {
    head_for (self, param, controls->params[param]);
  } else if (controls->unsynced[param] != curve->property) {
    /* The application's value holds until the binding has one. */
    head_for (self, param, controls->unsynced[param]);
  }
  curve->property = controls->params[param];
  if (curve->binding)
    follow_for (self, param, (guint64) self->rate);
}

void
gst_gpuvec_curves_update (GstGpuvecCurves *self, const GstSegment *segment,
    GstClockTime pts, gint rate, const GstGpuvecControls *controls,
    guint in_use)
{
  if (self->moving)
    drop_bindings (self);
  if (!controls->is_synced || rate != self->rate)
    self->origin = GST_CLOCK_TIME_NONE;
  self->rate = rate;
  self->ramp = (guint64) (controls->ramp * rate / 1000 + 0.5);
  if (controls->is_synced)
    set_clock (self, segment, pts);
  if (GST_CLOCK_TIME_IS_VALID (self->origin))
    find_bindings (self);
  for (guint i = 0; i < GV_N_PARAMS; i++)
    update_param (self, i, controls, (in_use & 1U << i) != 0);
}

void
gst_gpuvec_curves_open_gaps (GstGpuvecCurves *self)
{
  self->curves[GV_CURVE_OF_GAPS] =
      (Curve){.slope = 1 / (gdouble) self->ramp, .left = self->ramp};
  follow_for (self, GV_CURVE_OF_GAPS, self->ramp);
}

void
gst_gpuvec_curves_close_gaps (GstGpuvecCurves *self)
{
  self->curves[GV_CURVE_OF_GAPS] = (Curve){0};
  self->moving &= ~(1U << GV_CURVE_OF_GAPS);
}

guint64
gst_gpuvec_curves_gaps_last (const GstGpuvecCurves *self)
{
  return self->curves[GV_CURVE_OF_GAPS].left;
}

gboolean
gst_gpuvec_curves_may_fade (const GstGpuvecCurves *self)
{
  return self->ramp > 0;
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
ask_binding (const GstGpuvecCurves *self, GstControlBinding *binding,
    gdouble *values, guint count)
{
  const GstClockTime interval = GST_SECOND / self->rate;
  const guint64 into = self->count % STRETCH;
  GstClockTime start = 0;

  for (guint i = 0; i < count; i++)
    values[i] = NAN;

  const gboolean is_even = self->segment.applied_rate == 1 &&
      find_stream_time (self, self->count - into, &start);
  if (is_even &&
      gst_control_binding_get_value_array (
          binding, start + into * interval, interval, count, values))
    return;

  /* A trigger source also fails an array that starts before its first point. */
  for (guint i = 0; i < count; i++) {
    GstClockTime time = start + (into + i) * interval;

    if (is_even || find_stream_time (self, self->count + i, &time))
      gst_control_binding_get_value_array (
          binding, time, interval, 1, &values[i]);
  }
}

/* A binding's value holds until it has another. */
static void
compute (
    const GstGpuvecCurves *self, Curve *curve, gdouble *values, guint count)
{
  guint i = 0;

  if (curve->binding)
    ask_binding (self, curve->binding, values, count);
  for (; i < count && (!curve->binding || isnan (values[i])); i++)
    values[i] = value_after (curve, i);
  if (i == count)
    return;
  for (; i < count; i++) {
    if (G_UNLIKELY (isnan (values[i])))
      values[i] = values[i - 1];
  }
  curve->target = values[count - 1];
  curve->left = 0;
}

static void
write_lane (
    gpointer to, gsize stride, GvType type, const gdouble *values, guint count)
{
  for (guint i = 0; type == GV_TYPE_F32 && i < count; i++)
    ((gfloat *) to)[i * stride] = (gfloat) values[i];
  for (guint i = 0; type == GV_TYPE_F64 && i < count; i++)
    ((gdouble *) to)[i * stride] = values[i];
}

static void
move_on (GstGpuvecCurves *self, gsize items)
{
  self->count += items;
  for (guint i = 0; self->moving >> i; i++) {
    Curve *curve = &self->curves[i];

    curve->left -= MIN (curve->left, items);
    if (!curve->binding)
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

  for (guint8 *row = values; curves && items > 0;) {
    const guint count = (guint) MIN (items, STRETCH - self->count % STRETCH);

    for (guint i = 0, lane = 0; curves >> i; i++) {
      if (!(curves & 1U << i))
        continue;
      compute (self, &self->curves[i], stretch, count);
      write_lane (row + size * lane++, n_lanes, type, stretch, count);
    }
    move_on (self, count);
    row += count * n_lanes * size;
    items -= count;
  }
  move_on (self, items);
}
