/* The streaming half of an element: it owns the program, runs buffers through
 * it, hands them on at once, and bounds the jobs in flight.
 *
 * It has no lock. Unless they say otherwise, functions are for the one thread
 * that makes the output, or for any while that is stopped. Those that give a
 * flow return post their failures. */
#pragma once

#include "stream/import/importer.h"
#include "stream/reporter.h"
#include "stream/timeline.h"
#include "tensors/buffer.h"

#define GST_GPUVEC_MAX_IN_FLIGHT 256

typedef struct GstGpuvecRunner GstGpuvecRunner;

/* Both are borrowed. */
GstGpuvecRunner *gst_gpuvec_runner_new (
    GstElement *element, GstGpuvecReporter *reporter);
/* It must be stopped. */
void gst_gpuvec_runner_free (GstGpuvecRunner *self);

/* Keeps a reference to @counters until the stop. */
void gst_gpuvec_runner_start (GstGpuvecRunner *self, GvCounters *counters);
void gst_gpuvec_runner_stop (GstGpuvecRunner *self);

/* Compiles @plan and runs it from now on, or changes nothing. @allocator is
 * referenced. It and @zero_copy must be the same from a start to the stop. */
gboolean gst_gpuvec_runner_load (GstGpuvecRunner *self, GvPlan *plan,
    GstGpuvecAllocator *allocator, guint max_in_flight,
    GstGpuvecZeroCopy zero_copy, GError **error);

/* The same with a @program that stays the caller's, as does its state. */
void gst_gpuvec_runner_borrow (GstGpuvecRunner *self, GvProgram *program,
    GstGpuvecAllocator *allocator, guint max_in_flight,
    GstGpuvecZeroCopy zero_copy);
/* After that, borrows another. Its job may be @for_same_buffer as the last. */
void gst_gpuvec_runner_turn_to (
    GstGpuvecRunner *self, GvProgram *program, gboolean for_same_buffer);

/* Of the output's caps. */
void gst_gpuvec_runner_set_form (GstGpuvecRunner *self, GstGpuvecForm form);
/* Any thread. */
GstGpuvecForm gst_gpuvec_runner_form (const GstGpuvecRunner *self);

/* Borrowed until the next load; NULL before the first. */
const GvPlan *gst_gpuvec_runner_plan (const GstGpuvecRunner *self);

/* Waits for all jobs. Not OK if any result is lost or an error was posted. */
GstFlowReturn gst_gpuvec_runner_drain (GstGpuvecRunner *self);

/* Any thread. What the chain remembers of earlier items is forgotten before the
 * next job. That also follows from a flush, and from a load that changes what
 * it remembers. */
void gst_gpuvec_runner_restart (GstGpuvecRunner *self);

/* The input's run of items ends here, which may leave a backlog. */
void gst_gpuvec_runner_end (GstGpuvecRunner *self);
/* Whether frames wait for jobs without input, which come before any other. */
gboolean gst_gpuvec_runner_has_backlog (GstGpuvecRunner *self);
/* Borrowed. Any thread. */
GstGpuvecTimeline *gst_gpuvec_runner_timeline (const GstGpuvecRunner *self);

/* Any thread. While it is set, no wait for the device lasts. */
void gst_gpuvec_runner_set_flushing (GstGpuvecRunner *self, gboolean flushing);
gboolean gst_gpuvec_runner_is_flushing (const GstGpuvecRunner *self);
/* Any thread. It rises at each start and at the end of each flush. */
guint gst_gpuvec_runner_count_flushes (const GstGpuvecRunner *self);

/* The rest need a loaded plan. */

/* Its members are good until the stop. */
GstGpuvecSupply gst_gpuvec_runner_supply (const GstGpuvecRunner *self);
gsize gst_gpuvec_runner_max_items (const GstGpuvecRunner *self);

/* Of a plan with a frame step, after the latest job. */
GvProgress gst_gpuvec_runner_progress (const GstGpuvecRunner *self);

/* Input 0 has a gap here, which restarts audio and vectors. */
void gst_gpuvec_runner_note_discont (GstGpuvecRunner *self);

/* The values of pN for the jobs to come. */
void gst_gpuvec_runner_set_params (
    GstGpuvecRunner *self, const gdouble params[GV_N_PARAMS]);
const gdouble *gst_gpuvec_runner_params (const GstGpuvecRunner *self);
/* Likewise, as in GvJob. */
void gst_gpuvec_runner_set_n_threads (GstGpuvecRunner *self, guint n_threads);
/* Borrows @block, which is the next job's GV_SLOT_CURVES. */
void gst_gpuvec_runner_set_curves (GstGpuvecRunner *self, GvBlock *block);
/* Takes note of downstream's answer to an allocation query. FALSE if it has to
 * be asked again, since a flush may have cut it short. */
gboolean gst_gpuvec_runner_note_allocation (
    GstGpuvecRunner *self, GstQuery *query);

/* Starts the chain on @items; the rest is as for gst_gpuvec_job_submit(). */
GstFlowReturn gst_gpuvec_runner_run (GstGpuvecRunner *self,
    GstGpuvecSlice inputs[GV_MAX_INPUTS], gsize items, gboolean may_overwrite,
    GstBuffer **output);
