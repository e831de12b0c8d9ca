/* The rows of an intermediate that were last asked for. A missing one is
 * computed then and there. */
#pragma once

#include "backends/cpu/sweep.h"

typedef struct GvRows GvRows;

/* @sweep has @points in all, and stores to @view, whose memory has room for the
 * slot's kept rows. All three outlive the result. */
GvRows *gv_rows_new (
    const GvSlot *slot, GvView *view, GvSweep *sweep, gsize points);
void gv_rows_free (GvRows *self);

/* Before each batch of items. */
void gv_rows_forget (GvRows *self);
/* It stays there until as many others as are kept have been fetched. */
guint8 *gv_rows_fetch (GvRows *self, gsize row);
