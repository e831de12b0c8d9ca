/* A sweep's passes, bound to memory and ready to run. */
#pragma once

#include "backends/cpu/arena.h"
#include "backends/cpu/pass.h"

typedef struct {
  GvLoop loop;
  gboolean is_scalar;
  void *at[GV_MAX_ADDRESSES];
} GvCall;

/* An address of a call that follows a cursor. */
typedef struct {
  void **address;
  const GvCursor *cursor;
} GvFollower;

typedef struct {
  /* Four ranges: for each line; and for each tile, before, in and after the
   * taps' loop. */
  GvCall *for_line, *for_tile, *loop, *after_loop, *end;
  GArray *followers; /* the caller's to free */
} GvCalls;

/* Changes @passes and @places. A tile gets @tile_bytes of @arena. */
GvCalls gv_calls_bind (GArray *passes, GArray *places, gboolean has_lines,
    GvArena *arena, gsize tile_bytes);
