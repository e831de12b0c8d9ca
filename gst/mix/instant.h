/* When a frame or tensor starts, with the rounding of its timestamp undone. */
#pragma once

#include <gst/gst.h>

/* Matroska's and FLV's; other containers count finer. */
#define GST_GPUVEC_COARSEST_UNIT GST_MSECOND

typedef struct {
  gint frames, seconds; /* 0 frames if it is variable or unknown */
} GstGpuvecFrameRate;

typedef struct {
  GstClockTimeDiff time; /* as stamped, or GST_CLOCK_STIME_NONE */
  GstGpuvecFrameRate rate;
  /* The stream time of the whole number of frames that it is a rounding of, or
   * GST_CLOCK_TIME_NONE; and @time by that. */
  GstClockTime tick;
  GstClockTimeDiff exact;
} GstGpuvecInstant;

/* @caps may be NULL. */
GstGpuvecFrameRate gst_gpuvec_frame_rate (const GstCaps *caps);
gboolean gst_gpuvec_frame_rates_equal (
    GstGpuvecFrameRate a, GstGpuvecFrameRate b);

/* @time is that of @pts, on the axis on which the inputs pair. */
GstGpuvecInstant gst_gpuvec_instant (const GstSegment *segment,
    GstGpuvecFrameRate rate, GstClockTime pts, GstClockTimeDiff time);

/* Whether @frame starts after @first, and by more than rounding explains. If
 * @previous, the frame before it, is as near to @first, none is excused. */
gboolean gst_gpuvec_instant_is_after (const GstGpuvecInstant *frame,
    const GstGpuvecInstant *previous, const GstGpuvecInstant *first);

/* How long after @first it starts. */
GstClockTimeDiff gst_gpuvec_instant_delay (
    const GstGpuvecInstant *frame, const GstGpuvecInstant *first);
