/* Command lists, regular and immediate. */
#include "driver.h"

typedef struct {
  Object base;
  gboolean immediate, closed;
  GPtrArray *recorded; /* of Command */
  Stream stream; /* if it is immediate */
} List;

static void
list_clear (Object *object)
{
  g_ptr_array_unref (((List *) object)->recorded);
  stream_clear (&((List *) object)->stream);
}

static void
list_lose (Object *object)
{
  stream_kill_all (&((List *) object)->stream);
}

static const Kind list_kind = {
    "command list", sizeof (List), list_clear, list_lose};

void
check_queue_desc (const ze_command_queue_desc_t *desc)
{
  REQUIRE (desc->ordinal == COMPUTE_GROUP && desc->index == 0,
      "queue %u of group %u does not compute", desc->index, desc->ordinal);
  REQUIRE (desc->mode == ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
      "a queue that may block its caller");
}

static ze_result_t
list_new (ze_context_handle_t context_handle, gboolean immediate,
    ze_command_list_handle_t *handle)
{
  Context *context = object_get (&context_kind, context_handle);
  List *list;

  list = object_new (&list_kind, context);
  list->immediate = immediate;
  list->recorded = g_ptr_array_new_with_free_func (command_unref);
  stream_init (&list->stream);
  *handle = list->base.handle;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
list_create (ze_context_handle_t context, ze_device_handle_t device,
    const ze_command_list_desc_t *desc, ze_command_list_handle_t *handle)
{
  ENTER ();
  REQUIRE (desc->commandQueueGroupOrdinal == COMPUTE_GROUP,
      "a list for a group that does not compute");
  return list_new (context, FALSE, handle);
}

static ze_result_t
list_create_immediate (ze_context_handle_t context, ze_device_handle_t device,
    const ze_command_queue_desc_t *desc, ze_command_list_handle_t *handle)
{
  ENTER ();
  check_queue_desc (desc);
  return list_new (context, TRUE, handle);
}

static ze_result_t
list_destroy (ze_command_list_handle_t handle)
{
  return object_destroy (&list_kind, handle, __func__);
}

static List *
get_idle_regular (ze_command_list_handle_t handle)
{
  List *list = object_get (&list_kind, handle);

  REQUIRE (!list->immediate, "an immediate list was used as a regular one");
  REQUIRE (list->base.uses == 0, "a list was reused while it may be running");
  return list;
}

static ze_result_t
list_close (ze_command_list_handle_t handle)
{
  ENTER ();
  get_idle_regular (handle)->closed = TRUE;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
list_reset (ze_command_list_handle_t handle)
{
  ENTER ();
  List *list = get_idle_regular (handle);

  list->closed = FALSE;
  g_ptr_array_set_size (list->recorded, 0);
  return ZE_RESULT_SUCCESS;
}

StandinFate
list_execute (ze_command_list_handle_t handle, Stream *stream)
{
  const List *list = get_idle_regular (handle);
  StandinFate fate = STANDIN_RUNS;

  REQUIRE (list->closed, "a list was executed before it was closed");
  for (guint i = 0; i < list->recorded->len; i++) {
    if (fate == STANDIN_RUNS)
      fate = take_fate (list->recorded->pdata[i]);
    stream_push (stream, list->recorded->pdata[i], fate);
  }
  return fate;
}

static ze_result_t
submit_at_once (List *list, Command *command)
{
  if (is_banned ())
    return BANNED;

  StandinFate fate = take_fate (command);
  standin.immediate_commands++;
  stream_push (&list->stream, command, fate);
  if (!(standin.flags & STANDIN_OLD))
    return ZE_RESULT_SUCCESS;

  standin.blocking_waits++;
  REQUIRE (!list->base.context->hung && fate != STANDIN_CANCELLED,
      "an append to an immediate list waits without end");
  stream_run_all (&list->stream);
  return fate == STANDIN_RESET ? ZE_RESULT_ERROR_DEVICE_LOST
                               : ZE_RESULT_SUCCESS;
}

static ze_result_t
append (List *list, Command *command, ze_event_handle_t signal, guint n_waits)
{
  REQUIRE (!list->closed, "a command was appended to a closed list");
  REQUIRE (n_waits == 0, "waits for events are not implemented");
  if (signal)
    command->signal = ((Object *) object_get (&event_kind, signal))->handle;
  g_ptr_array_add (command->needs, list->base.handle);

  if (!list->immediate) {
    g_ptr_array_add (list->recorded, command);
    return ZE_RESULT_SUCCESS;
  }

  ze_result_t result = submit_at_once (list, command);
  command_unref (command);
  return result;
}

static ze_result_t
append_launch (ze_command_list_handle_t handle, ze_kernel_handle_t kernel,
    const ze_group_count_t *count, ze_event_handle_t signal, guint32 n_waits,
    ze_event_handle_t *waits)
{
  ENTER ();
  List *list = object_get (&list_kind, handle);

  return append (
      list, kernel_launch (list->base.context, kernel, count), signal, n_waits);
}

static guint8 *
touch (const List *list, Command *command, const guint8 *address)
{
  const Memory *memory = memory_at (list->base.context, address, command->size);

  g_ptr_array_add (command->memory, memory->base.handle);
  return memory->bytes + (address - memory->address);
}

static ze_result_t
append_copy (ze_command_list_handle_t handle, gpointer to, gconstpointer from,
    gsize size, ze_event_handle_t signal, guint32 n_waits,
    ze_event_handle_t *waits)
{
  ENTER ();
  List *list = object_get (&list_kind, handle);
  Command *command = command_new (COMMAND_COPY);

  standin.copies++;
  command->size = size;
  command->to = touch (list, command, to);
  command->from = touch (list, command, from);
  REQUIRE (size > 0 && (gsize) ABS (command->to - command->from) >= size,
      "a copy is empty or overlaps itself");
  return append (list, command, signal, n_waits);
}

static ze_result_t
append_barrier (ze_command_list_handle_t handle, ze_event_handle_t signal,
    guint32 n_waits, ze_event_handle_t *waits)
{
  ENTER ();
  return append (object_get (&list_kind, handle), command_new (COMMAND_BARRIER),
      signal, n_waits);
}

static ze_result_t
append_ranges_barrier (ze_command_list_handle_t handle, guint32 n_ranges,
    const gsize *sizes, gconstpointer *starts, ze_event_handle_t signal,
    guint32 n_waits, ze_event_handle_t *waits)
{
  ENTER ();
  List *list = object_get (&list_kind, handle);
  Command *command = command_new (COMMAND_RANGES_BARRIER);

  for (guint i = 0; i < n_ranges; i++) {
    const Memory *memory = memory_at (list->base.context, starts[i], sizes[i]);

    if (sizes[i] == memory->size)
      g_ptr_array_add (command->memory, memory->base.handle);
  }
  return append (list, command, signal, n_waits);
}

TABLE (CommandList, command_list, .pfnCreate = list_create,
    .pfnCreateImmediate = list_create_immediate, .pfnDestroy = list_destroy,
    .pfnClose = list_close, .pfnReset = list_reset,
    .pfnAppendLaunchKernel = append_launch, .pfnAppendMemoryCopy = append_copy,
    .pfnAppendBarrier = append_barrier,
    .pfnAppendMemoryRangesBarrier = append_ranges_barrier);
