/* Builds programs from source or from a cached binary. */
#pragma once

#include "backends/opencl/session.h"

GvCode *gv_cl_compile (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error);
gsize gv_cl_group_limit (GvSession *session, const GvCode *code);
void gv_cl_release (GvSession *session, GvCode *code);
