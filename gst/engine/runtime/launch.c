#include "engine/runtime/launch.h"

#include "engine/generator/generator.h"
#include "engine/generator/user.h"
#include "engine/plan/print.h"
#include "engine/runtime/batch.h"
#include "engine/runtime/kernel.h"
#include "engine/runtime/module.h"

#include <string.h>

/* A stage on the device. */
typedef struct {
  GvRoutine *routine;
  GvModule *module;
  GvBlock **constants; /* one for each of the routine's */
  GvBlock *scratch; /* a product's sums, or a long transform's points */
  GvBlock **copies; /* of a user's kernel's items; one for each binding */
} CompiledStage;

struct GvLauncher {
  GvDevice *device;
  const GvPlan *plan;
  GvCounters *counters;
  CompiledStage *stages;
  GvBatch *batch;
  GvSurfaces surfaces; /* that all stages are for, if @is_adapted */
  gboolean is_adapted;
};

/* Stream blocks are recycled and travel with the job, so that a property may
 * change with every buffer without a driver allocation or a wait. */
static GvBlock *
upload (GvDevice *device, const GvConstant *constant, GError **error)
{
  gsize size;
  gconstpointer bytes = gv_constant_bytes (constant, &size);

  return (gv_constant_varies (constant)
          ? gv_block_new_filled
          : gv_block_new_constant) (device, bytes, size, error);
}

static gboolean
update_constants (GvLauncher *self, CompiledStage *stage, const gdouble *params,
    GError **error)
{
  for (guint i = 0; i < stage->routine->constants->len; i++) {
    GvConstant *constant = stage->routine->constants->pdata[i];
    GvBlock **block = &stage->constants[i];

    if (gv_constant_update (constant, params))
      g_clear_pointer (block, gv_block_free);
    if (!*block && !(*block = upload (self->device, constant, error)))
      return FALSE;
  }
  return TRUE;
}

/* A kernel that needs many registers may allow a smaller group than its device
 * does, which shows only once it is built. It is then written again to fit. */
static gboolean
compile (GvLauncher *self, const GvStage *planned, const GvSurfaces *surfaces,
    CompiledStage *stage, GError **error)
{
  GvDeviceInfo info = *gv_device_info (self->device);

  for (;;) {
    g_autoptr (GvRoutine) routine =
        gv_generate_routine (self->plan, planned, &info, surfaces, error);

    if (!routine)
      return FALSE;

    GvModule *module = gv_module_get (self->device,
        &(GvUnit){routine->text->str, routine->kernels,
            planned->kernel ? planned->kernel->spirv : NULL},
        self->counters, error);
    if (!module) {
      g_autofree gchar *label = gv_stage_label (self->plan, planned);

      if (planned->kernel)
        gv_user_explain (routine, error);
      else
        g_prefix_error (error, "%s: ", label);
      return FALSE;
    }

    const gsize limit = planned->kernel ? 0 : gv_module_group_limit (module);
    if (limit == 0 || limit >= info.limits.max_group_size) {
      GvBlock **constants = g_new0 (GvBlock *, routine->constants->len);

      *stage = (CompiledStage){g_steal_pointer (&routine), module, constants};
      stage->copies = g_new0 (GvBlock *, stage->routine->bindings->len);
      return TRUE;
    }
    gv_module_release (module);
    info.limits.max_group_size = limit;
  }
}

static void
clear_stage (CompiledStage *stage)
{
  if (!stage->routine)
    return;
  for (guint i = 0; i < stage->routine->constants->len; i++)
    g_clear_pointer (&stage->constants[i], gv_block_free);
  g_free (stage->constants);
  for (guint i = 0; i < stage->routine->bindings->len; i++)
    g_clear_pointer (&stage->copies[i], gv_block_free);
  g_free (stage->copies);
  g_clear_pointer (&stage->scratch, gv_block_free);
  g_clear_pointer (&stage->routine, gv_routine_free);
  gv_module_release (stage->module);
}

static gboolean
prepare_stage (
    GvLauncher *self, guint index, const GvSurfaces *surfaces, GError **error)
{
  static const gdouble unset[GV_N_JOB_PARAMS];
  const GvStage *planned = gv_plan_stage (self->plan, index);
  const GvSurfaces met = gv_generate_surfaces (self->plan, planned, surfaces);
  CompiledStage *stage = &self->stages[index];

  if (gv_plan_runs_within (self->plan, planned) ||
      (stage->routine &&
          memcmp (&stage->routine->surfaces, &met, sizeof met) == 0))
    return TRUE;
  clear_stage (stage);
  if (!compile (self, planned, &met, stage, error))
    return FALSE;
  if (update_constants (self, stage, unset, error))
    return TRUE;

  g_autofree gchar *label = gv_stage_label (self->plan, planned);
  g_prefix_error (error, "An operand of %s: ", label);
  return FALSE;
}

gboolean
gv_launcher_adapt (GvLauncher *self, const GvSurfaces *surfaces, GError **error)
{
  if (self->is_adapted &&
      memcmp (&self->surfaces, surfaces, sizeof *surfaces) == 0)
    return TRUE;
  self->surfaces = *surfaces;
  self->is_adapted = TRUE;
  for (guint i = 0; self->is_adapted && i < self->plan->stages->len; i++)
    self->is_adapted = prepare_stage (self, i, surfaces, error);
  return self->is_adapted;
}

GvLauncher *
gv_launcher_new (
    GvDevice *device, const GvPlan *plan, GvCounters *counters, GError **error)
{
  GvLauncher *self = g_new (GvLauncher, 1);

  *self = (GvLauncher){device, plan, counters,
      g_new0 (CompiledStage, plan->stages->len), gv_batch_new (device, plan)};
  if (!gv_launcher_adapt (self, &(GvSurfaces){0}, error))
    g_clear_pointer (&self, gv_launcher_free);
  return self;
}

void
gv_launcher_free (GvLauncher *self)
{
  gv_batch_free (self->batch);
  for (guint i = 0; i < self->plan->stages->len; i++)
    clear_stage (&self->stages[i]);
  g_free (self->stages);
  g_free (self);
}

static const GvView *
view_of (const GvBatch *batch, const GvBinding *binding)
{
  return binding->is_output_plane
      ? gv_batch_output_plane (batch, binding->index)
      : gv_batch_view (batch, binding->index);
}

static void
add_arguments (GvBatch *batch, const CompiledStage *stage)
{
  const GvRoutine *routine = stage->routine;

  for (guint i = 0; i < routine->bindings->len; i++) {
    const GvBinding *binding = &g_array_index (routine->bindings, GvBinding, i);
    GvNumber offset;

    switch (binding->kind) {
      case GV_BIND_NUMBER:
        gv_batch_add_number (batch, &binding->number, binding->type);
        break;
      case GV_BIND_CONSTANT:
        gv_batch_add_block (batch, stage->constants[binding->index], FALSE);
        break;
      case GV_BIND_BLOCK:
        gv_batch_add_block (
            batch, view_of (batch, binding)->block, binding->is_written);
        break;
      case GV_BIND_OFFSET:
        offset =
            gv_number_from_integer ((gint64) view_of (batch, binding)->offset);
        gv_batch_add_number (batch, &offset, GV_TYPE_I64);
        break;
      case GV_BIND_STRIDE:
        gv_batch_add_count (batch, view_of (batch, binding)->stride);
        break;
    }
  }
}

static gboolean
is_aligned (const GvBatch *batch, const GvRoutine *routine, guint input)
{
  const GvView *view = gv_batch_view (batch, input);
  const gboolean has_rows = gv_plan_slot (routine->plan, input)->n_rows > 0;

  return routine->alignment[input] == 0 ||
      (view->offset | (has_rows ? view->stride : 0)) %
          routine->alignment[input] ==
      0;
}

static gboolean
states_are_aligned (const GvBatch *batch, const GvRoutine *routine)
{
  gsize offsets = 0;

  for (guint i = 0; routine->state_alignment && i < routine->bindings->len;
       i++) {
    const GvBinding *binding = &g_array_index (routine->bindings, GvBinding, i);

    if (binding->kind == GV_BIND_OFFSET && !binding->is_output_plane &&
        gv_plan_slot (routine->plan, binding->index)->slides)
      offsets |= view_of (batch, binding)->offset;
  }
  return offsets == 0 || offsets % routine->state_alignment == 0;
}

static gboolean
align_inputs (GvBatch *batch, const GvRoutine *routine, GError **error)
{
  for (guint input = 0; input < GV_MAX_INPUTS; input++) {
    if (!is_aligned (batch, routine, input) &&
        !gv_batch_rebase (batch, input, error))
      return FALSE;
  }
  return TRUE;
}

static void
launch_groups (GvBatch *batch, const CompiledStage *stage, gsize groups,
    guint64 group_cost)
{
  const gsize group = stage->routine->map.group;

  gv_batch_launch_in_parts (batch,
      &(GvCommand){.code = gv_module_code (stage->module),
          .dims = 1,
          .global = {groups * group, 1, 1},
          .local = {group, 1, 1}},
      group_cost);
}

static void
launch_map (GvBatch *batch, const CompiledStage *stage, gsize items)
{
  const GvRoutine *routine = stage->routine;
  const gsize units = items * routine->map.units_per_item;
  const gsize rounded = routine->map.line
      ? units / routine->map.line * routine->map.rounded_line
      : units;
  gboolean runs_allowed = routine->map.values_allow_runs;

  for (guint slot = 0; slot < routine->plan->n_stream_slots; slot++)
    runs_allowed &= is_aligned (batch, routine, slot);
  runs_allowed &= states_are_aligned (batch, routine);

  add_arguments (batch, stage);
  gv_batch_add_count (batch, units);
  gv_batch_add_count (batch, runs_allowed);
  launch_groups (batch, stage,
      gv_divide_up (rounded, routine->map.units_per_group) *
          MAX (routine->map.groups_across, 1),
      routine->map.group_cost);
}

/* A work-item follows one of the item's points through time, or with
 * @spreads_items takes it in one item alone. */
static void
launch_over_time (GvBatch *batch, const CompiledStage *stage, gsize items,
    gboolean spreads_items)
{
  const GvRoutine *routine = stage->routine;
  const gsize across = spreads_items ? items : 1;

  add_arguments (batch, stage);
  gv_batch_add_count (batch, items);
  launch_groups (batch, stage,
      gv_divide_up (
          across * gv_grid_points (&routine->stage->grid), routine->map.group),
      items / across * routine->map.group_cost);
}

static gboolean
launch_fourier (
    GvBatch *batch, CompiledStage *stage, gsize items, GError **error)
{
  const GvRoutine *routine = stage->routine;
  const gsize vectors = items * routine->map.units_per_item;
  const gsize each = routine->map.units_per_group;
  const gsize most =
      MIN (gv_divide_up (vectors, each), routine->map.most_groups);

  if (!gv_batch_scratch (batch, &stage->scratch,
          MAX (most * routine->map.group_scratch, 1), error))
    return FALSE;
  for (gsize first = 0; first < vectors; first += most * each) {
    add_arguments (batch, stage);
    gv_batch_add_block (batch, stage->scratch, TRUE);
    gv_batch_add_count (batch, first);
    gv_batch_add_count (batch, vectors);
    launch_groups (batch, stage,
        MIN (gv_divide_up (vectors - first, each), most),
        routine->map.group_cost);
  }
  return TRUE;
}

typedef struct {
  guint tiling;
  gsize vectors, groups, span, spans;
  gsize sums_size; /* 0 if the product's kernel stores the results itself */
} Split;

static Split
split_product (const GvRoutine *routine, gsize items)
{
  const GvStage *stage = routine->stage;
  Split split = {
      .vectors = items * gv_grid_points (&stage->grid) / stage->rows};

  split.tiling = gv_routine_tiling (routine, split.vectors);

  const GvTiling *tiling = &routine->product.tilings[split.tiling];
  split.groups = gv_tiling_groups (tiling, stage->rows, split.vectors);
  split.span =
      gv_tiling_span (tiling, &routine->info, stage->columns, split.groups);
  split.spans = gv_divide_up (stage->columns, split.span);
  if (split.spans > 1 || !routine->product.fused)
    split.sums_size =
        split.spans * split.vectors * stage->rows * sizeof (gfloat);
  return split;
}

static void
add_product_launch (GvBatch *batch, const CompiledStage *stage,
    const Split *split, GvCommand command, guint64 group_cost)
{
  add_arguments (batch, stage);
  gv_batch_add_block (batch, stage->scratch, TRUE);
  gv_batch_add_count (batch, split->vectors);
  gv_batch_add_count (batch, split->span);
  gv_batch_add_count (batch, split->sums_size > 0);
  command.code = gv_module_code (stage->module);
  command.dims = 2;
  gv_batch_launch_in_parts (batch, &command, group_cost);
}

static gboolean
launch_product (
    GvBatch *batch, CompiledStage *stage, gsize items, GError **error)
{
  const GvRoutine *routine = stage->routine;
  const Split split = split_product (routine, items);
  const GvTiling *tiling = &routine->product.tilings[split.tiling];
  const guint64 result_cost = routine->product.result_cost;
  const gsize results = split.vectors * routine->stage->rows;
  const gsize group = gv_geometry_group (&routine->info);

  if (!gv_batch_scratch (
          batch, &stage->scratch, MAX (split.sums_size, 1), error) ||
      !align_inputs (batch, routine, error))
    return FALSE;
  add_product_launch (batch, stage, &split,
      (GvCommand){.kernel = split.tiling,
          .global = {split.groups * tiling->group, split.spans, 1},
          .local = {tiling->group, 1, 1}},
      MIN (split.span, routine->stage->columns) *
              gv_tiling_column_cost (tiling) +
          gv_tiling_sums (tiling) * result_cost);
  if (split.sums_size > 0) {
    add_product_launch (batch, stage, &split,
        (GvCommand){.kernel = routine->product.n_tilings,
            .global = {gv_divide_up (results, group) * group, 1, 1},
            .local = {group, 1, 1}},
        group * (split.spans * sizeof (gfloat) * GV_BYTE_COST + result_cost));
  }
  return TRUE;
}

static gboolean
launch (GvBatch *batch, CompiledStage *stage, gsize items, GError **error)
{
  switch (stage->routine->stage->kind) {
    case GV_STAGE_PRODUCT:
      return launch_product (batch, stage, items, error);
    case GV_STAGE_KERNEL:
      return gv_kernel_launch (batch, stage->routine,
          gv_module_code (stage->module), stage->constants, stage->copies,
          items, error);
    case GV_STAGE_FOURIER:
      return launch_fourier (batch, stage, items, error);
    case GV_STAGE_SCAN:
    case GV_STAGE_FIR:
      launch_over_time (
          batch, stage, items, stage->routine->stage->kind == GV_STAGE_FIR);
      return TRUE;
    default:
      launch_map (batch, stage, items);
      return TRUE;
  }
}

GvTicket
gv_launcher_submit (
    GvLauncher *self, const GvJob *job, guint first_stage, GError **error)
{
  guint next_section = 0;

  if (!gv_batch_begin (self->batch, job, error))
    return 0;
  for (guint i = first_stage; i < self->plan->stages->len; i++) {
    gsize items = 1;

    if (i >= self->plan->n_table_stages) {
      const guint section = gv_plan_stage (self->plan, i)->section;

      items = gv_job_items (job, section);
      if (section == next_section)
        gv_batch_carry (self->batch, next_section++);
    }
    if (!self->stages[i].routine || items == 0)
      continue;
    if (!update_constants (self, &self->stages[i], job->params, error) ||
        !launch (self->batch, &self->stages[i], items, error))
      return 0;
  }
  return gv_batch_submit (self->batch, self->counters, error);
}
