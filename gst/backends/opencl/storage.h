/* Storage, and transfers to and from it. */
#pragma once

#include "backends/opencl/session.h"

GvStorage *gv_cl_alloc (GvSession *session, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error);
void gv_cl_free (GvSession *session, GvStorage *base);
cl_int gv_cl_upload (
    GvSession *session, const GvRange *range, const GvClOrder *order);
cl_int gv_cl_download (
    GvSession *session, const GvRange *range, const GvClOrder *order);
cl_int gv_cl_copy (GvSession *session, const GvRange *from, const GvRange *to,
    const GvClOrder *order);
