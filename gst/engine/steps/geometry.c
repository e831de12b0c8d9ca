/* crop, flip and rotate, which only move pixels. */
#include "engine/steps/picture.h"

/* The last two are also the depths of their axes. */
enum {
  SIZE,
  LEFT,
  TOP,
};

static gboolean
check_crop (const GvStep *step, GError **error)
{
  if (!gv_step_operand (step, LEFT)->kind != !gv_step_operand (step, TOP)->kind)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "write both X and Y, as in crop:640x480:10:20, or neither for the "
        "centre");
  for (guint i = LEFT; i < step->operands->len; i++) {
    const GvNumber origin = gv_operand_number (step->operands->pdata[i], 0);

    if (origin.kind == GV_NUMBER_REAL || origin.integer < 0 ||
        origin.integer >= GV_MAX_FRAME_SIDE)
      return gv_fail (error, GV_ERROR_SETTINGS,
          "X and Y are whole numbers from 0 to %d, or p0 to p7",
          GV_MAX_FRAME_SIDE - 1);
  }
  return TRUE;
}

static gboolean
shape_crop (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvOperand *size = gv_step_operand (step, SIZE);

  if (!gv_picture_check (forecast, error))
    return FALSE;
  for (guint i = 0; i < 2; i++) {
    const gsize side = gv_layout_side (&forecast->layout, 1 + i);
    const gsize end =
        gv_operand_side (size, i) + (gsize) gv_step_whole (step, LEFT + i, 0);

    if (gv_side_is_known (side) && end > side)
      return gv_fail (error, GV_ERROR_STREAM,
          "it needs a frame that is at least %zu pixels %s, and this one has "
          "%zu; crop less, or resize first",
          end, i ? "high" : "wide", side);
    for (guint depth = 1; depth <= 2; depth++) {
      gsize *least = &forecast->least_input_sides[depth];

      if (side == GV_SIDE_OF_INPUT (depth))
        *least = MAX (*least, end);
    }
  }
  return gv_picture_set_size (
      forecast, gv_operand_side (size, 0), gv_operand_side (size, 1), error);
}

/* How far the crop can move along the axis of @parameter. */
static gsize
find_slack (const GvBuilder *builder, guint parameter)
{
  return gv_layout_side (&builder->before, parameter) -
      gv_layout_side (&builder->after, parameter);
}

/* Ties go to even. */
static GvNumber
find_origin (const GvStep *step, const GvBuilder *builder, guint parameter)
{
  const GvOperand *operand = gv_step_operand (step, parameter);
  const gint64 slack = (gint64) find_slack (builder, parameter);

  return operand->kind ? gv_operand_number (operand, 0)
                       : gv_number_from_integer (slack / 2 + (slack % 4 == 3));
}

/* A written origin is a number, so that another compiles nothing. */
static GvIndex
cropped_index (
    const GvStep *step, GvBuilder *builder, guint parameter, GvPictureAxis axis)
{
  const GvNumber number = find_origin (step, builder, parameter);
  const gsize count = find_slack (builder, parameter) + 1;
  GvIndex index = {number.integer};

  if (gv_step_operand (step, parameter)->kind) {
    const GvValue origin = gv_build_cast (
        builder, gv_build_number (builder, number, GV_TYPE_F32), GV_TYPE_U16);

    index = gv_build_variable (
        gv_build_clamp_index (builder, origin, count), count);
  }
  index.steps[axis] = 1;
  return index;
}

static void
open_result (GvBuilder *builder, const GvPicture *picture)
{
  GvGrid grid = picture->grid;

  grid.sides[GV_AXIS_Y] = gv_layout_side (&builder->after, 2);
  grid.sides[GV_AXIS_X] = gv_layout_side (&builder->after, 1);
  gv_build_open (builder, GV_STAGE_LOOP, grid);
}

static GvPicture
crop (const GvStep *step, GvBuilder *builder, GvPicture picture)
{
  open_result (builder, &picture);

  const GvIndex y = cropped_index (step, builder, TOP, GV_AXIS_Y);
  const GvIndex x = cropped_index (step, builder, LEFT, GV_AXIS_X);
  return gv_picture_finish (
      builder, &picture, gv_picture_load (builder, &picture, y, x));
}

static void
write_crop (const GvStep *step, GvBuilder *builder)
{
  GvMapping *mapping = &builder->plan->mapping;

  gv_picture_move (step, builder, crop);
  for (guint parameter = LEFT; parameter <= TOP; parameter++) {
    const GvNumber origin = find_origin (step, builder, parameter);

    if (origin.kind == GV_NUMBER_PARAM)
      gv_mapping_add_origin (mapping, parameter == LEFT, origin.param,
          find_slack (builder, parameter));
    else
      gv_mapping_slice (mapping, parameter, (gsize) origin.integer);
  }
}

static const gchar *const directions[] = {"h", "v", NULL};
static const gchar *const angles[] = {"90", "180", "270", NULL};

/* From the result to the source. */
static GvAffine
find_turn (const GvStep *step, gsize width, gsize height)
{
  const gdouble right = (gdouble) width, bottom = (gdouble) height;
  const GvAffine flips[] = {
      {.xx = -1, .x0 = right, .yy = 1}, {.xx = 1, .yy = -1, .y0 = bottom}};
  const GvAffine rotations[] = {{.xy = 1, .yx = -1, .y0 = bottom},
      {.xx = -1, .x0 = right, .yy = -1, .y0 = bottom},
      {.xy = -1, .x0 = right, .yx = 1}};

  return (g_str_equal (step->info->name, "rotate")
          ? rotations
          : flips)[gv_step_whole (step, 0, 0)];
}

static gboolean
shape_turn (const GvStep *step, GvForecast *forecast, GError **error)
{
  const guint swaps = find_turn (step, 0, 0).xx == 0;

  return gv_picture_check (forecast, error) &&
      gv_picture_set_size (forecast,
          gv_layout_side (&forecast->layout, 1 + swaps),
          gv_layout_side (&forecast->layout, 2 - swaps), error);
}

/* The pixel that holds the centre of the point's. */
static GvIndex
turned_index (gdouble by_x, gdouble by_y, gdouble origin)
{
  GvIndex index = {(gint64) (origin + (by_x + by_y) / 2)};

  index.steps[GV_AXIS_X] = (gint64) by_x;
  index.steps[GV_AXIS_Y] = (gint64) by_y;
  return index;
}

static GvAffine
turn_of_value (const GvStep *step, const GvBuilder *builder)
{
  return find_turn (step, gv_layout_side (&builder->before, 1),
      gv_layout_side (&builder->before, 2));
}

static GvPicture
turn (const GvStep *step, GvBuilder *builder, GvPicture picture)
{
  const GvAffine back = turn_of_value (step, builder);

  open_result (builder, &picture);
  return gv_picture_finish (builder, &picture,
      gv_picture_load (builder, &picture,
          turned_index (back.yx, back.yy, back.y0),
          turned_index (back.xx, back.xy, back.x0)));
}

static void
write_turn (const GvStep *step, GvBuilder *builder)
{
  gv_picture_move (step, builder, turn);
  gv_mapping_move (&builder->plan->mapping, turn_of_value (step, builder));
}

static const GvParameter of_crop[] = {
    [SIZE] = {"WxH", GV_TAKES_SIZE, GV_REQUIRED, 1, GV_MAX_FRAME_SIDE},
    [LEFT] = {"X", GV_TAKES_NUMBER, GV_OPTIONAL},
    [TOP] = {"Y", GV_TAKES_NUMBER, GV_OPTIONAL},
    {NULL},
};
static const GvParameter of_flip[] = {
    {"direction", GV_TAKES_CHOICE, .choices = directions}, {NULL}};
static const GvParameter of_rotate[] = {
    {"angle", GV_TAKES_CHOICE, .choices = angles}, {NULL}};

const GvStepInfo gv_geometry_steps[] = {
    {"crop", of_crop, GV_STEP_MOVES_PIXELS, shape_crop, write_crop,
        .check = check_crop},
    {"flip", of_flip, GV_STEP_MOVES_PIXELS, shape_turn, write_turn},
    {"rotate", of_rotate, GV_STEP_MOVES_PIXELS, shape_turn, write_turn},
    {NULL},
};
