/* remap: each pixel from where a map says. */
#include "engine/steps/operands.h"
#include "engine/steps/picture.h"
#include "engine/steps/yuv.h"

/* The two pixels round a coordinate. */
typedef struct {
  GvIndex places[2]; /* kept inside the frame */
  GvValue is_inside[2], weights[2];
} Neighbours;

static gboolean
shape_remap (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvOperand *operand = gv_step_operand (step, 0);
  const GvArray *map = operand->array;

  if (map->rank != 3 || map->shape[2] != 2) {
    g_autofree gchar *shape = gv_shape_to_string (map->rank, map->shape);

    return gv_fail (error, GV_ERROR_STREAM,
        "%s has the shape %s, and a map is (H, W, 2); save "
        "np.stack([map_x, map_y], -1)",
        operand->path, shape);
  }
  forecast->suits_integers = FALSE;
  return gv_picture_check (forecast, error) &&
      gv_picture_set_size (forecast, map->shape[1], map->shape[0], error);
}

/* max () passes over NaN, which so ends up outside. */
static Neighbours
find_neighbours (GvBuilder *builder, GvValue coordinate, gsize side)
{
  const GvValue one = gv_build_real (builder, 1);
  const GvValue near = gv_build_with_real (builder, GV_MATH_MIN,
      gv_build_with_real (builder, GV_MATH_MAX, coordinate, -2),
      (gdouble) side + 1);
  GvValue place = gv_build_math (builder, GV_MATH_FLOOR, &near);
  Neighbours result;

  result.weights[1] = gv_build_pair (builder, GV_MATH_SUB, near, place);
  result.weights[0] =
      gv_build_pair (builder, GV_MATH_SUB, one, result.weights[1]);
  for (guint i = 0; i < 2; i++) {
    const GvValue kept = gv_build_clamp_index (
        builder, gv_build_cast (builder, place, GV_TYPE_U16), side);

    result.places[i] = gv_build_variable (kept, side);
    result.is_inside[i] = gv_build_cast (builder,
        gv_build_pair (builder, GV_MATH_EQ, place,
            gv_build_cast (builder, kept, GV_TYPE_F32)),
        GV_TYPE_F32);
    place = gv_build_pair (builder, GV_MATH_ADD, place, one);
  }
  return result;
}

static GvPicture
remap (const GvStep *step, GvBuilder *builder, GvPicture picture)
{
  const GvOperand *operand = gv_step_operand (step, 0);
  const guint map = gv_operand_bind_constant (builder, operand, GV_TYPE_F32);
  const gsize *shape = operand->array->shape;
  GvGrid grid = picture.grid;
  GvIndex entry = {0};
  GvValue rows[2], pixels[2];

  grid.sides[GV_AXIS_Y] = shape[0];
  grid.sides[GV_AXIS_X] = shape[1];
  entry.steps[GV_AXIS_Y] = 2 * (gint64) shape[1];
  entry.steps[GV_AXIS_X] = 2;
  gv_build_open (builder, GV_STAGE_LOOP, grid);

  const Neighbours x =
      find_neighbours (builder, gv_build_load (builder, map, entry),
          gv_picture_side (&picture, GV_AXIS_X));
  entry.first = 1;

  const Neighbours y =
      find_neighbours (builder, gv_build_load (builder, map, entry),
          gv_picture_side (&picture, GV_AXIS_Y));
  const GvValue outside = picture.is_alpha
      ? gv_build_real (builder, G_MAXUINT8)
      : gv_yuv_black (builder, GV_AXIS_COMPONENT);
  for (guint row = 0; row < 2; row++) {
    for (guint column = 0; column < 2; column++) {
      const GvValue pixel = gv_picture_to_float (builder,
          gv_picture_load (builder, &picture, y.places[row], x.places[column]));
      const GvValue is_inside = gv_build_pair (
          builder, GV_MATH_MUL, y.is_inside[row], x.is_inside[column]);

      pixels[column] = gv_build_math (
          builder, GV_MATH_SELECT, (GvValue[]){is_inside, pixel, outside});
    }
    rows[row] = gv_picture_blend (builder, pixels, x.weights);
  }
  return gv_picture_finish (
      builder, &picture, gv_picture_blend (builder, rows, y.weights));
}

static void
write_remap (const GvStep *step, GvBuilder *builder)
{
  gv_picture_move (step, builder, remap);
  builder->plan->mapping.kind = GV_MAPPING_UNKNOWN;
}

static const GvParameter file[] = {{"@MAP", GV_TAKES_ARRAY}, {NULL}};

const GvStepInfo gv_remap_steps[] = {
    {"remap", file, GV_STEP_MOVES_PIXELS, shape_remap, write_remap},
    {NULL},
};
