#include "backends/opencl/poll.h"

#include "backends/opencl/kills.h"

gboolean
gv_cl_poll_event (cl_event event, gboolean *finished, GError **error)
{
  cl_int state;
  cl_int status = gv_cl.GetEventInfo (
      event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);

  *finished = FALSE;
  if (status == CL_SUCCESS && state > CL_COMPLETE)
    return TRUE;
  if (status == CL_SUCCESS)
    status = state;
  /* Returns at once, but only a wait makes results visible to the host. */
  if (status == CL_SUCCESS)
    status = gv_cl.WaitForEvents (1, &event);
  *finished = gv_cl_check (status, "finish its work", error);
  return *finished;
}

static gboolean
poll_work (GvClPending *work, gboolean *finished, GError **error)
{
  *finished = TRUE;
  for (GvLane lane = 0; lane < GV_N_WORK_LANES && *finished; lane++) {
    if (!work->last[lane])
      continue;
    if (!gv_cl_poll_event (work->last[lane], finished, error))
      return FALSE;
    if (*finished)
      g_clear_pointer (&work->last[lane], gv_cl.ReleaseEvent);
  }
  return TRUE;
}

gboolean
gv_cl_poll (
    GvSession *session, GvTicket wanted, GvTicket *finished, GError **error)
{
  const gboolean timed = session->info.hides_kills;
  /* Read first: what is unfinished below was unfinished by then. */
  const gint64 now = timed ? g_get_monotonic_time () : 0;
  gboolean ended = TRUE;

  while (ended && !session->overdue && session->finished < wanted &&
      session->pending->len > 0) {
    GvClPending *work = gv_cl_pending_work (session, session->finished + 1);

    if (!poll_work (work, &ended, error))
      return FALSE;
    if (ended) {
      g_array_remove_index (session->pending, 0);
      session->finished++;
      session->last_progress = now;
    } else {
      session->overdue = timed && gv_cl_is_overdue (session, work, now);
    }
  }
  if (session->overdue)
    return gv_fail (error, GV_ERROR_DEVICE,
        "work has taken so long that it may be killed, which OpenCL would not "
        "report; use smaller buffers, a lower max-in-flight or "
        "backend=level-zero");
  *finished = MAX (*finished, MIN (session->finished, wanted));
  return TRUE;
}

void
gv_cl_forget_pending (GvSession *session)
{
  for (guint i = 0; i < session->pending->len; i++) {
    GvClPending *work = &g_array_index (session->pending, GvClPending, i);

    for (GvLane lane = 0; lane < GV_N_WORK_LANES; lane++)
      g_clear_pointer (&work->last[lane], gv_cl.ReleaseEvent);
  }
}
