#include "backends/opencl/drain.h"

#include "backends/opencl/kills.h"
#include "backends/opencl/poll.h"
#include "engine/timeout.h"

#define CLOSE_TIMEOUT (5 * G_TIME_SPAN_SECOND)
#define LONGEST_SLEEP G_TIME_SPAN_MILLISECOND
#define STALL_CHECK_PERIOD (500 * G_TIME_SPAN_MILLISECOND)

typedef enum {
  DRAINED,
  DRAIN_FAILED,
  DRAIN_TIMED_OUT,
} Drain;

/* The engine cannot poll meanwhile, and a work may be what is in the way. What
 * this finds, the engine's next poll finds again. */
static void
check_stall (GvSession *session, cl_event marker)
{
  GvTicket finished = 0;

  gv_cl_look_for_hang (session, marker);
  if (session->info.hides_kills)
    gv_cl_poll (session, G_MAXUINT64, &finished, NULL);
}

/* clFinish with a deadline. A timeout leaves @error unset. */
static Drain
drain (
    GvSession *session, cl_command_queue queue, gint64 deadline, GError **error)
{
  gint64 last_check = g_get_monotonic_time ();
  cl_event marker;
  gboolean ok, finished = FALSE;

  if (!gv_cl_check (gv_cl.EnqueueMarkerWithWaitList (queue, 0, NULL, &marker),
          "mark a queue", error))
    return DRAIN_FAILED;
  ok = gv_cl_check (gv_cl.Flush (queue), "start a queue", error);
  for (gulong sleep = 10; ok; sleep = MIN (2 * sleep, LONGEST_SLEEP)) {
    const gint64 now = g_get_monotonic_time ();

    ok = gv_cl_poll_event (marker, &finished, error);
    if (finished || now > deadline)
      break;
    if (now - last_check > STALL_CHECK_PERIOD) {
      check_stall (session, marker);
      last_check = now;
    }
    g_usleep (sleep);
  }
  gv_cl.ReleaseEvent (marker);
  if (!ok)
    return DRAIN_FAILED;
  return finished ? DRAINED : DRAIN_TIMED_OUT;
}

/* Unless it times out, nothing runs on @queue afterwards. */
static Drain
stop (GvSession *session, GvLane lane, gint64 deadline, GError **error)
{
  cl_command_queue queue = session->queues[lane];
  Drain result = drain (session, queue, deadline, error);

  /* A driver that reports errors is not hung, and on a lost device this returns
   * at once. */
  if (result == DRAIN_FAILED)
    gv_cl.Finish (queue);
  return result;
}

gboolean
gv_cl_finish_setup (GvSession *session, GError **error)
{
  Drain result = stop (session, GV_LANE_SETUP,
      g_get_monotonic_time () + gv_timeout_us (), error);

  session->hung = result == DRAIN_TIMED_OUT;
  if (session->hung)
    gv_fail (error, GV_ERROR_DEVICE,
        "it did not respond in time (" GV_TIMEOUT_VARIABLE ")");
  return result == DRAINED;
}

gboolean
gv_cl_stop_queues (GvSession *session)
{
  gint64 deadline =
      g_get_monotonic_time () + MIN (CLOSE_TIMEOUT, gv_timeout_us ());

  for (GvLane lane = 0; lane < GV_N_LANES; lane++) {
    if (session->queues[lane] &&
        stop (session, lane, deadline, NULL) == DRAIN_TIMED_OUT)
      return FALSE;
  }
  return TRUE;
}
