/* The OpenCL back end: its table, and the life of a session. */
#include "backends/common/signals.h"
#include "backends/opencl/ban.h"
#include "backends/opencl/compile.h"
#include "backends/opencl/devices.h"
#include "backends/opencl/drain.h"
#include "backends/opencl/import.h"
#include "backends/opencl/kills.h"
#include "backends/opencl/poll.h"
#include "backends/opencl/session.h"
#include "backends/opencl/storage.h"
#include "backends/opencl/submit.h"
#include "engine/log.h"

/* The sessions of hung devices, kept so that leak checkers know of them. */
static GSList *abandoned;
G_LOCK_DEFINE_STATIC (abandoned);

static void
release_all (GvSession *session)
{
  session->hung = FALSE;
  session->finished = G_MAXUINT64;
  for (GSList *item = session->late_storage; item; item = item->next)
    gv_cl_free (session, item->data);
  for (GSList *item = session->late_code; item; item = item->next)
    gv_cl_release (session, item->data);
  if (session->late_storage)
    gv_cl_finish_setup (session, NULL);

  gv_cl_forget_pending (session);
  for (GvLane lane = 0; lane < GV_N_LANES; lane++)
    g_clear_pointer (&session->queues[lane], gv_cl.ReleaseCommandQueue);
  g_clear_pointer (&session->context, gv_cl.ReleaseContext);
}

static void
close_session (GvSession *session)
{
  /* A hung device may yet write to its memory, and releasing would block. */
  if (!gv_cl_stop_queues (session)) {
    GV_LOG (GV_LOG_DEVICE, "%s is hung: its memory stays allocated",
        session->info.name);
    G_LOCK (abandoned);
    abandoned = g_slist_prepend (abandoned, session);
    G_UNLOCK (abandoned);
    return;
  }
  gv_signals_save ();
  release_all (session);
  gv_signals_restore ();
  g_slist_free (session->late_storage);
  g_slist_free (session->late_code);
  g_array_unref (session->pending);
  g_free (session);
}

static GvSharing
stream_sharing (const GvDeviceInfo *info, GvMemoryMode memory)
{
  switch (memory) {
    case GV_MEMORY_SHARED:
    case GV_MEMORY_HOST:
      return GV_SHARING_COHERENT;
    case GV_MEMORY_DEVICE:
      return GV_SHARING_MIRRORED;
    default:
      return info->unified ? GV_SHARING_EXCLUSIVE : GV_SHARING_MIRRORED;
  }
}

static gboolean
create_queues (GvSession *session, GError **error)
{
  /* Without this, Intel's driver spins on a core whenever it waits. */
  static const cl_queue_properties throttled[] = {
      CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR, 0};
  gboolean throttle;
  cl_int status = gv_cl_find_extension (
      session->device, "cl_khr_throttle_hints", &throttle);

  for (GvLane lane = 0; lane < GV_N_LANES && status == CL_SUCCESS; lane++) {
    if (session->sharing != GV_SHARING_MIRRORED &&
        (lane == GV_LANE_UPLOAD || lane == GV_LANE_DOWNLOAD))
      continue;
    if (throttle && gv_cl.CreateCommandQueueWithProperties)
      session->queues[lane] = gv_cl.CreateCommandQueueWithProperties (
          session->context, session->device, throttled, &status);
    else
      session->queues[lane] = gv_cl.CreateCommandQueue (
          session->context, session->device, 0, &status);
  }
  return gv_cl_check (status, "create a queue", error);
}

static gboolean
connect_driver (GvSession *session, GError **error)
{
  cl_platform_id platform = session->info.handles[GV_CL_PLATFORM];
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, (cl_context_properties) platform, 0};
  cl_int status;

  if (session->memory != GV_MEMORY_BUFFER &&
      !gv_cl_load_usm (platform, &session->usm))
    return gv_fail (error, GV_ERROR_DEVICE,
        "the driver of %s lacks the USM functions; set memory=buffer",
        session->info.name);
  session->context = gv_cl.CreateContext (
      properties, 1, &session->device, NULL, NULL, &status);
  /* NVIDIA gives 256 as any kernel's limit, and launches larger groups. */
  if (status == CL_SUCCESS)
    status = gv_cl_find_extension (session->device,
        "cl_nv_device_attribute_query", &session->misstates_group_limits);
  return gv_cl_check (status, "open the device", error) &&
      create_queues (session, error) && gv_cl_check_not_banned (session, error);
}

static GvSession *
open_session (const GvDeviceInfo *info, GvMemoryMode memory,
    GvSubmitMode submit, GError **error)
{
  GvSession *session = g_new0 (GvSession, 1);

  session->info = *info;
  session->memory = memory;
  session->sharing = stream_sharing (info, memory);
  session->device = info->handles[GV_CL_DEVICE];
  session->pending = g_array_new (FALSE, TRUE, sizeof (GvClPending));

  gv_signals_save ();
  if (!connect_driver (session, error))
    g_clear_pointer (&session, close_session);
  gv_signals_restore ();
  return session;
}

const GvBackend gv_backend_opencl = {
    .name = "opencl",
    .enumerate = gv_cl_enumerate,
    .open = open_session,
    .close = close_session,
    .alloc = gv_cl_alloc,
    .free = gv_cl_free,
    .release = gv_cl_release,
    .import = gv_cl_import,
    .compile = gv_cl_compile,
    .group_limit = gv_cl_group_limit,
    .submit = gv_cl_submit,
    .poll = gv_cl_poll,
    .probe = gv_cl_probe,
};
