/* Translates between the bytes of a .npy file and the stream of its items.
 * There, GST_FORMAT_BYTES counts from the first value and GST_FORMAT_DEFAULT
 * counts items. Each @extent is known. */
#pragma once

#include "npy/cutter.h"

/* Makes a segment of the file that of the items which start in it, after the
 * @earlier bytes that other files gave the stream. */
void gst_gpuvec_npy_map_segment (
    GstGpuvecNpyExtent extent, guint64 earlier, GstSegment *segment);

/* The seek in the file for one in the stream, which has come to the item @next.
 * NULL for one that goes backwards or has another format. */
GstEvent *gst_gpuvec_npy_map_seek (
    GstGpuvecNpyExtent extent, guint64 next, GstEvent *seek);

/* Answers a query for the position, duration, seek range or a conversion. */
gboolean gst_gpuvec_npy_answer (GstGpuvecNpyExtent extent, guint64 next,
    gboolean is_seekable, GstQuery *query);
