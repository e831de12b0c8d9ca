/* The surfaces of GStreamer's va plugin, through the libraries that it has
 * loaded. Nothing here links or loads them. */
#pragma once

#include "stream/import/surface.h"

#define GST_GPUVEC_VA_MEMORY "VAMemory"

gboolean gst_gpuvec_va_is_surface (GstBuffer *buffer);

/* Fills in @surface, whose buffer is one, from what its driver says
 * now. Clear it also after a failure. */
gboolean gst_gpuvec_va_describe (GstGpuvecSurface *surface,
    const GvLayout *layout, const GstGpuvecSlice *slice, gboolean to_write,
    GError **error);

/* The driver's own wait, which no flush can end. It is short once the fences
 * have passed. */
gboolean gst_gpuvec_va_sync (GstMemory *memory, GError **error);
