/* The kinds of workload that reduce or permute axes. */
#pragma once

#include "kinds.h"

GV_DECLARE_KIND (softmax);
GV_DECLARE_KIND (normalize);
GV_DECLARE_KIND (argmax);
GV_DECLARE_KIND (autorange);
GV_DECLARE_KIND (transpose);
