/* Holds the geometry meta against the steps. */
#pragma once

#include "case.h"

/* Returns NULL if the meta of the output @buffer is right, or rightly absent,
 * else what is wrong. A chain that gives the axes new meanings is not judged.
 */
gchar *ref_compare_mapping (const RefCase *self, GstBuffer *buffer);
