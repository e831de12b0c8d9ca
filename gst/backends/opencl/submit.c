/* Puts works on the lanes.
 *
 * A work is one run of steps: uploads, commands, downloads. Neighbouring steps
 * on one lane form a batch. A lane keeps its own order, which also stands for
 * every barrier. Between lanes, a batch waits for the last unfinished batch on
 * each other lane that touched any of its storage, and for nothing else: so one
 * work's upload overlaps the kernels and the download of those before it. */
#include "backends/opencl/submit.h"

#include "backends/opencl/storage.h"

/* Up to here, passing events between queues costs more than overlap gains. */
#define SMALL_TRANSFER ((gsize) 512 << 10)

#define CPU_GROUP_SIZE 64

typedef struct {
  GvSession *session;
  const GvWork *work;
  GvLane lane;
  guint first, end; /* of the work's steps */
  GvTicket after[GV_N_WORK_LANES];
} Batch;

/* Exactly one member is set. */
typedef struct {
  const GvRange *upload;
  const GvCommand *command;
  const GvRange *download;
} Step;

static Step
step_at (const GvWork *work, guint index)
{
  if (index < work->n_uploads)
    return (Step){.upload = &work->uploads[index]};
  index -= work->n_uploads;
  if (index < work->n_commands)
    return (Step){.command = &work->commands[index]};
  return (Step){.download = &work->downloads[index - work->n_commands]};
}

static void
touch (Batch *batch, GvStorage *base)
{
  GvClStorage *storage = (GvClStorage *) base;

  if (!storage)
    return;
  for (GvLane lane = 0; lane < GV_N_WORK_LANES; lane++)
    batch->after[lane] = MAX (batch->after[lane], storage->last_use[lane]);
  storage->last_use[batch->lane] = batch->work->ticket;
}

static void
touch_step (Batch *batch, Step step)
{
  if (step.upload) {
    touch (batch, step.upload->storage);
  } else if (step.download) {
    touch (batch, step.download->storage);
  } else if (step.command->code) {
    step.command->code->last_use = batch->work->ticket;
    for (guint i = 0; i < step.command->n_arguments; i++)
      touch (batch, step.command->arguments[i].storage);
  } else {
    touch (batch, step.command->from.storage);
    touch (batch, step.command->to.storage);
  }
}

static cl_uint
find_waits (Batch *batch, cl_event *waits)
{
  cl_uint count = 0;

  for (guint i = batch->first; i < batch->end; i++)
    touch_step (batch, step_at (batch->work, i));
  for (GvLane lane = 0; lane < GV_N_WORK_LANES; lane++) {
    cl_event event;

    if (lane == batch->lane || batch->after[lane] <= batch->session->finished)
      continue;
    event = gv_cl_pending_work (batch->session, batch->after[lane])->last[lane];
    if (event)
      waits[count++] = event;
  }
  return count;
}

static cl_int
set_argument (GvSession *session, cl_kernel kernel, guint index,
    const GvArgument *argument)
{
  const GvClStorage *storage = (GvClStorage *) argument->storage;

  if (!storage)
    return gv_cl.SetKernelArg (kernel, index, argument->size, argument->value);
  if (storage->pointer)
    return session->usm.SetKernelArgMemPointerINTEL (
        kernel, index, storage->pointer + argument->offset);
  return gv_cl.SetKernelArg (kernel, index, sizeof (cl_mem), &storage->buffer);
}

/* NULL leaves the choice to the driver. @room has three elements. */
static const gsize *
choose_group (const GvSession *session, const GvCommand *command, gsize *room)
{
  const GvClKernel *kernel = &command->code->kernels[command->kernel];

  if (command->local[0] != 0)
    return command->local;
  if (kernel->required_group[0] != 0)
    return kernel->required_group;
  if (session->info.type != GV_DEVICE_CPU)
    return NULL;

  /* PoCL compiles anew for each group size, so keep to a few. */
  room[0] = CPU_GROUP_SIZE;
  room[1] = room[2] = 1;
  while (room[0] > 1 &&
      (room[0] > kernel->max_group_size || command->global[0] % room[0] != 0))
    room[0] /= 4;
  return room;
}

static gboolean
launch (GvSession *session, const GvCommand *command, const GvClOrder *order,
    GError **error)
{
  cl_kernel kernel = command->code->kernels[command->kernel].handle;
  gsize group[3];

  for (guint i = 0; i < command->n_arguments; i++) {
    if (!gv_cl_check (set_argument (session, kernel, i, &command->arguments[i]),
            "set a kernel's argument", error))
      return FALSE;
  }
  return gv_cl_check (
      gv_cl.EnqueueNDRangeKernel (order->queue, kernel, command->dims, NULL,
          command->global, choose_group (session, command, group),
          order->n_waits, order->waits, order->done),
      "launch a kernel", error);
}

static gboolean
enqueue_step (
    GvSession *session, Step step, const GvClOrder *order, GError **error)
{
  if (step.upload)
    return gv_cl_check (gv_cl_upload (session, step.upload, order),
        "pass data to the device", error);
  if (!step.command)
    return gv_cl_check (gv_cl_download (session, step.download, order),
        "fetch data from the device", error);
  if (step.command->code)
    return launch (session, step.command, order, error);
  return gv_cl_check (
      gv_cl_copy (session, &step.command->from, &step.command->to, order),
      "copy on the device", error);
}

static gboolean
enqueue_batch (GvSession *session, const GvWork *work, GvLane lane, guint first,
    guint end, GError **error)
{
  Batch batch = {session, work, lane, first, end};
  cl_event waits[GV_N_WORK_LANES], done = NULL;
  cl_uint n_waits;

  if (first == end)
    return TRUE;
  n_waits = find_waits (&batch, waits);
  for (guint i = first; i < end; i++) {
    GvClOrder order = {session->queues[lane]};

    if (i == first && n_waits > 0) {
      order.n_waits = n_waits;
      order.waits = waits;
    }
    if (i == end - 1)
      order.done = &done;
    if (!enqueue_step (session, step_at (work, i), &order, error))
      return FALSE;
  }
  gv_cl_pending_work (session, work->ticket)->last[lane] = done;
  /* Neither polling nor another queue's wait starts a queue. */
  return gv_cl_check (
      gv_cl.Flush (session->queues[lane]), "start a queue", error);
}

static gboolean
deserves_lane (const GvSession *session, const GvRange *ranges, guint n_ranges)
{
  gsize bytes = 0;

  for (guint i = 0; i < n_ranges; i++) {
    if (!((GvClStorage *) ranges[i].storage)->imported)
      bytes += ranges[i].size;
  }
  return session->sharing == GV_SHARING_MIRRORED && bytes > SMALL_TRANSFER;
}

gboolean
gv_cl_submit (GvSession *session, const GvWork *work, GError **error)
{
  guint end = work->n_uploads + work->n_commands + work->n_downloads;
  guint compute_first = 0, compute_end = end;

  if (deserves_lane (session, work->uploads, work->n_uploads))
    compute_first += work->n_uploads;
  /* A download alone must not stand behind the kernels of later works. */
  if (deserves_lane (session, work->downloads, work->n_downloads) ||
      (session->sharing == GV_SHARING_MIRRORED && work->n_downloads == end))
    compute_end -= work->n_downloads;

  g_array_set_size (session->pending, work->ticket - session->finished);
  if (session->info.hides_kills)
    gv_cl_pending_work (session, work->ticket)->submitted =
        g_get_monotonic_time ();
  return enqueue_batch (
             session, work, GV_LANE_UPLOAD, 0, compute_first, error) &&
      enqueue_batch (
          session, work, GV_LANE_COMPUTE, compute_first, compute_end, error) &&
      enqueue_batch (session, work, GV_LANE_DOWNLOAD, compute_end, end, error);
}
