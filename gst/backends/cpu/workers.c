#include "backends/cpu/workers.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

/* In microseconds. A thread is woken for no less work than this, which is a few
 * times what that takes. */
#define LEAST_SHARE 50.0
/* The last pieces end sooner than a sleeping caller would wake. */
#define LONGEST_POLL 30

typedef struct {
  const GvTask *task;
  gpointer data;
  gsize n_pieces;
  guint n_seats;
  fenv_t modes; /* the caller's, since flushing subnormals changes bits */

  atomic_size_t next;
  atomic_uint n_guests; /* workers that have a seat and are not done */
  guint n_taken; /* seats; under the lock */
} Shift;

static struct {
  GMutex lock;
  GCond guest_left;
  GThreadPool *pool;
  guint n_workers, n_called; /* the latter are awake, or about to be */
  GQueue open; /* shifts with a free seat */
} crew;

/* Neighbouring pieces share rows, so the first claims are long. The last are
 * short, so that all threads end together. Returns how many pieces it ran. */
static gsize
work (Shift *shift, guint seat)
{
  gsize n_done = 0;

  for (gsize first = shift->next; first < shift->n_pieces;) {
    const gsize count =
        MAX ((shift->n_pieces - first) / (2 * (gsize) shift->n_seats), 1);

    if (!atomic_compare_exchange_weak (&shift->next, &first, first + count))
      continue;
    shift->task->run (shift->data, seat, first, first + count);
    n_done += count;
    first = shift->next;
  }
  return n_done;
}

/* The main thread's, since a streaming thread may be pinned to one. */
static gboolean
find_cores (cpu_set_t *cores)
{
  return sched_getaffinity (getpid (), sizeof *cores, cores) == 0;
}

/* A worker starts on the cores of whichever thread first needed it. */
static void
settle_in (void)
{
  static _Thread_local gboolean is_done;
  cpu_set_t cores;

  if (is_done)
    return;
  is_done = TRUE;
  pthread_setname_np (pthread_self (), "gpuvec-worker");
  if (find_cores (&cores))
    sched_setaffinity (0, sizeof cores, &cores);
}

/* A worker that comes too late for one shift serves whichever is open then. */
static void
serve (gpointer call, gpointer unused)
{
  settle_in ();
  g_mutex_lock (&crew.lock);
  for (Shift *shift; (shift = g_queue_peek_head (&crew.open));) {
    /* Its caller would wait for a guest that has nothing to do. */
    if (shift->next == shift->n_pieces) {
      g_queue_pop_head (&crew.open);
      continue;
    }

    const guint seat = shift->n_taken++;

    if (shift->n_taken == shift->n_seats)
      g_queue_pop_head (&crew.open);
    shift->n_guests++;
    g_mutex_unlock (&crew.lock);

    fesetenv (&shift->modes);
    shift->task->sit_down (shift->data, seat);
    work (shift, seat);

    g_mutex_lock (&crew.lock);
    shift->n_guests--;
    g_cond_broadcast (&crew.guest_left);
  }
  crew.n_called--;
  g_mutex_unlock (&crew.lock);
}

/* If the system refuses a thread, the others do its work. */
static void
open_shift (Shift *shift)
{
  const guint n_guests = shift->n_seats - 1;

  g_mutex_lock (&crew.lock);
  if (!crew.pool)
    crew.pool = g_thread_pool_new (serve, NULL, 0, TRUE, NULL);
  if (n_guests > crew.n_workers) {
    crew.n_workers = n_guests;
    g_thread_pool_set_max_threads (crew.pool, (gint) n_guests, NULL);
  }
  g_queue_push_tail (&crew.open, shift);

  const guint n_calls = MIN (n_guests, crew.n_workers - crew.n_called);
  crew.n_called += n_calls;
  g_mutex_unlock (&crew.lock);
  for (guint i = 0; i < n_calls; i++)
    g_thread_pool_push (crew.pool, &crew, NULL);
}

static void
close_shift (Shift *shift)
{
  const gint64 now = g_get_monotonic_time ();

  while (shift->n_guests > 0 && g_get_monotonic_time () < now + LONGEST_POLL)
    continue;
  g_mutex_lock (&crew.lock);
  g_queue_remove (&crew.open, shift);
  while (shift->n_guests > 0)
    g_cond_wait (&crew.guest_left, &crew.lock);
  g_mutex_unlock (&crew.lock);
}

/* GLib before 2.78 counts all cores, whatever taskset or a container allows. */
guint
gv_workers_count_cores (void)
{
  cpu_set_t cores;

  return find_cores (&cores) ? (guint) CPU_COUNT (&cores)
                             : g_get_num_processors ();
}

static guint
count_worthwhile (gsize n_pieces, GvPieceTime time, guint n_threads)
{
  const gdouble shares = MIN (time / LEAST_SHARE, 1) * (gdouble) n_pieces;

  if (shares < 2)
    return 1;
  if (n_threads == 0)
    n_threads = gv_workers_count_cores ();
  return (guint) MIN (shares, n_threads);
}

static GvPieceTime
time_since (gint64 start, gsize n_pieces)
{
  const gint64 taken = g_get_monotonic_time () - start;

  return (gdouble) MAX (taken, 1) / (gdouble) n_pieces;
}

/* It rises slowly, so that one interruption wakes nobody for a small buffer. */
static void
note_time (GvPieceTime *time, GvPieceTime taken)
{
  *time = *time > 0 ? MIN (taken, 1.25 * *time) : taken;
}

static void
run_alone (const GvTask *task, gpointer data, gsize first, gsize end,
    GvPieceTime *time)
{
  const gint64 start = g_get_monotonic_time ();

  task->run (data, 0, first, end);
  note_time (time, time_since (start, end - first));
}

/* A worker on the caller's core may leave it few pieces or none to time. */
static void
run_together (Shift *shift, GvPieceTime *time)
{
  const gsize n_pieces = shift->n_pieces - shift->next;
  const gint64 opened = g_get_monotonic_time ();

  fegetenv (&shift->modes);
  open_shift (shift);

  const gint64 start = g_get_monotonic_time ();
  const gsize n_done = work (shift, 0);
  const GvPieceTime own = n_done ? time_since (start, n_done) : G_MAXDOUBLE;
  close_shift (shift);

  const GvPieceTime overall = time_since (opened, n_pieces) * shift->n_taken;
  note_time (time, MIN (own, overall));
}

void
gv_workers_run (const GvTask *task, gpointer data, gsize n_pieces,
    guint n_threads, GvPieceTime *time)
{
  /* The first job finds out on a sample. */
  const gsize first = *time > 0 ? 0 : n_pieces / 16 + 1;
  if (first > 0)
    run_alone (task, data, 0, first, time);

  const guint wanted = count_worthwhile (n_pieces - first, *time, n_threads);
  const guint n_seats = wanted > 1 ? task->set_seats (data, wanted) : 1;
  if (n_seats > 1) {
    run_together (
        &(Shift){task, data, n_pieces, n_seats, .next = first, .n_taken = 1},
        time);
  } else {
    run_alone (task, data, first, n_pieces, time);
  }
}
