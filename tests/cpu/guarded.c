#include "guarded.h"

#include "backends/cpu/tiers.h"
#include "fence.h"

#include <string.h>

extern const GvBackend real __asm__("__real_gv_backend_cpu");
GvBackend guarded __asm__("__wrap_gv_backend_cpu");

GV_DECLARE_LOOPS (wide);
static const GvTier wide = {"wide", GV_LOOPS (wide)};
static const GvTier *tier;

typedef struct {
  GvCode *code;
  const GvPlan *plan;
} Code;

static Fence
fence_for (gsize size)
{
  static guint turn;
  Fence fence = fence_new (size);

  fence_place (&fence, size, 1, ++turn);
  return fence;
}

static gsize
slot_size (const GvPlan *plan, const GvJob *job, guint slot)
{
  if (slot == GV_SLOT_OUTPUT)
    return gv_job_items (job, plan->last_section) *
        gv_layout_item_size (&plan->output);

  const GvSlot *input = gv_plan_slot (plan, slot);
  if (input->type == GV_TYPE_NONE)
    return 0;

  const gsize size = input->count * gv_types[input->type].size;
  return input->n_rows ? (input->n_rows - 1) * job->views[slot].stride + size
                       : job->items * size;
}

static void
guarded_run (
    GvSession *session, GvCode *opaque, const GvJob *job, guint first_stage)
{
  const Code *code = (const Code *) opaque;
  const gboolean in_place =
      job->views[0].data == job->views[GV_SLOT_OUTPUT].data;
  Fence fences[GV_N_PLANE_SLOTS];
  GvJob moved = *job;

  for (guint slot = 0; slot < code->plan->n_stream_slots; slot++) {
    const gsize size = slot_size (code->plan, job, slot);

    fences[slot] = size ? fence_for (size) : (Fence){0};
    moved.views[slot].data = fences[slot].data;
    if (size && (slot != GV_SLOT_OUTPUT || in_place))
      memcpy (moved.views[slot].data, job->views[slot].data, size);
  }
  if (in_place)
    moved.views[0].data = moved.views[GV_SLOT_OUTPUT].data;

  real.run (session, code->code, &moved, first_stage);

  for (guint slot = 0; slot < code->plan->n_stream_slots; slot++) {
    const Fence *fence = &fences[slot];

    if (!fence->data)
      continue;
    if (slot == GV_SLOT_OUTPUT)
      memcpy (job->views[slot].data, fence->data, fence->size);
    else
      g_assert_cmpmem (
          fence->data, fence->size, job->views[slot].data, fence->size);
    g_assert_true (fence_is_intact (fence));
    fence_free (fence);
  }
}

static GvCode *
guarded_prepare (GvSession *session, const GvPlan *plan, GError **error)
{
  const Code code = {real.prepare (session, plan, error), plan};

  return code.code ? g_memdup2 (&code, sizeof code) : NULL;
}

static void
guarded_release (GvSession *session, GvCode *code)
{
  real.release (session, ((Code *) code)->code);
  g_free (code);
}

static gboolean
guarded_enumerate (GArray *devices, GError **error)
{
  if (!real.enumerate (devices, error))
    return FALSE;

  GvDeviceInfo *info = &g_array_index (devices, GvDeviceInfo, devices->len - 1);
  info->backend = &guarded;
  if (tier == &wide)
    info->handles[0] = (gpointer) tier;
  g_assert_true (info->handles[0] == tier);
  return TRUE;
}

gboolean
guarded_install (void)
{
  const gchar *name = g_getenv ("GPUVEC_TEST_TIER");

  g_assert_nonnull (name);
  guarded = real;
  guarded.enumerate = guarded_enumerate;
  guarded.prepare = guarded_prepare;
  guarded.release = guarded_release;
  guarded.run = guarded_run;

  tier = &wide;
  if (strcmp (name, tier->name) != 0) {
    g_setenv ("GPUVECOP_CPU", name, TRUE);
    tier = gv_tier_choose (NULL);
  }
  return strcmp (name, tier->name) == 0;
}
