/* rgb, bgr and luma. */
#include "engine/steps/function.h"
#include "engine/steps/picture.h"
#include "engine/steps/planes.h"
#include "engine/steps/yuv.h"

enum {
  RANGE,
  MATRIX,
  CHROMA,
};

static const gchar *const ranges[] = {"limited", "full", NULL};
static const gchar *const matrices[] = {"bt601", "bt709", "bt2020", NULL};
static const gchar *const upsamplings[] = {"nearest", "linear", NULL};
/* By matrix. */
static const gdouble reds[] = {0.299, 0.2126, 0.2627};
static const gdouble blues[] = {0.114, 0.0722, 0.0593};

static gboolean
is_unsigned (GvType type)
{
  return gv_type_is_integer (type) && gv_types[type].min == 0;
}

static gboolean
shape_colour (
    GvForecast *forecast, gsize length, gboolean is_bgr, GError **error)
{
  GvLayout *layout = &forecast->layout;
  const gsize own = gv_layout_length (layout);

  if (layout->media != GV_MEDIA_VIDEO)
    return gv_fail (error, GV_ERROR_STREAM,
        "it needs raw video; put a decoder or rawvideoparse before the "
        "element, or the step `video` before this one if a tensor holds the "
        "picture");
  if (layout->encoding.pixels == GV_PIXELS_BAYER)
    return gv_fail (error, GV_ERROR_STREAM,
        "the input is Bayer video; put demosaic before it");
  if (gv_side_is_known (own) && own != 1 && own != 3)
    return gv_fail (error, GV_ERROR_STREAM,
        "it needs one or three components, and a pixel has %zu here; move the "
        "step forward",
        own);

  if (is_unsigned (layout->type) && (length == 3 || own != 1)) {
    layout->type = GV_TYPE_U8;
    layout->bits = 0;
  }
  layout->shape[2] = length;
  layout->encoding = (GvEncoding){0};
  layout->is_bgr = is_bgr;
  forecast->infers = forecast->suits_integers = FALSE;
  return gv_picture_check (forecast, error);
}

static gboolean
shape_rgb (const GvStep *step, GvForecast *forecast, GError **error)
{
  return shape_colour (forecast, 3, FALSE, error);
}

static gboolean
shape_bgr (const GvStep *step, GvForecast *forecast, GError **error)
{
  return shape_colour (forecast, 3, TRUE, error);
}

static gboolean
shape_luma (const GvStep *step, GvForecast *forecast, GError **error)
{
  return shape_colour (forecast, 1, FALSE, error);
}

static void
write_from_yuv (const GvStep *step, GvBuilder *builder)
{
  GvEncoding encoding = builder->before.encoding;
  const gint64 matrix = gv_step_whole (step, MATRIX, -1);

  encoding.is_full_range =
      gv_step_whole (step, RANGE, encoding.is_full_range) != 0;
  if (matrix >= 0) {
    encoding.kr = reds[matrix];
    encoding.kb = blues[matrix];
  }
  builder->value =
      gv_planes_unpack (builder, (guint) gv_layout_length (&builder->after),
          gv_step_whole (step, CHROMA, 0) != 0);
  builder->colour = (GvPendingColour){
      TRUE, TRUE, encoding, gv_layout_bits (&builder->before)};
}

/* 0 for red, 2 for blue. */
static GvValue
load_colour (GvBuilder *builder, guint colour)
{
  const GvLayout *before = &builder->before;
  const GvValue value = gv_build_cast (builder,
      gv_term_of_value (builder, before->is_bgr ? 2 - colour : colour).value,
      GV_TYPE_F32);

  if (gv_layout_bits (before) == gv_layout_bits (&builder->after))
    return value;
  return gv_build_pair (builder, GV_MATH_DIV, value,
      gv_build_real (builder, gv_layout_full_scale (before) / G_MAXUINT8));
}

static void
write_colour (const GvStep *step, GvBuilder *builder)
{
  const GvPixels pixels = builder->before.encoding.pixels;
  const guint length = (guint) gv_layout_length (&builder->after);
  GvValue values[3];

  if (pixels == GV_PIXELS_YUV) {
    write_from_yuv (step, builder);
    return;
  }
  if (pixels == GV_PIXELS_PLANAR)
    builder->value = gv_planes_unpack (builder, 3, FALSE);

  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, TRUE));
  for (guint c = 0; c < 3; c++)
    values[c] = load_colour (builder, builder->after.is_bgr ? 2 - c : c);
  if (length < gv_layout_length (&builder->before))
    values[0] =
        gv_yuv_weigh (builder, values, (gdouble[]){0.299, 0.587, 0.114});
  builder->value = gv_build_finish (builder, values, length);
}

static const GvParameter of_rgb[] = {
    [RANGE] = {"range", GV_TAKES_CHOICE, GV_KEY, .choices = ranges},
    [MATRIX] = {"matrix", GV_TAKES_CHOICE, GV_KEY, .choices = matrices},
    [CHROMA] = {"chroma", GV_TAKES_CHOICE, GV_KEY, .choices = upsamplings},
    {NULL},
};
static const GvParameter of_luma[] = {
    [RANGE] = {"range", GV_TAKES_CHOICE, GV_KEY, .choices = ranges},
    {NULL},
};

const GvStepInfo gv_colour_steps[] = {
    {"rgb", of_rgb, GV_STEP_READS_COLOUR, shape_rgb, write_colour},
    {"bgr", of_rgb, GV_STEP_READS_COLOUR, shape_bgr, write_colour},
    {"luma", of_luma, GV_STEP_READS_COLOUR, shape_luma, write_colour},
    {NULL},
};
