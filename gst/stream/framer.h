/* Cuts one input's buffers into whole items, wherever they end. It keeps no
 * buffer of upstream's once its whole items are taken, since that would starve
 * a bounded pool. For the streaming thread; failures are posted on the bus. */
#pragma once

#include "stream/job.h"
#include "stream/reporter.h"
#include "stream/timeline.h"

typedef enum {
  GST_GPUVEC_PARTIAL_ERROR,
  GST_GPUVEC_PARTIAL_DROP,
  GST_GPUVEC_PARTIAL_PAD,
} GstGpuvecPartial;

/* All is borrowed, and used only while data flows. */
typedef struct {
  GstGpuvecReporter *reporter;
  GstGpuvecSupply supply;
  GstPad *pad;
  const gchar *name; /* of the input, for messages */
  GstGpuvecPartial partial;
  gboolean has_given_type; /* by the property, so none is guessed */
} GstGpuvecFramerSpec;

typedef struct {
  GstGpuvecFramerSpec spec; /* zeros until it is configured */
  gboolean is_untyped;
  GvLayout layout;
  gsize item_size;
  gint rate; /* of audio */
  gboolean is_planar; /* so each buffer is interleaved as it comes */
  gboolean in_bytes; /* the segment is; even video may then be cut anywhere */
  gboolean has_begun; /* data has come since the last reset */

  GstGpuvecSlice whole; /* from the next item on */
  gsize size; /* of that buffer; 0 if it is one frame, wherever that lies */
  gsize items; /* that are left to take */

  GstBuffer *carry; /* the start of an item */
  gsize carried;
} GstGpuvecFramer;

/* @layout is what the plan makes of @caps. Bytes that are still here are cut
 * anew. */
GstFlowReturn gst_gpuvec_framer_configure (GstGpuvecFramer *framer,
    const GstGpuvecFramerSpec *spec, const GvLayout *layout,
    const GstCaps *caps);
/* Forgets all data. */
void gst_gpuvec_framer_reset (GstGpuvecFramer *framer);

/* Takes @buffer. No items may be left from the last one. */
GstFlowReturn gst_gpuvec_framer_push (
    GstGpuvecFramer *framer, GstBuffer *buffer);

/* A new buffer that shares the bytes of the items that are left to take. */
GstBuffer *gst_gpuvec_framer_peek (const GstGpuvecFramer *framer);
/* Takes interleaved @items of @layout in place of all data. It has to be
 * configured for that layout before the next push. */
GstFlowReturn gst_gpuvec_framer_replace (
    GstGpuvecFramer *framer, const GvLayout *layout, GstBuffer *items);

/* The stream ends here: deals with an unfinished item as `partial` says, which
 * may leave one item to take. */
GstFlowReturn gst_gpuvec_framer_finish (GstGpuvecFramer *framer);

/* The next @items. The caller unrefs the slice's buffer. @stamp may be NULL. */
GstGpuvecSlice gst_gpuvec_framer_take (
    GstGpuvecFramer *framer, gsize items, GstGpuvecStamp *stamp);
