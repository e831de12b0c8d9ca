/* Storage over dma-bufs. */
#pragma once

#include "backends/levelzero/session.h"

/* For GvDeviceInfo.import_problem. */
const gchar *gv_ze_import_problem (ze_device_handle_t device);

GvStorage *gv_ze_import (
    GvSession *session, gint fd, gsize size, GError **error);
void gv_ze_import_destroy (GvZeSession *self, GvZeStorage *storage);
