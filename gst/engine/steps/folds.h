/* Writes a fold of any length: one stage, and more where it has spans. */
#pragma once

#include "engine/plan/build.h"

/* The narrowest type of terms that folds values of @type exactly. */
GvType gv_folds_term_type (GvCombine combine, GvType type);

/* Folds all of @slot, which is in pixels of @lanes. Returns the slot of the
 * results. Of @fold, the members up to @n_ranks count. */
guint gv_folds_write (GvBuilder *builder, GvFold fold, guint slot, gsize lanes);

/* The same in two halves, for a fold that does not rank. Each point of the open
 * stage makes @n_values neighbouring terms, which become @type. */
void gv_folds_open (
    GvBuilder *builder, GvFold fold, GvType type, gsize lanes, guint n_values);
guint gv_folds_finish (GvBuilder *builder, const GvValue *values, GvType type);

/* The elements of @slot, which has the shape of @fold's terms, at @places on
 * its middle axis. Those are (outer, any, inner), and so is the result. */
guint gv_folds_pick (
    GvBuilder *builder, const GvFold *fold, guint slot, guint places);
