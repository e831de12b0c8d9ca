/* What a step remembers from one item to the next. A state has the shape of the
 * value before the step. */
#pragma once

#include "engine/plan/build.h"

extern const GvNumber gv_has_past;

GvState gv_state_add (GvBuilder *builder, const gchar *name, GvType type);

/* Opens a stage over that shape, and loads the builder's value. */
GvValue gv_state_open (GvBuilder *builder);
/* In such a stage: the state one item ago, or for the stream's first item
 * @otherwise. */
GvValue gv_state_load_past (
    GvBuilder *builder, const GvState *state, GvValue otherwise);
/* Closes it. */
void gv_state_store (GvBuilder *builder, const GvState *state, GvValue value);

/* No stage is open for these two. */

/* The state as it is now, in a tight slot. */
guint gv_state_copy (GvBuilder *builder, const GvState *state);
/* Keeps the builder's value, and sets its @prev. */
void gv_state_write_prev (GvBuilder *builder);
