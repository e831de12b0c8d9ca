/* What leaves a pipeline, and what its elements say about copies. */
#pragma once

#include "gvtest.h"
#include "reasons.h"

#include <gst/video/video.h>

/* Frames are compared as text, with an MD5 on each line. That of video is of
 * its visible bytes, and the mock encoder's output is such a line already. */

/* Of the frames that reach the appsink @name. The pipeline owns the result. */
GString *watch_sink (GstElement *pipeline, const gchar *name);
void append_sum (GString *sums, GstBuffer *buffer, GstCaps *caps);
#define assert_sums(sums, expected) assert_sums_at (G_STRLOC, sums, expected)
void assert_sums_at (
    const gchar *place, const GString *sums, const gchar *expected);

/* The CPU back end's results for @frames, which are in system memory. @middle
 * is what stands between the source and the sink, and has "gpuvecop ON_CPU". */
#define ON_CPU "backend=cpu zero-copy=off"
gchar *sums_of (const gchar *middle, GstCaps *caps, GPtrArray *frames);
/* Queues @frames and their end in the appsrc @name. */
void feed (
    GstElement *pipeline, const gchar *name, GstCaps *caps, GPtrArray *frames);

/* Maps a VA surface to write, although the decoder shares it. */
guint8 *force_surface (GstMemory *surface);
void release_surface (GstMemory *surface);

/* Of the element called "it". */
guint64 stat_of (GstElement *pipeline, const gchar *name);
void assert_no_warning (GstElement *pipeline);
