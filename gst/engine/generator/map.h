/* Loop stages: map.cl. */
#pragma once

#include "engine/generator/routine.h"

gboolean gv_map_write (GvRoutine *routine, GError **error);
