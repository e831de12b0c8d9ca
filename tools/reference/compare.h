/* Holds what left the element against the reference. */
#pragma once

#include "case.h"

/* Returns NULL if the output is right, else the first thing that is wrong. */
gchar *ref_compare_output (
    const RefCase *self, GstCaps *caps, const GPtrArray *buffers);
