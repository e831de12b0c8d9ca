/* Where a frame's planes are in dma-bufs. Errors say why it has to be copied,
 * and call the frame "it". */
#pragma once

#include "stream/job.h"

#define GST_GPUVEC_MAX_EXPORTS 4

typedef struct {
  GstMemory *memory; /* borrowed from the buffer */
  GstGpuvecRows mapped; /* in a mapping of @memory */
  gint fd;
  gsize offset, stride; /* in the dma-buf */
} GstGpuvecSurfacePlane;

typedef struct {
  GvSurfaceKind kind;
  guint n_planes;
  GstGpuvecSurfacePlane planes[GV_MAX_PLANES];

  /* If a driver has described it: the descriptors that came with that. */
  guint n_exports;
  gint exports[GST_GPUVEC_MAX_EXPORTS];
} GstGpuvecSurface;

/* Starts @surface with its memories. @slice has a frame of @layout. */
gboolean gst_gpuvec_surface_init (GstGpuvecSurface *surface,
    const GvLayout *layout, const GstGpuvecSlice *slice, GError **error);
void gst_gpuvec_surface_clear (GstGpuvecSurface *surface);

/* Fills in the rest, if those memories are dma-bufs. */
gboolean gst_gpuvec_surface_describe_dmabufs (
    GstGpuvecSurface *surface, GError **error);

/* Whether a kernel that touches @planes stays inside the dma-bufs, and writes
 * no byte twice. Offsets and strides must be multiples of @alignment. */
gboolean gst_gpuvec_surface_check (const GstGpuvecSurface *surface,
    const GvPlane *planes, gsize alignment, GError **error);

/* Waits for other devices' writes, or with @to_write for all their accesses.
 * It fails with GV_ERROR_INTERRUPTED or GV_ERROR_FENCE, unless a dma-buf is at
 * fault. */
gboolean gst_gpuvec_surface_wait (const GstGpuvecSurface *surface,
    gboolean to_write, const gint *interrupt, GError **error);
