/* Keeps imports alive between frames, since a pool brings the same memories
 * again. Safe from any thread. */
#pragma once

#include <gst/gst.h>

#include "engine/runtime/import.h"

/* More than a decoder's pool. */
#define GST_GPUVEC_IMPORTS_KEPT 64

/* Holds @block until @memory is freed, or @owner has used that many others.
 * All owners together hold at most a quarter of the process's limit on files.
 */
void gst_gpuvec_cache_keep (
    gconstpointer owner, GstMemory *memory, GvBlock *block);
void gst_gpuvec_cache_drop (gconstpointer owner);
