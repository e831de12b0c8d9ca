/* Storage in unified shared memory. */
#pragma once

#include "backends/levelzero/session.h"

GvStorage *gv_ze_alloc (GvSession *session, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error);
void gv_ze_storage_destroy (GvZeSession *self, GvZeStorage *storage);
/* Frees the first contents that works up to @finished have copied. */
void gv_ze_drop_copied_contents (GvZeSession *self, GvTicket finished);
