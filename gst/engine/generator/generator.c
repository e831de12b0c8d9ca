#include "engine/generator/generator.h"

#include "engine/generator/fir.h"
#include "engine/generator/fourier.h"
#include "engine/generator/map.h"
#include "engine/generator/product.h"
#include "engine/generator/scan.h"
#include "engine/generator/team.h"
#include "engine/generator/user.h"
#include "engine/plan/print.h"
#include "engine/plan/teams.h"

GvSurfaces
gv_generate_surfaces (
    const GvPlan *plan, const GvStage *stage, const GvSurfaces *surfaces)
{
  GvSurfaces met = {0};

  for (guint slot = 0; slot < plan->n_stream_slots; slot++) {
    const guint stream = gv_slot_stream (slot);
    const GvSurfaceKind kind = surfaces->of[stream];

    /* Any input has rows with a stride. */
    if (slot == gv_stage_written_slot (stage) ||
        (kind != GV_SURFACE_LINEAR && gv_plan_kernel_reads (plan, stage, slot)))
      met.of[stream] = kind;
  }
  return met;
}

GvRoutine *
gv_generate_routine (const GvPlan *plan, const GvStage *stage,
    const GvDeviceInfo *info, const GvSurfaces *surfaces, GError **error)
{
  static gboolean (*const writers[]) (GvRoutine *, GError **) = {
      [GV_STAGE_LOOP] = gv_map_write,
      [GV_STAGE_FOLD] = gv_team_write,
      [GV_STAGE_PRODUCT] = gv_product_write,
      [GV_STAGE_KERNEL] = gv_user_write,
      [GV_STAGE_FIR] = gv_fir_write,
      [GV_STAGE_SCAN] = gv_scan_write,
      [GV_STAGE_FOURIER] = gv_fourier_write,
  };
  g_autoptr (GvRoutine) routine = gv_routine_new (plan, stage, info, surfaces);

  if (info->runs_only_spirv && !(stage->kernel && stage->kernel->spirv)) {
    g_autofree gchar *label = gv_stage_label (plan, stage);

    gv_fail (error, GV_ERROR_NO_DEVICE,
        "`%s` needs a built-in kernel beside the SPIR-V, and %s has %s", label,
        info->name, info->problem);
    return NULL;
  }
  return writers[routine->members[0]->kind](routine, error)
      ? g_steal_pointer (&routine)
      : NULL;
}

gchar *
gv_generate_source (
    const GvPlan *plan, const GvDeviceInfo *info, GError **error)
{
  g_autoptr (GString) source = g_string_new (NULL);

  for (guint i = 0; i < plan->stages->len; i++) {
    if (gv_plan_runs_within (plan, gv_plan_stage (plan, i)))
      continue;

    g_autoptr (GvRoutine) routine = gv_generate_routine (
        plan, gv_plan_stage (plan, i), info, &(GvSurfaces){0}, error);

    if (!routine)
      return NULL;
    g_string_append_printf (source, "%s/* Stage %u */\n\n%s",
        source->len ? "\n" : "", i + 1, routine->text->str);
  }
  return g_string_free (g_steal_pointer (&source), FALSE);
}
