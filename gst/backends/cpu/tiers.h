/* The instruction sets that the loops are built for. */
#pragma once

#include "backends/cpu/loops/loops.h"
#include "engine/error.h"

typedef struct {
  const gchar *name;
  GvLoops loops;
} GvTier;

/* The best tier that this processor runs and that the environment variable
 * GPUVECOP_CPU allows. Fails if that names no tier. */
const GvTier *gv_tier_choose (GError **error);

/* The processor's own names for itself and its maker. */
void gv_processor_names (gchar **model, gchar **vendor);
