#include "engine/runtime/program.h"

#include "engine/plan/check.h"
#include "engine/plan/place.h"
#include "engine/runtime/device-private.h"
#include "engine/runtime/kernel.h"
#include "engine/runtime/launch.h"

#include <string.h>

/* Several jobs are in flight, each with input, output and scratch. */
#define JOBS_PER_DEVICE_MEMORY 16
/* A scan's work-item takes them one after the other, and cannot be cut short.
 */
#define MAX_SCANNED_ITEMS ((gsize) 1 << 16)
/* Where each has a launch, whose commands are all kept until the last. */
#define MAX_LAUNCHED_ITEMS ((gsize) 1 << 12)

struct GvProgram {
  GvDevice *device;
  GvPlan *fused, *plan; /* before and after placing */
  GvCounters *counters;
  gsize most_items[GV_MAX_SECTIONS];
  GvCode *host_code;
  guint n_passes; /* the stages that run on their own */
  GvLauncher *launcher;
  GvHistory *history; /* NULL without states */

  gboolean tables_read_params, has_tables;
  gdouble table_params[GV_N_JOB_PARAMS]; /* that they were filled for */
};

static gsize
most_elements (const GvPlan *plan, guint section)
{
  gsize most = 1;

  for (guint i = 0; i < plan->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan, i);

    if (slot->section == section && slot->kind != GV_SLOT_CONSTANT &&
        slot->kind != GV_SLOT_TABLE)
      most = MAX (most, slot->count);
  }
  return most;
}

static gsize
largest_item (const GvPlan *plan, guint section)
{
  gsize largest = 1;

  for (guint i = 0; i < plan->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan, i);

    if (slot->section != section)
      continue;
    if (slot->kind == GV_SLOT_STATE)
      largest = MAX (largest, gv_slot_room (slot) * (slot->slides ? 2 : 1));
    else if (slot->kind != GV_SLOT_TABLE)
      largest =
          MAX (largest, i < GV_N_STREAMS ? plan->item_size[i] : slot->room);
  }
  return largest;
}

static gboolean
find_most_items (GvProgram *program, guint section, GError **error)
{
  const GvDeviceInfo *info = &program->device->info;
  const GvPlan *plan = program->plan;
  const guint64 room =
      info->limits.max_allocation / GV_ALIGNMENT * GV_ALIGNMENT;
  const gsize largest = largest_item (plan, section);
  gsize *most = &program->most_items[section];

  if (largest > room)
    return gv_fail (error, GV_ERROR_MEMORY,
        "one vector or frame needs %zu bytes, and %s allocates at most "
        "%" G_GUINT64_FORMAT " at once; use smaller data or another device",
        largest, info->name, room);

  const guint64 share = info->limits.global_memory / JOBS_PER_DEVICE_MEMORY;
  const guint64 by_bytes = (share ? MIN (room, share) : room) / largest;
  *most = gv_plan_is_framed (plan, section)
      ? 1
      : CLAMP (
            by_bytes, 1, GV_MAX_JOB_ELEMENTS / most_elements (plan, section));
  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);

    if (stage->section != section || gv_device_is_host (program->device))
      continue;
    if (stage->kind == GV_STAGE_SCAN)
      *most = MIN (*most, MAX_SCANNED_ITEMS);
    if (stage->kernel && stage->kernel->grid[0])
      *most = MIN (*most, MAX_LAUNCHED_ITEMS);
  }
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
  for (guint i = 0; i < plan->stages->len; i++) {
    const GvUserKernel *kernel = gv_plan_stage (plan, i)->kernel;
    const gchar *obstacle = kernel && kernel->spirv
        ? gv_spirv_obstacle (kernel->spirv, &device->info)
        : NULL;

    if (obstacle)
      return gv_fail (error, GV_ERROR_SETTINGS, "kernel %s in %s: %s %s",
          kernel->name, kernel->path, device->info.name, obstacle);
  }
  return TRUE;
}

GvProgram *
gv_program_new (
    GvDevice *device, GvPlan *fused, GvCounters *counters, GError **error)
{
  g_autoptr (GvProgram) program = g_new0 (GvProgram, 1);
  const gboolean on_host = gv_device_is_host (device);
  GvPlan *plan = gv_plan_place (fused,
      (GvPlacing){on_host, !on_host && !device->info.limits.exact_divide});

  program->device = gv_device_ref (device);
  program->fused = gv_plan_ref (fused);
  program->plan = plan;
  program->counters = gv_counters_ref (counters);
  if (!gv_plan_check (plan, error) || !check_abilities (device, plan, error))
    return NULL;
  for (guint section = 0; section <= plan->last_section; section++) {
    if (!find_most_items (program, section, error))
      return NULL;
  }
  for (guint i = 0; i < plan->stages->len; i++)
    program->n_passes += !gv_plan_makes_rows (plan, gv_plan_stage (plan, i));
  for (guint i = 0; i < plan->n_table_stages; i++) {
    program->tables_read_params |=
        gv_plan_reads_params (plan, gv_plan_stage (plan, i));
  }

  if (plan->states->len > 0)
    program->history =
        gv_history_new (device, plan, program->most_items, counters);
  if (gv_device_is_host (device)) {
    g_mutex_lock (&device->lock);
    program->host_code =
        device->info.backend->prepare (device->session, plan, error);
    g_mutex_unlock (&device->lock);
  } else {
    program->launcher = gv_launcher_new (device, plan, counters, error);
  }
  return program->host_code || program->launcher ? g_steal_pointer (&program)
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
  g_clear_pointer (&program->launcher, gv_launcher_free);
  g_clear_pointer (&program->history, gv_history_free);
  gv_counters_unref (program->counters);
  gv_plan_unref (program->plan);
  gv_plan_unref (program->fused);
  gv_device_unref (device);
  g_free (program);
}

const GvPlan *
gv_program_plan (const GvProgram *program)
{
  return program->fused;
}

gsize
gv_program_max_items (const GvProgram *program)
{
  return program->most_items[0];
}

gboolean
gv_program_writes_surfaces (const GvProgram *program)
{
  const GvPlan *plan = program->plan;

  return program->launcher &&
      gv_plan_stage (plan, plan->stages->len - 1)->kind == GV_STAGE_LOOP;
}

gboolean
gv_program_adapt (
    GvProgram *program, const GvSurfaces *surfaces, GError **error)
{
  return !program->launcher ||
      gv_launcher_adapt (program->launcher, surfaces, error);
}

void
gv_program_restart (GvProgram *program)
{
  if (program->history)
    gv_history_restart (program->history);
}

void
gv_program_take_over (GvProgram *program, GvProgram *old)
{
  if (program->history && old->history)
    gv_history_take_over (program->history, old->history);
}

GvHistory *
gv_program_history (const GvProgram *program)
{
  return program->history;
}

gsize
gv_program_count_output (GvProgram *program, gsize items)
{
  return program->plan->last_section
      ? gv_history_count_output (program->history, items)
      : items;
}

static void
run_on_host (GvProgram *program, const GvJob *job, guint first_stage)
{
  const GvDevice *device = program->device;
  const guint stages = program->n_passes - first_stage;

  gv_counters_add (program->counters, GV_COUNT_LAUNCHES, stages);
  if (stages > 1)
    gv_counters_add (program->counters, GV_COUNT_BARRIERS, stages - 1);
  device->info.backend->run (
      device->session, program->host_code, job, first_stage);
}

/* By their bits, since a table for -0 is not the one for 0. */
static gboolean
tables_hold (const GvProgram *program, const GvJob *job)
{
  return program->has_tables &&
      (!program->tables_read_params ||
          memcmp ((const guint8 *) program->table_params,
              (const guint8 *) job->params, sizeof job->params) == 0);
}

static gboolean
submit (GvProgram *program, const GvJob *job, GvTicket *ticket, GError **error)
{
  const guint first_stage =
      tables_hold (program, job) ? program->plan->n_table_stages : 0;

  if (program->host_code)
    run_on_host (program, job, first_stage);
  else
    *ticket = gv_launcher_submit (program->launcher, job, first_stage, error);

  /* A job that was cut short may have left them half filled. */
  program->has_tables = program->host_code || *ticket != 0;
  if (program->tables_read_params)
    memcpy (program->table_params, job->params, sizeof job->params);
  return program->has_tables;
}

gboolean
gv_program_submit (
    GvProgram *program, const GvJob *job, GvTicket *ticket, GError **error)
{
  *ticket = 0;
  if (!program->history)
    return submit (program, job, ticket, error);

  GvJob with_states = *job;
  if (gv_history_advance (program->history, &with_states, error) &&
      submit (program, &with_states, ticket, error))
    return TRUE;
  gv_history_restart (program->history);
  return FALSE;
}
