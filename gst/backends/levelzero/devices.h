/* Walks every driver's devices, and describes the GPUs among them. */
#pragma once

#include "backends/levelzero/session.h"

gboolean gv_ze_enumerate (GArray *devices, GError **error);
