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
