/* A user's kernel: its own unit, and launches without bounds. */
#pragma once

#include "engine/generator/routine.h"

gboolean gv_user_write (GvRoutine *routine, GError **error);
/* Each launch of a job of @items, as yet without its code. */
gboolean gv_user_grid (
    const GvRoutine *routine, gsize items, GvCommand *launch, GError **error);
/* Rewords the error from building it. */
void gv_user_explain (const GvRoutine *routine, GError **error);
