/* Work that the kernel driver kills on an Intel GPU.
 *
 * Intel's events only compare counters, and each command is killed by itself.
 * So once a later command has run, nothing tells a killed one from one that
 * finished, not even a mark written after it. What is left is to give up on
 * work before it is old enough to be killed. */
#include "backends/opencl/session.h"

#include <string.h>

#include "engine/timeout.h"

/* i915 cancels a request 20 s after its submission. */
#define OLDEST (18 * G_TIME_SPAN_SECOND)
/* From the 12th generation on, it resets a GPU no sooner than 7.5 s into a
 * command. Only drivers before 23.17 run later commands after that. */
#define LONGEST_STALL (5 * G_TIME_SPAN_SECOND)

/* Intel's versions are year, week and a long build number; Mesa's are not. */
static gboolean
outlives_resets (const GvDeviceInfo *info)
{
  return g_regex_match_simple (" \\d+\\.\\d+\\.\\d{5,}$", info->driver, 0, 0) &&
      g_ascii_strtod (strrchr (info->driver, ' '), NULL) < 23.17;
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

static gboolean
copy_something (GvSession *session, GError **error)
{
  GvStorage *storage = gv_cl_alloc (
      session, (gsize) 2 * GV_ALIGNMENT, GV_USE_DEVICE, NULL, 0, error);

  if (!storage)
    return FALSE;

  const GvRange from = {storage, 0, GV_ALIGNMENT};
  const GvRange to = {storage, GV_ALIGNMENT, GV_ALIGNMENT};
  const GvClOrder order = {session->queues[GV_LANE_SETUP]};
  const gboolean copied = gv_cl_check (gv_cl_copy (session, &from, &to, &order),
                              "copy on the device", error) &&
      gv_cl_finish_setup (session, error);
  gv_cl_free (session, storage);
  return copied;
}

gboolean
gv_cl_check_not_banned (GvSession *session, GError **error)
{
  if (!session->info.hides_kills || !gv_cl_has_failed () ||
      copy_something (session, error))
    return TRUE;
  if (error && g_error_matches (*error, GV_ERROR, GV_ERROR_DEVICE))
    g_prefix_error (error, "it is lost to this process; restart the program. ");
  return FALSE;
}
