#include "stream/import/surface.h"

#include <gst/allocators/allocators.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/timeout.h"

/* How long a flush may go unnoticed. */
#define POLL_MS 10
#define TILE_BYTES ((gsize) GV_TILE_WIDTH * GV_TILE_HEIGHT)

/* The bytes of a file that a plane may touch. */
typedef struct {
  struct stat file;
  gsize start, end;
} Extent;

gboolean
gst_gpuvec_surface_init (GstGpuvecSurface *surface, const GvLayout *layout,
    const GstGpuvecSlice *slice, GError **error)
{
  *surface = (GstGpuvecSurface){.n_planes = gv_layout_n_planes (layout)};
  for (guint i = 0; i < surface->n_planes; i++) {
    const GvPlane plane = gv_layout_plane (layout, i);
    const GstGpuvecRows rows = slice->planes[i];
    guint index, count;
    gsize skip;

    if (rows.stride < 0)
      return gv_fail (error, GV_ERROR_STREAM, "plane %u is upside down", i);
    if (!gst_buffer_find_memory (slice->buffer, slice->offset + rows.offset,
            (gsize) rows.stride * (plane.n_rows - 1) + plane.row_size, &index,
            &count, &skip) ||
        count != 1)
      return gv_fail (
          error, GV_ERROR_STREAM, "plane %u is not in one memory", i);
    surface->planes[i] = (GstGpuvecSurfacePlane){
        gst_buffer_peek_memory (slice->buffer, index), {skip, rows.stride}};
  }
  return TRUE;
}

void
gst_gpuvec_surface_clear (GstGpuvecSurface *surface)
{
  while (surface->n_exports > 0)
    close (surface->exports[--surface->n_exports]);
}

/* Caps without a feature promise that a mapping has plain rows. */
gboolean
gst_gpuvec_surface_describe_dmabufs (GstGpuvecSurface *surface, GError **error)
{
  surface->kind = GV_SURFACE_LINEAR;
  for (guint i = 0; i < surface->n_planes; i++) {
    GstGpuvecSurfacePlane *plane = &surface->planes[i];
    const GstAllocator *allocator = plane->memory->allocator;

    if (!gst_is_dmabuf_memory (plane->memory))
      return gv_fail (error, GV_ERROR_STREAM,
          "it is in %s, which is neither a VA surface nor a dma-buf",
          allocator ? allocator->mem_type : "unknown memory");
    plane->fd = gst_dmabuf_memory_get_fd (plane->memory);
    plane->offset = plane->memory->offset + plane->mapped.offset;
    plane->stride = (gsize) plane->mapped.stride;
  }
  return TRUE;
}

static gboolean
find_extent (const GstGpuvecSurface *surface, guint index, const GvPlane *size,
    gsize alignment, Extent *extent, GError **error)
{
  const GstGpuvecSurfacePlane *plane = &surface->planes[index];
  const gboolean is_tiled = surface->kind != GV_SURFACE_LINEAR;

  if (plane->stride < size->row_size ||
      plane->stride % (is_tiled ? GV_TILE_WIDTH : alignment) != 0 ||
      plane->offset % (is_tiled ? TILE_BYTES : alignment) != 0)
    return gv_fail (error, GV_ERROR_STREAM,
        "plane %u has the offset %zu and the stride %zu, which do not suit "
        "%s of %zu bytes",
        index, plane->offset, plane->stride, is_tiled ? "tiled rows" : "rows",
        size->row_size);

  extent->start = plane->offset;
  extent->end = plane->offset +
      (is_tiled ? plane->stride * GST_ROUND_UP_N (size->n_rows, GV_TILE_HEIGHT)
                : plane->stride * (size->n_rows - 1) + size->row_size);
  if (fstat (plane->fd, &extent->file) != 0)
    extent->file.st_size = 0;
  /* Before Linux 5.3 each has the size 0, and all have the same inode. */
  if (extent->end > (gsize) extent->file.st_size)
    return gv_fail (error, GV_ERROR_STREAM,
        "plane %u ends at byte %zu of a dma-buf that has %zu", index,
        extent->end, (gsize) extent->file.st_size);
  return TRUE;
}

static gboolean
overlap (const Extent *a, const Extent *b)
{
  return a->file.st_dev == b->file.st_dev && a->file.st_ino == b->file.st_ino &&
      a->start < b->end && b->start < a->end;
}

gboolean
gst_gpuvec_surface_check (const GstGpuvecSurface *surface,
    const GvPlane *planes, gsize alignment, GError **error)
{
  Extent extents[GV_MAX_PLANES] = {0};

  for (guint i = 0; i < surface->n_planes; i++) {
    if (!find_extent (surface, i, &planes[i], alignment, &extents[i], error))
      return FALSE;
    /* A camera may interleave the rows of its planes; no VA driver does. */
    for (guint k = 0; surface->n_exports > 0 && k < i; k++) {
      if (overlap (&extents[k], &extents[i]))
        return gv_fail (
            error, GV_ERROR_STREAM, "planes %u and %u overlap", k, i);
    }
  }
  return TRUE;
}

static gboolean
wait_for_fences (struct pollfd fences, const gint *interrupt, GError **error)
{
  const gint64 start = g_get_monotonic_time ();
  gint64 waited = 0;

  /* A process that was suspended polls once more before it gives up. */
  while (poll (&fences, 1, POLL_MS) <= 0) {
    if (interrupt && g_atomic_int_get (interrupt))
      return gv_fail (error, GV_ERROR_INTERRUPTED, "the wait was interrupted");
    if (waited > gv_timeout_us ())
      return gv_fail (error, GV_ERROR_FENCE,
          "a decoder, camera or encoder has not finished with a frame in "
          "%" G_GINT64_FORMAT " ms (" GV_TIMEOUT_VARIABLE "); see dmesg",
          gv_timeout_us () / G_TIME_SPAN_MILLISECOND);
    waited = g_get_monotonic_time () - start;
  }
  return fences.revents == fences.events ||
      gv_fail (error, GV_ERROR_STREAM, "its dma-buf has no fences to wait for");
}

gboolean
gst_gpuvec_surface_wait (const GstGpuvecSurface *surface, gboolean to_write,
    const gint *interrupt, GError **error)
{
  for (guint i = 0; i < surface->n_planes; i++) {
    const struct pollfd fences = {
        surface->planes[i].fd, to_write ? POLLOUT : POLLIN};

    if (!wait_for_fences (fences, interrupt, error))
      return FALSE;
  }
  return TRUE;
}
