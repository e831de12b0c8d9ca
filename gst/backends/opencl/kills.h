/* Work that the kernel driver kills on an Intel GPU.
 *
 * Intel's events only compare counters, and each command is killed by itself.
 * So once a later command has run, nothing tells a killed one from one that
 * finished, not even a mark written after it. What is left is to give up on
 * work before it is old enough to be killed. */
#pragma once

#include "backends/opencl/session.h"

/* Whether the oldest unfinished work may be killed before the next poll. */
gboolean gv_cl_is_overdue (
    const GvSession *session, const GvClPending *work, gint64 now);
/* Intel's driver looks for a hang only while it waits. A callback makes it wait
 * in a thread of its own, and end the event with an error if it finds one. */
void gv_cl_look_for_hang (const GvSession *session, cl_event event);
gboolean gv_cl_probe (GvSession *session, GError **error);
