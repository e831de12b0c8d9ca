/* Command queues, fences and events. */
#include "driver.h"

typedef struct {
  Object base;
  Stream stream;
} Queue;

typedef struct {
  Object base;
  ze_event_pool_desc_t desc;
} Pool;

static void
queue_clear (Object *object)
{
  stream_clear (&((Queue *) object)->stream);
}

static void
queue_lose (Object *object)
{
  stream_kill_all (&((Queue *) object)->stream);
}

static const Kind queue_kind = {
    "command queue", sizeof (Queue), queue_clear, queue_lose};
static const Kind fence_kind = {"fence", sizeof (Signal)};
static const Kind pool_kind = {"event pool", sizeof (Pool)};
const Kind event_kind = {"event", sizeof (Signal)};

static ze_result_t
queue_create (ze_context_handle_t context_handle, ze_device_handle_t device,
    const ze_command_queue_desc_t *desc, ze_command_queue_handle_t *handle)
{
  ENTER ();
  Context *context = object_get (&context_kind, context_handle);
  Queue *queue;

  check_queue_desc (desc);
  queue = object_new (&queue_kind, context);
  stream_init (&queue->stream);
  *handle = queue->base.handle;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
queue_destroy (ze_command_queue_handle_t handle)
{
  return object_destroy (&queue_kind, handle, __func__);
}

static ze_result_t
queue_execute (ze_command_queue_handle_t handle, guint32 n_lists,
    ze_command_list_handle_t *lists, ze_fence_handle_t fence)
{
  ENTER ();
  Queue *queue = object_get (&queue_kind, handle);

  REQUIRE (n_lists == 1, "only one list at a time is implemented");
  if (is_banned ())
    return BANNED;
  standin.submissions++;

  StandinFate fate = list_execute (lists[0], &queue->stream);
  if (fence) {
    const Object *object = object_get (&fence_kind, fence);
    Command *command = command_new (COMMAND_SIGNAL);

    REQUIRE (object->parent == &queue->base, "another queue's fence");
    command->signal = fence;
    stream_push (&queue->stream, command, fate);
    command_unref (command);
  }
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
fence_create (ze_command_queue_handle_t queue, const ze_fence_desc_t *desc,
    ze_fence_handle_t *handle)
{
  ENTER ();
  Signal *fence = object_new (&fence_kind, object_get (&queue_kind, queue));

  fence->host_scope = TRUE;
  fence->signalled = !!(desc->flags & ZE_FENCE_FLAG_SIGNALED);
  *handle = fence->base.handle;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
fence_destroy (ze_fence_handle_t handle)
{
  return object_destroy (&fence_kind, handle, __func__);
}

static ze_result_t
fence_synchronize (ze_fence_handle_t handle, guint64 timeout)
{
  ENTER_POLL ();
  return signal_wait (object_get (&fence_kind, handle), timeout);
}

static ze_result_t
fence_reset (ze_fence_handle_t handle)
{
  ENTER ();
  signal_reset (object_get (&fence_kind, handle));
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
pool_create (ze_context_handle_t context, const ze_event_pool_desc_t *desc,
    guint32 n_devices, ze_device_handle_t *devices,
    ze_event_pool_handle_t *handle)
{
  ENTER ();
  Pool *pool = object_new (&pool_kind, object_get (&context_kind, context));

  pool->desc = *desc;
  *handle = pool->base.handle;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
pool_destroy (ze_event_pool_handle_t handle)
{
  return object_destroy (&pool_kind, handle, __func__);
}

static ze_result_t
event_create (ze_event_pool_handle_t pool_handle, const ze_event_desc_t *desc,
    ze_event_handle_t *handle)
{
  ENTER ();
  Pool *pool = object_get (&pool_kind, pool_handle);
  Signal *event = object_new (&event_kind, pool);

  REQUIRE (desc->index < pool->desc.count, "an event outside its pool");
  event->host_scope = pool->desc.flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE &&
      desc->signal & ZE_EVENT_SCOPE_FLAG_HOST;
  *handle = event->base.handle;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
event_destroy (ze_event_handle_t handle)
{
  return object_destroy (&event_kind, handle, __func__);
}

static ze_result_t
event_synchronize (ze_event_handle_t handle, guint64 timeout)
{
  ENTER_POLL ();
  return signal_wait (object_get (&event_kind, handle), timeout);
}

static ze_result_t
event_reset (ze_event_handle_t handle)
{
  ENTER ();
  signal_reset (object_get (&event_kind, handle));
  return ZE_RESULT_SUCCESS;
}

TABLE (CommandQueue, command_queue, .pfnCreate = queue_create,
    .pfnDestroy = queue_destroy, .pfnExecuteCommandLists = queue_execute);
TABLE (Fence, fence, .pfnCreate = fence_create, .pfnDestroy = fence_destroy,
    .pfnHostSynchronize = fence_synchronize, .pfnReset = fence_reset);
TABLE (EventPool, event_pool, .pfnCreate = pool_create,
    .pfnDestroy = pool_destroy);
TABLE (Event, event, .pfnCreate = event_create, .pfnDestroy = event_destroy,
    .pfnHostSynchronize = event_synchronize, .pfnHostReset = event_reset);
