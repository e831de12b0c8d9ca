/* Checks each of the CPU's loops, in each tier, against plain C; or times it.
 *
 *   cpu-loops [--time] [PATTERN]
 *
 * An entry of the tables in loops.h that no trial covers is a failure. */
#include "backends/cpu/tiers.h"
#include "trial.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAX_TIERS 5
#define N_TABLES (sizeof (GvLoops) / sizeof (gpointer))

#define TIMED_LENGTH 1024
#define N_BATCHES 12
#define BATCH_NS 10000
/* A wider tier that takes more than this share of the time is marked. */
#define NO_FASTER 0.95

GV_DECLARE_LOOPS (wide);
static const GvTier wide = {"wide", GV_LOOPS (wide)};

#define TABLE(name) \
  G_STRINGIFY (name), offsetof (GvLoops, name), sizeof *wide.loops.name
static const struct {
  const gchar *name;
  gsize offset, size;
} tables[] = {{TABLE (convert)}, {TABLE (math)}, {TABLE (shuffle)},
    {TABLE (fused)}, {TABLE (product)}, {TABLE (mixer)}, {TABLE (fir)},
    {TABLE (fourier)}, {TABLE (fold)}, {TABLE (picture)}};
G_STATIC_ASSERT (G_N_ELEMENTS (tables) == N_TABLES);

static struct {
  const GvTier *tiers[MAX_TIERS]; /* plain C first */
  guint n_tiers;
  gboolean times;
  const gchar *pattern;
  guint64 seed;
  guint n_random_lengths;

  GHashTable *covered; /* of entries in plain C's tables */
  guint n_tried, n_failed;
  gchar round[200]; /* in words */

  guint n_calls, calls_left;
  gdouble start, elapsed;
} self;

static const guint8 *
table_of (const GvTier *tier, guint table)
{
  return G_STRUCT_MEMBER (const guint8 *, &tier->loops, tables[table].offset);
}

/* What @tier has in the place of plain C's @entry. */
static GvLoop
entry_in (const GvTier *tier, gconstpointer entry)
{
  for (guint table = 0; table < N_TABLES; table++) {
    const gsize offset =
        (guintptr) entry - (guintptr) table_of (self.tiers[0], table);
    GvLoop loop;

    if (offset < tables[table].size) {
      memcpy (&loop, table_of (tier, table) + offset, sizeof loop);
      return loop;
    }
  }
  g_error ("An entry lies in no table");
}

static gboolean
any_tier_has (gconstpointer entry)
{
  for (guint tier = 0; tier < self.n_tiers; tier++) {
    if (entry_in (self.tiers[tier], entry))
      return TRUE;
  }
  return FALSE;
}

static gdouble
nanoseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (gdouble) now.tv_sec * 1e9 + (gdouble) now.tv_nsec;
}

void
call_begin (void)
{
  arrays_note_inputs ();
  self.calls_left = self.n_calls;
  self.start = nanoseconds ();
}

gboolean
call_again (void)
{
  if (self.calls_left-- > 0)
    return TRUE;
  self.elapsed = nanoseconds () - self.start;
  return FALSE;
}

typedef struct {
  gconstpointer entry;
  TrialFunc func;
  gconstpointer details;
  const gchar *name;
} Subject;

static void
run_round (const Subject *subject, const GvTier *tier, gsize n, guint n_calls)
{
  g_snprintf (self.round, sizeof self.round, "%s in %s, at length %zu",
      subject->name, tier->name, n);
  arrays_begin (self.seed + n + g_str_hash (subject->name), self.times);
  self.n_calls = n_calls;
  self.elapsed = -1;
  subject->func (&(Trial){&tier->loops, entry_in (tier, subject->entry),
      subject->details, n, self.times, tier == self.tiers[0]});
  g_assert_cmpfloat (self.elapsed, >=, 0);
}

static gboolean
agrees_at (const Subject *subject, gsize n)
{
  for (guint tier = 0; tier < self.n_tiers; tier++) {
    if (tier > 0 && !entry_in (self.tiers[tier], subject->entry))
      continue;
    run_round (subject, self.tiers[tier], n, 1);

    g_autofree gchar *problem = arrays_end (tier == 0);
    if (problem) {
      g_printerr ("%s: %s\n", self.round, problem);
      return FALSE;
    }
  }
  return TRUE;
}

/* Around the sizes of registers and of blocks of them, and between. */
static gboolean
agrees (const Subject *subject)
{
  static const gsize lengths[] = {1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33,
      63, 64, 65, 127, 128, 129, 255, 256, 257, 1031};

  for (guint i = 0; i < G_N_ELEMENTS (lengths) + self.n_random_lengths; i++) {
    if (!agrees_at (subject,
            i < G_N_ELEMENTS (lengths) ? lengths[i] : 1 + draw_below (700)))
      return FALSE;
  }
  return TRUE;
}

/* The tiers take turns, so that a slow spell of the machine meets them all. */
static void
print_times (const Subject *subject)
{
  gdouble least[MAX_TIERS], narrower = INFINITY;
  const gchar *mark = "";

  for (guint tier = 0; tier < MAX_TIERS; tier++)
    least[tier] = INFINITY;
  for (guint turn = 0; turn < N_BATCHES * self.n_tiers; turn++) {
    const guint tier = turn % self.n_tiers;
    const guint n_calls = 1 + (guint) (BATCH_NS / least[tier]);

    if (entry_in (self.tiers[tier], subject->entry)) {
      run_round (subject, self.tiers[tier], TIMED_LENGTH, n_calls);
      least[tier] = MIN (least[tier], MAX (self.elapsed / n_calls, 1));
    }
  }
  printf ("%-32s", subject->name);
  for (guint tier = 0; tier < self.n_tiers; tier++) {
    if (isinf (least[tier]))
      printf ("%10s", "-");
    else
      printf ("%10.1f", least[tier]);
    if (g_str_equal (self.tiers[tier]->name, "avx2") &&
        least[tier] > NO_FASTER * narrower)
      mark = "  avx2 gains nothing";
    narrower = MIN (narrower, least[tier]);
  }
  printf ("%s\n", mark);
}

void
cover_entries (gconstpointer first, gsize size)
{
  for (gsize offset = 0; offset < size; offset += sizeof (GvLoop))
    g_hash_table_add (self.covered, (guint8 *) first + offset);
}

void
try_entry (gconstpointer entry, TrialFunc func, gconstpointer details,
    const gchar *name, ...)
{
  va_list args;

  if (!any_tier_has (entry))
    return;
  cover_entries (entry, sizeof (GvLoop));
  va_start (args, name);

  g_autofree gchar *full_name = g_strdup_vprintf (name, args);
  const Subject subject = {entry, func, details, full_name};
  va_end (args);
  if (!g_pattern_match_simple (self.pattern, full_name))
    return;
  self.n_tried++;
  if (self.times)
    print_times (&subject);
  else
    self.n_failed += !agrees (&subject);
}

static void
report_uncovered (void)
{
  for (guint table = 0; table < N_TABLES; table++) {
    for (gsize at = 0; at < tables[table].size; at += sizeof (GvLoop)) {
      const guint8 *entry = table_of (self.tiers[0], table) + at;

      if (any_tier_has (entry) &&
          !g_hash_table_contains (self.covered, entry)) {
        g_printerr ("No trial covers the entry at byte %zu of the table %s\n",
            at, tables[table].name);
        self.n_failed++;
      }
    }
  }
}

/* The access is then repeated, and ends the process. */
static void
report_fault (int number)
{
  static const gchar words[] = ": it reached outside its arrays\n";

  if (write (STDERR_FILENO, self.round, strlen (self.round)) < 0 ||
      write (STDERR_FILENO, words, sizeof words - 1) < 0)
    _exit (1);
}

static void
find_tiers (void)
{
  static const gchar *const names[] = {"portable", "sse2", "avx2", "avx512"};

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_setenv ("GPUVECOP_CPU", names[i], TRUE);
    if (g_str_equal (gv_tier_choose (NULL)->name, names[i]))
      self.tiers[self.n_tiers++] = gv_tier_choose (NULL);
  }
  if (!self.times)
    self.tiers[self.n_tiers++] = &wide;
}

static void
print_heading (void)
{
  g_autofree gchar *title = g_strdup_printf ("ns for %d", TIMED_LENGTH);

  printf ("%-32s", self.times ? title : "Tiers:");
  for (guint tier = 0; tier < self.n_tiers; tier++)
    printf ("%10s", self.tiers[tier]->name);
  printf ("\n");
}

int
main (int argc, char **argv)
{
  const gchar *seed = g_getenv ("GPUVEC_TEST_SEED");

  self.times = argc > 1 && g_str_equal (argv[1], "--time");
  self.pattern = argc > 1 + self.times ? argv[1 + self.times] : "*";
  self.seed = (seed ? g_ascii_strtoull (seed, NULL, 10) : 1) << 32;
  self.n_random_lengths = g_getenv ("GPUVEC_TEST_LONG") ? 300 : 12;
  self.covered = g_hash_table_new (NULL, NULL);
  sigaction (SIGSEGV,
      &(struct sigaction){.sa_handler = report_fault, .sa_flags = SA_RESETHAND},
      NULL);
  find_tiers ();
  print_heading ();

  const GvLoops *plain = &self.tiers[0]->loops;
  try_conversions (plain);
  try_maths (plain);
  try_moves (plain);
  try_fused_codes (plain);
  try_products (plain);
  try_folds (plain);
  try_pictures (plain);
  report_uncovered ();
  printf ("%u loops, %u failed\n", self.n_tried, self.n_failed);
  return self.n_tried == 0 || self.n_failed > 0;
}
