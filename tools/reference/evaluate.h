/* The reference: runs a chain one element at a time, from the manual's rules.
 */
#pragma once

#include "chain.h"
#include "values.h"

/* What the valid chain @steps may give for @items items of @input. The caller
 * frees the ranges with g_free (). */
RefValues ref_evaluate (const RefStream *stream, const RefNumber *input,
    gsize items, const RefStep *steps, guint n_steps, gboolean wrap,
    const RefDevice *device);

/* The same for the fourth bytes of a video that stays video. @input has one for
 * each pixel. */
RefValues ref_evaluate_alpha (const RefStream *stream, const RefNumber *input,
    gsize items, const RefStep *steps, guint n_steps, const RefDevice *device);
