#include "backends/levelzero/record.h"

#include "backends/levelzero/marks.h"

/* More storage than this between barriers gets a barrier for all memory. */
#define MAX_RANGES 32

typedef struct {
  GvZeSession *session;
  ze_command_list_handle_t list;
  GvTicket ticket;
  GvZeMarks *marks;
  ze_event_handle_t mark; /* for the next command; NULL without @marks */
  GError **error;

  /* The storage that the work has touched so far. */
  const void *starts[MAX_RANGES];
  size_t sizes[MAX_RANGES];
  guint n_ranges; /* MAX_RANGES + 1 once they do not fit */
} Recorder;

static guint8 *
touch (Recorder *recorder, GvStorage *base)
{
  GvZeStorage *storage = (GvZeStorage *) base;

  if (storage->last_use != recorder->ticket) {
    storage->last_use = recorder->ticket;
    if (recorder->n_ranges < MAX_RANGES) {
      recorder->starts[recorder->n_ranges] = storage->device;
      recorder->sizes[recorder->n_ranges] = base->size;
    }
    recorder->n_ranges = MIN (recorder->n_ranges, MAX_RANGES) + 1;
  }
  return storage->device;
}

static gboolean
barrier (Recorder *recorder)
{
  if (recorder->n_ranges == 0)
    return TRUE;
  if (recorder->n_ranges > MAX_RANGES)
    return GV_ZE_CALL (recorder->error, zeCommandListAppendBarrier,
        recorder->list, NULL, 0, NULL);
  return GV_ZE_CALL (recorder->error, zeCommandListAppendMemoryRangesBarrier,
      recorder->list, recorder->n_ranges, recorder->sizes, recorder->starts,
      NULL, 0, NULL);
}

static gboolean
prepare_mark (Recorder *recorder)
{
  if (!recorder->marks)
    return TRUE;
  recorder->mark =
      gv_ze_marks_next (recorder->marks, recorder->session, recorder->error);
  return recorder->mark != NULL;
}

static gboolean
count_mark (Recorder *recorder, gboolean appended)
{
  if (appended && recorder->marks)
    recorder->marks->used++;
  return appended;
}

static gboolean
copy (Recorder *recorder, guint8 *to, const guint8 *from, gsize size)
{
  if (size == 0 || to == from)
    return TRUE;
  return prepare_mark (recorder) &&
      count_mark (recorder,
          GV_ZE_CALL (recorder->error, zeCommandListAppendMemoryCopy,
              recorder->list, to, from, size, recorder->mark, 0, NULL));
}

static gboolean
transfer (Recorder *recorder, const GvRange *range, gboolean upload)
{
  guint8 *device = touch (recorder, range->storage) + range->offset;
  guint8 *host;

  if (range->storage->sharing != GV_SHARING_MIRRORED)
    return TRUE;
  host = range->storage->host + range->offset;
  return upload ? copy (recorder, device, host, range->size)
                : copy (recorder, host, device, range->size);
}

static gboolean
fill_on_first_use (Recorder *recorder, GvStorage *base)
{
  GvZeStorage *storage = (GvZeStorage *) base;

  if (!storage || !storage->contents || storage->last_use)
    return TRUE;
  storage->first_use = recorder->ticket;
  g_ptr_array_add (recorder->session->filling, storage);
  return copy (recorder, touch (recorder, base), storage->contents,
      storage->contents_size);
}

static gboolean
fill_operands (Recorder *recorder, const GvCommand *command)
{
  if (!command->code)
    return fill_on_first_use (recorder, command->from.storage) &&
        fill_on_first_use (recorder, command->to.storage);
  for (guint i = 0; i < command->n_arguments; i++) {
    if (!fill_on_first_use (recorder, command->arguments[i].storage))
      return FALSE;
  }
  return TRUE;
}

static gboolean
set_arguments (
    Recorder *recorder, const GvZeKernel *kernel, const GvCommand *command)
{
  /* Intel's driver would run the kernel with whatever was set before. */
  if (command->n_arguments != kernel->properties.numKernelArgs)
    return gv_fail (recorder->error, GV_ERROR_DEVICE,
        "a kernel with %u parameters was given %u arguments",
        kernel->properties.numKernelArgs, command->n_arguments);

  for (guint i = 0; i < command->n_arguments; i++) {
    const GvArgument *argument = &command->arguments[i];
    gpointer pointer = argument->storage
        ? touch (recorder, argument->storage) + argument->offset
        : NULL;

    if (!GV_ZE_CALL (recorder->error, zeKernelSetArgumentValue, kernel->handle,
            i, pointer ? sizeof pointer : argument->size,
            pointer ? (gconstpointer) &pointer : argument->value))
      return FALSE;
  }
  return TRUE;
}

static gboolean
choose_group (Recorder *recorder, const GvZeKernel *kernel,
    const GvCommand *command, const gsize global[3], guint32 group[3])
{
  const ze_kernel_properties_t *properties = &kernel->properties;

  if (command->local[0]) {
    for (guint i = 0; i < 3; i++)
      group[i] = i < command->dims ? (guint32) command->local[i] : 1;
    return TRUE;
  }
  /* The driver's suggestion ignores reqd_work_group_size. */
  if (properties->requiredGroupSizeX) {
    group[0] = properties->requiredGroupSizeX;
    group[1] = properties->requiredGroupSizeY;
    group[2] = properties->requiredGroupSizeZ;
    return TRUE;
  }
  return GV_ZE_CALL (recorder->error, zeKernelSuggestGroupSize, kernel->handle,
      (guint32) global[0], (guint32) global[1], (guint32) global[2], &group[0],
      &group[1], &group[2]);
}

static gboolean
launch (Recorder *recorder, const GvCommand *command)
{
  GvZeCode *code = (GvZeCode *) command->code;
  const GvZeKernel *kernel = &code->kernels[command->kernel];
  gsize global[3];
  guint32 group[3], count[3];

  for (guint i = 0; i < 3; i++) {
    global[i] = i < command->dims ? command->global[i] : 1;
    if (global[i] > G_MAXUINT32)
      return gv_fail (recorder->error, GV_ERROR_DEVICE,
          "a grid of %zu work-items is more than Level Zero can launch; use "
          "smaller buffers",
          global[i]);
  }
  if (!set_arguments (recorder, kernel, command) ||
      !choose_group (recorder, kernel, command, global, group))
    return FALSE;
  for (guint i = 0; i < 3; i++) {
    if (group[i] == 0 || global[i] % group[i] != 0)
      return gv_fail (recorder->error, GV_ERROR_DEVICE,
          "the kernel's work-group size %u does not divide its grid of %zu",
          group[i], global[i]);
    count[i] = (guint32) (global[i] / group[i]);
  }

  code->last_use = recorder->ticket;
  return GV_ZE_CALL (recorder->error, zeKernelSetGroupSize, kernel->handle,
             group[0], group[1], group[2]) &&
      prepare_mark (recorder) &&
      count_mark (recorder,
          GV_ZE_CALL (recorder->error, zeCommandListAppendLaunchKernel,
              recorder->list, kernel->handle,
              &(ze_group_count_t){count[0], count[1], count[2]}, recorder->mark,
              0, NULL));
}

static gboolean
append_command (Recorder *recorder, const GvCommand *command)
{
  const GvRange *from = &command->from, *to = &command->to;

  if (command->code)
    return launch (recorder, command);
  return copy (recorder, touch (recorder, to->storage) + to->offset,
      touch (recorder, from->storage) + from->offset, from->size);
}

gboolean
gv_ze_record (GvZeSession *self, ze_command_list_handle_t list,
    const GvWork *work, GvZeMarks *marks, GError **error)
{
  Recorder recorder = {.session = self,
      .list = list,
      .ticket = work->ticket,
      .marks = marks,
      .error = error};
  gboolean ok = TRUE;

  for (guint i = 0; ok && i < work->n_uploads; i++)
    ok = transfer (&recorder, &work->uploads[i], TRUE);
  for (guint i = 0; ok && i < work->n_commands; i++)
    ok = fill_operands (&recorder, &work->commands[i]);

  for (guint i = 0; ok && i < work->n_commands; i++) {
    const GvCommand *command = &work->commands[i];

    if (i == 0 || command->after_barrier)
      ok = barrier (&recorder);
    ok = ok && append_command (&recorder, command);
  }

  if (ok && work->n_downloads > 0)
    ok = barrier (&recorder);
  for (guint i = 0; ok && i < work->n_downloads; i++)
    ok = transfer (&recorder, &work->downloads[i], FALSE);
  return ok;
}
