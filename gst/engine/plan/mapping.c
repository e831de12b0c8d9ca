#include "engine/plan/mapping.h"

#include <math.h>

GvAffine
gv_affine_compose (GvAffine outer, GvAffine inner)
{
  return (GvAffine){
      outer.xx * inner.xx + outer.xy * inner.yx,
      outer.xx * inner.xy + outer.xy * inner.yy,
      outer.xx * inner.x0 + outer.xy * inner.y0 + outer.x0,
      outer.yx * inner.xx + outer.yy * inner.yx,
      outer.yx * inner.xy + outer.yy * inner.yy,
      outer.yx * inner.x0 + outer.yy * inner.y0 + outer.y0,
  };
}

GvMapping
gv_mapping_new (gsize width, gsize height)
{
  return (GvMapping){GV_MAPPING_NONE, width, height, GV_AFFINE_IDENTITY,
      .stretch = 1, .x_depth = 1, .y_depth = 2};
}

void
gv_mapping_begin_step (
    GvMapping *mapping, gsize width, gsize height, gboolean is_video)
{
  const gboolean has_axes = mapping->x_depth == 1 && mapping->y_depth == 2;

  if (mapping->kind == GV_MAPPING_NONE && (has_axes || !is_video)) {
    if (!has_axes)
      *mapping = gv_mapping_new (width, height);
    mapping->kind = GV_MAPPING_AFFINE;
  } else if (!has_axes) {
    mapping->kind = GV_MAPPING_UNKNOWN;
  }
}

void
gv_mapping_move (GvMapping *mapping, GvAffine back)
{
  mapping->fixed = gv_affine_compose (mapping->fixed, back);
  if (back.xx == 0) {
    mapping->is_turned = !mapping->is_turned;
    mapping->stretch = 1 / mapping->stretch;
  }
}

void
gv_mapping_add_origin (
    GvMapping *mapping, gboolean is_x, guint param, gsize most)
{
  const GvAffine *fixed = &mapping->fixed;

  if (mapping->n_origins == GV_MAX_MOVING_ORIGINS) {
    mapping->kind = GV_MAPPING_UNKNOWN;
    return;
  }
  mapping->origins[mapping->n_origins++] = (GvMovingOrigin){
      param, most, is_x ? fixed->xx : fixed->xy, is_x ? fixed->yx : fixed->yy};
}

void
gv_mapping_slice (GvMapping *mapping, guint depth, gsize first)
{
  GvAffine back = GV_AFFINE_IDENTITY;

  back.x0 = (gint) depth == mapping->x_depth ? (gdouble) first : 0;
  back.y0 = (gint) depth == mapping->y_depth ? (gdouble) first : 0;
  gv_mapping_move (mapping, back);
  if (mapping->x_depth < 0 && mapping->kind == GV_MAPPING_AFFINE)
    mapping->kind = GV_MAPPING_UNKNOWN;
}

void
gv_mapping_set_axes (GvMapping *mapping, gint x_depth, gint y_depth)
{
  /* Still a picture, but with its sides swapped. */
  const gboolean swaps = x_depth > y_depth && y_depth >= 0;

  if (swaps)
    gv_mapping_move (mapping, (GvAffine){.xy = 1, .yx = 1});
  if (x_depth < 0) {
    mapping->stretch = 1;
    mapping->is_turned = FALSE;
  }
  mapping->x_depth = swaps ? y_depth : x_depth;
  mapping->y_depth = swaps ? x_depth : y_depth;
}

GvAffine
gv_mapping_at (const GvMapping *mapping, const gdouble *params)
{
  GvAffine affine = mapping->fixed;

  for (guint i = 0; i < mapping->n_origins; i++) {
    const GvMovingOrigin *origin = &mapping->origins[i];
    /* The crop's own ops see it as f32. */
    const gdouble pixels =
        fmin (fmax (rintf ((gfloat) params[origin->param]), 0),
            (gdouble) origin->most);

    affine.x0 += pixels * origin->x;
    affine.y0 += pixels * origin->y;
  }
  return affine;
}
