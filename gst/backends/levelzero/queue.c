#include "backends/levelzero/queue.h"

#include "backends/levelzero/marks.h"
#include "backends/levelzero/record.h"

/* With this many works unfinished, look for finished ones before growing. */
#define PLENTY_OF_SLOTS 16

/* Intel's driver looks for a hang only after 500 ms inside one wait. */
#define HANG_CHECK_NS 600000000

/* What one unfinished work occupies. The kernel driver kills a submission as a
 * whole, so a list needs one mark, and an immediate list one for each command.
 * The last mark is the closing barrier's. */
typedef struct {
  GList link;
  GvTicket ticket;
  ze_command_list_handle_t list; /* with @fence, unless the list is immediate */
  ze_fence_handle_t fence;
  GvZeMarks marks;
  gboolean overtaken; /* a later work has ended */
} Slot;

struct GvZeQueue {
  GvZeSession *session;
  guint32 group;
  ze_command_queue_handle_t handle; /* one of these two */
  ze_command_list_handle_t immediate;
  GQueue busy, spare; /* of Slot, oldest first */
  /* A work whose first commands are running, but that lacks its barrier. */
  Slot *broken;
  GvTicket submitted, finished;
  gboolean lost;
};

static gboolean
find_compute_group (GvZeQueue *queue, GError **error)
{
  g_autofree ze_command_queue_group_properties_t *groups = NULL;
  guint32 count = 0;

  if (!GV_ZE_CALL (error, zeDeviceGetCommandQueueGroupProperties,
          queue->session->device, &count, NULL))
    return FALSE;
  groups = g_new0 (ze_command_queue_group_properties_t, count + 1);
  for (guint i = 0; i < count; i++)
    groups[i].stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES;
  if (!GV_ZE_CALL (error, zeDeviceGetCommandQueueGroupProperties,
          queue->session->device, &count, groups))
    return FALSE;
  for (queue->group = 0; queue->group < count; queue->group++) {
    if (groups[queue->group].flags &
        ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
      return TRUE;
  }
  return gv_fail (error, GV_ERROR_DEVICE,
      "%s has no compute queue; choose another device",
      queue->session->info.name);
}

GvZeQueue *
gv_ze_queue_new (GvZeSession *session, gboolean immediate, GError **error)
{
  g_autofree GvZeQueue *queue = g_new0 (GvZeQueue, 1);
  ze_command_queue_desc_t desc = {
      .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
      .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
  };
  gboolean created;

  queue->session = session;
  if (!find_compute_group (queue, error))
    return NULL;
  desc.ordinal = queue->group;
  if (immediate)
    created = GV_ZE_CALL (error, zeCommandListCreateImmediate, session->context,
        session->device, &desc, &queue->immediate);
  else
    created = GV_ZE_CALL (error, zeCommandQueueCreate, session->context,
        session->device, &desc, &queue->handle);
  return created ? g_steal_pointer (&queue) : NULL;
}

static void
slot_free (Slot *slot)
{
  if (slot->list)
    gv_ze.zeCommandListDestroy (slot->list);
  if (slot->fence)
    gv_ze.zeFenceDestroy (slot->fence);
  gv_ze_marks_clear (&slot->marks);
  g_free (slot);
}

static void
free_slots (GQueue *slots)
{
  while (slots->head)
    slot_free (g_queue_pop_head_link (slots)->data);
}

void
gv_ze_queue_free (GvZeQueue *queue)
{
  /* The list refers to events, and fences refer to the queue. */
  if (queue->immediate)
    gv_ze.zeCommandListDestroy (queue->immediate);
  g_clear_pointer (&queue->broken, slot_free);
  free_slots (&queue->busy);
  free_slots (&queue->spare);
  if (queue->handle)
    gv_ze.zeCommandQueueDestroy (queue->handle);
  g_free (queue);
}

static gboolean
prepare_list (GvZeQueue *queue, Slot *slot, GError **error)
{
  const GvZeSession *session = queue->session;
  const ze_command_list_desc_t list = {
      .stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
      .commandQueueGroupOrdinal = queue->group,
  };
  const ze_fence_desc_t fence = {.stype = ZE_STRUCTURE_TYPE_FENCE_DESC};

  if (slot->list)
    return GV_ZE_CALL (error, zeCommandListReset, slot->list) &&
        GV_ZE_CALL (error, zeFenceReset, slot->fence);
  return GV_ZE_CALL (error, zeCommandListCreate, session->context,
             session->device, &list, &slot->list) &&
      GV_ZE_CALL (error, zeFenceCreate, queue->handle, &fence, &slot->fence);
}

static Slot *
take_slot (GvZeQueue *queue, GError **error)
{
  Slot *slot;

  if (!queue->spare.head && queue->busy.length >= PLENTY_OF_SLOTS &&
      !gv_ze_queue_poll (queue, G_MAXUINT64, error))
    return NULL;
  slot = queue->spare.head ? g_queue_pop_tail_link (&queue->spare)->data
                           : g_new0 (Slot, 1);
  slot->link.data = slot;
  slot->marks.used = 0;
  slot->overtaken = FALSE;
  if (!queue->immediate && !prepare_list (queue, slot, error))
    g_clear_pointer (&slot, slot_free);
  return slot;
}

static gboolean
check (
    GvZeQueue *queue, ze_result_t result, const gchar *function, GError **error)
{
  queue->lost |= result == ZE_RESULT_ERROR_DEVICE_LOST;
  return gv_ze_check (result, function, error);
}

/* Commands finish in any order, so this is what keeps the next work behind. */
static gboolean
end_work (GvZeQueue *queue, Slot *slot, GError **error)
{
  ze_event_handle_t mark =
      gv_ze_marks_next (&slot->marks, queue->session, error);

  if (!mark ||
      !GV_ZE_CALL (error, zeCommandListAppendBarrier,
          slot->list ? slot->list : queue->immediate, mark, 0, NULL))
    return FALSE;
  slot->marks.used++;
  return TRUE;
}

static gboolean
start_work (GvZeQueue *queue, const GvWork *work, GError **error)
{
  Slot *slot = take_slot (queue, error);

  if (!slot)
    return FALSE;
  queue->submitted = slot->ticket = work->ticket;
  if (queue->immediate) {
    if (!gv_ze_record (
            queue->session, queue->immediate, work, &slot->marks, error) ||
        !end_work (queue, slot, error)) {
      queue->broken = slot;
      return FALSE;
    }
  } else if (!gv_ze_record (queue->session, slot->list, work, NULL, error) ||
      !end_work (queue, slot, error) ||
      !GV_ZE_CALL (error, zeCommandListClose, slot->list) ||
      !GV_ZE_CALL (error, zeCommandQueueExecuteCommandLists, queue->handle, 1,
          &slot->list, slot->fence)) {
    slot_free (slot);
    return FALSE;
  }
  g_queue_push_tail_link (&queue->busy, &slot->link);
  return TRUE;
}

static ze_result_t
device_status (const GvZeQueue *queue)
{
  return gv_ze.zeDeviceGetStatus (queue->session->device);
}

gboolean
gv_ze_queue_submit (GvZeQueue *queue, const GvWork *work, GError **error)
{
  if (start_work (queue, work, error))
    return TRUE;
  /* After a reset, the driver refuses work without saying why. */
  if (device_status (queue) == ZE_RESULT_ERROR_DEVICE_LOST) {
    g_clear_error (error);
    check (queue, ZE_RESULT_ERROR_DEVICE_LOST, "submission", error);
  }
  return FALSE;
}

/* The driver spins on a core for all of @timeout_ns. */
static ze_result_t
await (const Slot *slot, guint64 timeout_ns)
{
  if (slot->overtaken)
    return ZE_RESULT_SUCCESS;
  return slot->fence ? gv_ze.zeFenceHostSynchronize (slot->fence, timeout_ns)
                     : gv_ze.zeEventHostSynchronize (
                           gv_ze_marks_last (&slot->marks), timeout_ns);
}

gboolean
gv_ze_queue_poll (GvZeQueue *queue, GvTicket wanted, GError **error)
{
  const Slot *slot;

  while ((slot = g_queue_peek_head (&queue->busy)) && slot->ticket <= wanted) {
    const ze_result_t result = await (slot, 0);

    if (result == ZE_RESULT_NOT_READY)
      break;
    if (!check (queue, result, "wait", error))
      return FALSE;
    queue->finished = slot->ticket;
    g_queue_push_tail_link (
        &queue->spare, g_queue_pop_head_link (&queue->busy));
    if (!gv_ze_marks_check (&slot->marks, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gv_ze_queue_probe (GvZeQueue *queue, GError **error)
{
  ze_result_t result = device_status (queue);

  /* 22.43 has no status to give. */
  if (result != ZE_RESULT_SUCCESS && result != ZE_RESULT_ERROR_DEVICE_LOST &&
      queue->busy.head)
    result = await (queue->busy.head->data, HANG_CHECK_NS);
  if (result == ZE_RESULT_ERROR_DEVICE_LOST)
    return check (queue, result, "wait", error);
  if (!queue->busy.head || queue->broken)
    return TRUE;

  /* Work that was cancelled leaves the status good. It shows only once later
   * work has passed it, so see to it that there is some. */
  if (await (queue->busy.tail->data, 0) != ZE_RESULT_SUCCESS)
    return start_work (queue, &(GvWork){.ticket = queue->submitted}, error);
  for (GList *link = queue->busy.head; link; link = link->next)
    ((Slot *) link->data)->overtaken = TRUE;
  return TRUE;
}

GvTicket
gv_ze_queue_finished (const GvZeQueue *queue)
{
  return queue->finished;
}

gboolean
gv_ze_queue_is_idle (GvZeQueue *queue)
{
  if (!queue->lost && queue->broken && end_work (queue, queue->broken, NULL))
    g_queue_push_tail_link (
        &queue->busy, &g_steal_pointer (&queue->broken)->link);
  for (guint n = queue->busy.length; n > 0 && !queue->lost; n--) {
    if (gv_ze_queue_poll (queue, G_MAXUINT64, NULL))
      break;
  }
  return queue->lost || (!queue->broken && !queue->busy.head);
}
