/* The CPU back end, on one tier and on hostile memory. The linker puts this in
 * the place of gv_backend_cpu, for the engine as well. */
#pragma once

#include "engine/backend.h"

/* The exit status for a tier that cannot run here. */
#define GUARDED_SKIP 77

/* The tier that the environment variable GPUVEC_TEST_TIER names: one that
 * GPUVECOP_CPU takes, or "wide". Returns FALSE if the processor lacks it. */
gboolean guarded_install (void);
