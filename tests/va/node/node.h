/* A preload under which the regular file GPUVEC_TEST_VA_NODE answers as the
 * i915 render node of an Alder Lake-N. Buffers are memfds. Nothing executes. */
#pragma once

#include <glib.h>

#define INTERPOSED __attribute__ ((visibility ("default")))

/* Returns 0, or an errno. */
int i915_request (unsigned long request, void *argument);

/* The memfd of the buffer that the node has at @offset, or -1. */
int i915_buffer_at (guint64 offset);
