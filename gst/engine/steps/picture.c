#include "engine/steps/picture.h"

#include "engine/steps/function.h"

static gboolean
check_sides (const GvLayout *layout, GError **error)
{
  for (guint depth = 1; depth <= 2; depth++) {
    const gsize side = gv_layout_side (layout, depth);

    if (gv_side_is_known (side) && side > GV_MAX_FRAME_SIDE)
      return gv_fail (error, GV_ERROR_STREAM,
          "a frame's side of %zu is over the limit of %d; use smaller frames",
          side, GV_MAX_FRAME_SIDE);
  }
  return TRUE;
}

gboolean
gv_picture_check (GvForecast *forecast, GError **error)
{
  if (!gv_layout_is_framed (&forecast->layout))
    return gv_fail (error, GV_ERROR_STREAM,
        "it needs video or tensors shaped (H, W, C), and the input is %s; "
        "remove the step, or put a reshape before it",
        forecast->layout.media == GV_MEDIA_AUDIO ? "audio" : "vectors");
  gv_layout_extend (&forecast->layout, 3);
  return check_sides (&forecast->layout, error);
}

gboolean
gv_picture_set_size (
    GvForecast *forecast, gsize width, gsize height, GError **error)
{
  GvLayout *layout = &forecast->layout;

  layout->shape[layout->rank - 2] = width;
  layout->shape[layout->rank - 3] = height;
  gv_forecast_forget_pattern (forecast);
  forecast->moves_pixels = TRUE;
  forecast->infers = FALSE;
  return check_sides (layout, error);
}

GvPicture
gv_picture_of_value (const GvBuilder *builder)
{
  GvPlan *plan = builder->plan;
  const GvLayout *layout = &builder->before;
  const gsize height = gv_layout_side (layout, 2);
  const gsize width = gv_layout_side (layout, 1);
  const gsize length = gv_layout_length (layout);

  if (plan->inputs[0].media == GV_MEDIA_VIDEO &&
      layout->media != GV_MEDIA_VIDEO &&
      (plan->mapping.x_depth == 0 || plan->mapping.y_depth == 0))
    plan->doubt =
        "geometry and filters work on (H, W, C), and by then the last axis is "
        "a side of the picture; put them before planar or transpose";
  return (GvPicture){builder->value,
      {5,
          {1, gv_layout_elements (layout) / (height * width * length), height,
              width, length}}};
}

GvValue
gv_picture_load (
    GvBuilder *builder, const GvPicture *picture, GvIndex y, GvIndex x)
{
  const GvIndex tight = gv_index_flat (&picture->grid);
  const GvIndex coords[] = {gv_index_along (0), gv_index_along (GV_AXIS_BATCH),
      y, x, gv_index_along (GV_AXIS_COMPONENT)};

  return gv_build_load (builder, picture->slot,
      gv_index_compose (&tight, G_N_ELEMENTS (coords), coords));
}

GvValue
gv_picture_load_along (GvBuilder *builder, const GvPicture *picture,
    GvPictureAxis axis, GvIndex place)
{
  return gv_picture_load (builder, picture,
      axis == GV_AXIS_Y ? place : gv_index_along (GV_AXIS_Y),
      axis == GV_AXIS_X ? place : gv_index_along (GV_AXIS_X));
}

GvPicture
gv_picture_finish (GvBuilder *builder, const GvPicture *source, GvValue value)
{
  GvPicture result = {0, builder->stage->grid, source->is_alpha};

  result.slot = gv_build_finish (builder, &value, 1);
  return result;
}

GvValue
gv_picture_to_float (GvBuilder *builder, GvValue value)
{
  gv_terms_domain (builder, &(GvTerm){value}, 1, FALSE);
  return gv_build_cast (builder, value, GV_TYPE_F32);
}

GvValue
gv_picture_blend (
    GvBuilder *builder, const GvValue values[2], const GvValue weights[2])
{
  GvValue parts[2];

  for (guint k = 0; k < 2; k++) {
    parts[k] = gv_build_pair (builder, GV_MATH_MUL,
        gv_build_cast (builder, values[k], GV_TYPE_F32), weights[k]);
  }
  return gv_build_math (builder, GV_MATH_ADD, parts);
}

/* For pictures so small that a tap is mirrored more than once. */
static guint
tabulate_mirror (GvBuilder *builder, gsize side, gsize radius)
{
  const gsize count = side + 2 * radius, period = 2 * (side - 1);
  GvArray *table =
      gv_array_new (GV_TYPE_U16, 1, &count, gv_build_error (builder));

  for (gsize i = 0; table && i < count; i++) {
    const gsize place = (i < radius ? radius - i : i - radius) % period;

    ((guint16 *) table->data)[i] = (guint16) MIN (place, period - place);
  }
  return gv_build_typed_constant (builder, table);
}

GvIndex
gv_picture_mirror (GvBuilder *builder, GvPictureAxis axis, gsize side,
    GvIndex offset, gsize radius)
{
  GvIndex place = gv_index_along (axis);

  if (side == 1 || gv_index_equal (&offset, &(GvIndex){0}))
    return place;
  gv_index_add (&place, &offset, 1);
  if (radius < side) {
    const GvValue coord = gv_build_coord (builder, place);

    return gv_build_variable (gv_build_pair (builder, GV_MATH_MIRROR, coord,
                                  gv_build_whole (builder, (gint64) side - 1)),
        side);
  }
  place.first += (gint64) radius;
  return gv_build_variable (
      gv_build_load (builder, tabulate_mirror (builder, side, radius), place),
      side);
}

void
gv_picture_move (const GvStep *step, GvBuilder *builder, GvMover move)
{
  GvPicture picture = gv_picture_of_value (builder);

  gv_mapping_begin_step (&builder->plan->mapping,
      gv_picture_side (&picture, GV_AXIS_X),
      gv_picture_side (&picture, GV_AXIS_Y),
      builder->plan->inputs[0].media == GV_MEDIA_VIDEO);
  builder->value = move (step, builder, picture).slot;
  if (gv_build_has_alpha (builder)) {
    picture.slot = builder->alpha;
    picture.grid.sides[GV_AXIS_COMPONENT] = 1;
    picture.is_alpha = TRUE;
    builder->alpha = move (step, builder, picture).slot;
  }
}
