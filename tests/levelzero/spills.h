/* Asks Intel's driver what it made of each kernel in a native binary. */
#pragma once

#include "engine/backend.h"

/* Appends each kernel's name to @all, and to @spilling if its values do not fit
 * in registers. @info says which API made the binary. */
void gv_read_spills (
    const GvDeviceInfo *info, GBytes *binary, GString *all, GString *spilling);
