#include "engine/generator/generator.h"

#include "engine/generator/routine.h"
#include "engine/runtime/module.h"

struct GvKernelProgram {
  GvCounters *counters;
  GPtrArray *routines, *modules; /* one of each for a stage */
  GvDeviceInfo *infos; /* likewise: the device, as its kernels find it */
  GvBatch *batch;
};

/* A kernel that needs many registers may allow a smaller group than its device
 * does, which shows only once it is built. It is then written again to fit. */
static GvRoutine *
build_routine (GvKernelProgram *program, GvDevice *device, const GvPlan *plan,
    const GvStage *stage, GvDeviceInfo *info, GError **error)
{
  for (;;) {
    g_autoptr (GvRoutine) routine = gv_routine_new (plan, stage, info, error);

    if (!routine)
      return NULL;

    GvModule *module =
        gv_module_get (device, &(GvUnit){routine->text->str, routine->kernels},
            program->counters, error);
    if (!module) {
      if (stage->kernel)
        gv_user_explain (routine, error);
      else
        g_prefix_error (error, "%s: ", stage->label);
      return NULL;
    }

    const gsize limit = stage->kernel ? 0 : gv_module_group_limit (module);
    if (limit == 0 || limit >= info->limits.max_group_size) {
      g_ptr_array_add (program->modules, module);
      routine->code = gv_module_code (module);
      return g_steal_pointer (&routine);
    }
    gv_module_release (module);
    info->limits.max_group_size = limit;
  }
}

static gboolean
add_stage (GvKernelProgram *program, GvDevice *device, const GvPlan *plan,
    guint index, GError **error)
{
  static const gdouble unset[GV_N_PARAMS];
  const GvStage *stage = plan->stages->pdata[index];

  program->infos[index] = *gv_device_info (device);
  GvRoutine *routine = build_routine (
      program, device, plan, stage, &program->infos[index], error);
  if (!routine)
    return FALSE;
  g_ptr_array_add (program->routines, routine);

  for (guint i = 0; i < routine->constants->len; i++) {
    if (!gv_constant_block (
            routine->constants->pdata[i], device, unset, error)) {
      g_prefix_error (error, "An operand of %s: ", stage->label);
      return FALSE;
    }
  }
  return TRUE;
}

GvKernelProgram *
gv_kernel_program_new (
    GvDevice *device, const GvPlan *plan, GvCounters *counters, GError **error)
{
  GvKernelProgram *program = g_new0 (GvKernelProgram, 1);

  program->counters = counters;
  program->infos = g_new (GvDeviceInfo, plan->stages->len);
  program->routines =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_routine_free);
  program->modules =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_module_release);
  program->batch = gv_batch_new (device, plan);

  for (guint i = 0; i < plan->stages->len; i++) {
    if (!add_stage (program, device, plan, i, error)) {
      gv_kernel_program_free (program);
      return NULL;
    }
  }
  return program;
}

void
gv_kernel_program_free (GvKernelProgram *program)
{
  gv_batch_free (program->batch);
  g_ptr_array_unref (program->routines);
  g_ptr_array_unref (program->modules);
  g_free (program->infos);
  g_free (program);
}

GvTicket
gv_kernel_program_submit (
    GvKernelProgram *program, const GvJob *job, GError **error)
{
  if (!gv_batch_begin (program->batch, job, error))
    return 0;
  for (guint i = 0; i < program->routines->len; i++) {
    GvRoutine *routine = program->routines->pdata[i];

    if (!routine->launch (routine, program->batch, error))
      return 0;
  }
  return gv_batch_submit (program->batch, program->counters, error);
}

gchar *
gv_generate_source (const GvPlan *plan, const GvDeviceInfo *info)
{
  GString *source = g_string_new (NULL);

  for (guint i = 0; i < plan->stages->len; i++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GvRoutine) routine =
        gv_routine_new (plan, plan->stages->pdata[i], info, &error);

    g_string_append_printf (
        source, "%s/* Stage %u */\n\n", i ? "\n" : "", i + 1);
    if (routine)
      g_string_append (source, routine->text->str);
    else
      g_string_append_printf (source, "#error %s\n", error->message);
  }
  return g_string_free (source, FALSE);
}
