/* Keeps the plan in step with caps and properties while a stream runs. A change
 * that cannot be followed gets a warning, or waits for upstream to send other
 * caps.
 *
 * Unless they say otherwise, functions are for the one thread that makes the
 * output, which holds neither the set-up's lock nor the object lock. */
#pragma once

#include "element/follower.h"

typedef struct GstGpuvecChanges GstGpuvecChanges;

typedef enum {
  GST_GPUVEC_CHANGED_NOTHING,
  GST_GPUVEC_CHANGED_PLAN,
  GST_GPUVEC_CHANGED_OUTPUT, /* the plan, and with it the output's caps */
} GstGpuvecChanged;

/* All are borrowed. */
GstGpuvecChanges *gst_gpuvec_changes_new (GstElement *element, GstPad *srcpad,
    gboolean mixing, GstGpuvecProperties *properties,
    GstGpuvecReporter *reporter, GstGpuvecSetup *setup, GstGpuvecRunner *runner,
    GstGpuvecFollower *follower);
void gst_gpuvec_changes_free (GstGpuvecChanges *self);

/* Makes the plan for new caps. A failure is posted. */
gboolean gst_gpuvec_changes_configure (
    GstGpuvecChanges *self, const GstGpuvecInputCaps *inputs);

/* Needs a plan. Fixes the output's caps as the next element prefers, and plans
 * again if they are in another format. */
GstCaps *gst_gpuvec_changes_choose_output (
    GstGpuvecChanges *self, GError **error);

/* Once for each input buffer; needs a plan. Samples pN at its @pts, and applies
 * live changes. */
GstGpuvecChanged gst_gpuvec_changes_update (
    GstGpuvecChanges *self, const GstSegment *segment, GstClockTime pts);

/* Whether the results of that buffer are to be posted. */
gboolean gst_gpuvec_changes_wants_messages (const GstGpuvecChanges *self);

/* Any thread. The input that a change waits for, with a reference; or NULL. */
GstCaps *gst_gpuvec_changes_awaited_caps (GstGpuvecChanges *self);

/* Ends that wait with a warning. */
void gst_gpuvec_changes_give_up (GstGpuvecChanges *self);
/* Ends it silently. Also for any thread while no stream runs. */
void gst_gpuvec_changes_stop_awaiting (GstGpuvecChanges *self);
