#include "engine/generator/geometry.h"

/* One work-item adds up all spans of a result. */
#define MAX_SPANS 256
/* Spans are cut this much finer than a tiling's @split_above, so that they come
 * out even. Each such step is a whole number of a kernel's own. */
#define MIN_STEPS 8
/* A tile would be mostly empty, and one work-item can hold all their sums. */
#define FEW_ROWS 4
/* From here on, tiles or strips beat teams. */
#define MANY_VECTORS 9
#define STRIP_ROWS 32
/* Strips need a second copy of the matrix. */
#define MAX_STRIPS_BYTES (64 << 20)
#define MIN_GROUPS_PER_PIECE 4

static gboolean
is_cpu (const GvDeviceInfo *info)
{
  return info->type == GV_DEVICE_CPU;
}

/* An Intel EU thread has 4 KiB of registers for 8 to 32 work-items, so 64 words
 * each at the usual 16. Other integrated GPUs have no more. */
static gboolean
has_few_registers (const GvDeviceInfo *info)
{
  return info->unified || info->vendor_id == GV_VENDOR_INTEL;
}

/* The work-items that fill the device. An EU runs 7 threads of 16; other
 * vendors count much larger compute units. */
static gsize
capacity (const GvDeviceInfo *info)
{
  const gsize units = MAX (info->limits.compute_units, 1);

  return units * (info->vendor_id == GV_VENDOR_INTEL ? 112 : 1024);
}

/* 39 ms at an N100's peak. Linux cancels a submission to an Intel GPU after
 * 20 s, and a desktop that shares the GPU stutters long before that. */
guint64
gv_geometry_piece_cost (const GvDeviceInfo *info)
{
  return (guint64) capacity (info) << 21;
}

static guint
power_below (gsize n)
{
  return 1U << (g_bit_storage (CLAMP (n, 1, G_MAXINT)) - 1);
}

static guint
power_above (gsize n)
{
  return power_below (2 * n - 1);
}

static guint
group_up_to (const GvDeviceInfo *info, gsize wanted)
{
  return power_below (MIN (info->limits.max_group_size, wanted));
}

guint
gv_geometry_group (const GvDeviceInfo *info)
{
  return group_up_to (
      info, is_cpu (info) || has_few_registers (info) ? 256 : 512);
}

guint
gv_geometry_run_elements (const GvDeviceInfo *info)
{
  if (is_cpu (info))
    return 0;
  return has_few_registers (info) ? 16 : 24;
}

/* More slows the compiler and gains nothing, or makes the kernel spill. */
guint
gv_geometry_run_cost (const GvDeviceInfo *info)
{
  return has_few_registers (info) ? 384 : 768;
}

/* On the H100, rows stay in the cache for a second look only if each work-item
 * has few terms. Elsewhere barriers are taken to cost more. */
static gsize
count_lanes (const GvDeviceInfo *info, const GvFold *fold)
{
  const gsize terms = fold->span * fold->inner;
  const gsize each = is_cpu (info) || has_few_registers (info) ? 16 : 4;

  if (gv_fold_has_whole_rows (fold))
    return MIN (
        power_above (gv_divide_up (terms, each)), terms > 1024 ? 256 : 128);
  if (gv_fold_n_parts (fold) >= capacity (info) && fold->span <= 32)
    return 1;
  /* Each lane's neighbours in the other teams must cover a cache line. */
  return MIN (power_above (gv_divide_up (fold->span, 4)), 16);
}

GvTeams
gv_geometry_teams (const GvDeviceInfo *info, const GvFold *fold,
    gsize team_bytes, gsize lane_bytes)
{
  const guint lanes = group_up_to (info, count_lanes (info, fold));
  const guint group =
      group_up_to (info, gv_fold_has_whole_rows (fold) ? 128 : 256);
  /* Half leaves room for a second group, and for padding. */
  const gsize fit =
      info->limits.local_memory / 2 / (team_bytes + lanes * lane_bytes);

  return (GvTeams){power_below (MIN (group / lanes, fit)), lanes};
}

/* A lane that has just two small grains would wait for memory twice. */
guint
gv_geometry_grains (const GvDeviceInfo *info, const GvFold *fold, guint lanes)
{
  if (is_cpu (info) || has_few_registers (info) || gv_fold_ranks (fold) ||
      !gv_fold_has_whole_rows (fold) || fold->grain > 4)
    return 1;

  const gsize terms = gv_fold_longest_span (fold) * fold->inner;
  return gv_divide_up (terms, fold->grain * lanes) == 2 ? 2 : 1;
}

static GvTiling
blocks (const GvDeviceInfo *info, gsize rows, gsize columns, guint vectors)
{
  GvTiling tiling = {GV_TILING_BLOCKS, .min_vectors = vectors, .group = 1,
      .item_rows = MIN (power_below (rows), 4), .item_vectors = vectors,
      .enough_groups = info->limits.compute_units, .split_above = 1 << 16};
  /* A task's lines should stay in a core's second-level cache. */
  const guint lines = power_below (CLAMP ((1 << 16) / columns, 4, 256));

  tiling.tile_rows = lines;
  tiling.tile_vectors = vectors == 1 ? 1 : lines / 4 * vectors;
  return tiling;
}

/* Memory runs at full speed only with many loads in flight: from many
 * work-items if the matrix has enough for them, and then several from each. */
static GvTiling
reduce (const GvDeviceInfo *info, gsize rows, gsize columns, guint vectors)
{
  GvTiling tiling = {GV_TILING_REDUCE, .min_vectors = MIN (vectors, 2),
      .item_vectors = vectors};
  const gboolean roomy = !has_few_registers (info);
  const gsize quads = gv_divide_up (columns, 4);
  const gsize wanted = 2 * capacity (info);
  guint lanes = power_above (gv_divide_up (quads, 4));

  if (vectors > 1 || rows <= FEW_ROWS) {
    tiling.lanes = group_up_to (info, MIN (lanes, 256));
    tiling.item_rows = MIN (power_above (rows), roomy || vectors == 1 ? 4 : 2);
  } else {
    lanes = MAX (MIN (lanes, 512), MIN (power_above (quads), wanted / rows));
    tiling.lanes = group_up_to (info, MIN (lanes, roomy ? 1024 : 256));
    tiling.item_rows =
        power_below (MIN (rows * tiling.lanes / wanted, quads > 256 ? 2 : 4));
  }
  tiling.group = MAX (tiling.lanes, group_up_to (info, 256));
  tiling.depth = vectors > 1 ? 1 : MIN ((roomy ? 8 : 4) / tiling.item_rows, 4);
  tiling.enough_groups = wanted / tiling.group;
  tiling.split_above = (gsize) 32 * tiling.lanes;
  return tiling;
}

static gsize
local_memory (const GvTiling *tiling)
{
  return 2 * sizeof (gfloat) * tiling->depth *
      (tiling->tile_rows + tiling->tile_vectors + 8);
}

/* Tiles of up to 64 rows, and as many vectors as make @group work-items. */
static GvTiling
tiles (const GvDeviceInfo *info, gsize rows, guint group, guint item_vectors)
{
  const guint item_rows = 4;
  GvTiling tiling = {GV_TILING_TILES, .group = group_up_to (info, group),
      .item_rows = item_rows, .item_vectors = item_vectors, .depth = 16,
      .split_above = 128};

  tiling.tile_rows = CLAMP (power_above (rows), 2 * item_rows, 64);
  tiling.tile_vectors =
      tiling.group / (tiling.tile_rows / item_rows) * item_vectors;
  /* The columns on their way to local memory wait in registers. */
  if (has_few_registers (info) || tiling.tile_rows + tiling.tile_vectors > 192)
    tiling.depth = 8;
  while (
      local_memory (&tiling) > info->limits.local_memory && tiling.group > 32) {
    tiling.group /= 2;
    tiling.tile_vectors /= 2;
  }
  tiling.unrolled_depth = has_few_registers (info) ? 2 : tiling.depth;
  /* Work-items with many sums hide latency without many neighbours. */
  tiling.enough_groups = MAX (capacity (info) * 8 / item_rows / item_vectors,
                             capacity (info) / 4) /
      tiling.group;
  return tiling;
}

/* Larger tiles load less for their arithmetic, but they need enough work. These
 * take over where split columns can fill the device. */
static GvTiling
medium_tiles (const GvDeviceInfo *info, gsize rows, gsize columns)
{
  GvTiling tiling = tiles (info, rows, 256, 8);
  const gsize groups = gv_divide_up (rows, tiling.tile_rows) *
      gv_divide_up (columns, tiling.split_above);
  const gsize down = MAX (tiling.enough_groups / groups, 1);

  tiling.min_vectors = down * tiling.tile_vectors - tiling.tile_vectors / 4;
  return tiling;
}

/* These take over where they fill it @rounds times. */
static GvTiling
large_tiles (const GvDeviceInfo *info, gsize rows, gsize columns,
    guint tile_rows, guint rounds)
{
  GvTiling tiling = {GV_TILING_LARGE_TILES, .group = 2 * tile_rows,
      .tile_rows = tile_rows, .tile_vectors = 128,
      .depth = columns % 4 == 0 ? 8 : 16, .split_above = 128};

  tiling.enough_groups = capacity (info) / 4 / tiling.group;
  tiling.min_vectors = tiling.tile_vectors *
      gv_divide_up (
          rounds * tiling.enough_groups, gv_divide_up (rows, tile_rows));
  return tiling;
}

static GvTiling
strips (const GvDeviceInfo *info)
{
  return (GvTiling){GV_TILING_STRIPS, .min_vectors = MANY_VECTORS, .group = 16,
      .tile_rows = STRIP_ROWS, .tile_vectors = 16,
      .enough_groups = capacity (info) / 16, .split_above = 128};
}

/* Any input but f32 would be converted one element at a time. */
static gboolean
suits_strips (const GvDeviceInfo *info, gsize rows, gsize columns, GvType input)
{
  return info->vendor_id == GV_VENDOR_INTEL && input == GV_TYPE_F32 &&
      rows > STRIP_ROWS / 2 &&
      rows * columns * sizeof (gfloat) <= MAX_STRIPS_BYTES;
}

guint
gv_geometry_tilings (const GvDeviceInfo *info, gsize rows, gsize columns,
    GvType input, GvTiling tilings[GV_MAX_TILINGS])
{
  const gboolean roomy = !has_few_registers (info);
  guint count = 0;

  if (is_cpu (info)) {
    tilings[count++] = blocks (info, rows, columns, 1);
    tilings[count++] = blocks (info, rows, columns, 3);
    return count;
  }

  tilings[count++] = reduce (info, rows, columns, 1);
  /* Each vector reads the matrix again, which only hurts outside the caches. */
  if (rows * columns >= 1 << 18)
    tilings[count++] = reduce (info, rows, columns, 4);
  if (rows <= FEW_ROWS || info->limits.max_group_size < 64)
    return count;
  if (suits_strips (info, rows, columns, input)) {
    tilings[count++] = strips (info);
    return count;
  }

  tilings[count] = tiles (info, rows, 128, roomy ? 4 : 8);
  tilings[count++].min_vectors = MANY_VECTORS;
  if (rows <= 32 || !roomy)
    return count;
  tilings[count++] = medium_tiles (info, rows, columns);
  if (info->limits.max_group_size < 256 || info->limits.local_memory < 32768)
    return count;
  /* Short rows leave too little to overlap. */
  if (columns > 64)
    tilings[count++] = large_tiles (info, rows, columns, 64, 1);
  /* The largest must not leave a ninth of their rows empty, nor the device in a
   * last round. Fetching single columns would take too many registers. */
  if (gv_divide_up (rows, 128) * 128 <= rows + rows / 8 && columns % 4 == 0)
    tilings[count++] = large_tiles (info, rows, columns, 128, 4);
  return count;
}

gsize
gv_tiling_groups (const GvTiling *tiling, gsize rows, gsize vectors)
{
  if (tiling->kind == GV_TILING_REDUCE) {
    const gsize teams = gv_divide_up (rows, tiling->item_rows) *
        gv_divide_up (vectors, tiling->item_vectors);

    return gv_divide_up (teams, tiling->group / tiling->lanes);
  }
  return gv_divide_up (rows, tiling->tile_rows) *
      gv_divide_up (vectors, tiling->tile_vectors);
}

gsize
gv_tiling_sums (const GvTiling *tiling)
{
  if (tiling->kind == GV_TILING_REDUCE)
    return (gsize) tiling->group / tiling->lanes * tiling->item_rows *
        tiling->item_vectors;
  return (gsize) tiling->tile_rows * tiling->tile_vectors;
}

guint64
gv_tiling_column_cost (const GvTiling *tiling)
{
  const gsize loads = tiling->kind == GV_TILING_REDUCE
      ? tiling->group / tiling->lanes *
          (tiling->item_rows + tiling->item_vectors)
      : tiling->tile_rows + tiling->tile_vectors;

  return gv_tiling_sums (tiling) + loads * sizeof (gfloat) * GV_BYTE_COST;
}

gsize
gv_tiling_span (const GvTiling *tiling, const GvDeviceInfo *info, gsize columns,
    gsize groups)
{
  const gsize step = tiling->split_above / MIN_STEPS;
  const gsize spans = CLAMP (tiling->enough_groups / groups, 1,
      MIN (gv_divide_up (columns, tiling->split_above), MAX_SPANS));
  const gsize steps = gv_divide_up (columns, spans * step);
  /* A work-group cannot be cut, and runs on a small part of a GPU. */
  const guint64 most_steps = is_cpu (info) ? steps
                                           : gv_geometry_piece_cost (info) /
          MIN_GROUPS_PER_PIECE / gv_tiling_column_cost (tiling) / step;

  return MIN (steps, MAX (most_steps, MIN_STEPS)) * step;
}
