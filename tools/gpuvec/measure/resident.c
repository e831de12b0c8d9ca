/* The element's program, on data that stays on the device. */
#include "caps/caps.h"
#include "contenders.h"
#include "data.h"
#include "engine/language/parser.h"
#include "engine/planner.h"
#include "engine/runtime/program.h"

typedef struct {
  GvContender contender;
  const GvWorkload *workload;
  GvDevice *device;
  GvCounters *counters;
  GvProgram *program;
  GvJob job;
} Resident;

static gboolean
run (GvContender *contender, guint count, GError **error)
{
  Resident *self = (Resident *) contender;
  GvTicket ticket;

  return gv_program_submit (self->program, &self->job, &ticket, error) &&
      gv_device_wait (self->device, ticket, NULL, error);
}

static gsize
check (GvContender *contender, GError **error)
{
  Resident *self = (Resident *) contender;
  GvBlock *output = self->job.views[GV_SLOT_OUTPUT].block;
  const guint8 *result = gv_block_map (output, FALSE, NULL);
  gsize checked = gv_device_check (self->device, error)
      ? gv_workload_check (self->workload, result,
            gv_workload_output_size (self->workload), 0, error)
      : 0;

  gv_block_unmap (output, FALSE);
  return checked;
}

static void
clear (GvContender *contender)
{
  Resident *self = (Resident *) contender;

  for (guint slot = 0; slot < GV_N_STREAMS; slot++)
    g_clear_pointer (&self->job.views[slot].block, gv_block_free);
  g_clear_pointer (&self->program, gv_program_free);
  gv_counters_unref (self->counters);
}

static GvPlan *
make_plan (const GvWorkload *workload, GError **error)
{
  const GvChainSpec chain_spec = {
      .op = workload->op, .mixing = workload->n_inputs > 1};
  g_autoptr (GvChain) chain = gv_chain_parse (&chain_spec, error);
  g_autoptr (GstCaps) caps = gst_caps_from_string (workload->caps);
  GvPlanSpec plan_spec = {.fuse = TRUE};

  if (!chain || !gv_chain_load (chain, GV_MAX_JOB_ELEMENTS, error))
    return NULL;
  for (guint i = 0; i < workload->n_inputs; i++) {
    if (!gst_gpuvec_caps_to_layout (caps, &plan_spec.inputs[i], error))
      return NULL;
  }
  return gv_plan_chain (chain, &plan_spec, error);
}

static gboolean
add_view (Resident *self, guint slot, const GvLayout *layout,
    const GvArray *contents, GError **error)
{
  GvView *view = &self->job.views[slot];
  /* The stream repeats the job, and only the first gives fewer frames. */
  const gsize items = self->job.items /
      (slot == GV_SLOT_OUTPUT ? gv_program_plan (self->program)->pace.hop : 1);

  view->block = gv_data_to_block (
      self->device, contents, items * gv_layout_item_size (layout), error);
  if (!view->block)
    return FALSE;
  if (gv_device_is_host (self->device))
    view->data = gv_block_storage (view->block)->host;
  if (layout->media == GV_MEDIA_VIDEO)
    view->stride = gv_layout_default_stride (layout);
  return TRUE;
}

/* They lie in the block of the first. */
static void
add_later_planes (Resident *self, guint input, const GvLayout *layout)
{
  const GvView *first = &self->job.views[input];

  for (guint index = 1; index < gv_layout_n_planes (layout); index++) {
    const GvPlane plane = gv_layout_plane (layout, index);

    self->job.views[gv_plane_slot (input, index)] = (GvView){
        .block = first->block,
        .offset = plane.offset,
        .data = first->data ? first->data + plane.offset : NULL,
        .stride = plane.stride,
    };
  }
}

static gboolean
set_up (Resident *self, GError **error)
{
  const GvWorkload *workload = self->workload;
  g_autoptr (GvPlan) plan = make_plan (workload, error);

  if (!plan)
    return FALSE;
  self->program = gv_program_new (self->device, plan, self->counters, error);
  if (!self->program)
    return FALSE;
  if (workload->items > gv_program_max_items (self->program))
    return gv_fail (error, GV_ERROR_MEMORY,
        "the device is too small to take this workload in one job");

  self->job.items = workload->items;
  for (guint i = 0; i < workload->n_inputs; i++) {
    if (!add_view (self, i, &plan->inputs[i], workload->inputs[i], error))
      return FALSE;
    add_later_planes (self, i, &plan->inputs[i]);
  }
  return add_view (self, GV_SLOT_OUTPUT, &plan->output, NULL, error);
}

GvContender *
gv_resident_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  Resident *self = g_new0 (Resident, 1);
  g_autoptr (GvContender) contender = &self->contender;

  *contender = (GvContender){.run = run, .check = check, .clear = clear};
  self->workload = workload;
  self->device = track->device;
  self->job.n_threads = track->n_threads;
  self->counters = gv_counters_new ();
  return set_up (self, error) ? g_steal_pointer (&contender) : NULL;
}
