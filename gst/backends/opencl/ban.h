/* A process that an Intel GPU has shut out. */
#pragma once

#include "backends/opencl/session.h"

/* After a reset, a new context opens as ever, but runs nothing. */
gboolean gv_cl_check_not_banned (GvSession *session, GError **error);
