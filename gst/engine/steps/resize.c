/* resize and letterbox. */
#include "engine/steps/function.h"
#include "engine/steps/picture.h"
#include "engine/steps/weights.h"
#include "engine/steps/yuv.h"

#define MOST_UNROLLED_TAPS 4
#define DEFAULT_PAD 114

enum {
  SIZE,
  FILTER,
  N_SHARED_PARAMETERS,
};

enum {
  SHORT = N_SHARED_PARAMETERS,
};

enum {
  PAD = N_SHARED_PARAMETERS,
  ALIGN,
};

typedef struct {
  gsize width, height;
} Size;

/* Along one axis. */
typedef struct {
  const GvPicture *source;
  GvPictureAxis axis;
  guint positions, weights;
} Pass;

static GvIndex
entry_of (const GvBuilder *builder, const Pass *pass, GvIndex tap)
{
  GvIndex entry = gv_index_along (pass->axis);

  gv_index_add (&entry, &tap, (gint64) builder->stage->grid.sides[pass->axis]);
  return entry;
}

static GvValue
load_tap (GvBuilder *builder, const Pass *pass, GvIndex tap)
{
  const GvValue position =
      gv_build_load (builder, pass->positions, entry_of (builder, pass, tap));

  return gv_picture_load_along (builder, pass->source, pass->axis,
      gv_build_variable (position, gv_picture_side (pass->source, pass->axis)));
}

static GvValue
weigh_tap (GvBuilder *builder, GvIndex tap, gconstpointer data)
{
  const Pass *pass = data;
  const GvValue pixel =
      gv_picture_to_float (builder, load_tap (builder, pass, tap));

  return gv_build_pair (builder, GV_MATH_MUL, pixel,
      gv_build_load (builder, pass->weights, entry_of (builder, pass, tap)));
}

static GvValue
load_part (GvBuilder *builder, GvIndex part, gconstpointer data)
{
  const Pass *pass = data;

  return gv_picture_load_along (
      builder, pass->source, pass->axis, entry_of (builder, pass, part));
}

static GvPicture
add_up_parts (
    GvBuilder *builder, GvPicture parts, GvPictureAxis axis, gsize count)
{
  GvGrid grid = parts.grid;

  if (count == 1)
    return parts;
  grid.sides[axis] /= count;
  gv_build_open (builder, GV_STAGE_LOOP, grid);
  return gv_picture_finish (builder, &parts,
      gv_build_sum (builder, count, MOST_UNROLLED_TAPS, load_part,
          &(Pass){&parts, axis}));
}

static GvPicture
resample (GvBuilder *builder, GvPicture source, GvFilter filter,
    GvPictureAxis axis, gsize side)
{
  GvGrid grid = source.grid;
  GvTaps taps;

  if (grid.sides[axis] == side ||
      !gv_weights_resample (
          filter, grid.sides[axis], side, &taps, gv_build_error (builder)))
    return source;

  const gsize n_taps = taps.weights->shape[0] / taps.n_parts;
  Pass pass = {
      &source, axis, gv_build_typed_constant (builder, taps.positions)};
  pass.weights = gv_build_typed_constant (builder, taps.weights);
  grid.sides[axis] = side * taps.n_parts;
  gv_build_open (builder, GV_STAGE_LOOP, grid);

  const GvValue value = n_taps == 1
      ? load_tap (builder, &pass, (GvIndex){0})
      : gv_build_sum (builder, n_taps, MOST_UNROLLED_TAPS, weigh_tap, &pass);
  return add_up_parts (
      builder, gv_picture_finish (builder, &source, value), axis, taps.n_parts);
}

/* Down the rows first, since that is the pass that reads side by side. */
static GvPicture
scale (const GvStep *step, GvBuilder *builder, GvPicture picture, Size size)
{
  const GvFilter filter =
      (GvFilter) gv_step_whole (step, FILTER, GV_FILTER_LINEAR);

  picture = resample (builder, picture, filter, GV_AXIS_Y, size.height);
  picture = resample (builder, picture, filter, GV_AXIS_X, size.width);
  if (filter == GV_FILTER_NEAREST)
    return picture;

  /* Some ratios only pick pixels, but no type may depend on that. */
  gv_build_open (builder, GV_STAGE_LOOP, picture.grid);
  return gv_picture_finish (builder, &picture,
      gv_picture_to_float (builder,
          gv_picture_load (builder, &picture, gv_index_along (GV_AXIS_Y),
              gv_index_along (GV_AXIS_X))));
}

static Size
size_of (const GvLayout *layout)
{
  return (Size){gv_layout_side (layout, 1), gv_layout_side (layout, 2)};
}

static GvAffine
scale_back (Size source, Size scaled)
{
  return (GvAffine){.xx = (gdouble) source.width / (gdouble) scaled.width,
      .yy = (gdouble) source.height / (gdouble) scaled.height};
}

static gboolean
check_resize (const GvStep *step, GError **error)
{
  if (!gv_step_operand (step, SIZE)->kind ==
      !gv_step_operand (step, SHORT)->kind)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "write either a size, as in resize:640x480, or resize:short=256");
  return TRUE;
}

static gboolean
shape_resize (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvOperand *given = gv_step_operand (step, SIZE);

  if (!gv_picture_check (forecast, error))
    return FALSE;
  forecast->suits_integers = FALSE;
  if (given->kind)
    return gv_picture_set_size (forecast, gv_operand_side (given, 0),
        gv_operand_side (given, 1), error);

  const Size source = size_of (&forecast->layout);
  const gsize side = (gsize) gv_step_whole (step, SHORT, 0);
  const gsize shortest = MIN (source.width, source.height);
  if (!gv_side_is_known (source.width) || !gv_side_is_known (source.height))
    return gv_picture_set_size (
        forecast, GV_SIDE_UNKNOWN, GV_SIDE_UNKNOWN, error);
  return gv_picture_set_size (forecast, side * source.width / shortest,
      side * source.height / shortest, error);
}

static GvPicture
resize (const GvStep *step, GvBuilder *builder, GvPicture picture)
{
  return scale (step, builder, picture, size_of (&builder->after));
}

static void
write_resize (const GvStep *step, GvBuilder *builder)
{
  const GvAffine back =
      scale_back (size_of (&builder->before), size_of (&builder->after));

  gv_picture_move (step, builder, resize);
  gv_mapping_move (&builder->plan->mapping, back);
  builder->plan->mapping.stretch *= back.xx / back.yy;
}

/* Ties to even, and at least 1. */
static gsize
divide_rounded (gsize dividend, gsize divisor)
{
  const gsize whole = dividend / divisor;

  return MAX (whole + (2 * (dividend % divisor) + whole % 2 > divisor), 1);
}

/* Where the picture lies in the result. */
typedef struct {
  Size size;
  gsize left, top;
} Inset;

static Inset
find_inset (const GvStep *step, const GvBuilder *builder)
{
  const Size source = size_of (&builder->before),
             box = size_of (&builder->after);
  Inset inset = {box};

  if (box.width * source.height <= box.height * source.width)
    inset.size.height =
        divide_rounded (source.height * box.width, source.width);
  else
    inset.size.width =
        divide_rounded (source.width * box.height, source.height);
  if (gv_step_whole (step, ALIGN, 0) == 0) {
    inset.left = (box.width - inset.size.width) / 2;
    inset.top = (box.height - inset.size.height) / 2;
  }
  return inset;
}

static GvTerm
padding_of (const GvStep *step, GvBuilder *builder, const GvPicture *picture)
{
  const GvOperand *pad = gv_step_operand (step, PAD);
  const GvType type = gv_build_slot_type (builder, picture->slot);
  const GvNumber number = pad->kind && !picture->is_alpha
      ? gv_operand_number (pad, 0)
      : gv_number_from_integer (picture->is_alpha ? G_MAXUINT8 : DEFAULT_PAD);

  return (GvTerm){gv_build_number (builder, number,
      gv_type_is_integer (type) && number.kind == GV_NUMBER_INTEGER
          ? GV_TYPE_I64
          : gv_build_float_type (builder))};
}

/* Makes @axis as long as the result's, with @before new pixels at its start. */
static GvPicture
pad (const GvStep *step, GvBuilder *builder, GvPicture picture,
    GvPictureAxis axis, gsize before)
{
  const gsize side = gv_picture_side (&picture, axis);
  GvGrid grid = picture.grid;
  GvIndex index = gv_index_along (axis);

  grid.sides[axis] = gv_layout_side (&builder->after, GV_AXIS_COMPONENT - axis);
  if (grid.sides[axis] == side)
    return picture;
  if (!picture.is_alpha)
    picture.slot = gv_yuv_apply_matrix (builder, picture.slot);

  gv_build_open (builder, GV_STAGE_LOOP, grid);
  index.first = -(gint64) before;

  const GvValue place = gv_build_coord (builder, index);
  const GvValue inside = gv_build_clamp_index (builder, place, side);
  GvTerm args[] = {
      {gv_build_pair (builder, GV_MATH_NE, place, inside)}, {{0}}, {{0}}};
  args[1] = padding_of (step, builder, &picture);
  args[2].value = gv_picture_load_along (
      builder, &picture, axis, gv_build_variable (inside, side));
  return gv_picture_finish (
      builder, &picture, gv_term_apply (builder, GV_MATH_SELECT, args).value);
}

static GvPicture
letterbox (const GvStep *step, GvBuilder *builder, GvPicture picture)
{
  const Inset inset = find_inset (step, builder);

  picture = scale (step, builder, picture, inset.size);
  picture = pad (step, builder, picture, GV_AXIS_Y, inset.top);
  return pad (step, builder, picture, GV_AXIS_X, inset.left);
}

static void
write_letterbox (const GvStep *step, GvBuilder *builder)
{
  const Inset inset = find_inset (step, builder);
  GvAffine back = scale_back (size_of (&builder->before), inset.size);

  back.x0 -= back.xx * (gdouble) inset.left;
  back.y0 -= back.yy * (gdouble) inset.top;
  if (builder->before.is_unit && !gv_step_operand (step, PAD)->kind)
    builder->plan->doubt = "letterbox pads with 114, and after unit white is "
                           "1; put letterbox before unit, or write pad=114/255";
  gv_picture_move (step, builder, letterbox);
  gv_mapping_move (&builder->plan->mapping, back);
}

static const gchar *const filters[] = {[GV_FILTER_LINEAR] = "linear",
    [GV_FILTER_NEAREST] = "nearest",
    [GV_FILTER_AREA] = "area",
    [GV_FILTER_PIL_LINEAR] = "pil-linear",
    [GV_FILTER_PIL_CUBIC] = "pil-cubic",
    NULL};
static const gchar *const alignments[] = {"center", "topleft", NULL};

static const GvParameter of_resize[] = {
    [SIZE] = {"WxH", GV_TAKES_SIZE, GV_OPTIONAL, 1, GV_MAX_FRAME_SIDE},
    [FILTER] = {"filter", GV_TAKES_CHOICE, GV_KEY, .choices = filters},
    [SHORT] = {"short", GV_TAKES_WHOLE, GV_KEY, 1, GV_MAX_FRAME_SIDE},
    {NULL},
};
static const GvParameter of_letterbox[] = {
    [SIZE] = {"WxH", GV_TAKES_SIZE, GV_REQUIRED, 1, GV_MAX_FRAME_SIDE},
    [FILTER] = {"filter", GV_TAKES_CHOICE, GV_KEY, .choices = filters},
    [PAD] = {"pad", GV_TAKES_NUMBER, GV_KEY},
    [ALIGN] = {"align", GV_TAKES_CHOICE, GV_KEY, .choices = alignments},
    {NULL},
};

const GvStepInfo gv_resize_steps[] = {
    {"resize", of_resize, GV_STEP_MOVES_PIXELS, shape_resize, write_resize,
        .check = check_resize},
    {"letterbox", of_letterbox, GV_STEP_MOVES_PIXELS, shape_resize,
        write_letterbox},
    {NULL},
};
