/* Which items of another input meet sink_0's next ones. For the aggregator's
 * thread; failures are posted on the bus. */
#pragma once

#include "mix/pad.h"

typedef enum {
  GST_GPUVEC_PAIR_ITEMS, /* by position; ending early is an error */
  GST_GPUVEC_PAIR_SAMPLES, /* by running time; zeros where there are none */
  GST_GPUVEC_PAIR_FRAMES, /* by position; the last one repeats */
  GST_GPUVEC_PAIR_TIMES, /* the latest frame that starts no later */
} GstGpuvecPairing;

/* Either may be NULL. @keeps_time is that of @other's pad. */
GstGpuvecPairing gst_gpuvec_pairing_of_caps (const GstCaps *first,
    const GstCaps *other, gboolean keeps_time, gboolean frames_by_position);
GstGpuvecPairing gst_gpuvec_pairing_of (const GstGpuvecMixPad *first,
    const GstGpuvecMixPad *other, gboolean frames_by_position);

static inline gboolean
gst_gpuvec_pairing_holds_frames (GstGpuvecPairing pairing)
{
  return pairing == GST_GPUVEC_PAIR_FRAMES || pairing == GST_GPUVEC_PAIR_TIMES;
}

/* Whether @other's next frame replaces the held one, for @first's next. */
gboolean gst_gpuvec_pairing_is_due (
    GstGpuvecPairing pairing, GstGpuvecMixPad *first, GstGpuvecMixPad *other);

/* Lowers *@items to what @other can match now. If that is nothing, it gives
 * GST_AGGREGATOR_FLOW_NEED_DATA. After @timeout, no newer frame is awaited. */
GstFlowReturn gst_gpuvec_pairing_limit (GstGpuvecPairing pairing,
    GstGpuvecMixPad *first, GstGpuvecMixPad *other, gboolean timeout,
    guint64 *items);

/* Takes them, before @first advances. The caller unrefs the slice's buffer,
 * which is NULL if memory is short. */
GstGpuvecSlice gst_gpuvec_pairing_take (GstGpuvecPairing pairing,
    const GstGpuvecMixPad *first, GstGpuvecMixPad *other, gsize items);

/* sink_0 has ended: warns if @other has items left that position pairs. */
void gst_gpuvec_pairing_finish (
    GstGpuvecPairing pairing, GstGpuvecMixPad *first, GstGpuvecMixPad *other);

/* Silence is made in pieces of at most this many of @pad's samples. */
gsize gst_gpuvec_silence_limit (const GstGpuvecMixPad *pad);
GstBuffer *gst_gpuvec_silence_new (const GstGpuvecMixPad *pad, gsize items);
