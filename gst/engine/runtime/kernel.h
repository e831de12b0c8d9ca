/* Launches a user's kernel, which takes bare pointers to its items. */
#pragma once

#include "engine/generator/routine.h"
#include "engine/runtime/batch.h"

/* @constants are the routine's. @copies has a block, or NULL, for each of its
 * bindings; they are the caller's to keep for the next job and to free. */
gboolean gv_kernel_launch (GvBatch *batch, const GvRoutine *routine,
    GvCode *code, GvBlock *const *constants, GvBlock **copies, gsize items,
    GError **error);

/* Static: why the device cannot load @spirv, after its name; NULL if it can. */
const gchar *gv_spirv_obstacle (const GvSpirv *spirv, const GvDeviceInfo *info);
