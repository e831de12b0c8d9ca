/* The kernel of a loop stage. */
#pragma once

#include "engine/generator/routine.h"

gboolean gv_map_write (GvRoutine *routine, GError **error);

/* For kernels that have the routine's stage as a part. */

/* The points that a work-item should take at once, which divide @edges unless
 * that is 0; or 0 for no runs. */
guint gv_map_choose_run (const GvRoutine *routine, gsize edges);
guint64 gv_map_unit_cost (const GvRoutine *routine);
/* Appends to @text the function @name (PARAMETERS, @more uint unit). It runs
 * the ops at @run points with wide accesses, or if that is 0 at one in a way
 * that suits any job. */
gboolean gv_map_write_function (GvRoutine *routine, const gchar *name,
    const gchar *more, guint run, GString *text, GError **error);
