#pragma once

#include "engine/spirv/spirv.h"

/* Checks the instructions of a module whose header is sound, and fills in the
 * rest of it. */
gboolean gv_spirv_check (GvSpirv *spirv, GError **error);
