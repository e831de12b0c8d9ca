#include "backends/opencl/ban.h"

#include "backends/opencl/drain.h"
#include "backends/opencl/storage.h"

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
