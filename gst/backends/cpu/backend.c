/* The native CPU back end: one device, on which a job ends before its call. */
#include "engine/backend.h"

#include "backends/cpu/arena.h"
#include "backends/cpu/schedule.h"
#include "backends/cpu/tiers.h"
#include "backends/cpu/workers.h"

#include <string.h>
#include <unistd.h>

typedef struct {
  const GvTier *tier;
} Session;

typedef struct {
  GvStorage parent;
  GvArena *arena;
} Storage;

static gboolean
cpu_enumerate (GArray *devices, GError **error)
{
  const GvTier *tier = gv_tier_choose (error);
  g_autofree gchar *model = NULL;
  g_autofree gchar *vendor = NULL;

  if (!tier)
    return FALSE;

  const guint64 memory =
      (guint64) sysconf (_SC_PHYS_PAGES) * (guint64) sysconf (_SC_PAGESIZE);
  GvDeviceInfo info = {.backend = &gv_backend_cpu,
      .driver = "native " GV_VERSION,
      .type = GV_DEVICE_CPU,
      .unified = TRUE,
      .memory_modes = 1U << GV_MEMORY_AUTO,
      .default_memory = GV_MEMORY_AUTO,
      .import_problem = "the cpu back end maps every frame",
      .limits = {.compute_units = gv_workers_count_cores (),
          .simd_width = 1,
          .max_allocation = memory,
          .global_memory = memory,
          .fp64 = TRUE,
          .exact_divide = TRUE,
          .subnormals = TRUE},
      .handles = {(gpointer) tier}};

  gv_processor_names (&model, &vendor);
  g_snprintf (info.name, sizeof info.name, "%s (%s)", model, tier->name);
  g_strlcpy (info.vendor, vendor, sizeof info.vendor);
  g_array_append_val (devices, info);
  return TRUE;
}

static GvSession *
cpu_open (const GvDeviceInfo *info, GvMemoryMode memory, GvSubmitMode submit,
    GError **error)
{
  Session *session = g_new (Session, 1);

  session->tier = info->handles[0];
  return (GvSession *) session;
}

static void
cpu_close (GvSession *session)
{
  g_free (session);
}

static void
cpu_free (GvSession *session, GvStorage *storage)
{
  gv_arena_free (((Storage *) storage)->arena);
  g_free (storage);
}

static GvStorage *
cpu_alloc (GvSession *session, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error)
{
  Storage *storage = g_new (Storage, 1);

  storage->arena = gv_arena_new ();

  guint8 *bytes = gv_arena_try_alloc (storage->arena, size, error);
  if (!bytes) {
    cpu_free (session, &storage->parent);
    return NULL;
  }
  if (contents_size > 0)
    memcpy (bytes, contents, contents_size);
  storage->parent = (GvStorage){
      size, use == GV_USE_STREAM ? bytes : NULL, GV_SHARING_COHERENT};
  return &storage->parent;
}

static void
cpu_release (GvSession *session, GvCode *code)
{
  gv_schedule_free ((GvSchedule *) code);
}

static GvCode *
cpu_prepare (GvSession *session, const GvPlan *plan, GError **error)
{
  return (GvCode *) gv_schedule_new (
      plan, &((Session *) session)->tier->loops, error);
}

static void
cpu_run (GvSession *session, GvCode *code, const GvJob *job, guint first_stage)
{
  gv_schedule_run ((GvSchedule *) code, job, first_stage);
}

const GvBackend gv_backend_cpu = {
    .name = "cpu",
    .enumerate = cpu_enumerate,
    .open = cpu_open,
    .close = cpu_close,
    .alloc = cpu_alloc,
    .free = cpu_free,
    .release = cpu_release,
    .prepare = cpu_prepare,
    .run = cpu_run,
};
