/* What is the same in every line of a stage, worked out before the first job:
 * values, and the places of a load's elements. */
#pragma once

#include "backends/cpu/value.h"

typedef struct {
  gint64 least; /* the offset that the others count from, in bytes */
  GvPicks picks;
  /* These columns lie side by side. */
  gsize straight_first, straight_end;
} GvColumns;

/* Many loads go the same way, and share their tables. */
typedef GHashTable GvColumnCache;

GvColumnCache *gv_column_cache_new (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvColumnCache, g_hash_table_unref)

/* The known op @index, as an array that is filled now. */
GvTileValue gv_columns_write_out (GvLowering *lowering, guint index);

/* Of a load's elements, for @tap. Only what changes along a line counts. The
 * tables are the arena's. */
GvColumns gv_columns_find (const GvLowering *lowering, GvColumnCache *cache,
    const GvOp *load, guint tap);
/* The same for two loads that take turns, and start alike. Their windows widen
 * each element to 16 bits. */
GvColumns gv_columns_find_pairs (const GvLowering *lowering,
    GvColumnCache *cache, const GvOp *const loads[2]);
