/* The kernel of a running average. */
#pragma once

#include "engine/generator/routine.h"

gboolean gv_scan_write (GvRoutine *routine, GError **error);
