/* video: a tensor as a picture. */
#include "engine/steps/step.h"

static gboolean
may_be_one (gsize side)
{
  return side == 1 || !gv_side_is_known (side);
}

static gboolean
fits_rank (const GvLayout *layout, guint rank)
{
  for (guint depth = rank; depth < layout->rank; depth++) {
    if (!may_be_one (gv_layout_side (layout, depth)))
      return FALSE;
  }
  return TRUE;
}

/* A forecast gives tensor input all the axes that it could have. Where the
 * length is open too, the guesses about that cover both cases. */
static gboolean
has_three_axes (GvForecast *forecast)
{
  const GvLayout *layout = &forecast->layout;

  if (layout->rank == GV_MAX_RANK &&
      !gv_side_is_known (gv_layout_side (layout, 2)) &&
      gv_side_is_known (gv_layout_length (layout)))
    return !gv_forecast_guess (forecast);
  return layout->rank >= 3;
}

/* 0 if the last axis is the width. */
static gsize
count_components (GvForecast *forecast)
{
  if (!has_three_axes (forecast))
    return 0;
  if (gv_forecast_has_length (forecast, 3))
    return 3;
  return gv_forecast_has_length (forecast, 1) ? 1 : 0;
}

static gboolean
shape_video (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvLayout old = forecast->layout;

  if (old.media == GV_MEDIA_VIDEO)
    return TRUE;
  if (old.media != GV_MEDIA_TENSOR)
    return gv_fail (error, GV_ERROR_STREAM,
        "it needs tensors; put reshape:H:W or reshape:H:W:3 before it");

  const gsize components = count_components (forecast);
  const guint across = components > 0;
  if (!fits_rank (&old, across + 2)) {
    g_autofree gchar *shape = gv_shape_to_string (old.rank, old.shape);

    return gv_fail (error, GV_ERROR_STREAM,
        "it needs (H, W), (H, W, 1) or (H, W, 3), and the value is %s; put a "
        "slice before it, or transpose:1:2:0 if that is (C, H, W)",
        shape);
  }
  forecast->layout = (GvLayout){GV_MEDIA_VIDEO, old.type, 3,
      {gv_layout_side (&old, across + 1), gv_layout_side (&old, across),
          MAX (components, 1)},
      old.bits, .is_bgr = old.is_bgr, .is_cast = old.is_cast,
      .is_unit = old.is_unit};
  forecast->infers = FALSE;
  /* No video has the i32 that untyped input would be taken for. */
  forecast->suits_integers = FALSE;
  return TRUE;
}

/* The elements stay where they are. But a tensor is not what was asked for. */
static void
write_video (const GvStep *step, GvBuilder *builder)
{
  const GvLayout output =
      gv_layout_leaving (&builder->after, &builder->plan->inputs[0]);
  g_autofree gchar *value = gv_layout_to_string (&output);

  if (builder->is_last_step && output.media != GV_MEDIA_VIDEO) {
    gv_build_fail (builder,
        "video is one or three u8 or one u16 to a pixel, and the result is "
        "%s; put a cast before it",
        value);
  }
}

const GvStepInfo gv_video_steps[] = {
    {"video", NULL, 0, shape_video, write_video},
    {NULL},
};
