/* demosaic: a Bayer sensor's pixels as R, G and B. */
#include "engine/steps/picture.h"

#include <string.h>

static const gchar *const patterns[] = {"rggb", "bggr", "grbg", "gbrg", NULL};

/* Empty if neither the step nor the stream has one. */
static const gchar *
find_pattern (const GvStep *step, const GvLayout *layout)
{
  const gint64 written = gv_step_whole (step, 0, -1);

  return written < 0 ? layout->encoding.pattern : patterns[written];
}

static gboolean
shape_demosaic (const GvStep *step, GvForecast *forecast, GError **error)
{
  GvLayout *layout = &forecast->layout;

  if (layout->media != GV_MEDIA_VIDEO || !gv_forecast_has_length (forecast, 1))
    return gv_fail (error, GV_ERROR_STREAM,
        "it needs Bayer or gray video, with one component to a pixel");
  if (!*find_pattern (step, layout))
    return gv_fail (error, GV_ERROR_STREAM,
        "%s; write the pattern that the pixels have here, as in demosaic:rggb",
        layout->encoding.pixels == GV_PIXELS_BAYER
            ? "an earlier step has moved the pixels, and with them their "
              "colours"
            : "gray video does not say which pixels are red");
  if (layout->shape[0] == 1 || layout->shape[1] == 1)
    return gv_fail (error, GV_ERROR_STREAM,
        "a frame needs 2 x 2 pixels to have all three colours");

  layout->shape[2] = 3;
  layout->encoding = (GvEncoding){0};
  layout->is_bgr = FALSE;
  forecast->infers = forecast->suits_integers = FALSE;
  return gv_picture_check (forecast, error);
}

typedef struct {
  GvBuilder *builder;
  GvPicture picture;
  gboolean is_whole; /* sums of 16 bits have the same bits as integers */
} Mosaic;

static GvValue
in_domain (const Mosaic *self, GvValue value)
{
  return self->is_whole ? value
                        : gv_build_cast (self->builder, value, GV_TYPE_F32);
}

static GvValue
neighbour (const Mosaic *self, gint64 down, gint64 right)
{
  const GvPicture *picture = &self->picture;
  const GvIndex y = gv_picture_mirror (self->builder, GV_AXIS_Y,
      gv_picture_side (picture, GV_AXIS_Y), (GvIndex){down}, 1);
  const GvIndex x = gv_picture_mirror (self->builder, GV_AXIS_X,
      gv_picture_side (picture, GV_AXIS_X), (GvIndex){right}, 1);

  return in_domain (self, gv_picture_load (self->builder, picture, y, x));
}

static GvValue
add (const Mosaic *self, GvValue a, GvValue b)
{
  return gv_build_pair (self->builder, GV_MATH_ADD, a, b);
}

static GvValue
left_and_right (const Mosaic *self, gint64 down)
{
  const GvValue left = neighbour (self, down, -1);

  return add (self, left, neighbour (self, down, 1));
}

static GvValue
times (const Mosaic *self, gint64 factor, GvValue value)
{
  return gv_build_pair (self->builder, GV_MATH_MUL, value,
      in_domain (self, gv_build_whole (self->builder, factor)));
}

static GvValue
choose (const Mosaic *self, GvValue condition, GvValue yes, GvValue no)
{
  return gv_build_math (self->builder, GV_MATH_SELECT,
      (GvValue[]){in_domain (self, condition), yes, no});
}

/* All is reckoned in quarters. A row's own colour is red or blue. */
static void
write_demosaic (const GvStep *step, GvBuilder *builder)
{
  const gchar *pattern = find_pattern (step, &builder->before);
  const gint64 red = strchr (pattern, 'r') - pattern;
  const GvType type = gv_build_slot_type (builder, builder->value);
  const Mosaic self = {builder, gv_picture_of_value (builder),
      type == GV_TYPE_U8 || type == GV_TYPE_U16};

  gv_build_open (builder, GV_STAGE_LOOP, self.picture.grid);

  const GvValue is_blue_row = gv_build_parity (builder, GV_AXIS_Y, red / 2);
  const GvValue is_green = gv_build_pair (builder, GV_MATH_NE,
      gv_build_parity (builder, GV_AXIS_X, red % 2), is_blue_row);
  const GvValue centre = times (&self, 4, neighbour (&self, 0, 0));
  const GvValue across = left_and_right (&self, 0);
  const GvValue above = neighbour (&self, -1, 0);
  const GvValue upright = add (&self, above, neighbour (&self, 1, 0));
  const GvValue upper = left_and_right (&self, -1);
  const GvValue corners = add (&self, upper, left_and_right (&self, 1));
  const GvValue own =
      choose (&self, is_green, times (&self, 2, across), centre);
  const GvValue other =
      choose (&self, is_green, times (&self, 2, upright), corners);
  const GvValue quarter = gv_build_real (builder, 0.25);
  GvValue rgb[3];

  rgb[0] = choose (&self, is_blue_row, other, own);
  rgb[1] = choose (&self, is_green, centre, add (&self, across, upright));
  rgb[2] = choose (&self, is_blue_row, own, other);
  for (guint c = 0; c < 3; c++) {
    rgb[c] = gv_build_pair (builder, GV_MATH_MUL,
        gv_build_cast (builder, rgb[c], GV_TYPE_F32), quarter);
  }
  builder->value = gv_build_finish (builder, rgb, 3);
}

static const GvParameter of_demosaic[] = {
    {"pattern", GV_TAKES_CHOICE, GV_OPTIONAL, .choices = patterns}, {NULL}};

const GvStepInfo gv_demosaic_steps[] = {
    {"demosaic", of_demosaic, GV_STEP_DEMOSAICS, shape_demosaic,
        write_demosaic},
    {NULL},
};
