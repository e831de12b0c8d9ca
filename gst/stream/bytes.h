/* Byte positions differ between the two sides of a chain. These rescale them in
 * segments, seeks, queries and buffers; other formats pass as they are. */
#pragma once

#include <gst/gst.h>

#include "engine/plan/pace.h"

/* The bytes of one item on each side; 0 until there is a program. */
typedef struct {
  gsize input, output;
  gboolean pads; /* an unfinished last item counts */
  GvPace pace;
} GstGpuvecScale;

/* How far the output has come. Zeros at the start, and after a flush. */
typedef struct {
  guint64 position;
  gsize input, output; /* of the scale of the latest segment */
  gboolean is_mixed; /* some bytes had another */
} GstGpuvecByteCount;

void gst_gpuvec_scale_segment (
    GstGpuvecScale scale, GstGpuvecByteCount *count, GstSegment *segment);

/* Takes a seek from downstream, and gives the one for upstream, which starts at
 * a whole item; NULL if it is in bytes and @scale is not yet known. */
GstEvent *gst_gpuvec_scale_seek (GstGpuvecScale scale, GstEvent *seek);

/* Whether @query asks about a position, duration, seek range or conversion. */
gboolean gst_gpuvec_scale_handles (GstQuery *query);
/* Answers such a query by asking the peer of @sinkpad. */
gboolean gst_gpuvec_scale_query (
    GstGpuvecScale scale, GstPad *sinkpad, GstQuery *query);

/* Gives @buffer the offsets that follow *@position, and advances that. */
void gst_gpuvec_count_bytes (GstBuffer *buffer, guint64 *position);
