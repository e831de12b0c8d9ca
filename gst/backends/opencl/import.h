/* Storage over dma-bufs: a buffer, whatever the memory mode. */
#pragma once

#include "backends/opencl/session.h"

GvStorage *gv_cl_import (
    GvSession *session, gint fd, gsize size, GError **error);
/* Gives an exclusive import to the device, or takes it back. */
cl_int gv_cl_hand_over (GvSession *session, GvClStorage *storage,
    gboolean to_device, const GvClOrder *order);
