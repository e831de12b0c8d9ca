/* What the parts of gpuvecmix share. */
#pragma once

#include "element/parts.h"
#include "mix/pairing.h"

/* How long a pad may be missing or unlinked while data flows. Applications
 * request and link pads one by one. */
#define GST_GPUVEC_WIRING_GRACE (2 * GST_SECOND)

/* The seeks that have gone through the element. */
typedef struct {
  guint32 latest; /* its sequence number, or GST_SEQNUM_INVALID */
  gboolean is_finished; /* its segment is done */
  /* Since the last flush. */
  GArray *passes; /* the sequence number of each seek that began one */
  gboolean in_segments; /* inputs may end with SEGMENT_DONE */
  gboolean has_stop; /* they may end before their last frame */
  GstClockTime stop; /* of the latest, if it is for a segment in time */
} GstGpuvecSeeks;

typedef struct {
  GstAggregator parent;
  GstGpuvecParts parts;

  GMutex pass_lock; /* held while a seek begins a pass; before all others */
  GstGpuvecSeeks seeks; /* under the object lock */
  GstClockID wiring_check; /* under the object lock */
  gint needs_segment; /* atomic */

  /* The aggregator's thread's. */
  gboolean needs_program, needs_caps;
  gboolean warned_of_scale;
  gboolean frames_by_position;
  GstTagList *tags; /* of sink_0, not yet sent on */
  gboolean may_time_out; /* every other input has a frame to repeat */
  guint rounds_until_lingering;
  gint64 first_attempt; /* to configure, in monotonic time */
  GstGpuvecByteCount sent; /* in a segment of bytes */
  GstClockTime gap_pts; /* of a gap in sink_0's audio */
  guint64 gap_done; /* its samples that have been output */
} GstGpuvecMix;

/* The pads by slot, each with a reference. */
typedef struct {
  guint present;
  GstGpuvecMixPad *pad[GV_MAX_INPUTS];
} GstGpuvecMixPads;

GstGpuvecMixPads gst_gpuvec_mix_pads (GstGpuvecMix *self);
void gst_gpuvec_mix_pads_clear (GstGpuvecMixPads *pads);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstGpuvecMixPads, gst_gpuvec_mix_pads_clear)
/* Only their bits. */
guint gst_gpuvec_mix_present (GstGpuvecMix *self);

#define GST_GPUVEC_MIX(object) ((GstGpuvecMix *) (object))
#define GST_GPUVEC_MIX_PARENT \
  ((GstAggregatorClass *) g_type_class_peek (GST_TYPE_AGGREGATOR))
