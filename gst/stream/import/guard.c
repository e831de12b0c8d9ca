#include "stream/import/guard.h"

#include <string.h>

static GvDevice *
device_of (const GstGpuvecTrial *trial)
{
  return gst_gpuvec_allocator_device (trial->supply->allocator);
}

static gboolean
has_same_layout (const GstGpuvecGuard *guard, const GstGpuvecTrial *trial)
{
  const GstGpuvecSurface *known = &guard->like, *given = trial->surface;
  gboolean same = known->kind == given->kind &&
      known->n_exports == given->n_exports &&
      gv_layout_equal (&guard->layout, trial->layout);

  /* A camera's frames may lie anywhere in their dma-bufs. */
  for (guint i = 0; same && i < given->n_planes; i++) {
    same = known->planes[i].stride == given->planes[i].stride &&
        (given->n_exports == 0 ||
            known->planes[i].offset == given->planes[i].offset);
  }
  return same;
}

static gboolean
is_proven (GstGpuvecGuard *guard, const GstGpuvecTrial *trial)
{
  /* Only a driver's description can be wrong about tiles or colours. */
  if (!has_same_layout (guard, trial)) {
    *guard = (GstGpuvecGuard){*trial->layout, *trial->surface,
        trial->surface->n_exports ? gst_gpuvec_traits_possible (trial->layout)
                                  : GST_GPUVEC_NOT_UNIFORM};
  }
  return guard->unproven == 0;
}

static gboolean
compare_plane (const GstGpuvecTrial *trial, guint index, const guint8 *frame,
    const guint8 *mapping, GError **error)
{
  const GvPlane plane = gv_layout_plane (trial->layout, index);
  const GstGpuvecRows rows = trial->surface->planes[index].mapped;

  for (gsize y = 0; y < plane.n_rows; y++) {
    if (memcmp (frame + plane.offset + y * plane.stride,
            mapping + rows.offset + y * (gsize) rows.stride,
            plane.row_size) != 0)
      return gv_fail (error, GV_ERROR_DOUBT,
          "%s and the CPU see different pixels in it, from row %zu of plane %u",
          gv_device_info (device_of (trial))->name, y, index);
  }
  return TRUE;
}

/* The mappings overlap in time, so that a VA surface is untiled once. */
static gboolean
compare_with_mapping (
    const GstGpuvecTrial *trial, const guint8 *frame, GError **error)
{
  const GstGpuvecSurface *surface = trial->surface;
  GstMapInfo maps[GV_MAX_PLANES];
  gboolean same = TRUE;
  guint count = 0;

  for (; same && count < surface->n_planes; count++) {
    if (!gst_memory_map (
            surface->planes[count].memory, &maps[count], GST_MAP_READ)) {
      same = gv_fail (error, GV_ERROR_STREAM,
          "it cannot be mapped, to check what the device sees in it");
      break;
    }
    same = compare_plane (trial, count, frame, maps[count].data, error);
  }
  while (count-- > 0)
    gst_memory_unmap (surface->planes[count].memory, &maps[count]);
  return same;
}

static GvBlock *
new_block (const GstGpuvecTrial *trial, GError **error)
{
  return gv_block_new (device_of (trial), gv_layout_item_size (trial->layout),
      GV_USE_STREAM, error);
}

static gboolean
move (const GstGpuvecTrial *trial, const GvFrame *to, const GvFrame *from,
    GError **error)
{
  const GvTicket ticket = gv_frame_move (device_of (trial), trial->layout, to,
      from, trial->supply->counters, error);

  return ticket &&
      gv_device_wait (device_of (trial), ticket, trial->interrupt, error);
}

/* Mapping is what costs, so after the first picture it waits for a frame that
 * has something new to show. */
static gboolean
judge_input (GstGpuvecGuard *guard, const GstGpuvecTrial *trial,
    const guint8 *seen, GError **error)
{
  const GstGpuvecTraits shown =
      gst_gpuvec_traits_find (trial->layout, seen, guard->unproven);

  if ((shown || guard->unproven & GST_GPUVEC_NOT_UNIFORM) &&
      !compare_with_mapping (trial, seen, error))
    return FALSE;
  guard->unproven &= ~shown;
  return TRUE;
}

gboolean
gst_gpuvec_guard_input (
    GstGpuvecGuard *guard, const GstGpuvecTrial *trial, GError **error)
{
  if (is_proven (guard, trial))
    return TRUE;

  g_autoptr (GvBlock) block = new_block (trial, error);
  const GvFrame copy = gv_frame_in_block (trial->layout, block);
  if (!block || !move (trial, &copy, trial->frame, error))
    return FALSE;

  const guint8 *seen = gv_block_map (block, FALSE, NULL);
  const gboolean passed = gv_device_check (device_of (trial), error) &&
      judge_input (guard, trial, seen, error);
  gv_block_unmap (block, FALSE);
  return passed;
}

/* A device that has failed refuses the move that follows. */
static void
fill_with_noise (GvBlock *block, gsize size)
{
  g_autoptr (GRand) random = g_rand_new ();
  guint8 *bytes = gv_block_map (block, TRUE, NULL);

  for (gsize i = 0; i < size; i += sizeof (guint32)) {
    const guint32 word = g_rand_int (random);

    memcpy (bytes + i, &word, MIN (sizeof word, size - i));
  }
  gv_block_unmap (block, TRUE);
}

/* Noise shows everything at once, and no result has been written yet. */
gboolean
gst_gpuvec_guard_output (
    GstGpuvecGuard *guard, const GstGpuvecTrial *trial, GError **error)
{
  if (is_proven (guard, trial))
    return TRUE;

  g_autoptr (GvBlock) block = new_block (trial, error);
  if (!block)
    return FALSE;

  const GvFrame noise = gv_frame_in_block (trial->layout, block);
  fill_with_noise (block, gv_layout_item_size (trial->layout));
  if (!move (trial, trial->frame, &noise, error))
    return FALSE;

  const gboolean passed =
      compare_with_mapping (trial, gv_block_map (block, FALSE, NULL), error);
  gv_block_unmap (block, FALSE);
  if (passed)
    guard->unproven = 0;
  return passed;
}
