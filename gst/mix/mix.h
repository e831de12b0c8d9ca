/* What the parts of gpuvecmix share. */
#pragma once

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
  GstGpuvecRunner runner;

  GMutex pass_lock; /* held while a seek begins a pass; before all others */
  GstGpuvecSeeks seeks; /* under the object lock */
  GstClockID wiring_check; /* under the object lock */
  gint needs_segment; /* atomic */

  /* The aggregator's thread's. */
  gboolean needs_program, needs_caps;
  gboolean warned_of_scale;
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

/* configure.c, for the aggregator's thread */

void gst_gpuvec_mix_take_caps (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event);
void gst_gpuvec_mix_apply_due_caps (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads);
/* Does nothing unless pads or caps have changed. */
GstFlowReturn gst_gpuvec_mix_configure (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads);
GstFlowReturn gst_gpuvec_mix_configure_framers (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads);
GstGpuvecPairing gst_gpuvec_mix_pairing (
    const GstGpuvecMix *self, const GstGpuvecMixPads *pads, guint slot);

/* arrival.c */

/* Whether it has caps, or has shown that it will have none. */
gboolean gst_gpuvec_mix_pad_has_arrived (GstGpuvecMixPad *pad);
/* Blocks the thread that is about to choose @pad's format. */
void gst_gpuvec_mix_await_turn (GstGpuvecMix *self, GstGpuvecMixPad *pad);
/* Lets inputs that could not wait choose again, before their first buffer. */
void gst_gpuvec_mix_ask_again (GstGpuvecMix *self);
/* sink_0 is asked to accept its caps by the thread that sends them, which may
 * go on to another input before they are through a queue. */
void gst_gpuvec_mix_note_accept_caps (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstQuery *query);

/* preferences.c */

void gst_gpuvec_mix_answer_caps (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstQuery *query);

/* scales.c */

/* A gain has no scale in common with the value: as an integer, 0.5 would be
 * 16384. So an input that is one may stay float. */
gboolean gst_gpuvec_step_takes_gain (const GvStep *step);
gboolean gst_gpuvec_mix_is_gain (
    GstGpuvecMix *self, const GstGpuvecMixPad *pad);

/* Sets @other's converted_caps, or warns. For the aggregator's thread. */
void gst_gpuvec_mix_match_scale (
    GstGpuvecMix *self, const GstGpuvecMixPad *first, GstGpuvecMixPad *other);
/* Takes @buffer. NULL, with an error posted, if it fails. */
GstBuffer *gst_gpuvec_mix_convert_samples (
    GstGpuvecMix *self, GstBuffer *buffer, GstCaps *from, GstCaps *to);

/* seeks.c */

gboolean gst_gpuvec_mix_seek (GstGpuvecMix *self, GstEvent *event);

/* passes.c */

void gst_gpuvec_mix_note_seek (GstGpuvecMix *self, GstEvent *seek);
/* A copy, without the passes. */
GstGpuvecSeeks gst_gpuvec_mix_seeks (GstGpuvecMix *self);
gint gst_gpuvec_mix_pass_of (GstGpuvecMix *self, GstEvent *event);
/* For @pad's upstream thread. FALSE if the event must go no further. */
void gst_gpuvec_mix_note_segment (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event);
gboolean gst_gpuvec_mix_note_segment_done (GstGpuvecMixPad *pad);
/* For the aggregator's thread. */
void gst_gpuvec_mix_begin_segment (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event);
void gst_gpuvec_mix_end_segment (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstEvent *event);
/* Takes sink_0's SEGMENT_DONE, and sends it on. */
void gst_gpuvec_mix_finish_pass (
    GstGpuvecMix *self, GstGpuvecMixPad *first, GstEvent *event);

/* last.c */

/* For @pad's upstream thread, as its stream or segment ends. */
void gst_gpuvec_mix_keep_last_frame (GstGpuvecMix *self, GstGpuvecMixPad *pad);
/* Whether it is video of one frame. It may wait to see. */
gboolean gst_gpuvec_mix_pad_is_picture (GstGpuvecMixPad *pad);
/* For the aggregator's thread, when @pad is spent without a frame. Makes it
 * hold its last one if that is to be had; NEED_DATA while it is fetched. */
GstFlowReturn gst_gpuvec_mix_recall_last_frame (
    GstGpuvecMix *self, GstGpuvecMixPad *first, GstGpuvecMixPad *pad);

/* queries.c */

void gst_gpuvec_mix_install_queries (GstAggregatorClass *klass);

#define GST_GPUVEC_MIX(object) ((GstGpuvecMix *) (object))
#define GST_GPUVEC_MIX_PARENT \
  ((GstAggregatorClass *) g_type_class_peek (GST_TYPE_AGGREGATOR))
