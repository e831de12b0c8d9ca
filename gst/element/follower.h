/* Has audio follow its numbers from sample to sample: pN that are driven, and
 * changes that `ramp` fades. While any moves, a variant of the plan in force
 * runs in its place. For the streaming thread, which holds no lock. */
#pragma once

#include "element/setup.h"

typedef struct GstGpuvecFollower GstGpuvecFollower;

/* All are borrowed. */
GstGpuvecFollower *gst_gpuvec_follower_new (
    GstElement *element, GstGpuvecSetup *setup, GstGpuvecRunner *runner);
/* It must be stopped. */
void gst_gpuvec_follower_free (GstGpuvecFollower *self);
/* While no stream runs. */
void gst_gpuvec_follower_stop (GstGpuvecFollower *self);

/* The rest need a plan. */

/* Whether it needs no update unless a property has changed or is bound. */
gboolean gst_gpuvec_follower_is_at_rest (const GstGpuvecFollower *self);
/* Once for each input buffer, with the @controls that were sampled at @pts. */
void gst_gpuvec_follower_update (GstGpuvecFollower *self,
    const GstSegment *segment, GstClockTime pts,
    const GstGpuvecControls *controls);

/* The most that the next job may have. It ends where operands cease to fade. */
gsize gst_gpuvec_follower_max_items (GstGpuvecFollower *self);

/* Makes the runner ready for its next job, which has @items. */
gboolean gst_gpuvec_follower_prepare (
    GstGpuvecFollower *self, gsize items, GError **error);
