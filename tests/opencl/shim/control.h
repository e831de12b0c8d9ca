/* A libOpenCL.so.1 for tests, never installed. It forwards to the real loader,
 * and raises a GLib critical for each misuse that a real driver might let pass:
 * unordered commands on one buffer, a queue that is never flushed, a kernel on
 * a mapped buffer, memory freed while in use.
 *
 * GPUVEC_SHIM is a comma-separated list of what the device poses as:
 *
 *   discrete     a GPU with its own memory and warps of 32
 *   integrated   an Intel GPU on the host's memory, with throttle hints
 *   usm          one with cl_intel_unified_shared_memory, emulated on SVM
 *   no-fp64      one whose compiler refuses `double`
 *   small        one that allocates at most GV_SHIM_SMALL_ALLOCATION at once */
#pragma once

#include <glib.h>

#define GV_SHIM_SMALL_ALLOCATION ((gsize) 1 << 20)

typedef struct {
  guint source_builds;
  guint throttled_queues, queues;
  guint launches_without_group;
  /* Transfers that were free to run beside an earlier, unfinished kernel. */
  guint overlapping_transfers;
  guint pageable_transfers; /* to or from host memory that is not pinned */
} GvShimCounts;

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

  GvShimCounts (*counts) (void);
} GvShimControl;
