#include "engine/runtime/program.h"

#include "engine/generator/generator.h"
#include "engine/runtime/device-private.h"

/* Several jobs are in flight, each with input, output and scratch. */
#define JOBS_PER_DEVICE_MEMORY 16

struct GvProgram {
  GvDevice *device;
  GvPlan *plan;
  GvCounters *counters;
  gsize max_items;
  GvCode *host_code;
  GvKernelProgram *kernels;
};

static gsize
most_elements (const GvPlan *plan)
{
  gsize most = 1;

  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = plan->stages->pdata[i];

    most = MAX (most, gv_layout_elements (&stage->input.layout));
    most = MAX (most, gv_layout_elements (&stage->output.layout));
  }
  return most;
}

static gboolean
find_max_items (GvProgram *program, GError **error)
{
  const GvDeviceInfo *info = &program->device->info;
  const GvPlan *plan = program->plan;
  const guint64 room =
      info->limits.max_allocation / GV_ALIGNMENT * GV_ALIGNMENT;
  gsize largest = 1;

  for (guint slot = 0; slot < GV_MAX_SLOTS; slot++)
    largest = MAX (largest, plan->item_size[slot]);
  if (largest > room)
    return gv_fail (error, GV_ERROR_MEMORY,
        "one vector or frame needs %zu bytes, and %s allocates at most "
        "%" G_GUINT64_FORMAT " at once; use smaller data or another device",
        largest, info->name, room);

  const guint64 share = info->limits.global_memory / JOBS_PER_DEVICE_MEMORY;
  const guint64 by_bytes = (share ? MIN (room, share) : room) / largest;
  program->max_items = gv_layout_is_framed (&plan->inputs[0])
      ? 1
      : CLAMP (by_bytes, 1, GV_MAX_JOB_ELEMENTS / most_elements (plan));
  return TRUE;
}

static gboolean
check_abilities (const GvDevice *device, const GvPlan *plan, GError **error)
{
  if (plan->needs_fp64 && !device->info.limits.fp64)
    return gv_fail (error, GV_ERROR_STREAM,
        "the chain computes in f64, and %s has no fp64; use f32 or backend=cpu",
        device->info.name);
  if (plan->has_user_kernel && gv_device_is_host (device))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "the cpu back end runs no `kernel` step; use backend=opencl or "
        "backend=level-zero");
  return TRUE;
}

GvProgram *
gv_program_new (
    GvDevice *device, GvPlan *plan, GvCounters *counters, GError **error)
{
  g_autoptr (GvProgram) program = g_new0 (GvProgram, 1);

  program->device = gv_device_ref (device);
  program->plan = gv_plan_ref (plan);
  program->counters = gv_counters_ref (counters);
  if (!check_abilities (device, plan, error) ||
      !find_max_items (program, error))
    return NULL;

  if (gv_device_is_host (device)) {
    g_mutex_lock (&device->lock);
    program->host_code =
        device->info.backend->prepare (device->session, plan, error);
    g_mutex_unlock (&device->lock);
  } else {
    program->kernels = gv_kernel_program_new (device, plan, counters, error);
  }
  return program->host_code || program->kernels ? g_steal_pointer (&program)
                                                : NULL;
}

void
gv_program_free (GvProgram *program)
{
  GvDevice *device = program->device;

  if (program->host_code) {
    g_mutex_lock (&device->lock);
    device->info.backend->release (device->session, program->host_code);
    g_mutex_unlock (&device->lock);
  }
  g_clear_pointer (&program->kernels, gv_kernel_program_free);
  gv_counters_unref (program->counters);
  gv_plan_unref (program->plan);
  gv_device_unref (device);
  g_free (program);
}

const GvPlan *
gv_program_plan (const GvProgram *program)
{
  return program->plan;
}

gsize
gv_program_max_items (const GvProgram *program)
{
  return program->max_items;
}

static gboolean
run_on_host (GvProgram *program, const GvJob *job, GError **error)
{
  const GvDevice *device = program->device;
  const guint stages = program->plan->stages->len;
  GvHostJob host_job;

  host_job.items = job->items;
  host_job.params = job->params;
  for (guint slot = 0; slot < GV_SLOT_SCRATCH; slot++) {
    host_job.data[slot] = job->views[slot].data;
    host_job.stride[slot] = job->views[slot].stride;
  }
  gv_counters_add (program->counters, GV_COUNT_LAUNCHES, stages);
  if (stages > 1)
    gv_counters_add (program->counters, GV_COUNT_BARRIERS, stages - 1);
  return device->info.backend->run (
      device->session, program->host_code, &host_job, error);
}

gboolean
gv_program_submit (
    GvProgram *program, const GvJob *job, GvTicket *ticket, GError **error)
{
  *ticket = 0;
  if (program->host_code)
    return run_on_host (program, job, error);
  *ticket = gv_kernel_program_submit (program->kernels, job, error);
  return *ticket != 0;
}
