/* What a step remembers from one item to the next. A state has the shape of the
 * value before the step. */
#pragma once

#include "engine/plan/build.h"

GvNumber gv_state_has_past (const GvBuilder *builder);

/* One that reaches back by one item. */
GvState gv_state_add (GvBuilder *builder, const gchar *name, GvType type);

/* Opens a stage over that shape, and loads the builder's value. */
GvValue gv_state_open (GvBuilder *builder);
/* In such a stage: the state one item ago, or for the stream's first item
 * @otherwise. */
GvValue gv_state_load_past (
    GvBuilder *builder, const GvState *state, GvValue otherwise);
/* Where the point's element was @lateness items ago. */
GvIndex gv_state_index (
    const GvBuilder *builder, const GvState *state, GvIndex lateness);
/* Closes it. */
void gv_state_store (GvBuilder *builder, const GvState *state, GvValue value);

/* No stage is open for the rest. */

/* The state as it is now, in a tight slot. */
guint gv_state_copy (GvBuilder *builder, const GvState *state);
/* Keeps the builder's value, and sets its @prev. */
void gv_state_write_prev (GvBuilder *builder);
/* Keeps the builder's value as @type for at least @depth items, after zeros. */
GvState gv_state_keep (
    GvBuilder *builder, const gchar *name, GvType type, gsize depth);
/* Keeps it as f32 for @window, whose frames the stages from here on run on. */
GvState gv_state_open_window (GvBuilder *builder, const GvWindow *window);
