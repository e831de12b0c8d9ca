#include "engine/generator/map.h"

#include "engine/generator/address.h"
#include "engine/generator/ops.h"
#include "engine/generator/sources.h"
#include "engine/generator/staging.h"
#include "engine/plan/walk.h"

/* Each table or stream of a run takes registers from the start. */
#define MAX_RUN_OPERANDS 4
#define CACHE_LINE 64
/* The rows of a transposition's tile, and of the work-items that run in step.
 */
#define TILE_ROWS 64
#define BAND_ROWS 8
#define MIN_TILED_SIDE 16
/* With fewer, too many work-items would have only a rest. */
#define MIN_RUNS_IN_LINE 4

/* How a stage's points meet memory. */
typedef struct {
  guint n_read; /* arrays */
  guint n_store_bundles;
  guint lanes; /* elements that a point holds at once */
  gsize widest, stored; /* the bytes of a point in a bundle of a stream */
  gsize edges; /* a run must divide this, to be wide in every stream */
  guint64 bytes;
  gboolean has_coordinates; /* as variables, which 64 bits would make slow */
} Traffic;

static void
note_access (const GvRoutine *routine, const GvOp *op, Traffic *traffic)
{
  const GvWalk walk = gv_walk_of (routine->plan, routine->stage, op);
  const gsize bytes = op->n_lanes * gv_types[op->type].size;

  if (gv_op_has_variables (op)) {
    traffic->bytes += gv_types[op->type].size;
    return;
  }
  if (op->n_lanes == 0) {
    const gboolean stays = walk.legs[0].step == 0 && walk.legs[0].row_step == 0;

    traffic->bytes += stays ? 0 : CACHE_LINE;
    return;
  }
  traffic->bytes += bytes;
  if (gv_plan_slot (routine->plan, op->slot)->kind == GV_SLOT_CONSTANT)
    return;

  traffic->widest = MAX (traffic->widest, bytes);
  /* Alpha stays in its word. */
  traffic->lanes = MAX (traffic->lanes, bytes == 4 ? 1 : op->n_lanes);
  if (walk.n_legs > 1)
    traffic->edges |= walk.legs[0].count;
  if (op->code == GV_OP_STORE) {
    traffic->n_store_bundles++;
    traffic->stored = bytes;
    traffic->edges |= (gsize) op->element.first / op->n_lanes;
  }
}

static Traffic
find_traffic (const GvRoutine *routine)
{
  const GvStage *stage = routine->stage;
  g_autoptr (GHashTable) read = g_hash_table_new (NULL, NULL);
  Traffic traffic = {.lanes = gv_stage_n_stores (stage),
      .widest = 1,
      .has_coordinates = gv_stage_has_coordinates (stage)};

  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (op->leader != i || gv_plan_number (routine->plan, op, NULL) ||
        gv_address_is_near (routine, op))
      continue;
    if (op->code == GV_OP_LOAD || op->code == GV_OP_STORE)
      note_access (routine, op, &traffic);
    if (op->code == GV_OP_LOAD && !gv_op_has_variables (op))
      g_hash_table_add (read, GUINT_TO_POINTER (op->slot));
  }
  /* A run that stays in its row shares that row's arithmetic. */
  if (traffic.has_coordinates && stage->grid.rank > 2)
    traffic.edges |= stage->grid.sides[stage->grid.rank - 1];
  traffic.bytes *= MAX (gv_stage_n_taps (stage), 1);
  traffic.n_read = g_hash_table_size (read);
  return traffic;
}

/* Those that make 16-byte accesses of the widest stream, or of each plane that
 * is written. */
static guint
choose_run (const GvRoutine *routine, Traffic traffic)
{
  const guint n_operands = MAX (traffic.n_read, 1) - 1;
  const guint most = MIN (gv_geometry_run_elements (&routine->info) /
          MAX (n_operands / 2, 1) / traffic.lanes,
      gv_geometry_run_cost (&routine->info) / MAX (gv_ops_cost (routine), 1));
  const gsize bytes =
      traffic.n_store_bundles > 1 ? traffic.stored : traffic.widest;
  gsize run = 16 / gv_power_dividing (bytes, 16);

  if (most == 0 || n_operands > MAX_RUN_OPERANDS ||
      gv_stage_n_taps (routine->stage))
    return traffic.has_coordinates && gv_geometry_run_elements (&routine->info);
  run = gv_power_dividing (traffic.edges | run, run);
  while (run > most)
    run /= 2;
  return (guint) run;
}

guint
gv_map_choose_run (const GvRoutine *routine, gsize edges)
{
  Traffic traffic = find_traffic (routine);

  traffic.edges |= edges;
  return choose_run (routine, traffic);
}

/* Where the length of the last axis shortens runs, they may keep to lines of it
 * instead, and leave a rest of each. Returns that length, or 0. */
static gsize
lengthen_run (const GvRoutine *routine, guint *run)
{
  const GvGrid *grid = &routine->stage->grid;
  const gsize line = grid->sides[grid->rank - 1];
  Traffic traffic = find_traffic (routine);

  traffic.edges = 0;

  const guint longer = choose_run (routine, traffic);
  if (longer <= MAX (*run, 1) || line % longer == 0 ||
      line < (gsize) longer * MIN_RUNS_IN_LINE)
    return 0;
  *run = longer;
  return line;
}

guint64
gv_map_unit_cost (const GvRoutine *routine)
{
  return find_traffic (routine).bytes * GV_BYTE_COST +
      (guint64) gv_ops_cost (routine) * GV_OP_COST;
}

static gboolean
is_filled (const GvRoutine *routine, const GvPlane *plane)
{
  for (guint i = 0; routine->map.filled_planes >> i; i++) {
    if (gv_plan_output_plane (routine->plan, i).offset == plane->offset)
      return (routine->map.filled_planes & 1U << i) != 0;
  }
  return FALSE;
}

/* The first points take a row each. A surface's padding is left alone. */
static void
write_padding (GvBody *body)
{
  GvRoutine *routine = body->routine;
  GvPlane planes[GV_MAX_PLANES];
  const guint count = routine->surfaces.of[GV_SLOT_OUTPUT]
      ? 0
      : gv_plan_padded_planes (routine->plan, routine->stage, planes);

  for (const GvPlane *plane = planes; plane < planes + count; plane++) {
    if (body->line && is_filled (routine, plane))
      continue;
    g_string_append_printf (body->tail,
        "  pad_rows (%s + %zu, %zu, %zu, %zu, unit, %u, %zu);\n",
        gv_routine_slot (routine, GV_SLOT_OUTPUT),
        plane->offset + plane->row_size, plane->stride - plane->row_size,
        plane->stride, plane->n_rows, body->run,
        gv_grid_points (&routine->stage->grid));
  }
}

/* Intel's compiler leaves some loops with branches rolled up, whatever it is
 * told, and then has their words in memory. */
static void
write_points (const GvBody *body, GString *text)
{
  if (body->run == 1) {
    g_string_append (text, body->code->str);
  } else if (!gv_routine_is_for_intel_gpu (body->routine)) {
    g_string_append_printf (text,
        "  UNROLL for (uint u = 0; u < %u; u++) {\n%s  }\n", body->run,
        body->code->str);
  } else {
    g_string_replace (body->code, "\n", " \\\n", 0);
    g_string_append_printf (
        text, "#define POINT(u) { \\\n%s  }\n ", body->code->str);
    for (guint u = 0; u < body->run; u++)
      g_string_append_printf (text, " POINT (%uu)", u);
    g_string_append (text, "\n#undef POINT\n");
  }
}

static gboolean
write_function (GvBody *body, const gchar *name, const gchar *more,
    GString *text, GError **error)
{
  GvRoutine *routine = body->routine;

  for (guint i = 0; i < routine->stage->ops->len; i++)
    gv_ops_write (body, i);
  write_padding (body);
  if (body->error) {
    g_propagate_error (error, g_steal_pointer (&body->error));
    return FALSE;
  }

  g_string_append_printf (text,
      "\nINLINE void\n%s (PARAMETERS, %s%suint unit)\n{\n%s", name,
      body->stages_tables && gv_staging_is_used (routine)
          ? "local const Tables *tables, "
          : "",
      more, body->head->str);
  write_points (body, text);
  g_string_append_printf (text, "%s}\n", body->tail->str);
  routine->map.values_allow_runs &= body->values_fit;
  return TRUE;
}

gboolean
gv_map_write_function (GvRoutine *routine, const gchar *name, const gchar *more,
    guint run, GString *text, GError **error)
{
  g_auto (GvBody) body = gv_body_new (routine, MAX (run, 1), run > 0);

  return write_function (&body, name, more, text, error);
}

static gboolean
write_run (GvRoutine *routine, guint run, gboolean is_rest, GString *text,
    GError **error)
{
  const gsize line = routine->map.line;
  g_auto (GvBody) body =
      gv_body_new (routine, is_rest ? (guint) (line % run) : run, TRUE);

  body.line = line;
  body.whole_run = run;
  body.stages_tables = run > 1 && gv_routine_is_for_intel_gpu (routine);
  return write_function (&body, is_rest ? "map_rest" : "map_run",
      line ? "uint line, uint column, " : "", text, error);
}

static gboolean
is_far (GvLeg leg, GvType type)
{
  return leg.row_step != 0 ||
      (gsize) ABS (leg.step) * gv_types[type].size >= CACHE_LINE / 2;
}

/* If a load jumps from point to point, after how many it is next to where it
 * started; else 0. */
static gsize
find_transposed_row (const GvRoutine *routine)
{
  for (guint i = 0; i < routine->stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (routine->stage, i);
    const GvWalk walk = gv_walk_of (routine->plan, routine->stage, op);

    if (!gv_op_reads (op) || !is_far (walk.legs[0], op->type))
      continue;
    for (const GvLeg *leg = walk.legs + 1; leg < walk.legs + walk.n_legs;
         leg++) {
      if (leg->step != 0 && !is_far (*leg, op->type) &&
          leg->period >= MIN_TILED_SIDE && leg->count >= MIN_TILED_SIDE)
        return leg->period;
    }
  }
  return 0;
}

static void
define_tiles (GvRoutine *routine, gsize row, guint run)
{
  const guint runs = MAX (routine->map.group / TILE_ROWS, 1);
  const guint rows = routine->map.group / runs;

  routine->map.units_per_group = row * rows;
  routine->map.groups_across = gv_divide_up (row, (gsize) runs * run);
  gv_routine_define (routine, "TILES", routine->map.groups_across);
  gv_routine_define (routine, "TILE_RUNS", runs);
  gv_routine_define (routine, "BAND", MIN (rows, BAND_ROWS));
}

/* For dividing by @runs. A compiler would allow for numbers from 2^31 on, at
 * three instructions more. */
static void
define_inverse (GvRoutine *routine, gsize runs)
{
  const guint shift = g_bit_storage (runs - 1) - 1;

  gv_routine_define (routine, "INVERSE",
      (gsize) ((((guint64) 1 << (32 + shift)) + runs - 1) / runs));
  gv_routine_define (routine, "INVERSE_SHIFT", shift);
}

gboolean
gv_map_write (GvRoutine *routine, GError **error)
{
  const gsize row = find_transposed_row (routine);
  guint run = gv_map_choose_run (routine, row);
  const gsize line = !row && gv_routine_is_for_intel_gpu (routine)
      ? lengthen_run (routine, &run)
      : 0;
  g_autoptr (GString) functions = g_string_new (NULL);

  routine->map.values_allow_runs = run > 0;
  routine->map.line = line;
  routine->map.rounded_line = gv_divide_up (line, MAX (run, 1)) * run;
  /* The rest comes first, since it may see to the padding. */
  if (!gv_map_write_function (routine, "map_unit", "", 0, functions, error) ||
      (line && !write_run (routine, run, TRUE, functions, error)) ||
      (run && !write_run (routine, run, FALSE, functions, error)))
    return FALSE;

  routine->kernels[0] = "map";
  routine->map.group = gv_geometry_group (&routine->info);
  routine->map.units_per_item = gv_grid_points (&routine->stage->grid);
  routine->map.units_per_group = (gsize) routine->map.group * MAX (run, 1);
  routine->map.group_cost =
      routine->map.units_per_group * gv_map_unit_cost (routine);

  gv_routine_write_head (routine, run > 0);
  gv_routine_define (routine, "GROUP", routine->map.group);
  gv_routine_define (routine, "RUN", MAX (run, 1));
  gv_routine_define (routine, "HAS_RUNS", run > 0);
  gv_routine_define (routine, "ROW", row);
  gv_routine_define (routine, "LINE", line);
  gv_routine_define (routine, "HAS_TABLES", gv_staging_is_used (routine));
  if (row)
    define_tiles (routine, row, MAX (run, 1));
  if (line)
    define_inverse (routine, line / MAX (run, 1));
  if (gv_staging_is_used (routine))
    gv_staging_write (routine, routine->text);
  g_string_append_printf (routine->text, "%s\n%s", functions->str, gv_map_cl);
  return TRUE;
}
