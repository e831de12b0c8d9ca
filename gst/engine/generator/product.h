/* Stages with a large matrix: a kernel for each range of vector counts. */
#pragma once

#include "engine/generator/routine.h"

gboolean gv_product_write (GvRoutine *routine, GError **error);
