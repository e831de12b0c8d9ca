/* A stage that is nothing but a small matrix between interleaved vectors. */
#pragma once

#include "backends/cpu/translator.h"

/* If the stage is that, and the tier has a loop for its shape, adds it as the
 * only pass. */
gboolean gv_matrix_lower_stage (GvTranslator *self);
