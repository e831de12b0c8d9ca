/* How `frame` changes the rate of items. */
#pragma once

#include <glib.h>

/* Frame k is @length items from k * @hop on, of a stream that has @pad mirrored
 * items added at each end. */
typedef struct {
  gsize length, hop, pad;
} GvWindow;

/* The frames that are whole once @items have come, and if @has_ended no more
 * will. */
guint64 gv_window_count_frames (
    const GvWindow *window, guint64 items, gboolean has_ended);

/* All windows of a chain together, in items of its input. */
typedef struct {
  guint64 hop; /* output k has the time of input k * @hop */
  gint64 lag; /* a stream of n items gives (n - @lag) / @hop */
  guint64 wait; /* an output needs this many after the one that has its time */
} GvPace;

#define GV_STEADY_PACE ((GvPace){1})
/* Positions in bytes and times in nanoseconds then fit in 64 bits. */
#define GV_MAX_PACE ((guint64) 1 << 32)

/* @window comes after the others. FALSE if that would pass GV_MAX_PACE. */
gboolean gv_pace_add (GvPace *pace, const GvWindow *window);
