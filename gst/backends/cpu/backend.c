/* The native CPU back end: one device, which runs plans in the caller's thread.
 */
#include "engine/backend.h"

#include "backends/cpu/stage.h"
#include "backends/cpu/tiers.h"

#include <string.h>
#include <unistd.h>

/* A plan of several stages runs on as many items at a time as fill this much of
 * a scratch slot, so that a run allocates nothing. */
#define SCRATCH_BYTES ((gsize) 1 << 20)

typedef struct {
  const GvTier *tier;
} Session;

typedef struct {
  GvStorage parent;
  GvArena *arena;
} Storage;

typedef struct {
  GvPlan *plan;
  GvArena *arena;
  GPtrArray *stages; /* of GvHostStage */
  GArray *param_uses; /* of GvParamUse */
  gsize most_items;
  GvSlots slots;
} Code;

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
      .limits = {.compute_units = 1,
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
cpu_release (GvSession *session, GvCode *opaque)
{
  Code *code = (Code *) opaque;

  g_ptr_array_unref (code->stages);
  g_array_unref (code->param_uses);
  gv_arena_free (code->arena);
  gv_plan_unref (code->plan);
  g_free (code);
}

static gboolean
alloc_scratch (Code *code, GError **error)
{
  const gsize *item_size = code->plan->item_size;

  code->most_items =
      gv_layout_is_framed (&code->plan->inputs[0]) ? 1 : GV_MAX_JOB_ELEMENTS;
  for (guint slot = GV_SLOT_SCRATCH; slot < GV_MAX_SLOTS; slot++) {
    if (item_size[slot] > 0) {
      code->most_items =
          CLAMP (SCRATCH_BYTES / item_size[slot], 1, code->most_items);
    }
  }
  for (guint slot = GV_SLOT_SCRATCH; slot < GV_MAX_SLOTS; slot++) {
    if (item_size[slot] == 0)
      continue;
    code->slots.data[slot] = gv_arena_try_alloc (
        code->arena, code->most_items * item_size[slot], error);
    if (!code->slots.data[slot])
      return FALSE;
  }
  return TRUE;
}

static gboolean
add_stages (Code *code, const GvTier *tier, GError **error)
{
  GvBuilder builder = {
      &tier->loops, code->arena, code->param_uses, code->plan->wrap};

  for (guint i = 0; i < code->plan->stages->len; i++) {
    GvHostStage *stage =
        gv_host_stage_new (code->plan->stages->pdata[i], &builder, error);

    if (!stage)
      return FALSE;
    g_ptr_array_add (code->stages, stage);
  }
  return TRUE;
}

static GvCode *
cpu_prepare (GvSession *session, GvPlan *plan, GError **error)
{
  if (plan->has_user_kernel) {
    gv_fail (error, GV_ERROR_NO_DEVICE,
        "the cpu back end runs no kernels; use backend=opencl or level-zero");
    return NULL;
  }

  Code *code = g_new0 (Code, 1);
  code->plan = gv_plan_ref (plan);
  code->arena = gv_arena_new ();
  code->stages =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_host_stage_free);
  code->param_uses = g_array_new (FALSE, FALSE, sizeof (GvParamUse));
  if (!alloc_scratch (code, error) ||
      !add_stages (code, ((Session *) session)->tier, error)) {
    cpu_release (session, (GvCode *) code);
    return NULL;
  }
  return (GvCode *) code;
}

static void
set_params (const Code *code, const gdouble *params)
{
  for (guint i = 0; i < code->param_uses->len; i++) {
    const GvParamUse *use = &g_array_index (code->param_uses, GvParamUse, i);

    if (use->type == GV_TYPE_F32)
      *(gfloat *) use->address = (gfloat) params[use->param];
    else
      *(gdouble *) use->address = params[use->param];
  }
}

static gboolean
cpu_run (
    GvSession *session, GvCode *opaque, const GvHostJob *job, GError **error)
{
  Code *code = (Code *) opaque;
  GvSlots *slots = &code->slots;

  set_params (code, job->params);
  memcpy (slots->data, job->data, sizeof job->data);
  memcpy (slots->stride, job->stride, sizeof job->stride);
  for (gsize left = job->items;; left -= code->most_items) {
    for (guint i = 0; i < code->stages->len; i++) {
      gv_host_stage_run (
          code->stages->pdata[i], slots, MIN (left, code->most_items));
    }
    if (left <= code->most_items)
      return TRUE;
    for (guint slot = 0; slot < GV_SLOT_SCRATCH; slot++) {
      if (code->plan->item_size[slot] > 0)
        slots->data[slot] += code->most_items * code->plan->item_size[slot];
    }
  }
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
