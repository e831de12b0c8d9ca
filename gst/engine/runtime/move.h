/* Copies a video frame on the device, between any two layouts. */
#pragma once

#include "engine/runtime/block.h"

/* Each plane ends less than 4 GiB into its block. */
typedef struct {
  GvSurfaceKind kind;
  GvView planes[GV_MAX_PLANES];
} GvFrame;

/* One that lies in @block at @layout's default offsets and strides. */
GvFrame gv_frame_in_block (const GvLayout *layout, GvBlock *block);

/* Starts it, and leaves the padding of @to alone. Returns 0 on failure. */
GvTicket gv_frame_move (GvDevice *device, const GvLayout *layout,
    const GvFrame *to, const GvFrame *from, GvCounters *counters,
    GError **error);
