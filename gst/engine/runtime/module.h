/* Compiled units, cached by their code: on the device while it is open, and on
 * disk between processes. Safe from any thread. */
#pragma once

#include "engine/runtime/device.h"

typedef struct GvModule GvModule;

/* Blocks while it compiles. The module keeps the device open. */
GvModule *gv_module_get (
    GvDevice *device, const GvUnit *unit, GvCounters *counters, GError **error);
/* May be called while works that use the module are unfinished. */
void gv_module_release (GvModule *module);

GvCode *gv_module_code (const GvModule *module);
/* If a kernel requires a larger group than its registers leave room for, the
 * largest that they do; else 0. */
gsize gv_module_group_limit (const GvModule *module);
