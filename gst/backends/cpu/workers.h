/* The threads that all CPU jobs of the process share.
 *
 * A task is a row of pieces that may run in any order and at the same time. Its
 * caller works on it too, so it ends even if no worker comes. */
#pragma once

#include <glib.h>

/* How long a piece has lately taken, in microseconds; 0 before the first. */
typedef gdouble GvPieceTime;

/* Each thread of a task has a seat to itself. The caller's is 0. */
typedef struct {
  /* In the caller's thread. Returns how many seats are ready, at least 1. */
  guint (*set_seats) (gpointer data, guint wanted);
  /* Before the first piece of any seat but 0. */
  void (*sit_down) (gpointer data, guint seat);
  void (*run) (gpointer data, guint seat, gsize first, gsize end);
} GvTask;

/* Those that the process may use. */
guint gv_workers_count_cores (void);

/* Runs two or more pieces, with up to @n_threads; or if that is 0, with one for
 * each core. It takes only as many as *@time says are worth waking, and updates
 * it.
 */
void gv_workers_run (const GvTask *task, gpointer data, gsize n_pieces,
    guint n_threads, GvPieceTime *time);
