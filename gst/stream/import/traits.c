#include "stream/import/traits.h"

#include <string.h>

#include "engine/backend.h"

#define HAS_DETAIL(plane) (2u << (plane))
#define DIFFERS_FROM_NEXT(component) (2u << GV_MAX_PLANES << (component))

/* Whole pixels of any format. */
#define PIXELS_APART 12
/* Each layout has bytes this far apart at another distance in memory. */
#define HALF_A_TILE (GV_TILE_WIDTH / 2)

/* Whether a byte is unlike the one @distance on, in any piece of a row. */
static gboolean
differs_within (const guint8 *frame, GvPlane plane, gsize piece, gsize distance)
{
  for (gsize y = 0; y < plane.n_rows; y++) {
    const guint8 *row = frame + plane.offset + y * plane.stride;

    for (gsize x = 0; x + distance < plane.row_size; x += piece) {
      if (memcmp (row + x, row + x + distance,
              MIN (piece, plane.row_size - x) - distance) != 0)
        return TRUE;
    }
  }
  return FALSE;
}

static gboolean
rows_differ (const guint8 *frame, GvPlane plane)
{
  const guint8 *first = frame + plane.offset;

  for (gsize y = 1; y < plane.n_rows; y++) {
    if (memcmp (first, first + y * plane.stride, plane.row_size) != 0)
      return TRUE;
  }
  return FALSE;
}

static GvComponent
component_of (const GvLayout *layout, guint c)
{
  return layout->pixel_length ? (GvComponent){.first = layout->order[c % 3],
                                    .step = layout->pixel_length}
                              : layout->encoding.components[c % 3];
}

/* Only two that are sampled alike could be taken for each other. */
static gboolean
is_like_next (const GvLayout *layout, guint c)
{
  const GvComponent a = component_of (layout, c);
  const GvComponent b = component_of (layout, c + 1);

  return gv_layout_length (layout) == 3 && a.x_shift == b.x_shift &&
      a.y_shift == b.y_shift;
}

/* By each sample's highest byte. */
static gboolean
differs_from_next (const GvLayout *layout, const guint8 *frame, guint c)
{
  const gsize size = gv_types[layout->type].size;
  const GvComponent a = component_of (layout, c);
  const GvComponent b = component_of (layout, c + 1);
  const GvPlane of_a = gv_layout_plane (layout, a.plane);
  const GvPlane of_b = gv_layout_plane (layout, b.plane);

  for (gsize y = 0; y < of_a.n_rows; y++) {
    const guint8 *row_a = frame + of_a.offset + y * of_a.stride + size - 1;
    const guint8 *row_b = frame + of_b.offset + y * of_b.stride + size - 1;

    for (gsize x = 0; x < layout->shape[1] >> a.x_shift; x++) {
      if (row_a[(a.first + x * a.step) * size] !=
          row_b[(b.first + x * b.step) * size])
        return TRUE;
    }
  }
  return FALSE;
}

GstGpuvecTraits
gst_gpuvec_traits_possible (const GvLayout *layout)
{
  GstGpuvecTraits traits = GST_GPUVEC_NOT_UNIFORM;

  for (guint i = 0; i < gv_layout_n_planes (layout); i++) {
    if (gv_layout_plane (layout, i).row_size > HALF_A_TILE)
      traits |= HAS_DETAIL (i);
  }
  for (guint c = 0; c < 3; c++) {
    if (is_like_next (layout, c))
      traits |= DIFFERS_FROM_NEXT (c);
  }
  return traits;
}

GstGpuvecTraits
gst_gpuvec_traits_find (
    const GvLayout *layout, const guint8 *frame, GstGpuvecTraits sought)
{
  GstGpuvecTraits found = 0;

  for (guint i = 0; i < gv_layout_n_planes (layout); i++) {
    const GvPlane plane = gv_layout_plane (layout, i);

    if (sought & ~found & GST_GPUVEC_NOT_UNIFORM &&
        (differs_within (frame, plane, plane.row_size, PIXELS_APART) ||
            rows_differ (frame, plane)))
      found |= GST_GPUVEC_NOT_UNIFORM;
    if (sought & HAS_DETAIL (i) &&
        differs_within (frame, plane, GV_TILE_WIDTH, HALF_A_TILE))
      found |= HAS_DETAIL (i);
  }
  for (guint c = 0; c < 3; c++) {
    if (sought & DIFFERS_FROM_NEXT (c) && differs_from_next (layout, frame, c))
      found |= DIFFERS_FROM_NEXT (c);
  }
  return found;
}
