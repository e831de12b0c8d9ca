/* The value of each curve of plan/follow.h at each sample: what a control
 * binding gives, or else a line to the value that was set. It depends on the
 * sample's number alone, never on where buffers end. For the streaming thread.
 */
#pragma once

#include "element/settings.h"
#include "engine/plan/follow.h"

typedef struct GstGpuvecCurves GstGpuvecCurves;

/* @element is borrowed. */
GstGpuvecCurves *gst_gpuvec_curves_new (GstElement *element);
void gst_gpuvec_curves_free (GstGpuvecCurves *self);

/* Ends all fades, and forgets the bindings and the time. */
void gst_gpuvec_curves_reset (GstGpuvecCurves *self);

/* The next sample starts an input buffer at @pts. Of the pN that have changed,
 * those with a bit in @in_use fade. Returns whether any curve moves. */
gboolean gst_gpuvec_curves_update (GstGpuvecCurves *self,
    const GstSegment *segment, GstClockTime pts, gint rate,
    const GstGpuvecControls *controls, guint in_use);

/* Lets GV_CURVE_OF_GAPS fall from 1 over the time of `ramp`, or stops it. */
void gst_gpuvec_curves_open_gaps (GstGpuvecCurves *self);
void gst_gpuvec_curves_close_gaps (GstGpuvecCurves *self);
/* Has it count as moving for @samples after it has reached 0. */
void gst_gpuvec_curves_hold_gaps (GstGpuvecCurves *self, guint64 samples);
/* The samples for which it still does. */
guint64 gst_gpuvec_curves_gaps_last (const GstGpuvecCurves *self);
/* Whether `ramp` is as long as a sample. */
gboolean gst_gpuvec_curves_may_fade (const GstGpuvecCurves *self);

/* A bit for each that moves. A pN stays among them for a second longer, so that
 * one that keeps changing keeps its plan. */
guint gst_gpuvec_curves_moving (const GstGpuvecCurves *self);

/* What each is now: at the next sample, or if it is driven, at the last. */
void gst_gpuvec_curves_peek (
    const GstGpuvecCurves *self, gdouble values[GV_N_CURVES]);

void gst_gpuvec_curves_skip (GstGpuvecCurves *self, gsize items);
/* Moves on as far, and writes each item's value of the @curves that have a bit.
 */
void gst_gpuvec_curves_take (GstGpuvecCurves *self, gsize items, guint curves,
    GvType type, gpointer values);
