/* Finds out which works have finished. */
#pragma once

#include "backends/opencl/session.h"

gboolean gv_cl_poll (
    GvSession *session, GvTicket wanted, GvTicket *finished, GError **error);
/* Never blocks. If it sets *@finished, the host sees the command's results. */
gboolean gv_cl_poll_event (cl_event event, gboolean *finished, GError **error);
/* Drops the events of all works, whether or not they have been seen to end. */
void gv_cl_forget_pending (GvSession *session);
