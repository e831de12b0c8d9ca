/* A user's kernel: its own unit, and one launch without bounds. */
#pragma once

#include "engine/generator/routine.h"

gboolean gv_user_write (GvRoutine *routine, GError **error);
/* The launch for a job of @items, as yet without its code. */
gboolean gv_user_grid (
    const GvRoutine *routine, gsize items, GvCommand *launch, GError **error);
/* Rewords the error from building it. */
void gv_user_explain (const GvRoutine *routine, GError **error);
