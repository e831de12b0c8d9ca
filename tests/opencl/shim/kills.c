/* One launch that the kernel driver kills. See GvShimKill. */
#include "shim.h"

#define HANG_CHECK_PERIOD (500 * G_TIME_SPAN_MILLISECOND)
#define ABORTED_BY_GPU_HANG (-777)

static GMutex lock;
static struct {
  gboolean planned;
  GvShimKill how;
  gint64 delay, time;
  cl_command_queue queue;
  guint64 position;
  gboolean overtaken;
} victim;

#define LOCKED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock)

void
kill_next_launch (GvShimKill how, guint ms)
{
  LOCKED;

  victim.planned = TRUE;
  victim.how = how;
  victim.delay = ms * G_TIME_SPAN_MILLISECOND;
}

gboolean
kill_spares (cl_command_queue queue)
{
  LOCKED;

  if (!victim.planned) {
    victim.overtaken |= queue == victim.queue;
    return TRUE;
  }
  /* Its time runs from its start, however slow the commands before it are. */
  REAL (clFinish) (queue);
  victim.planned = FALSE;
  victim.time = g_get_monotonic_time () + victim.delay;
  victim.queue = queue;
  victim.position = track_position (queue) + 1;
  return FALSE;
}

static gboolean
has_happened (void)
{
  return victim.time && g_get_monotonic_time () >= victim.time;
}

static gboolean
bans (void)
{
  return victim.how == GV_SHIM_RESET && !shim_poses_as ("22.43");
}

gboolean
kill_has_banned (void)
{
  LOCKED;

  return has_happened () && bans ();
}

void
kill_forget_queue (cl_command_queue queue)
{
  LOCKED;

  if (queue == victim.queue)
    victim.queue = NULL;
}

cl_int
kill_state_of (cl_event event, cl_int state)
{
  LOCKED;
  cl_command_queue queue = NULL;

  REAL (clGetEventInfo)
  (event, CL_EVENT_COMMAND_QUEUE, sizeof (cl_command_queue), &queue, NULL);
  if (queue != victim.queue || track_position (event) < victim.position)
    return state;
  if (!has_happened ())
    return CL_SUBMITTED;
  if (victim.overtaken && !bans ())
    return state;

  const gint64 awaited = track_callback (event, FALSE);
  return victim.how == GV_SHIM_RESET && awaited &&
          g_get_monotonic_time () - awaited >= HANG_CHECK_PERIOD
      ? ABORTED_BY_GPU_HANG
      : CL_SUBMITTED;
}

cl_int
clSetEventCallback (cl_event event, cl_int command_exec_callback_type,
    void (*pfn_notify) (cl_event, cl_int, void *), void *user_data)
{
  track_callback (event, TRUE);
  return REAL (clSetEventCallback) (
      event, command_exec_callback_type, pfn_notify, user_data);
}
