/* A libOpenCL.so.1 for tests, never installed. It forwards to the real loader,
 * and raises a GLib critical for each misuse that a real driver might let pass:
 * unordered commands on one buffer, a queue that is never flushed, a kernel on
 * a mapped buffer, memory freed while in use, an import that a kernel uses
 * without acquiring it.
 *
 * GPUVEC_SHIM is a comma-separated list of what the device poses as:
 *
 *   discrete     a GPU with its own memory and warps of 32
 *   integrated   an Intel GPU on the host's memory, with throttle hints
 *   22.43        one with that version of Intel's driver, not 26.31
 *   22.14        likewise
 *   mesa         one with Mesa's driver
 *   mali         an Arm GPU on the host's memory, which copies a buffer over
 *                the caller's memory at each map
 *   cramped      one whose kernels each allow GV_SHIM_CRAMPED_GROUP work-items
 *   moving-maps  one that maps a buffer at another address after a launch
 *   embedded     one of the embedded profile; with int64, it has `long`
 *   new-llvm     one whose platform has the next version of its compiler
 *   usm          one with cl_intel_unified_shared_memory, emulated on SVM
 *   no-fp64      one whose compiler refuses `double`
 *   small        one that allocates at most GV_SHIM_SMALL_ALLOCATION at once
 *
 * With `integrated` it imports any file that can be mapped as if it were a
 * dma-buf, and closes the descriptor when the buffer is destroyed. 22.43 does
 * so without advertising it, and has no functions to acquire and release; 22.14
 * and mesa do not import. These go with it:
 *
 *   refuses-imports  each import fails
 *   stub-acquire     those two functions exist, but always fail
 *   no-tiled-stages  its compiler refuses a stage that has a Y-tiled plane
 *   no-dma-buf       it advertises another type of handle only */
#pragma once

#include <glib.h>

#define GV_SHIM_SMALL_ALLOCATION ((gsize) 1 << 20)
#define GV_SHIM_CRAMPED_GROUP 64
/* The failed call, if it only asked how the driver imports. */
#define GV_SHIM_IMPORT_QUERY "a query about imports"

typedef struct {
  guint source_builds;
  guint throttled_queues, queues;
  guint launches_without_group;
  /* Transfers that were free to run beside an earlier, unfinished kernel. */
  guint overlapping_transfers;
  guint pageable_transfers; /* to or from host memory that is not pinned */
  guint copying_maps;
  guint imports, acquires; /* those that succeeded */
} GvShimCounts;

/* How i915 kills a command under Intel's driver. Events only compare counters,
 * so a later command of the queue completes the killed one's, with no error. */
typedef enum {
  GV_SHIM_CANCEL,
  /* Unless the driver is 22.43, nothing runs again, in any context. Only a wait
   * of 500 ms reports it, such as the driver makes for an event's callback. */
  GV_SHIM_RESET,
} GvShimKill;

/* Exported as the variable gv_shim_control. */
typedef struct {
  /* As in GvFaultyDriver. */
  void (*fail_call) (guint nth);
  const gchar *(*failed_call) (void);
  guint (*live_objects) (void);

  /* Each lasts until the next fail_call (). */
  void (*lose_device) (void); /* every call fails */
  void (*abort_commands) (void); /* every command ends with an error */
  void (*hang) (void); /* no command is seen to end */

  /* The next launch holds up its queue for @ms, and is then killed. */
  void (*kill_next_launch) (GvShimKill how, guint ms);

  GvShimCounts (*counts) (void);
  /* Whose descriptors are open. It may fall a moment after a release. */
  guint (*live_imports) (void);
} GvShimControl;
