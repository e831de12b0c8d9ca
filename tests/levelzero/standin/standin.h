/* A stand-in Level Zero driver, for tests only. The real loader loads it
 * through ZE_ENABLE_ALT_DRIVERS, and it executes SPIR-V on PoCL. It proves the
 * host code, and nothing about any real GPU or driver.
 *
 * It is as hostile as the specification allows:
 *
 *   - nothing runs until the host waits, and the first poll is never ready;
 *   - the commands between two barriers run last to first;
 *   - new memory is poisoned and ends at a guard page, and the host can read
 *     neither device memory nor freed memory;
 *   - it takes over signal handlers, as real drivers do.
 *
 * It fails as Intel's driver does over i915:
 *
 *   - each submission is a request, and so is each append to an immediate list;
 *   - a request that is killed signals no event, but a fence only compares
 *     counters, so any later request satisfies it;
 *   - a poll never reports a reset. zeDeviceGetStatus does, and so does a wait
 *     after 500 ms. Nothing reports a request that was only cancelled;
 *   - after a reset nothing runs again, in any context.
 *
 * It imports any file that can be mapped as if it were a dma-buf, with a guard
 * page after it. Unless a flag says otherwise it is like Intel's driver from
 * 26.14, which closes the descriptor during the import.
 *
 * Misuse, such as a wrong or unset argument or the use of a destroyed object,
 * prints the cause and aborts. So does an object that is left at exit.
 *
 * GPUVEC_STANDIN is a comma-separated list of the flags' names. */
#pragma once

#include <level_zero/ze_api.h>
#include <stdatomic.h>

typedef enum {
  STANDIN_NO_FP64 = 1 << 0, /* no-fp64 */
  /* crowd: an NPU's driver comes first, and a discrete GPU before the other */
  STANDIN_CROWD = 1 << 1,
  STANDIN_COMPILES = 1 << 2, /* compiles: it takes OpenCL C, as format 3 */
  /* revoke: after a reset, memory can no longer be touched */
  STANDIN_REVOKE = 1 << 3,
  /* 22.43: that version lacks zeDeviceGetStatus, runs later requests after a
   * reset, and waits without end in each append to an immediate list. It
   * implies uncounted-imports. */
  STANDIN_OLD = 1 << 7,

  /* Older drivers' imports. Each reports a version that behaves so. */
  STANDIN_KEEPS_FDS = 1 << 8, /* keeps-fds: it never closes the descriptor */
  /* uncounted-imports: nor does this one, and freeing an import breaks the
   * device's others of that dma-buf */
  STANDIN_UNCOUNTED_IMPORTS = 1 << 9,
  /* closes-fds-at-free: it does not count imports either */
  STANDIN_CLOSES_FDS_AT_FREE = 1 << 10,

  STANDIN_NO_IMPORT = 1 << 11, /* no-import: it does not advertise any */
  STANDIN_REFUSES_IMPORTS = 1 << 12, /* refuses-imports: it does, in vain */

  /* These act as if the caller had left out its synchronisation. */
  STANDIN_NO_STAGE_BARRIERS = 1 << 4, /* no-stage-barriers: those on ranges */
  STANDIN_NO_WORK_BARRIERS = 1 << 5, /* no-work-barriers: the global ones */
  STANDIN_NO_WAITS = 1 << 6, /* no-waits: a poll succeeds before anything ran */
} StandinFlags;

typedef enum {
  STANDIN_RUNS,
  STANDIN_CANCELLED, /* as by i915's limit of 20 s on a request */
  STANDIN_RESET, /* as when it hangs the GPU */
} StandinFate;

#define STANDIN_INTEGRATED_NAME "Stand-in integrated GPU"
#define STANDIN_DISCRETE_NAME "Stand-in discrete GPU"

typedef struct {
  /* Set by tests. */
  atomic_uint flags;
  /* The call that raises @calls to @fail_at returns @failure. If that is the
   * loss of the device, polls are not counted, and the device is reset. */
  atomic_uint fail_at;
  _Atomic ze_result_t failure;
  atomic_ullong memory_limit; /* on all allocations together; 0 for none */
  atomic_uint busy_ms; /* from a work's first poll until it is ready */
  _Atomic StandinFate next_launch; /* of the next request that has a launch */
  void (*_Atomic closed) (int fd); /* told of each descriptor that it closes */

  /* Read by tests. */
  atomic_uint calls, polls;
  atomic_uint status_queries, blocking_waits;
  atomic_uint submissions; /* to a queue */
  atomic_uint immediate_commands, copies;
  atomic_uint created, live; /* objects of every kind, allocations too */
  atomic_uint imports, live_imports; /* those that succeeded */
  const char *_Atomic failed_call;

  void (*hang) (void); /* the contexts that exist run nothing, */
  void (*resume) (void); /* until this */
  void (*reset) (void); /* kills every request that has not run */
  void (*forget_resets) (void); /* as only a new process would */
} Standin;

/* Look it up with dlsym: linking would let the driver's symbols shadow the
 * loader's. */
#define STANDIN_SYMBOL "standin"
