/* Where a chain's geometry steps have put the picture. Pixel (0, 0) spans 0 to
 * 1. */
#pragma once

#include "engine/types.h"

/* Takes (x, y) to (xx * x + xy * y + x0, yx * x + yy * y + y0). */
typedef struct {
  gdouble xx, xy, x0, yx, yy, y0;
} GvAffine;

#define GV_AFFINE_IDENTITY ((GvAffine){.xx = 1, .yy = 1})
#define GV_MAX_MOVING_ORIGINS 16

/* A crop's X or Y that is a pN. Each pixel of it moves the source by @x, @y. */
typedef struct {
  guint param;
  gsize most;
  gdouble x, y;
} GvMovingOrigin;

typedef enum {
  GV_MAPPING_NONE, /* no geometry step has come */
  GV_MAPPING_AFFINE,
  GV_MAPPING_UNKNOWN, /* as after remap */
} GvMappingKind;

typedef struct {
  GvMappingKind kind;
  gsize source_width, source_height;
  GvAffine fixed; /* with all moving origins at 0 */
  GvMovingOrigin origins[GV_MAX_MOVING_ORIGINS];
  guint n_origins;

  /* A pixel's width over its height is the input's, or with @is_turned the
   * inverse of that, times @stretch. */
  gdouble stretch;
  gboolean is_turned;

  /* The value's axes that are the picture's x and y, counted from the vector's;
   * or -1. */
  gint x_depth, y_depth;
} GvMapping;

/* What @outer makes of what @inner makes of a point. */
GvAffine gv_affine_compose (GvAffine outer, GvAffine inner);

/* For an input of that size, as (H, W, C). */
GvMapping gv_mapping_new (gsize width, gsize height);
/* Before a geometry step on a value of that size. Where its axes are not those
 * of the input, it is the source itself, unless the input @is_video. */
void gv_mapping_begin_step (
    GvMapping *mapping, gsize width, gsize height, gboolean is_video);
/* @back takes a point of the new value to the old. */
void gv_mapping_move (GvMapping *mapping, GvAffine back);
/* A crop's origin along x or y is p<@param>, from 0 to @most. */
void gv_mapping_add_origin (
    GvMapping *mapping, gboolean is_x, guint param, gsize most);
/* The value's axis @depth now starts at what was @first. */
void gv_mapping_slice (GvMapping *mapping, guint depth, gsize first);
/* The picture's x and y are now those axes. */
void gv_mapping_set_axes (GvMapping *mapping, gint x_depth, gint y_depth);

/* From the output to the source frame, for a job with @params. */
GvAffine gv_mapping_at (const GvMapping *mapping, const gdouble *params);
