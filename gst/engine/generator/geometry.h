/* How work is cut up for a device: from its kind and limits, and the shape. */
#pragma once

#include "engine/backend.h"

#define GV_MAX_TILINGS 6

static inline gsize
gv_divide_up (gsize a, gsize b)
{
  return (a + b - 1) / b;
}

/* The largest power of two up to @limit that divides @n. */
static inline gsize
gv_power_dividing (gsize n, gsize limit)
{
  return MIN (n & -n, limit);
}

/* Work-items in a group of an element-wise kernel. */
guint gv_geometry_group (const GvDeviceInfo *info);
/* The most elements that its work-items should hold at once; 0 if the device
 * does better when it makes vectors of work-items itself. */
guint gv_geometry_run_elements (const GvDeviceInfo *info);
/* How much code they may unroll, as gv_stage_cost () counts it. */
guint gv_geometry_run_cost (const GvDeviceInfo *info);

/* A cost is a generous guess of a time, counted in multiply-adds. */
#define GV_BYTE_COST 8 /* of a byte that is read or written */
#define GV_OP_COST 8 /* of an addition in a chain, with its conversions */
/* What one submission may cost. */
guint64 gv_geometry_piece_cost (const GvDeviceInfo *info);

/* A work-group of a fold. */
typedef struct {
  guint count, lanes; /* teams, and the work-items of each */
} GvTeams;

/* The lanes follow from the fold's shape and the device alone. The kernel needs
 * so many bytes of local memory for each team, and for each lane. */
GvTeams gv_geometry_teams (const GvDeviceInfo *info, const GvFold *fold,
    gsize team_bytes, gsize lane_bytes);
/* How many grains each of @lanes should load together. */
guint gv_geometry_grains (
    const GvDeviceInfo *info, const GvFold *fold, guint lanes);

typedef enum {
  GV_TILING_REDUCE,
  GV_TILING_TILES,
  GV_TILING_LARGE_TILES,
  GV_TILING_STRIPS,
  GV_TILING_BLOCKS,
} GvTilingKind;

/* One kernel for a matrix product. Its file in kernels/ explains the sizes. */
typedef struct {
  GvTilingKind kind;
  gsize min_vectors;
  guint group, lanes;
  guint tile_rows, tile_vectors;
  guint item_rows, item_vectors;
  guint depth, unrolled_depth;
  gsize enough_groups; /* with fewer, it splits the columns */
  gsize split_above; /* it makes at most one span for so many columns */
} GvTiling;

/* Fills @tilings and returns how many. A job takes the last that it has enough
 * vectors for, and the first needs 1. */
guint gv_geometry_tilings (const GvDeviceInfo *info, gsize rows, gsize columns,
    GvType input, GvTiling tilings[GV_MAX_TILINGS]);

/* The work-groups for each span of columns, and the length of a span. */
gsize gv_tiling_groups (const GvTiling *tiling, gsize rows, gsize vectors);
gsize gv_tiling_span (const GvTiling *tiling, const GvDeviceInfo *info,
    gsize columns, gsize groups);
/* A work-group's sums, and what it costs to add one column to them. */
gsize gv_tiling_sums (const GvTiling *tiling);
guint64 gv_tiling_column_cost (const GvTiling *tiling);
