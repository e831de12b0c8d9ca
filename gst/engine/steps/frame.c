/* frame: runs of items as one, and so at a slower rate. */
#include "engine/steps/state.h"
#include "engine/steps/step.h"

#include <math.h>

/* Each item of padding is a copy of its own. */
#define MAX_PADDED_LENGTH 65536

enum {
  LENGTH,
  HOP,
  WINDOW,
  PAD,
};

static GvWindow
window_of (const GvStep *step)
{
  const gint64 length = gv_step_whole (step, LENGTH, 1);

  return (GvWindow){(gsize) length, (gsize) gv_step_whole (step, HOP, length),
      gv_step_operand (step, PAD)->kind ? (gsize) length / 2 : 0};
}

static gboolean
check_frame (const GvStep *step, GError **error)
{
  const GvWindow window = window_of (step);

  return window.pad == 0 || window.length <= MAX_PADDED_LENGTH ||
      gv_fail (error, GV_ERROR_SETTINGS,
          "with pad=reflect, N is at most %d; use shorter frames, or leave pad "
          "out",
          MAX_PADDED_LENGTH);
}

static gboolean
shape_frame (const GvStep *step, GvForecast *forecast, GError **error)
{
  GvLayout *layout = &forecast->layout;

  if (gv_layout_is_framed (layout))
    return gv_fail (error, GV_ERROR_STREAM,
        "it takes audio or vectors, and here the value is %s; to collect "
        "frames or tensors, use tensor_aggregator",
        layout->media == GV_MEDIA_VIDEO ? "video" : "a tensor");
  if (gv_forecast_has_length (forecast, 1)) {
    layout->media = GV_MEDIA_VECTORS;
  } else {
    gv_forecast_make_tensor (forecast);
    layout->rank++;
  }
  gv_forecast_set_length (forecast, window_of (step).length);
  gv_forecast_set_type (forecast, GV_TYPE_F32);
  forecast->suits_integers = FALSE;
  return TRUE;
}

/* Periodic, as SciPy's get_window has them: a single weight is 1. */
static guint
bind_weights (const GvStep *step, GvBuilder *builder, gsize length)
{
  static const gdouble means[] = {0.5, 0.54};
  const gdouble mean = means[gv_step_whole (step, WINDOW, 0)];
  GvArray *weights =
      gv_array_new (GV_TYPE_F32, 1, &length, gv_build_error (builder));

  for (gsize i = 0; weights && i < length; i++) {
    ((gfloat *) weights->data)[i] = (gfloat) (mean -
        (1 - mean) * cos (2 * G_PI * (gdouble) i / (gdouble) length));
  }
  return gv_build_constant (builder, weights, NULL);
}

static void
write_frame (const GvStep *step, GvBuilder *builder)
{
  const GvWindow window = window_of (step);
  const gsize channels = gv_layout_length (&builder->before);
  const GvState state = gv_state_open_window (builder, &window);

  if (builder->error)
    return;
  gv_build_open (
      builder, GV_STAGE_LOOP, (GvGrid){3, {1, channels, window.length}});

  GvValue value = gv_build_load (builder, state.past,
      (GvIndex){0, {(gint64) (window.hop * channels), 1, (gint64) channels}});
  if (gv_step_operand (step, WINDOW)->kind && window.length > 1) {
    value = gv_build_pair (builder, GV_MATH_MUL, value,
        gv_build_load (builder, bind_weights (step, builder, window.length),
            gv_index_along (2)));
  }
  builder->value = gv_build_finish (builder, &value, 1);
}

static const GvParameter parameters[] = {
    [LENGTH] = {"N", GV_TAKES_WHOLE, GV_REQUIRED, 1, GV_MAX_VECTOR_LENGTH},
    [HOP] = {"hop", GV_TAKES_WHOLE, GV_KEY, 1, GV_MAX_VECTOR_LENGTH},
    [WINDOW] = {"window", GV_TAKES_CHOICE, GV_KEY,
        .choices = (const gchar *const[]){"hann", "hamming", NULL}},
    [PAD] = {"pad", GV_TAKES_CHOICE, GV_KEY,
        .choices = (const gchar *const[]){"reflect", NULL}},
    {NULL},
};

const GvStepInfo gv_frame_steps[] = {
    {"frame", parameters, 0, shape_frame, write_frame, .check = check_frame},
    {NULL},
};
