#include "race.h"

#define TURNS 5
#define MIN_BATCH 2
#define MAX_BATCH 4096

typedef struct {
  GvContender *contender;
  guint batch;
  GArray *samples, *cpu_samples; /* of gdouble */
} Lane;

void
gv_contender_free (GvContender *self)
{
  self->clear (self);
  g_free (self->version);
  g_free (self->checksum);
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
  const gdouble cpu_start = gv_clock_seconds (CLOCK_PROCESS_CPUTIME_ID);
  gdouble end = gv_clock_seconds (CLOCK_MONOTONIC) + turn, seconds;
  gdouble calls = 0;

  do {
    if (!gv_contender_time (lane->contender, lane->batch, &seconds, error))
      return FALSE;
    g_array_append_val (lane->samples, seconds);
    calls += lane->batch;
  } while (gv_clock_seconds (CLOCK_MONOTONIC) + seconds * lane->batch < end);

  seconds = (gv_clock_seconds (CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / calls;
  g_array_append_val (lane->cpu_samples, seconds);
  return TRUE;
}

static gint
compare_seconds (gconstpointer a, gconstpointer b)
{
  gdouble first = *(const gdouble *) a, second = *(const gdouble *) b;

  return (first > second) - (first < second);
}

static void
summarise (GArray *samples, gdouble *median, gdouble *best)
{
  g_array_sort (samples, compare_seconds);
  *best = g_array_index (samples, gdouble, 0);
  *median = g_array_index (samples, gdouble, samples->len / 2);
}

/* *@checksum is the first that a contender of this race has given. */
static void
finish (Lane *lane, gchar **checksum, GvTiming *timing)
{
  GvContender *contender = lane->contender;

  summarise (lane->samples, &timing->median, &timing->best);
  /* A turn of any other also has the time of its preparations. */
  if (contender->overlaps)
    summarise (lane->cpu_samples, &timing->cpu_median, &timing->cpu_best);
  timing->checked = contender->check (contender, &timing->error);
  timing->version = g_strdup (contender->version);
  if (timing->error || !contender->checksum)
    return;
  if (!*checksum)
    *checksum = g_strdup (contender->checksum);
  if (!g_str_equal (*checksum, contender->checksum))
    gv_fail (&timing->error, GV_ERROR_DEVICE,
        "wrong result: its bits differ from those of another contender");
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
  g_autofree gchar *checksum = NULL;

  for (guint i = 0; i < count; i++) {
    timings[i] = (GvTiming){0};
    lanes[i].samples = g_array_new (FALSE, FALSE, sizeof (gdouble));
    lanes[i].cpu_samples = g_array_new (FALSE, FALSE, sizeof (gdouble));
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
      finish (&lanes[i], &checksum, &timings[i]);
    g_clear_pointer (&lanes[i].contender, gv_contender_free);
    g_array_unref (lanes[i].samples);
    g_array_unref (lanes[i].cpu_samples);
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
    if (timing->cpu_median > 0) {
      gv_json_real (json, "cpu_seconds", timing->cpu_median);
      gv_json_real (json, "best_cpu_seconds", timing->cpu_best);
    }
    gv_json_integer (json, "checked", timing->checked);
    if (timing->version)
      gv_json_string (json, "version", timing->version);
  }
  gv_json_end (json);
}
