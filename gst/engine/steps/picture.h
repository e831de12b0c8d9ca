/* A value as pictures, (..., H, W, C): what the colour, geometry and filter
 * steps share. */
#pragma once

#include "engine/steps/step.h"

/* The axes of a picture's grid. All that come before H count as one. */
typedef enum {
  GV_AXIS_BATCH = 1,
  GV_AXIS_Y,
  GV_AXIS_X,
  GV_AXIS_COMPONENT,
} GvPictureAxis;

typedef struct {
  guint slot;
  GvGrid grid;
  gboolean is_alpha;
} GvPicture;

/* Fails unless the value has frames, and they are small enough. */
gboolean gv_picture_check (GvForecast *forecast, GError **error);
/* Either side may be unknown. */
gboolean gv_picture_set_size (
    GvForecast *forecast, gsize width, gsize height, GError **error);

GvPicture gv_picture_of_value (const GvBuilder *builder);

static inline gsize
gv_picture_side (const GvPicture *picture, GvPictureAxis axis)
{
  return picture->grid.sides[axis];
}

/* The point's component of pixel (@y, @x). */
GvValue gv_picture_load (
    GvBuilder *builder, const GvPicture *picture, GvIndex y, GvIndex x);
/* The same at the point's pixel, but for its coordinate on @axis. */
GvValue gv_picture_load_along (GvBuilder *builder, const GvPicture *picture,
    GvPictureAxis axis, GvIndex place);
/* Closes the open stage, whose grid is the result's. */
GvPicture gv_picture_finish (
    GvBuilder *builder, const GvPicture *source, GvValue value);

/* As f32, which is a failure if that would lose digits. */
GvValue gv_picture_to_float (GvBuilder *builder, GvValue value);
/* Each value as f32 times its weight, added. */
GvValue gv_picture_blend (
    GvBuilder *builder, const GvValue values[2], const GvValue weights[2]);
/* The point's coordinate on @axis plus @offset, which is at most @radius from
 * 0, mirrored about the first and last of @side pixels. */
GvIndex gv_picture_mirror (GvBuilder *builder, GvPictureAxis axis, gsize side,
    GvIndex offset, gsize radius);

/* Has @move make the step's value, and then its alpha. */
typedef GvPicture (*GvMover) (
    const GvStep *step, GvBuilder *builder, GvPicture picture);
void gv_picture_move (const GvStep *step, GvBuilder *builder, GvMover move);
