/* Reads the components of planar and YUV video. */
#pragma once

#include "engine/plan/build.h"

/* A stage of the step that puts the first @count components of the builder's
 * input on the luma grid. Returns its slot. */
guint gv_planes_unpack (GvBuilder *builder, guint count, gboolean interpolates);

/* Of chroma, along a side that it has half of. */
static inline gsize
gv_planes_count_samples (gsize pixels)
{
  return (pixels + 1) / 2;
}

/* A table with @count entries for a frame, and then as many for fields. */
GvArray *gv_planes_new_table (GvBuilder *builder, GvType type, gsize count);
/* The point's entry in such a table, by its coordinate on @axis. */
GvIndex gv_planes_find_entry (
    GvBuilder *builder, guint axis, gsize count, GvFields fields);
