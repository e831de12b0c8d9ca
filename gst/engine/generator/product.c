/* Stages with a large matrix: a kernel for each range of vector counts. */
#include "engine/generator/operand.h"
#include "engine/generator/sources.h"

/* A tile's work-item repeats the steps after the product for each of up to 64
 * results. Longer ones get a launch of their own. */
#define MAX_FUSED_COST 11

static const struct {
  const gchar *name, *source;
} kinds[] = {
    [GV_TILING_REDUCE] = {"product_reduce", gv_product_reduce_cl},
    [GV_TILING_TILES] = {"product_tiles", gv_product_tiles_cl},
    [GV_TILING_BLOCKS] = {"product_blocks", gv_product_blocks_cl},
};

static gsize
vectors_per_item (const GvStage *stage)
{
  return gv_layout_elements (&stage->input.layout) / stage->product->columns;
}

static guint
choose_tiling (const GvRoutine *routine, gsize vectors)
{
  guint index = routine->product.n_tilings - 1;

  while (index > 0 && routine->product.tilings[index].min_vectors > vectors)
    index--;
  return index;
}

typedef struct {
  guint tiling;
  gsize vectors, groups, span, spans;
  gsize sums_size; /* 0 if the product's kernel stores the results itself */
} Grid;

static Grid
find_grid (const GvRoutine *routine, gsize items)
{
  const GvProduct *product = routine->stage->product;
  Grid grid = {.vectors = items * vectors_per_item (routine->stage)};
  const GvTiling *tiling;

  grid.tiling = choose_tiling (routine, grid.vectors);
  tiling = &routine->product.tilings[grid.tiling];
  grid.groups = gv_tiling_groups (tiling, product->rows, grid.vectors);
  grid.span =
      gv_tiling_span (tiling, routine->info, product->columns, grid.groups);
  grid.spans = gv_divide_up (product->columns, grid.span);
  if (grid.spans > 1 || !routine->product.fused)
    grid.sums_size =
        grid.spans * grid.vectors * product->rows * sizeof (gfloat);
  return grid;
}

static gboolean
add_launch (GvRoutine *routine, GvBatch *batch, const Grid *grid, GvBlock *sums,
    GvCommand command, guint64 group_cost, GError **error)
{
  if (!gv_routine_bind (routine, batch, error))
    return FALSE;
  gv_batch_add_block (batch, sums, TRUE);
  gv_batch_add_count (batch, grid->vectors);
  gv_batch_add_count (batch, grid->span);
  gv_batch_add_count (batch, grid->sums_size > 0);
  command.code = routine->code;
  command.dims = 2;
  gv_batch_launch_in_parts (batch, &command, group_cost);
  return TRUE;
}

static gboolean
launch (GvRoutine *routine, GvBatch *batch, GError **error)
{
  const Grid grid = find_grid (routine, gv_batch_job (batch)->items);
  const guint slot = routine->stage->input.slot;
  const gsize results = grid.vectors * routine->stage->product->rows;
  const GvTiling *tiling = &routine->product.tilings[grid.tiling];
  const guint64 result_cost = routine->product.result_cost;
  gsize group = tiling->group;
  GvBlock *sums = gv_batch_scratch (
      batch, &routine->scratch, MAX (grid.sums_size, 1), error);

  if (!sums)
    return FALSE;
  if (!gv_routine_view_is_aligned (routine, batch, slot) &&
      !gv_batch_rebase (batch, slot, error))
    return FALSE;
  if (!add_launch (routine, batch, &grid, sums,
          (GvCommand){.kernel = grid.tiling,
              .global = {grid.groups * group, grid.spans, 1},
              .local = {group, 1, 1}},
          MIN (grid.span, routine->stage->product->columns) *
                  gv_tiling_column_cost (tiling) +
              gv_tiling_sums (tiling) * result_cost,
          error))
    return FALSE;
  if (grid.sums_size == 0)
    return TRUE;

  group = gv_geometry_group (routine->info);
  return add_launch (routine, batch, &grid, sums,
      (GvCommand){.kernel = routine->product.n_tilings,
          .global = {gv_divide_up (results, group) * group, 1, 1},
          .local = {group, 1, 1}},
      group * (grid.spans * sizeof (gfloat) * GV_BYTE_COST + result_cost),
      error);
}

static void
write_tiling (GvRoutine *routine, guint index)
{
  const GvTiling *tiling = &routine->product.tilings[index];
  const struct {
    const gchar *name;
    guint value;
  } sizes[] = {{"GROUP", tiling->group}, {"LANES", tiling->lanes},
      {"TILE_ROWS", tiling->tile_rows}, {"TILE_VECTORS", tiling->tile_vectors},
      {"ITEM_ROWS", tiling->item_rows}, {"ITEM_VECTORS", tiling->item_vectors},
      {"DEPTH", tiling->depth}, {"UNROLLED_DEPTH", tiling->unrolled_depth}};

  routine->kernels[index] =
      gv_routine_format (routine, "%s%u", kinds[tiling->kind].name, index);
  g_string_append_printf (
      routine->text, "\n#define NAME %s\n", routine->kernels[index]);
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    gv_routine_define (routine, sizes[i].name, sizes[i].value);
  g_string_append_printf (
      routine->text, "\n%s\n#undef NAME\n", kinds[tiling->kind].source);
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    g_string_append_printf (routine->text, "#undef %s\n", sizes[i].name);
}

static void
define_port (GvRoutine *routine, const gchar *name, const GvPort *port)
{
  g_string_append_printf (routine->text,
      "#define %s (%s)\n#define %s_TYPE %s\n#define %s_IS_HALF %d\n", name,
      gv_routine_port (routine, port), name,
      gv_types[port->layout.type].opencl_name, name,
      port->layout.type == GV_TYPE_F16);
}

static void
choose_kernels (GvRoutine *routine)
{
  const GvStage *stage = routine->stage;
  const guint64 ops = gv_ops_cost (stage->after, routine->info);
  GvTiling *tilings = routine->product.tilings;

  routine->product.fused = ops <= MAX_FUSED_COST;
  routine->product.result_cost =
      ops * GV_OP_COST + sizeof (gdouble) * GV_BYTE_COST;
  routine->product.n_tilings = gv_geometry_tilings (
      routine->info, stage->product->rows, stage->product->columns, tilings);
  /* Every job of frames has the same number of vectors. */
  if (gv_layout_is_framed (&routine->plan->inputs[0])) {
    tilings[0] = tilings[choose_tiling (routine, vectors_per_item (stage))];
    routine->product.n_tilings = 1;
  }
  if (stage->product->columns % 4 == 0 && tilings[0].kind != GV_TILING_BLOCKS) {
    routine->alignment[stage->input.slot] =
        4 * gv_types[stage->input.layout.type].size;
  }
}

static gboolean
may_need_finish (const GvRoutine *routine)
{
  for (guint i = 0; i < routine->product.n_tilings; i++) {
    if (routine->stage->product->columns > routine->product.tilings[i].min_span)
      return TRUE;
  }
  return !routine->product.fused;
}

gboolean
gv_product_write (GvRoutine *routine, GError **error)
{
  const GvStage *stage = routine->stage;
  const GvType type = stage->output.layout.type;
  const gchar *matrix = gv_routine_constant (
      routine, gv_constant_new_array (stage->product->matrix, NULL));
  const gchar *result;
  g_auto (GvBody) body;

  gv_routine_port (routine, &stage->input);
  gv_routine_port (routine, &stage->output);
  gv_body_init (&body, routine, 1, 1, FALSE);
  result = gv_body_convert (&body, gv_body_finish_product (&body, "sum"), type);
  if (body.error) {
    g_propagate_error (error, g_steal_pointer (&body.error));
    return FALSE;
  }

  routine->launch = launch;
  choose_kernels (routine);
  gv_routine_write_head (routine, FALSE);
  gv_routine_define (routine, "ROWS", stage->product->rows);
  gv_routine_define (routine, "COLUMNS", stage->product->columns);
  gv_routine_define (routine, "FUSED", routine->product.fused);
  define_port (routine, "INPUT", &stage->input);
  define_port (routine, "OUTPUT", &stage->output);
  g_string_append_printf (routine->text,
      "#define MATRIX %s\n#define STORE store_%s\n\n"
      "INLINE %s\nfinish (PARAMETERS, uint unit, float sum)\n{\n"
      "  const uint u = 0, c = 0;\n%s  return %s;\n}\n\n%s",
      matrix, gv_types[type].name,
      type == GV_TYPE_F16 ? "float" : gv_types[type].opencl_name,
      body.code->str, result, gv_product_cl);

  for (guint i = 0; i < routine->product.n_tilings; i++)
    write_tiling (routine, i);
  if (may_need_finish (routine)) {
    routine->kernels[routine->product.n_tilings] = "product_finish";
    gv_routine_define (routine, "GROUP", gv_geometry_group (routine->info));
    g_string_append_printf (routine->text, "\n%s", gv_product_finish_cl);
  }
  return TRUE;
}
