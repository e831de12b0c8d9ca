/* Tiles and untiles a plane with Intel's gmmlib, which shares no code and no
 * formula with the elements. */
#pragma once

#include <glib.h>

typedef enum {
  GMM_LINEAR,
  GMM_TILE_X,
  GMM_TILE_Y,
  GMM_TILE_4,
} GmmTiling;

/* The least pitch for rows of @width bytes, and the rows that a plane of
 * @height occupies: both in whole tiles. */
guint gmm_pitch (GmmTiling tiling, guint width);
guint gmm_rows (GmmTiling tiling, guint height);

/* Copy @height rows of @width bytes, and touch no other byte. A tiled @plane is
 * aligned to 16 bytes, and has @pitch * gmm_rows () of them. */
void gmm_tile (GmmTiling tiling, guint8 *plane, guint pitch, const guint8 *rows,
    guint stride, guint width, guint height);
void gmm_untile (GmmTiling tiling, const guint8 *plane, guint pitch,
    guint8 *rows, guint stride, guint width, guint height);
