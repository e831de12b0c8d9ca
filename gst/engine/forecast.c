#include "engine/forecast.h"

static GvLayout
with_open_sides (const GvLayout *format)
{
  static const guint ranks[] = {[GV_MEDIA_VECTORS] = 1,
      [GV_MEDIA_AUDIO] = 1,
      [GV_MEDIA_VIDEO] = 3,
      [GV_MEDIA_TENSOR] = GV_MAX_RANK};
  GvLayout layout = *format;

  layout.rank = ranks[format->media];
  for (guint depth = format->media == GV_MEDIA_VIDEO; depth < layout.rank;
       depth++)
    layout.shape[layout.rank - 1 - depth] = GV_SIDE_OF_INPUT (depth);
  return layout;
}

gboolean
gv_chain_takes (const GvChain *chain, const GvLayout *input, GError **error)
{
  const GvPixels pixels = input->encoding.pixels;

  if (input->samples == GV_SAMPLES_U8)
    return gv_chain_step (chain, 0)->info->flags & GV_STEP_NORMALISES ||
        gv_fail (error, GV_ERROR_STREAM,
            "the input is U8 audio, whose silence is 128; start op with unit, "
            "or put audioconvert before the element");
  if (pixels == GV_PIXELS_PACKED)
    return TRUE;
  if (pixels == GV_PIXELS_BAYER)
    return gv_chain_has (chain, 0, GV_STEP_DEMOSAICS) ||
        gv_fail (error, GV_ERROR_STREAM,
            "the input is Bayer video; add demosaic to op, or put bayer2rgb "
            "before the element");
  return gv_chain_step (chain, 0)->info->flags & GV_STEP_READS_COLOUR ||
      gv_fail (error, GV_ERROR_STREAM,
          "the input is %s video; start op with rgb, bgr or luma, or put "
          "videoconvert before the element",
          pixels == GV_PIXELS_YUV ? "YUV" : "planar");
}

gboolean
gv_chain_forecast (const GvChain *chain, const GvLayout *format, guint guesses,
    GvForecast *forecast)
{
  const GvLayout input = with_open_sides (format);

  *forecast = (GvForecast){input, .infers = TRUE, .suits_integers = TRUE,
      .has_first_scale = TRUE, .guesses = guesses};
  if (!gv_chain_takes (chain, format, NULL))
    return FALSE;
  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);

    if (!step->info->shape (step, forecast, NULL))
      return FALSE;
    forecast->has_first_scale &=
        (step->info->flags & GV_STEP_FUNCTION) || step->nodes->len > 0;
  }
  forecast->layout = gv_layout_leaving (&forecast->layout, &input);
  return TRUE;
}

GvForecast
gv_chain_forecast_for (const GvChain *chain, GvMedia media)
{
  GvForecast forecast;

  gv_chain_forecast (chain, &(GvLayout){media, GV_TYPE_F32}, 0, &forecast);
  return forecast;
}

gboolean
gv_forecast_keeps_pixels (const GvForecast *forecast)
{
  return !forecast->moves_pixels &&
      gv_layout_side (&forecast->layout, 1) == GV_SIDE_OF_INPUT (1) &&
      gv_layout_side (&forecast->layout, 2) == GV_SIDE_OF_INPUT (2);
}

gboolean
gv_forecast_makes_new_picture (const GvForecast *forecast)
{
  return forecast->layout.media == GV_MEDIA_VIDEO && forecast->was_tensor &&
      !gv_forecast_keeps_pixels (forecast);
}

gboolean
gv_chain_suits_audio (const GvChain *chain, GvType type)
{
  const GvType cast = gv_chain_first_cast (chain);

  if (gv_chain_step (chain, 0)->info->flags & GV_STEP_NORMALISES)
    return TRUE;
  if (type == GV_TYPE_F64)
    return cast == GV_TYPE_F64;
  return type == GV_TYPE_F32 || cast != GV_TYPE_NONE ||
      !gv_chain_forecast_for (chain, GV_MEDIA_AUDIO).wants_unit_scale;
}

static GvType
guess_type (const GvChain *chain, const GvForecast *forecast)
{
  if (gv_chain_step (chain, 0)->info->flags & GV_STEP_MULTIPLIES_VECTORS)
    return GV_TYPE_F32;
  return forecast->suits_integers ? GV_TYPE_I32 : GV_TYPE_NONE;
}

static gboolean
ask_for_length (const GvStep *step, GError **error)
{
  if (step->info->flags & GV_STEP_MULTIPLIES_VECTORS)
    gv_fail (error, GV_ERROR_STREAM,
        "the raw file %s does not say how wide the matrix is; set the `length` "
        "property",
        gv_step_operand (step, 0)->path);
  else
    gv_fail (error, GV_ERROR_STREAM,
        "it works on each vector, and the input does not say how long one is; "
        "set the `length` property");
  return gv_step_blame (step, error);
}

gboolean
gv_chain_untyped_layout (const GvChain *chain, GvType type, gsize length,
    GvLayout *layout, GError **error)
{
  const GvForecast forecast = gv_chain_forecast_for (chain, GV_MEDIA_VECTORS);

  if (type == GV_TYPE_NONE &&
      (type = guess_type (chain, &forecast)) == GV_TYPE_NONE)
    return gv_fail (error, GV_ERROR_STREAM,
        "the input has no type, and op does not imply one; set the `type` "
        "property, as in type=f32");
  if (length == 0)
    length = forecast.input_length;
  if (length == 0 && forecast.needs_length)
    return ask_for_length (forecast.needs_length, error);
  *layout = gv_layout_vectors (type, MAX (length, 1));
  return TRUE;
}
