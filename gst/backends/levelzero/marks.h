/* Events that prove that a work has run. A fence cannot: Intel's driver only
 * compares counters, so any later work satisfies the fence of one that the
 * kernel driver has killed. An event is written by its own command alone. */
#pragma once

#include "backends/levelzero/session.h"

/* Starts as zeros. The events are recycled from one work to the next. */
struct GvZeMarks {
  GArray *events;
  guint used; /* by commands; raise it once one has taken the next event */
};

/* An event that is not signalled, or NULL. */
ze_event_handle_t gv_ze_marks_next (
    GvZeMarks *marks, GvZeSession *session, GError **error);
ze_event_handle_t gv_ze_marks_last (const GvZeMarks *marks);
/* For a work that the device has left behind: fails unless all of it ran. */
gboolean gv_ze_marks_check (const GvZeMarks *marks, GError **error);
void gv_ze_marks_clear (GvZeMarks *marks);
