/* Compares what the device sees in a stream's surfaces with the CPU's mapping
 * of them, until their layout is proven. A difference is GV_ERROR_DOUBT. */
#pragma once

#include "engine/runtime/move.h"
#include "stream/import/surface.h"
#include "stream/import/traits.h"

/* Starts as zeros. */
typedef struct {
  GvLayout layout;
  GstGpuvecSurface like; /* only its numbers count */
  GstGpuvecTraits unproven;
} GstGpuvecGuard;

/* A surface whose fences have passed, and the device's view of it. */
typedef struct {
  const GstGpuvecSupply *supply;
  const gint *interrupt;
  const GvLayout *layout;
  const GstGpuvecSurface *surface;
  const GvFrame *frame;
} GstGpuvecTrial;

gboolean gst_gpuvec_guard_input (
    GstGpuvecGuard *guard, const GstGpuvecTrial *trial, GError **error);
/* It may overwrite the surface. */
gboolean gst_gpuvec_guard_output (
    GstGpuvecGuard *guard, const GstGpuvecTrial *trial, GError **error);
