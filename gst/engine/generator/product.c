#include "engine/generator/product.h"

#include "engine/generator/ops.h"
#include "engine/generator/sources.h"

/* A tile's work-item repeats the ops after the product for each of up to 64
 * results. Longer ones get a launch of their own. */
#define MAX_FUSED_COST 12

static const struct {
  const gchar *name, *source;
} kinds[] = {
    [GV_TILING_REDUCE] = {"product_reduce", gv_product_reduce_cl},
    [GV_TILING_TILES] = {"product_tiles", gv_product_tiles_cl},
    [GV_TILING_LARGE_TILES] = {"product_large_tiles",
        gv_product_large_tiles_cl},
    [GV_TILING_STRIPS] = {"product_strips", gv_product_strips_cl},
    [GV_TILING_BLOCKS] = {"product_blocks", gv_product_blocks_cl},
};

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
define_slot (GvRoutine *routine, const gchar *name, guint slot)
{
  const GvType type = gv_plan_slot (routine->plan, slot)->type;

  g_string_append_printf (routine->text,
      "#define %s (%s)\n#define %s_TYPE %s\n#define %s_IS_HALF %d\n", name,
      gv_routine_slot (routine, slot), name, gv_types[type].opencl_name, name,
      type == GV_TYPE_F16);
}

static void
choose_kernels (GvRoutine *routine)
{
  const GvStage *stage = routine->stage;
  const guint input = gv_stage_source (stage, 0);
  const GvType type = gv_plan_slot (routine->plan, input)->type;
  const guint64 ops = gv_ops_cost (routine);
  GvTiling *tilings = routine->product.tilings;

  routine->product.fused = ops <= MAX_FUSED_COST;
  routine->product.result_cost =
      ops * GV_OP_COST + sizeof (gdouble) * GV_BYTE_COST;
  routine->product.n_tilings = gv_geometry_tilings (
      &routine->info, stage->rows, stage->columns, type, tilings);
  /* Every job of frames has the same number of vectors. */
  if (gv_plan_is_framed (routine->plan, stage->section)) {
    tilings[0] = tilings[gv_routine_tiling (
        routine, gv_grid_points (&stage->grid) / stage->rows)];
    routine->product.n_tilings = 1;
  }
  if (stage->columns % 4 == 0 && tilings[0].kind != GV_TILING_BLOCKS)
    gv_routine_align (routine, input, 4 * gv_types[type].size);
}

/* Strips of @height rows, each transposed. Zeros fill the last. */
static GvArray *
cut_into_strips (
    const GvStage *stage, const GvArray *matrix, gsize height, GError **error)
{
  const gsize shape[] = {
      gv_divide_up (stage->rows, height), stage->columns, height};
  GvArray *strips = gv_array_new (GV_TYPE_F32, 3, shape, error);
  const gfloat *from = matrix->data;

  if (!strips)
    return NULL;

  gfloat *to = strips->data;
  for (gsize first = 0; first < stage->rows; first += height) {
    for (gsize column = 0; column < stage->columns; column++) {
      for (gsize row = first; row < first + height; row++)
        *to++ = row < stage->rows ? from[row * stage->columns + column] : 0;
    }
  }
  return strips;
}

static const gchar *
add_matrix (GvRoutine *routine, GvArray *matrix)
{
  return gv_routine_constant (routine, gv_constant_new_array (matrix, NULL));
}

/* Adds the forms of the matrix that the kernels read, and returns the macros
 * that name them. */
static const gchar *
bind_matrix (GvRoutine *routine, GError **error)
{
  const GvTiling *last =
      &routine->product.tilings[routine->product.n_tilings - 1];
  GvArray *matrix =
      gv_plan_slot (routine->plan, gv_stage_source (routine->stage, 1))->values;
  const gchar *plain = routine->product.tilings[0].kind == GV_TILING_STRIPS
      ? ""
      : gv_routine_format (
            routine, "#define MATRIX %s\n", add_matrix (routine, matrix));

  if (last->kind != GV_TILING_STRIPS)
    return plain;

  g_autoptr (GvArray) strips =
      cut_into_strips (routine->stage, matrix, last->tile_rows, error);
  return strips ? gv_routine_format (routine, "%s#define STRIPS %s\n", plain,
                      add_matrix (routine, strips))
                : NULL;
}

static gboolean
may_need_finish (const GvRoutine *routine)
{
  for (guint i = 0; i < routine->product.n_tilings; i++) {
    if (routine->stage->columns > routine->product.tilings[i].split_above)
      return TRUE;
  }
  return !routine->product.fused;
}

gboolean
gv_product_write (GvRoutine *routine, GError **error)
{
  const GvStage *stage = routine->stage;
  const GvOp *store = gv_stage_last_store (stage);
  g_auto (GvBody) body = gv_body_new (routine, 1, FALSE);

  gv_routine_slot (routine, gv_stage_source (stage, 0));
  gv_routine_slot (routine, store->slot);
  for (guint i = 0; i + 1 < stage->ops->len; i++)
    gv_ops_write (&body, i);
  if (body.error) {
    g_propagate_error (error, g_steal_pointer (&body.error));
    return FALSE;
  }

  choose_kernels (routine);

  const gchar *matrices = bind_matrix (routine, error);
  if (!matrices)
    return FALSE;
  gv_routine_write_head (routine, FALSE);
  gv_routine_define (routine, "ROWS", stage->rows);
  gv_routine_define (routine, "COLUMNS", stage->columns);
  gv_routine_define (routine, "START", stage->start);
  gv_routine_define (routine, "STRIDE", stage->stride);
  gv_routine_define (routine, "INPUT_SLIDES",
      gv_plan_slot (routine->plan, gv_stage_source (stage, 0))->slides);
  gv_routine_define (routine, "FUSED", routine->product.fused);
  define_slot (routine, "INPUT", gv_stage_source (stage, 0));
  define_slot (routine, "OUTPUT", store->slot);
  g_string_append_printf (routine->text,
      "%s#define STORE store_%s\n#define RESULT_TYPE %s\n\n"
      "INLINE RESULT_TYPE\nfinish (PARAMETERS, uint unit, float sum)\n{\n"
      "%s  return %s;\n}\n\n%s",
      matrices, gv_types[store->type].name,
      store->type == GV_TYPE_F16 ? "float" : gv_types[store->type].opencl_name,
      body.code->str, gv_ops_stored_value (&body, store), gv_product_cl);

  for (guint i = 0; i < routine->product.n_tilings; i++)
    write_tiling (routine, i);
  if (may_need_finish (routine)) {
    routine->kernels[routine->product.n_tilings] = "product_finish";
    gv_routine_define (routine, "GROUP", gv_geometry_group (&routine->info));
    g_string_append_printf (routine->text, "\n%s", gv_product_finish_cl);
  }
  return TRUE;
}
