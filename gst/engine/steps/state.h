/* What a step remembers from one item to the next. */
#pragma once

#include "engine/steps/step.h"

/* Keeps the builder's value, and sets its @prev. No stage is open. */
void gv_state_write_prev (GvBuilder *builder);
