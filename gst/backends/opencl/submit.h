/* Puts works on the lanes. */
#pragma once

#include "backends/opencl/session.h"

gboolean gv_cl_submit (GvSession *session, const GvWork *work, GError **error);
