/* What one user of a device has made it do. Reference counted, since a block
 * may be read back after its writer has gone. Any thread may read or add. */
#pragma once

#include <glib.h>
#include <stdatomic.h>

typedef enum {
  GV_COUNT_BUFFERS,
  GV_COUNT_LAUNCHES,
  GV_COUNT_BARRIERS,
  GV_COUNT_COMPILES,
  GV_COUNT_STAGED,
  GV_COUNT_UPLOADED,
  GV_COUNT_DOWNLOADED,
  GV_COUNT_IMPORTED,
  GV_COUNT_EXPORTED,
  GV_N_COUNTS,
} GvCount;

typedef struct {
  _Atomic guint64 value[GV_N_COUNTS];
} GvCounters;

static inline GvCounters *
gv_counters_new (void)
{
  return g_atomic_rc_box_new0 (GvCounters);
}

static inline GvCounters *
gv_counters_ref (GvCounters *counters)
{
  return g_atomic_rc_box_acquire (counters);
}

static inline void
gv_counters_unref (GvCounters *counters)
{
  g_atomic_rc_box_release (counters);
}

static inline void
gv_counters_add (GvCounters *counters, GvCount count, guint64 amount)
{
  atomic_fetch_add_explicit (
      &counters->value[count], amount, memory_order_relaxed);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvCounters, gv_counters_unref)
