/* One input of gpuvecmix, as a source of whole items.
 *
 * The aggregator only runs while every pad has a buffer, so a buffer stays
 * queued until its items are used up. All but @flushed and @ended belongs to
 * the aggregator's thread. */
#pragma once

#include <gst/base/gstaggregator.h>

#include "gstgpuvecframer.h"

G_DECLARE_FINAL_TYPE (
    GstGpuvecMixPad, gst_gpuvec_mix_pad, GST, GPUVEC_MIX_PAD, GstAggregatorPad)

struct _GstGpuvecMixPad {
  GstAggregatorPad parent;
  guint slot;
  GstPadChainFunction queue_buffer;
  gint flushed; /* atomic: the data below is out of date */
  gint ended; /* atomic: the output has ended, so upstream may stop */

  GstCaps *caps;
  GstGpuvecFramer framer;
  gboolean reading; /* the first queued buffer has been given to the framer */
  GstClockTimeDiff time; /* its running time, or GST_CLOCK_STIME_NONE */
  guint64 taken; /* items since the last flush */

  /* Audio. */
  gint64 sample; /* the number of the next one, from running time 0 */
  gboolean synced;
  guint64 silence; /* samples left of a gap */

  /* Video: the frame that repeats. */
  GstGpuvecSlice held;
  GstClockTimeDiff held_time;
};

/* Forgets all data, but not the caps. */
void gst_gpuvec_mix_pad_reset (GstGpuvecMixPad *pad);

/* Starts on @buffer, the first in the queue, and takes the reference. */
GstFlowReturn gst_gpuvec_mix_pad_read (GstGpuvecMixPad *pad, GstBuffer *buffer);

static inline guint64
gst_gpuvec_mix_pad_items (const GstGpuvecMixPad *pad)
{
  return pad->silence ? pad->silence : pad->framer.items;
}

/* Counts @items as used, just before they are taken from the framer. If they
 * are the last, the buffer leaves the queue. */
void gst_gpuvec_mix_pad_advance (GstGpuvecMixPad *pad, guint64 items);

/* Whether no item is left and none will come. */
gboolean gst_gpuvec_mix_pad_is_spent (GstGpuvecMixPad *pad);

GstClockTimeDiff gst_gpuvec_mix_pad_running_time (
    GstGpuvecMixPad *pad, GstClockTime timestamp);

/* Drops what is queued, and answers further buffers with EOS. */
void gst_gpuvec_mix_pad_end (GstGpuvecMixPad *pad);
