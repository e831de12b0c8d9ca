/* When the items of a chain with `frame` are, and how late they leave. For the
 * streaming thread, but for the query. */
#pragma once

#include <gst/gst.h>

#include "engine/plan/pace.h"

/* When and what a run of items is, for the buffer that is made from it. */
typedef struct {
  GstClockTime pts, dts, duration;
  guint64 offset, offset_end;
  guint flags;
} GstGpuvecStamp;

typedef struct GstGpuvecTimeline GstGpuvecTimeline;

/* @element is borrowed. It gets a message whenever the latency changes. */
GstGpuvecTimeline *gst_gpuvec_timeline_new (GstElement *element);
void gst_gpuvec_timeline_free (GstGpuvecTimeline *self);

void gst_gpuvec_timeline_set_pace (GstGpuvecTimeline *self, GvPace pace);
/* Of audio; at 0 the buffers' durations tell how long an item is. */
void gst_gpuvec_timeline_set_rate (GstGpuvecTimeline *self, gint rate);

/* The input's @items from @first on. Item 0 starts the timeline anew. */
void gst_gpuvec_timeline_note (GstGpuvecTimeline *self, guint64 first,
    gsize items, const GstGpuvecStamp *stamp);
/* For the output's @items from @first on, which follow those before. */
GstGpuvecStamp gst_gpuvec_timeline_stamp (
    GstGpuvecTimeline *self, guint64 first, gsize items);
/* The latest @output may be centred on the padding after the input's last item.
 * If that item is within @segment, so must it be, or a sink would drop it. */
void gst_gpuvec_timeline_fit (
    GstGpuvecTimeline *self, const GstSegment *segment, GstBuffer *output);
/* Of the latest output's last item, which a gap may part from the others. */
GstClockTime gst_gpuvec_timeline_last_time (const GstGpuvecTimeline *self);

/* To a latency query that upstream has answered. Any thread. */
void gst_gpuvec_timeline_add_latency (GstGpuvecTimeline *self, GstQuery *query);

/* Whether a segment @event breaks the run of items in @current. */
gboolean gst_gpuvec_segment_is_new (GstEvent *event, const GstSegment *current);
