#include "race.h"

#define TURNS 5
#define MIN_BATCH 2
#define MAX_BATCH 4096

typedef struct {
  GvContender *contender;
  guint batch;
  GArray *samples; /* of gdouble */
} Lane;

void
gv_contender_free (GvContender *self)
{
  self->clear (self);
  g_free (self->version);
  g_free (self);
}

gdouble
gv_clock_seconds (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return (gdouble) time.tv_sec + (gdouble) time.tv_nsec * 1e-9;
}

gboolean
gv_contender_time (
    GvContender *self, guint count, gdouble *seconds, GError **error)
{
  if (self->prepare && !self->prepare (self, error))
    return FALSE;

  gdouble start = gv_clock_seconds (CLOCK_MONOTONIC);
  gboolean done = self->run (self, count, error);

  *seconds = (gv_clock_seconds (CLOCK_MONOTONIC) - start) / count;
  return done;
}

/* Gets compiling and allocating out of the way, and fits the batch to a turn.
 */
static gboolean
warm_up (Lane *lane, gdouble turn, GError **error)
{
  gdouble seconds;

  lane->batch = 1;
  for (guint i = 0; i < 3; i++) {
    if (!gv_contender_time (lane->contender, lane->batch, &seconds, error))
      return FALSE;
    if (lane->contender->overlaps)
      lane->batch = (guint) CLAMP (turn / seconds, MIN_BATCH, MAX_BATCH);
  }
  return TRUE;
}

static gboolean
take_turn (Lane *lane, gdouble turn, GError **error)
{
  gdouble end = gv_clock_seconds (CLOCK_MONOTONIC) + turn, seconds;

  do {
    if (!gv_contender_time (lane->contender, lane->batch, &seconds, error))
      return FALSE;
    g_array_append_val (lane->samples, seconds);
  } while (gv_clock_seconds (CLOCK_MONOTONIC) + seconds * lane->batch < end);
  return TRUE;
}

static gint
compare_seconds (gconstpointer a, gconstpointer b)
{
  gdouble first = *(const gdouble *) a, second = *(const gdouble *) b;

  return (first > second) - (first < second);
}

static void
finish (Lane *lane, GvTiming *timing)
{
  GArray *samples = lane->samples;

  g_array_sort (samples, compare_seconds);
  timing->best = g_array_index (samples, gdouble, 0);
  timing->median = g_array_index (samples, gdouble, samples->len / 2);
  timing->checked = lane->contender->check (lane->contender, &timing->error);
  timing->version = g_strdup (lane->contender->version);
}

void
gv_race (const GvTrack *track, const GvWorkload *workload,
    const GvContenderNew *contenders, guint count, gdouble seconds,
    GvTiming *timings)
{
  gv_race_with_guest (
      track, workload, contenders, count, seconds, NULL, timings);
}

void
gv_race_with_guest (const GvTrack *track, const GvWorkload *workload,
    const GvContenderNew *contenders, guint count, gdouble seconds,
    void (*guest) (gdouble turn_seconds), GvTiming *timings)
{
  g_autofree Lane *lanes = g_new0 (Lane, count);

  for (guint i = 0; i < count; i++) {
    timings[i] = (GvTiming){0};
    lanes[i].samples = g_array_new (FALSE, FALSE, sizeof (gdouble));
    lanes[i].contender = contenders[i](track, workload, &timings[i].error);
    if (lanes[i].contender)
      warm_up (&lanes[i], seconds / TURNS, &timings[i].error);
  }
  for (guint turn = 0; turn < TURNS; turn++) {
    for (guint i = 0; i < count; i++) {
      if (lanes[i].contender && !timings[i].error)
        take_turn (&lanes[i], seconds / TURNS, &timings[i].error);
    }
    if (guest)
      guest (seconds / TURNS);
  }
  for (guint i = 0; i < count; i++) {
    if (lanes[i].contender && !timings[i].error)
      finish (&lanes[i], &timings[i]);
    g_clear_pointer (&lanes[i].contender, gv_contender_free);
    g_array_unref (lanes[i].samples);
  }
}

void
gv_timing_clear (GvTiming *timing)
{
  g_clear_error (&timing->error);
  g_clear_pointer (&timing->version, g_free);
}

void
gv_timing_to_json (const GvTiming *timing, GvJson *json, const gchar *key)
{
  gv_json_begin_object (json, key);
  if (timing->error) {
    gv_json_string (json, "error", timing->error->message);
  } else {
    gv_json_real (json, "seconds", timing->median);
    gv_json_real (json, "best_seconds", timing->best);
    gv_json_integer (json, "checked", timing->checked);
    if (timing->version)
      gv_json_string (json, "version", timing->version);
  }
  gv_json_end (json);
}
