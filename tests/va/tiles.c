#include "tiles.h"

#include <limits.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-suspicious-include): gmmlib ships it for this */
#include <GmmLib/Utility/CpuSwizzleBlt/CpuSwizzleBlt.c>

static const SWIZZLE_DESCRIPTOR *const swizzles[] = {
    [GMM_TILE_X] = &INTEL_TILE_X,
    [GMM_TILE_Y] = &INTEL_TILE_Y,
    [GMM_TILE_4] = &INTEL_TILE_4,
};

/* A swizzle's mask has a bit for each bit of a coordinate within the tile. */
static guint
round_to_tiles (guint length, int mask)
{
  guint tile = 1U << __builtin_popcount (mask);

  return (length + tile - 1) / tile * tile;
}

guint
gmm_pitch (GmmTiling tiling, guint width)
{
  return tiling == GMM_LINEAR
      ? width
      : round_to_tiles (width, swizzles[tiling]->Mask.x);
}

guint
gmm_rows (GmmTiling tiling, guint height)
{
  return tiling == GMM_LINEAR
      ? height
      : round_to_tiles (height, swizzles[tiling]->Mask.y);
}

static CPU_SWIZZLE_BLT_SURFACE
surface (GmmTiling tiling, const guint8 *base, guint pitch, guint height)
{
  return (CPU_SWIZZLE_BLT_SURFACE){
      .pBase = (void *) base,
      .Pitch = (int) pitch,
      .Height = (int) gmm_rows (tiling, height),
      .pSwizzle = swizzles[tiling],
  };
}

static void
copy (CPU_SWIZZLE_BLT_SURFACE to, CPU_SWIZZLE_BLT_SURFACE from, guint width,
    guint height)
{
  if (to.pSwizzle || from.pSwizzle) {
    CpuSwizzleBlt (&to, &from, (int) width, (int) height);
    return;
  }
  for (gsize y = 0; y < height; y++)
    memcpy ((guint8 *) to.pBase + y * to.Pitch,
        (const guint8 *) from.pBase + y * from.Pitch, width);
}

void
gmm_tile (GmmTiling tiling, guint8 *plane, guint pitch, const guint8 *rows,
    guint stride, guint width, guint height)
{
  copy (surface (tiling, plane, pitch, height),
      surface (GMM_LINEAR, rows, stride, height), width, height);
}

void
gmm_untile (GmmTiling tiling, const guint8 *plane, guint pitch, guint8 *rows,
    guint stride, guint width, guint height)
{
  copy (surface (GMM_LINEAR, rows, stride, height),
      surface (tiling, plane, pitch, height), width, height);
}
