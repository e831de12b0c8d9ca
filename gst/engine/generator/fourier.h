/* The kernel of a Fourier transform. */
#pragma once

#include "engine/generator/routine.h"

gboolean gv_fourier_write (GvRoutine *routine, GError **error);
