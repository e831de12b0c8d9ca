/* The kernel of a fold, with the stages that the placer has joined to it. */
#pragma once

#include "engine/generator/routine.h"

/* The routine's stage is the kernel's last. */
gboolean gv_team_write (GvRoutine *routine, GError **error);
