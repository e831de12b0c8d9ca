/* blur and conv. */
#include "engine/steps/operands.h"
#include "engine/steps/picture.h"
#include "engine/steps/weights.h"

#include <math.h>

#define MAX_BLUR_TAPS 31
#define MOST_BINOMIAL_TAPS 5
#define MAX_KERNEL_SIDE 15
#define MOST_UNROLLED_TAPS 7
#define MOST_UNROLLED_KERNEL 25

enum {
  TAPS,
  SIGMA,
};

/* Weights round the point's pixel. */
typedef struct {
  const GvPicture *source;
  guint weights;
  gsize height, width;
  GvIndex row; /* of the weights, while that is being summed */
} Stencil;

static GvIndex
tap_place (
    GvBuilder *builder, const Stencil *stencil, GvPictureAxis axis, GvIndex tap)
{
  const gsize radius =
      (axis == GV_AXIS_Y ? stencil->height : stencil->width) / 2;

  tap.first -= (gint64) radius;
  return gv_picture_mirror (
      builder, axis, gv_picture_side (stencil->source, axis), tap, radius);
}

static GvValue
weigh_pixel (GvBuilder *builder, GvIndex column, gconstpointer data)
{
  const Stencil *stencil = data;
  const GvIndex y = tap_place (builder, stencil, GV_AXIS_Y, stencil->row);
  const GvIndex x = tap_place (builder, stencil, GV_AXIS_X, column);
  const GvValue pixel = gv_picture_to_float (
      builder, gv_picture_load (builder, stencil->source, y, x));

  gv_index_add (&column, &stencil->row, (gint64) stencil->width);
  return gv_build_pair (builder, GV_MATH_MUL, pixel,
      gv_build_load (builder, stencil->weights, column));
}

/* A stage has one loop, which the rows get if there are several. */
static GvValue
weigh_row (GvBuilder *builder, GvIndex row, gconstpointer data)
{
  Stencil stencil = *(const Stencil *) data;

  stencil.row = row;
  return gv_build_sum (builder, stencil.width,
      stencil.height > 1 ? stencil.width : MOST_UNROLLED_TAPS, weigh_pixel,
      &stencil);
}

static GvPicture
correlate (GvBuilder *builder, GvPicture source, guint weights, gsize height,
    gsize width)
{
  const gsize most_unrolled =
      height * width <= MOST_UNROLLED_KERNEL ? MOST_UNROLLED_TAPS : 1;

  gv_build_open (builder, GV_STAGE_LOOP, source.grid);
  return gv_picture_finish (builder, &source,
      gv_build_sum (builder, height, most_unrolled, weigh_row,
          &(Stencil){&source, weights, height, width}));
}

static gboolean
shape_filter (const GvStep *step, GvForecast *forecast, GError **error)
{
  forecast->suits_integers = FALSE;
  return gv_picture_check (forecast, error);
}

static GvNumber
sigma_of (const GvStep *step)
{
  const GvOperand *sigma = gv_step_operand (step, SIGMA);

  return sigma->kind ? gv_operand_number (sigma, 0) : (GvNumber){0};
}

static gboolean
check_blur (const GvStep *step, GError **error)
{
  const GvNumber sigma = sigma_of (step);

  if (gv_step_whole (step, TAPS, 1) % 2 == 0)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "N must be odd, so that the kernel has a centre; write 3, 5 and so on, "
        "up to %d",
        MAX_BLUR_TAPS);
  if (sigma.kind == GV_NUMBER_PARAM || !(sigma.real >= 0))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "sigma is a number that is not negative, and no pN; change op to "
        "change it");
  return TRUE;
}

static GvValue
sum_binomial (GvBuilder *builder, const GvPicture *source, GvPictureAxis axis,
    gint64 count)
{
  GvValue sum = {0};

  gv_build_open (builder, GV_STAGE_LOOP, source->grid);
  for (gint64 tap = 0, weight = 1; tap < count; tap++) {
    const GvIndex place =
        gv_picture_mirror (builder, axis, gv_picture_side (source, axis),
            (GvIndex){tap - count / 2}, (gsize) count / 2);
    GvValue term = gv_picture_load_along (builder, source, axis, place);

    if (weight > 1)
      term = gv_build_pair (
          builder, GV_MATH_MUL, term, gv_build_whole (builder, weight));
    sum = tap ? gv_build_pair (builder, GV_MATH_ADD, sum, term) : term;
    weight = weight * (count - 1 - tap) / (tap + 1);
  }
  return sum;
}

/* On bytes the short blurs are exact in f32, so 16 bits give the same. */
static void
write_binomial_blur (GvBuilder *builder, gint64 count)
{
  GvPicture picture = gv_picture_of_value (builder);
  GvValue sum = sum_binomial (builder, &picture, GV_AXIS_Y, count);

  picture = gv_picture_finish (
      builder, &picture, gv_build_cast (builder, sum, GV_TYPE_I16));
  sum = gv_build_cast (
      builder, sum_binomial (builder, &picture, GV_AXIS_X, count), GV_TYPE_F32);
  sum = gv_build_with_real (
      builder, GV_MATH_MUL, sum, ldexp (4, -2 * (gint) count));
  builder->value = gv_picture_finish (builder, &picture, sum).slot;
}

static void
write_blur (const GvStep *step, GvBuilder *builder)
{
  const gsize count = (gsize) gv_step_whole (step, TAPS, 1);
  gdouble weights[MAX_BLUR_TAPS];
  GvNumber numbers[MAX_BLUR_TAPS];

  if (count <= MOST_BINOMIAL_TAPS && !gv_step_operand (step, SIGMA)->kind &&
      gv_build_slot_type (builder, builder->value) == GV_TYPE_U8) {
    write_binomial_blur (builder, (gint64) count);
    return;
  }
  gv_weights_gaussian (count, sigma_of (step).real, weights);
  for (gsize i = 0; i < count; i++)
    numbers[i] = (GvNumber){GV_NUMBER_REAL, .real = weights[i]};

  const guint slot = gv_build_list (builder, numbers, count, GV_TYPE_F32);
  const GvPicture columns =
      correlate (builder, gv_picture_of_value (builder), slot, count, 1);
  builder->value = correlate (builder, columns, slot, 1, count).slot;
}

/* One axis is a row. */
static gsize
kernel_side (const GvArray *kernel, guint depth)
{
  return depth < kernel->rank ? kernel->shape[kernel->rank - 1 - depth] : 1;
}

static gboolean
shape_conv (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvOperand *operand = gv_step_operand (step, 0);
  const GvArray *kernel = operand->array;
  const gsize height = kernel_side (kernel, 1), width = kernel_side (kernel, 0);

  /* A raw file of nine values could be a row as well as a square. */
  if (kernel->rank > 2 || kernel->origin == GV_ARRAY_RAW || height % 2 == 0 ||
      width % 2 == 0 || MAX (height, width) > MAX_KERNEL_SIDE) {
    g_autofree gchar *shape = gv_shape_to_string (kernel->rank, kernel->shape);

    return gv_fail (error, GV_ERROR_STREAM,
        "%s has the shape %s; save a kernel as .npy or text, with two axes "
        "whose sides are odd and at most %d",
        operand->path, shape, MAX_KERNEL_SIDE);
  }
  return shape_filter (step, forecast, error);
}

static void
write_conv (const GvStep *step, GvBuilder *builder)
{
  const GvOperand *operand = gv_step_operand (step, 0);

  builder->value = correlate (builder, gv_picture_of_value (builder),
      gv_operand_bind_constant (builder, operand, GV_TYPE_F32),
      kernel_side (operand->array, 1), kernel_side (operand->array, 0))
                       .slot;
}

static const GvParameter of_blur[] = {
    [TAPS] = {"N", GV_TAKES_WHOLE, GV_REQUIRED, 1, MAX_BLUR_TAPS},
    [SIGMA] = {"sigma", GV_TAKES_NUMBER, GV_KEY},
    {NULL},
};
static const GvParameter of_conv[] = {{"@KERNEL", GV_TAKES_ARRAY}, {NULL}};

const GvStepInfo gv_filter_steps[] = {
    {"blur", of_blur, 0, shape_filter, write_blur, .check = check_blur},
    {"conv", of_conv, 0, shape_conv, write_conv},
    {NULL},
};
