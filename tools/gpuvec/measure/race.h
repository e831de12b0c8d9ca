/* Times several ways of doing one workload, and checks what each produced. */
#pragma once

#include "../json.h"
#include "engine/runtime/selection.h"
#include "workload.h"

#include <time.h>

/* g_get_monotonic_time counts whole microseconds, and some calls take less. */
gdouble gv_clock_seconds (clockid_t clock);

/* Where contenders run: an open device, and how an element asks for it. */
typedef struct {
  GvRequest request;
  GvDevice *device;
  guint n_threads; /* as the element's property */
} GvTrack;

typedef struct GvContender GvContender;

/* The first member of a contender's own structure. */
struct GvContender {
  /* Its calls overlap, so it is timed over many at a time. */
  gboolean overlaps;
  /* What it is, for the record; may be NULL. Freed with the contender. */
  gchar *version;
  /* Of its last result, or NULL. Those in a race that have one must agree on
   * it. Set by @check, and freed with the contender. */
  gchar *checksum;

  /* Precedes each @run and is not timed. May be NULL. */
  gboolean (*prepare) (GvContender *self, GError **error);
  /* Does the workload @count times and waits. Unless it overlaps, @count is 1.
   */
  gboolean (*run) (GvContender *self, guint count, GError **error);
  /* Reads the last result back. Returns how many values it compared, or 0. */
  gsize (*check) (GvContender *self, GError **error);
  /* Releases what the structure holds, also if it is only partly set up. */
  void (*clear) (GvContender *self);
};

void gv_contender_free (GvContender *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvContender, gv_contender_free)

/* @workload, and the device of a contender that is no element, outlive the
 * result. What is not installed fails with
 * GV_ERROR_NO_DEVICE. */
typedef GvContender *(*GvContenderNew) (
    const GvTrack *track, const GvWorkload *workload, GError **error);

typedef struct {
  GError *error; /* if set, the figures mean nothing */
  gdouble median, best; /* wall seconds for the workload once */
  /* The same in CPU time of the whole process; 0 unless the calls overlap. */
  gdouble cpu_median, cpu_best;
  gsize checked;
  gchar *version;
} GvTiming;

/* Gives each contender about @seconds, in turns, so that a change in the
 * machine's load meets them all. */
void gv_race (const GvTrack *track, const GvWorkload *workload,
    const GvContenderNew *contenders, guint count, gdouble seconds,
    GvTiming *timings);
/* The same, with a turn in each round for a @guest that times itself. */
void gv_race_with_guest (const GvTrack *track, const GvWorkload *workload,
    const GvContenderNew *contenders, guint count, gdouble seconds,
    void (*guest) (gdouble turn_seconds), GvTiming *timings);
void gv_timing_clear (GvTiming *timing);
void gv_timing_to_json (const GvTiming *timing, GvJson *json, const gchar *key);

/* Prepares and runs a contender. *@seconds is the time of the run over @count.
 */
gboolean gv_contender_time (
    GvContender *self, guint count, gdouble *seconds, GError **error);
