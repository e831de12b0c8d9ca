/* The memory of a plan's states, which stays on the device between jobs, and
 * how far each of its sections has come. */
#pragma once

#include "engine/runtime/block.h"

typedef struct GvHistory GvHistory;

/* Items since the stream's first. */
typedef struct {
  guint64 input, output;
} GvProgress;

/* All of these outlive the result. @most_items is by section. */
GvHistory *gv_history_new (GvDevice *device, const GvPlan *plan,
    const gsize *most_items, GvCounters *counters);
void gv_history_free (GvHistory *self);

/* The next job's first item is the stream's first. */
void gv_history_restart (GvHistory *self);
/* Goes on from where @old is, if their plans have the same inputs and states;
 * if only the same windows, with those. @old is on the same device, and
 * restarts. */
void gv_history_take_over (GvHistory *self, GvHistory *old);
/* Windows that pad may make their last frames. Any more input then restarts. */
void gv_history_end (GvHistory *self);

/* Whether whole frames wait for jobs, which must then have no input. */
gboolean gv_history_has_backlog (const GvHistory *self);
/* The items that the next job gives, if it takes @items. */
gsize gv_history_count_output (GvHistory *self, gsize items);
GvProgress gv_history_progress (const GvHistory *self);

/* Sets @job's frames, states, carries and GV_PARAM_HAS_PAST, which hold until
 * the next call. It counts on the job to run, so a failure needs a restart. */
gboolean gv_history_advance (GvHistory *self, GvJob *job, GError **error);
