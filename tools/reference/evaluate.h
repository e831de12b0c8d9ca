/* The reference: runs a chain one element at a time, from the manual's rules.
 */
#pragma once

#include "chain.h"

typedef struct {
  RefStream stream;
  gsize items;
  RefRange *ranges; /* the items, tightly packed */
} RefValues;

/* What the valid chain @steps may give for @items items of @input. The caller
 * frees the ranges with g_free (). */
RefValues ref_evaluate (const RefStream *stream, const RefNumber *input,
    gsize items, const RefStep *steps, guint n_steps, gboolean wrap,
    const RefDevice *device);
