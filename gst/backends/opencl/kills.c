#include "backends/opencl/kills.h"

#include "backends/opencl/devices.h"
#include "engine/timeout.h"

/* i915 cancels a request 20 s after its submission. */
#define OLDEST (18 * G_TIME_SPAN_SECOND)
/* From the 12th generation on, it resets a GPU no sooner than 7.5 s into a
 * command. Only drivers before 23.17 run later commands after that. */
#define LONGEST_STALL (5 * G_TIME_SPAN_SECOND)

static gboolean
outlives_resets (const GvDeviceInfo *info)
{
  const gdouble release = gv_cl_intel_release (info);

  return release > 0 && release < 23.17;
}

gboolean
gv_cl_is_overdue (const GvSession *session, const GvClPending *work, gint64 now)
{
  const gboolean is_late = now - work->submitted > OLDEST ||
      (now - MAX (work->submitted, session->last_progress) > LONGEST_STALL &&
          outlives_resets (&session->info));

  /* Whoever allows longer work has lifted the kernel driver's limits too. */
  return is_late &&
      gv_timeout_us () <= GV_DEFAULT_TIMEOUT_MS * G_TIME_SPAN_MILLISECOND;
}

static void CL_CALLBACK
do_nothing (cl_event event, cl_int status, void *unused)
{
}

void
gv_cl_look_for_hang (const GvSession *session, cl_event event)
{
  if (session->info.hides_kills)
    gv_cl.SetEventCallback (event, CL_COMPLETE, do_nothing, NULL);
}

gboolean
gv_cl_probe (GvSession *session, GError **error)
{
  if (session->pending->len == 0)
    return TRUE;

  const GvClPending *oldest = &g_array_index (session->pending, GvClPending, 0);
  for (GvLane lane = 0; lane < GV_N_WORK_LANES; lane++) {
    if (oldest->last[lane])
      gv_cl_look_for_hang (session, oldest->last[lane]);
  }
  return TRUE;
}
