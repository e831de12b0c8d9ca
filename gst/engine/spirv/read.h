/* Drivers end the process on many a faulty module, and take others in silence,
 * so each is checked here first. */
#pragma once

#include "engine/spirv/spirv.h"

#define GV_MAX_SPIRV_SIZE ((gsize) 16 << 20)

/* Copies @bytes. Messages do not name the file. */
GvSpirv *gv_spirv_read (gconstpointer bytes, gsize size, GError **error);
