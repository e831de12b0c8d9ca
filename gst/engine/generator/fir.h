/* The kernel of a GV_STAGE_FIR. */
#pragma once

#include "engine/generator/routine.h"

gboolean gv_fir_write (GvRoutine *routine, GError **error);
