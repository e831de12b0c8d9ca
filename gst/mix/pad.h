/* One input of gpuvecmix, as a source of whole items.
 *
 * The aggregator only runs while every pad has a buffer, so a buffer stays
 * queued until its items are used up. */
#pragma once

#include <gst/base/gstaggregator.h>

#include "mix/instant.h"
#include "stream/framer.h"

G_DECLARE_FINAL_TYPE (
    GstGpuvecMixPad, gst_gpuvec_mix_pad, GST, GPUVEC_MIX_PAD, GstAggregatorPad)

struct _GstGpuvecMixPad {
  GstAggregatorPad parent;
  guint slot;
  GstPadChainFunction queue_buffer;

  /* Atomic. */
  gint flushed; /* the data below is out of date */
  gint ended; /* the output has ended, so upstream may stop */
  gint buffers; /* that the stream has had: 0, 1, or 2 for more */
  gint waited_us; /* for its turn to choose a format */
  gint chose_early; /* its format, before sink_0 had one */
  gint arriving_pass, first_wanted_pass;
  gint refuses_rest; /* of an earlier pass, rather than dropping it */
  gint source_is_done; /* its own SEGMENT_DONE has come */
  gint is_still; /* a picture that seeks leave out */
  gint rewinding; /* buffers only serve to find @last */
  gint keeps_time; /* its tensors pair as video does, even at sink_0's rate */

  /* Under the stream lock. */
  GstClockTime stop; /* at which the segment is done, if that is known */
  gboolean has_reached_stop;

  /* Under the object lock. */
  GstCaps *announced_caps; /* that may be on their way through a queue */
  gboolean never_repeats; /* so @newest is not kept from its pool */
  GstBuffer *newest;
  GstSample *last; /* the stream's last buffer, once that is known */

  /* The rest is the aggregator's thread's. */
  GstCaps *caps;
  GstCaps *next_caps; /* that wait until @held has served its time */
  GstCaps *converted_caps; /* of what the framer gets, if not @caps */
  GstGpuvecFramer framer;
  gboolean reading; /* the first queued buffer has been given to the framer */
  guint64 taken; /* items in this pass */

  gint pass, passes_ahead; /* of its segment; and that less sink_0's */
  gboolean has_segment; /* since its last flush */
  gboolean is_done, has_ended; /* with its segment; with its stream */
  GstClockTime first_base; /* of its first segment */
  GstClockTimeDiff shift; /* from running time to the first pass's */

  /* Audio. */
  gint64 sample; /* the number of the next one, from running time 0 */
  gboolean synced;
  guint64 silence; /* samples left of a gap */

  /* Video and tensors: the frame that repeats. */
  GstGpuvecSlice held;
  GstGpuvecInstant held_start;
  guint rewinds;
};

/* Forgets all data, but not the caps. */
void gst_gpuvec_mix_pad_reset (GstGpuvecMixPad *pad);
/* Also drops the buffers that are queued. */
void gst_gpuvec_mix_pad_discard (GstGpuvecMixPad *pad);
/* Resets it if it has been flushed, and says so. */
gboolean gst_gpuvec_mix_pad_heed_flush (GstGpuvecMixPad *pad);
/* Forgets its data and passes, while the aggregator's thread is stopped. */
void gst_gpuvec_mix_pad_restart (GstGpuvecMixPad *pad);
/* Forgets what outlasts a seek. Any thread. */
void gst_gpuvec_mix_pad_begin_stream (GstGpuvecMixPad *pad);
void gst_gpuvec_mix_pad_clear_caps (GstGpuvecMixPad *pad);

/* Any thread. */
void gst_gpuvec_mix_pad_set_repeats (GstGpuvecMixPad *pad, gboolean repeats);
GstBuffer *gst_gpuvec_mix_pad_steal_newest (GstGpuvecMixPad *pad);
/* Takes @last, which may be NULL. */
void gst_gpuvec_mix_pad_set_last (GstGpuvecMixPad *pad, GstSample *last);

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

/* Whether @buffer's frame ends before the segment starts. Rounding may leave a
 * sliver of it inside. */
gboolean gst_gpuvec_mix_pad_is_before_segment (
    GstGpuvecMixPad *pad, GstBuffer *buffer);

/* Of the next frame or tensor, whether in the framer or still queued. */
GstClockTime gst_gpuvec_mix_pad_next_pts (GstGpuvecMixPad *pad);
GstGpuvecInstant gst_gpuvec_mix_pad_next_start (GstGpuvecMixPad *pad);
void gst_gpuvec_mix_pad_hold_next_frame (GstGpuvecMixPad *pad);

/* Whether no item is left and none will come in this pass. */
gboolean gst_gpuvec_mix_pad_is_spent (GstGpuvecMixPad *pad);

GstClockTimeDiff gst_gpuvec_mix_pad_running_time (
    GstGpuvecMixPad *pad, GstClockTime timestamp);

/* Discards, and answers further buffers with EOS. */
void gst_gpuvec_mix_pad_end (GstGpuvecMixPad *pad);
