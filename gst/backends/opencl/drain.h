/* Waits until queues are empty, but not for ever. */
#pragma once

#include "backends/opencl/session.h"

/* Sleeps until the setup lane is empty. */
gboolean gv_cl_finish_setup (GvSession *session, GError **error);
/* FALSE if the device is hung. Otherwise nothing runs afterwards. */
gboolean gv_cl_stop_queues (GvSession *session);
