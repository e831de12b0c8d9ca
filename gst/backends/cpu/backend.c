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
/* What a fold has read is then still in the cache for the stages after it. */
#define FOLDED_BYTES ((gsize) 1 << 17)

typedef struct {
  const GvTier *tier;
} Session;

typedef struct {
  GvStorage parent;
  GvArena *arena;
} Storage;

typedef struct {
  const GvPlan *plan;
  GvArena *arena;
  GPtrArray *stages; /* of GvHostStage */
  GArray *param_uses; /* of GvParamUse */
  gsize most_items[GV_MAX_SECTIONS];
  GvView *views; /* by slot */
  GvRows **rows; /* likewise */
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
      .import_problem = "the cpu back end maps every frame",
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
  g_free (code);
}

static gsize
find_most_items (const GvPlan *plan, guint section)
{
  gsize most = gv_plan_is_framed (plan, section) ? 1 : GV_MAX_JOB_ELEMENTS;

  for (guint i = 0; i < plan->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan, i);

    if (slot->section != section)
      continue;
    if (slot->kind == GV_SLOT_SCRATCH && slot->room > 0)
      most = CLAMP (SCRATCH_BYTES / slot->room, 1, most);
    else if (slot->kind == GV_SLOT_TERMS)
      most = CLAMP (FOLDED_BYTES / gv_slot_room (slot), 1, most);
  }
  return most;
}

/* Only a list has params, and the length of a chain bounds that. */
static guint8 *
constant_data (GvLowering *lowering, const GvSlot *slot)
{
  const gsize size = gv_types[slot->type].size;

  if (!slot->params || slot->count == 1)
    return slot->values->data;

  guint8 *entries = gv_arena_alloc (lowering->arena, slot->count * size);
  for (gsize i = 0; i < slot->count; i++) {
    gv_tile_write_number (lowering, entries + i * size, slot->type,
        gv_array_entry (slot->values, slot->params, i));
  }
  return entries;
}

static gboolean
view_slots (GvLowering *lowering, const gsize *most_items, GError **error)
{
  GvView *views = lowering->views;

  for (guint i = lowering->plan->n_stream_slots; i < lowering->plan->slots->len;
       i++) {
    const GvSlot *slot = gv_plan_slot (lowering->plan, i);

    if (slot->kind == GV_SLOT_CONSTANT)
      views[i].data = constant_data (lowering, slot);
    else if (slot->room > 0 &&
        !(views[i].data = gv_arena_try_alloc (lowering->arena,
              gv_slot_bytes (slot, most_items[slot->section]), error)))
      return FALSE;
  }
  for (guint i = lowering->plan->n_stream_slots; i < lowering->plan->slots->len;
       i++) {
    if (gv_plan_slot (lowering->plan, i)->kind == GV_SLOT_SCRATCH)
      views[i] = views[gv_plan_slot (lowering->plan, i)->home];
  }
  return TRUE;
}

static gboolean
add_stages (Code *code, const GvTier *tier, GError **error)
{
  GvLowering lowering = {code->plan, &tier->loops, code->arena, code->views,
      code->param_uses, code->rows};

  if (!view_slots (&lowering, code->most_items, error))
    return FALSE;
  for (guint i = 0; i < code->plan->stages->len; i++) {
    lowering.stage = gv_plan_stage (code->plan, i);

    GvHostStage *stage = gv_host_stage_new (&lowering, error);
    if (!stage)
      return FALSE;
    g_ptr_array_add (code->stages, stage);
  }
  return TRUE;
}

static GvCode *
cpu_prepare (GvSession *session, const GvPlan *plan, GError **error)
{
  Code *code = g_new0 (Code, 1);

  code->plan = plan;
  code->arena = gv_arena_new ();
  code->stages =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_host_stage_free);
  code->param_uses = g_array_new (FALSE, FALSE, sizeof (GvParamUse));
  for (guint section = 0; section <= plan->last_section; section++)
    code->most_items[section] = find_most_items (plan, section);
  code->views =
      gv_arena_alloc (code->arena, plan->slots->len * sizeof (GvView));
  code->rows =
      gv_arena_alloc (code->arena, plan->slots->len * sizeof (GvRows *));
  if (!add_stages (code, ((Session *) session)->tier, error)) {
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

static void
bind_states (Code *code, const GvJob *job)
{
  for (guint i = 0; i < code->plan->states->len; i++) {
    const GvState *state = gv_plan_state (code->plan, i);

    code->views[state->past] = job->states[state->past];
    code->views[state->present] = job->states[state->present];
  }
}

/* To the items after those that have just run, which are their past. */
static void
move_on (Code *code, const GvJob *job, guint section)
{
  const GvPlan *plan = code->plan;
  gdouble params[GV_N_JOB_PARAMS];

  for (guint i = 0; i < plan->slots->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan, i);

    if (slot->section == section &&
        (slot->slides || (i < GV_N_STREAMS && plan->item_size[i] > 0)))
      code->views[i].data += code->most_items[section] *
          (slot->slides ? gv_slot_room (slot) : plan->item_size[i]);
  }
  if (plan->states->len == 0)
    return;
  memcpy (params, job->params, sizeof params);
  params[GV_PARAM_HAS_PAST (section)] = 1;
  set_params (code, params);
}

static void
run_section (Code *code, const GvJob *job, guint section)
{
  const GvPlan *plan = code->plan;
  const gsize most = code->most_items[section];

  for (guint i = 0; i < job->n_carries; i++) {
    const GvCarry *carry = &job->carries[i];

    if (carry->section == section)
      memcpy (carry->to.data, carry->from.data, carry->size);
  }
  for (gsize left = gv_job_items (job, section); left > 0; left -= most) {
    for (guint i = plan->n_table_stages; i < code->stages->len; i++) {
      if (gv_plan_stage (plan, i)->section == section)
        gv_host_stage_run (code->stages->pdata[i], MIN (left, most));
    }
    if (left <= most)
      return;
    move_on (code, job, section);
  }
}

static void
cpu_run (
    GvSession *session, GvCode *opaque, const GvJob *job, guint first_stage)
{
  Code *code = (Code *) opaque;
  const GvPlan *plan = code->plan;

  set_params (code, job->params);
  memcpy (code->views, job->views, plan->n_stream_slots * sizeof (GvView));
  bind_states (code, job);
  for (guint i = first_stage; i < plan->n_table_stages; i++)
    gv_host_stage_run (code->stages->pdata[i], 1);
  for (guint section = 0; section <= plan->last_section; section++)
    run_section (code, job, section);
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
