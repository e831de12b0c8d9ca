#include "backends/levelzero/marks.h"

typedef struct {
  ze_event_pool_handle_t pool;
  ze_event_handle_t handle;
} Event;

static void
clear_event (gpointer data)
{
  const Event *event = data;

  if (event->handle)
    gv_ze.zeEventDestroy (event->handle);
  if (event->pool)
    gv_ze.zeEventPoolDestroy (event->pool);
}

static ze_event_handle_t
event_at (const GvZeMarks *marks, guint index)
{
  return g_array_index (marks->events, Event, index).handle;
}

static ze_event_handle_t
add_event (GvZeMarks *marks, GvZeSession *session, GError **error)
{
  const ze_event_pool_desc_t pool = {
      .stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
      .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
      .count = 1,
  };
  /* Without host scope, results could stay in the device's caches. */
  const ze_event_desc_t desc = {
      .stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
      .signal = ZE_EVENT_SCOPE_FLAG_HOST,
      .wait = ZE_EVENT_SCOPE_FLAG_HOST,
  };
  Event event = {0};

  if (!GV_ZE_CALL (error, zeEventPoolCreate, session->context, &pool, 1,
          &session->device, &event.pool) ||
      !GV_ZE_CALL (error, zeEventCreate, event.pool, &desc, &event.handle)) {
    clear_event (&event);
    return NULL;
  }
  g_array_append_val (marks->events, event);
  return event.handle;
}

ze_event_handle_t
gv_ze_marks_next (GvZeMarks *marks, GvZeSession *session, GError **error)
{
  if (!marks->events) {
    marks->events = g_array_new (FALSE, FALSE, sizeof (Event));
    g_array_set_clear_func (marks->events, clear_event);
  }
  if (marks->used == marks->events->len)
    return add_event (marks, session, error);

  ze_event_handle_t event = event_at (marks, marks->used);
  return GV_ZE_CALL (error, zeEventHostReset, event) ? event : NULL;
}

ze_event_handle_t
gv_ze_marks_last (const GvZeMarks *marks)
{
  return event_at (marks, marks->used - 1);
}

gboolean
gv_ze_marks_check (const GvZeMarks *marks, GError **error)
{
  for (guint i = 0; i < marks->used; i++) {
    const ze_result_t result =
        gv_ze.zeEventHostSynchronize (event_at (marks, i), 0);

    if (result == ZE_RESULT_NOT_READY)
      return gv_fail (error, GV_ERROR_DEVICE,
          "the kernel driver killed work that hung or took too long; see "
          "dmesg, and use smaller buffers or a lower max-in-flight");
    if (!gv_ze_check (result, "zeEventHostSynchronize", error))
      return FALSE;
  }
  return TRUE;
}

void
gv_ze_marks_clear (GvZeMarks *marks)
{
  g_clear_pointer (&marks->events, g_array_unref);
}
