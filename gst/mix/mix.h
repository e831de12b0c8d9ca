/* What the parts of gpuvecmix share. */
#pragma once

#include "mix/pairing.h"

/* How long a pad may be missing or unlinked while data flows. Applications
 * request and link pads one by one. */
#define GST_GPUVEC_WIRING_GRACE (2 * GST_SECOND)

typedef struct {
  GstAggregator parent;
  GstGpuvecRunner runner;

  GstClockID wiring_check; /* under the object lock */
  gint needs_segment; /* atomic */

  /* The aggregator's thread's. */
  gboolean needs_program, needs_caps;
  GstTagList *tags; /* of sink_0, not yet sent on */
  gboolean may_time_out; /* every other input has a frame to repeat */
  guint rounds_until_lingering;
  gint64 first_attempt; /* to configure, in monotonic time */
  guint64 output_position; /* in a segment of bytes */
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

/* wiring.c */

GstAggregatorPad *gst_gpuvec_mix_create_pad (GstAggregator *base,
    GstPadTemplate *template, const gchar *name, const GstCaps *caps);
/* An unlinked pad would stall the aggregator for ever. If there is one, this
 * posts an error after the grace, unless it has been linked by then. */
void gst_gpuvec_mix_watch_wiring (GstGpuvecMix *self);
void gst_gpuvec_mix_stop_watching (GstGpuvecMix *self);

/* aggregate.c */

GstFlowReturn gst_gpuvec_mix_aggregate (GstAggregator *base, gboolean timeout);
GstClockTime gst_gpuvec_mix_next_time (GstAggregator *base);

/* events.c */

void gst_gpuvec_mix_install_events (GstAggregatorClass *klass);

/* queries.c */

void gst_gpuvec_mix_install_queries (GstAggregatorClass *klass);

#define GST_GPUVEC_MIX(object) ((GstGpuvecMix *) (object))
#define GST_GPUVEC_MIX_PARENT \
  ((GstAggregatorClass *) g_type_class_peek (GST_TYPE_AGGREGATOR))
