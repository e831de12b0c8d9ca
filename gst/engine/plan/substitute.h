/* Replaces a stage's loads of a scratch slot by the ops that stored it. */
#pragma once

#include "engine/plan/stage.h"

/* A new stage that does what @reader does without reading @slot, which
 * @producer writes. To that end it may split and unroll @reader's axes. It
 * runs the producer's ops at *@n_points points of an item. NULL if the loads
 * are no linear functions of the producer's points, or if the ops, variables or
 * loops would be too many. */
GvStage *gv_stage_substitute (const GvStage *reader, const GvStage *producer,
    guint slot, gsize *n_points);
